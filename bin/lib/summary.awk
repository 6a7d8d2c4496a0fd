# Sums up Surefire's XML reports: each skipped test with its reason, the slowest classes, then the totals of all modules.

function attribute(name) {
    if (!match($0, " " name "=\"[^\"]*\"")) return ""
    return substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 4)
}

/^ *<testsuite / { seconds[attribute("name")] += attribute("time") }

/^ *<testcase / {
    tests++
    test = attribute("classname") "." attribute("name")
    sub(/^io\.sealgrid\./, "", test)
    sub(/\([^)]*\)/, "", test)
}

/^ *<(failure|error)[ >]/ { failed++ }

/^ *<skipped/ {
    if (!skipped++) print "Skipped tests:"
    reason = attribute("message")
    if (reason == "") {
        reason = $0
        sub(/.*Exception: /, "", reason)
    }
    sub(/^Assumption failed: /, "", reason)
    print "  " test ": " reason
}

END {
    print "Slowest classes:"
    fflush()
    slowest = "sort -rn | head -8"
    for (class in seconds) printf "%5d s  %s\n", seconds[class], class | slowest
    close(slowest)
    printf "%d passed, %d failed, %d skipped\n", tests - failed - skipped, failed, skipped
}
