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

# Sets page_linters to a folder with ESLint, tsc and their settings, or fails.
use_page_linters() {
    local settings=$root/bin/lib/page-lint
    page_linters=$cache/page-linters-$(cat "$settings"/package*.json | sha256sum | cut -c1-12)
    have npm || return
    if [[ ! -f $page_linters/complete ]]; then
        say "installing the page's linters in $page_linters..."
        mkdir -p "$page_linters" && cp "$settings"/package*.json "$page_linters" &&
            (cd "$page_linters" && npm ci --silent --ignore-scripts --no-audit --no-fund) &&
            touch "$page_linters/complete"
    fi
}

# Both look for libraries above the sources, so they get a copy that lies beside those.
lint_page() (
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cp -r "$root"/bin/lib/page-lint/* "$root/node/src/main/resources/io/sealgrid/node/internal/web/page" "$work"
    ln -s "$page_linters/node_modules" "$work"
    cd "$work" && node_modules/.bin/tsc && node_modules/.bin/eslint --max-warnings 0 page
)
