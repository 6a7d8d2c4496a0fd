# shellcheck shell=bash
# For the scripts that run a main class of the node's tests. They source toolchain.sh first.

# Builds the tests, enters node/, and sets test_java to a command that starts a JVM on their class path.
prepare_test_java() {
    use_jdk
    require_maven
    # Simulated devices need no CUDA kernels.
    with_build_lock maven --quiet -Dexec.skip test-compile dependency:build-classpath \
        -Dmdep.outputFile=target/test-classpath >&2
    # shellcheck disable=SC2154 # The caller sets root.
    cd "$root/node" || exit
    # shellcheck disable=SC2034 # The caller uses it.
    test_java=("$JAVA_HOME/bin/java" @../cluster-config/jvm.options -Dorg.slf4j.simpleLogger.log.io.sealgrid=warn
        --class-path "$PWD/target/test-classes:$PWD/target/classes:$(<target/test-classpath)")
}
