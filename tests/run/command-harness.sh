# shellcheck shell=sh
# What the tests of the command share. A script defines functions named test_*, and ends with `run_tests`. Each runs in
# an empty folder, stops at its first failing command, and finds `legalize` on its PATH.

: "${srcdir:?}" "${LEGALIZE:?}"
PATH=$(dirname "$LEGALIZE"):$PATH
SKIPPED=77

die() {
    echo "$*" >&2
    exit 1
}

# needs WORD: skips the test unless `legalize --version` mentions it.
needs() {
    version=$(legalize --version)
    echo "$version" | grep -q "$1" || exit $SKIPPED
}

# exits STATUS COMMAND...: runs it with its output in the files `out` and `err`.
exits() {
    expected=$1
    shift
    actual=0
    "$@" >out 2>err || actual=$?
    [ "$actual" -eq "$expected" ] || die "'$*' exited with $actual, not $expected: $(cat out err)"
}

# has FILE TEXT
has() {
    grep -qF -e "$2" "$1" || die "no '$2' in $1: $(head -c 2000 "$1")"
}

lacks() {
    ! grep -qF -e "$2" "$1" || die "'$2' is in $1: $(head -c 2000 "$1")"
}

# statistic FILE KEY
statistic() {
    sed -n "s/^ *\"$2\": \\([0-9.]*\\),*\$/\\1/p" "$1" | grep .
}

# Writes add.dag, which no built-in target holds as it is.
write_wide_add() {
    cat >add.dag <<'END'
dag 1
function @add(%a: i128, %b: i128) -> i128 {
  %sum = add %a, %b : i128
  ret %sum
}
END
}

# Writes refused.dag, which s390x has no way to compute.
write_refused() {
    cat >refused.dag <<'END'
dag 1
function @scale(%a: x86_fp80, %b: x86_fp80) -> x86_fp80 {
  %power = pow %a, %b : x86_fp80
  ret %power
}
END
}

run_tests() {
    passed=0 failed=0
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    names=$(sed -n 's/^\(test_[a-z0-9_]*\)() .*/\1/p' "$0")
    for name in ${ONLY:-$names}; do
        mkdir "$scratch/$name"
        (
            set -eu
            cd "$scratch/$name"
            "$name"
        )
        case $? in
        0) passed=$((passed + 1)) ;;
        "$SKIPPED") echo "SKIP $name" ;;
        *) failed=$((failed + 1)) && echo "FAIL $name" ;;
        esac
    done
    echo "$passed passed, $failed failed"
    [ $((passed + failed)) -gt 0 ] || exit $SKIPPED
    [ $failed -eq 0 ]
}
