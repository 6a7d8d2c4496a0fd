# shellcheck shell=bash
# Starts the JVM, for a checkout and for a release alike.

# usage: launch JAVA JAR ARGUMENT...
launch() {
    local java=$1 jar=$2 user_options
    shift 2

    # In the C locale, as under cron or systemd, Java cannot open a file whose name is not ASCII.
    if [[ $(locale charmap 2>/dev/null) == ANSI_X3.4-1968 ]]; then
        export LC_ALL=C.UTF-8
    fi

    # Numbers the cards as nvidia-smi does. By itself CUDA puts the fastest first.
    export CUDA_DEVICE_ORDER=${CUDA_DEVICE_ORDER:-PCI_BUS_ID}

    local options=(
        # The SRS and the witnesses lie outside the heap. Left alone, the JVM would take up to a quarter of the host.
        -Xmx2g -XX:+ExitOnOutOfMemoryError
        # Ignite uses sun.misc.Unsafe.
        --sun-misc-unsafe-memory-access=allow
        # Standard output is for results alone.
        -Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr
    )
    read -r -d '' -a user_options <<<"${SEALGRID_JAVA_OPTS:-}" || true
    exec "$java" "${options[@]}" "${user_options[@]}" -jar "$jar" "$@"
}
