# shellcheck shell=bash
# Installs the pinned linters, which bring Ansible with them. The caller has sourced toolchain.sh.
: "${root:?}" "${cache:?}"

# Puts them on the PATH, or fails.
use_linters() {
    local requirements=$root/bin/lib/linters.txt linters
    # One folder for each set of versions, so that checkouts of different ages do not disturb each other.
    linters=$cache/linters-$(sha256sum <"$requirements" | cut -c1-12)
    if [[ ! -f $linters/complete ]]; then
        say "installing the linters in $linters..."
        python3 -m venv --clear "$linters" &&
            "$linters/bin/pip" install --quiet --disable-pip-version-check --requirement "$requirements" &&
            touch "$linters/complete" || return
    fi
    PATH=$linters/bin:$PATH
}
