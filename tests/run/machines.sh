# shellcheck shell=sh
# Legalizing LLVM IR, and running what comes of it on the target's own machine.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# machine TARGET [CPU-FLAG]: skips the test if its tools are missing.
machine() {
    needs LLVM
    target=$1
    case $target in
    s390x) triple=s390x-linux-gnu cpu=-march=z10 emulator=qemu-s390x ;;
    s390x-z13) triple=s390x-linux-gnu cpu=-march=z13 emulator=qemu-s390x ;;
    x86-64) triple=x86_64-linux-gnu cpu=-march=x86-64 emulator=qemu-x86_64 ;;
    aarch64) triple=aarch64-linux-gnu cpu=-march=armv8-a emulator=qemu-aarch64 ;;
    esac
    cpu=${2:-$cpu}
    command -v "$triple-gcc" >/dev/null && command -v "$emulator" >/dev/null || exit "$SKIPPED"
}

compile() {
    clang-22 --target="$triple" "$cpu" -w "$@"
}

# run LEVEL FILE...
run() {
    level=$1
    shift
    for file; do
        compile "$level" -c "$file" -o "$(basename "$file").o"
        set -- "$@" "$(basename "$file").o"
        shift
    done
    "$triple-gcc" -static "$@" -lm -o program
    "$emulator" ./program
}

# lower FILE [OPTION]...: leaves in legal.ll what LLVM has verified and printed again, and in code.ll that less helpers.
lower() {
    legalize --target="$target" --check --emit=bc "$@" -o legal.bc
    opt-22 -S -passes=verify legal.bc -o legal.ll
    sed '/^define internal .*@lgl\./,/^}/d; /^declare/d; /^@/d' legal.ll >code.ll
}

# lower_input TARGET [OPTION]...: the same for the standard input.
lower_input() {
    needs LLVM
    target=$1
    shift
    cat >in.ll
    lower in.ll "$@"
}

# prints_the_same FILE [DRIVER]: as LLVM's own code for it does.
prints_the_same() {
    run -O1 "$@" >expected
    [ -s expected ]
    lower "$1"
    shift
    run -O0 legal.ll "$@" >actual
    diff expected actual
}
