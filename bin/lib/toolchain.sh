# shellcheck shell=bash
# Finds the tools that a checkout is built with, and builds it. The caller sets $root.
: "${root:?}"

cache=${XDG_CACHE_HOME:-${HOME:-$root/target}/.cache}/sealgrid
jar=$root/node/target/sealgrid.jar
# Dated when the last good build began. It holds that build's cuda_settings.
stamp=$root/node/target/build.stamp

say() { printf 'sealgrid: %s\n' "$*" >&2; }

die() {
    say "$@"
    exit 2
}

have() { command -v "$1" >/dev/null; }

# Prints the home of a JDK 25. It reads the release file, since starting each JVM would take too long.
find_jdk() {
    local home homes=("${JAVA_HOME:-}") javac user=${HOME:-}
    while IFS= read -r javac; do
        javac=$(readlink -f "$javac")
        homes+=("${javac%/bin/javac}")
    done < <(type -aP javac)
    for home in "${homes[@]}" {/usr/lib/jvm,/usr/lib64/jvm,/usr/java,/usr/local,/opt,/opt/java}/* \
        "${SDKMAN_DIR:-$user/.sdkman}"/candidates/java/* "$user"/{.jdks,{.asdf,.local/share/mise}/installs/java}/* \
        "$cache/jdk/lib/jvm"; do
        if [[ -x $home/bin/javac ]] && grep -qs '^JAVA_VERSION="25[".]' "$home/release"; then
            printf '%s\n' "$home"
            return
        fi
    done
    return 1
}

use_jdk() {
    JAVA_HOME=$(find_jdk) || die "JDK 25 was not found. Install one (openjdk-25-jdk, temurin-25-jdk, or" \
        "a version 25 from SDKMAN); it need not be the default. If it lies in an unusual folder, set JAVA_HOME."
    export JAVA_HOME
}

# Prints the path of an nvcc of version 12.8 or newer, or nothing.
find_nvcc() {
    local nvcc version
    for nvcc in "${NVCC:-}" nvcc /usr/local/cuda/bin/nvcc "$cache/tools/bin/nvcc"; do
        nvcc=$(type -P "$nvcc") || continue
        version=$("$nvcc" --version | sed -n 's/.*release \([0-9]*\)\.\([0-9]*\).*/\1 * 100 + \2/p')
        if ((version >= 1208)); then
            printf '%s\n' "$nvcc"
            return
        fi
    done
}

# What decides the kernels of a build, besides their sources.
cuda_settings() { printf '%s\n' "$(find_nvcc) ${SEALGRID_CUDA_ARCHS:-}"; }

report_missing_nvcc() {
    [[ -n $(find_nvcc) ]] ||
        say "nvcc 12.8 or newer was not found, so the CUDA back end was not built. Install it to prove on GPUs."
}

require_maven() {
    have mvn || die "Maven was not found. Install version 3.8 or newer, for instance with 'apt-get install maven'."
}

# The options quiet JDK 25's warnings about Maven's own libraries. Maven inherits neither our input nor the lock.
maven() {
    MAVEN_OPTS="--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED ${MAVEN_OPTS:-}" \
        mvn --batch-mode --no-transfer-progress --file "$root/pom.xml" "$@" </dev/null 9>&-
}

# Builds the jar, with more arguments for Maven, and dates it.
package() {
    rm -f "$stamp"
    cuda_settings >"$root/target/build.begun"
    maven "$@" package && mv "$root/target/build.begun" "$stamp"
}

# Runs a command while no other script builds in this checkout.
with_build_lock() {
    if ! mkdir -p "$root/target" 2>/dev/null || [[ ! -w $root/target ]]; then
        die "a build is needed, but $root/target cannot be written."
    fi
    (
        flock --nonblock 9 || { say "waiting for another build in this checkout..." && flock 9; }
        "$@"
    ) 9>"$root/target/build.lock"
}

# Folders count as sources, because deleting a file changes nothing else.
is_built() {
    [[ -f $jar && -f $stamp && $(<"$stamp") == "$(cuda_settings)" ]] &&
        [[ -z $(cd "$root" && find pom.xml ./*/pom.xml ./*/src/main cluster-config kernels/build-fatbin \
            -newer "$stamp" -print -quit 2>/dev/null) ]]
}

# Builds without lint or tests, and shows Maven's output only if that fails.
build_quietly() {
    is_built && return
    require_maven
    say "building; the first time takes a minute or two..."
    if ! package --quiet -Dmaven.test.skip=true >"$root/target/build.log" 2>&1; then
        cat "$root/target/build.log" >&2
        die "the build failed."
    fi
    report_missing_nvcc
}
