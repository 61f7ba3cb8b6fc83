#!/bin/sh
# Corners of what float operations mean, run on real machines after LLVM's optimizer has had its say.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

on_x86_64() {
    needs LLVM
    [ "$(uname -m)" = x86_64 ] || exit "$SKIPPED"
    triple=x86_64-linux-gnu cpu=x86-64 emulator=env
    : >checks.ll
}

# gives TYPE BITS EXPECTED INSTRUCTION OPERAND...: adds a check that the instruction, on operands %a, %b and %c that
# the optimizer cannot see, gives a TYPE with those bits. An operand is its type and its value.
gives() {
    type=$1 bits=i$2 expected=$3 instruction=$4
    shift 4
    count=$((${count:-0} + 1))
    echo "define i32 @check$count() noinline ${attributes:-} {"
    for name in a b c; do
        [ $# -gt 0 ] || break
        echo "%$name.slot = alloca ${1% *}"
        echo "store volatile $1, ptr %$name.slot"
        echo "%$name = load volatile ${1% *}, ptr %$name.slot"
        shift
    done
    [ -z "${mode:-}" ] || echo "call i32 @fesetround(i32 $mode) strictfp"
    echo "%r = $instruction"
    echo "%bits = bitcast $type %r to $bits"
    echo "%is_right = icmp eq $bits %bits, u0x$expected"
    echo "%status = select i1 %is_right, i32 0, i32 $count"
    printf '%s\n' 'ret i32 %status' '}'
} >>checks.ll

# The exit status is the number of a check that fails.
run_checks() {
    {
        echo 'declare i32 @fesetround(i32)'
        echo 'define i32 @main() {'
        echo '%s0 = add i32 0, 0'
        for i in $(seq "$count"); do
            echo "%c$i = call i32 @check$i()"
            echo "%s$i = call i32 @llvm.umax.i32(i32 %s$((i - 1)), i32 %c$i)"
        done
        printf '%s\n' "ret i32 %s$count" '}'
    } >>checks.ll
    sed -i "1i target triple = \"$triple\"" checks.ll
    legalize --check --emit=llvm checks.ll -o legal.ll
    clang-22 -w -O2 --target="$triple" -march="$cpu" -c legal.ll
    "$triple-gcc" -static legal.o -lm -o program
    exits 0 "$emulator" ./program
}

QUAD_ONE='fp128 0xL00000000000000003FFF000000000000'
QUAD_SIGNALLING='fp128 0xL00000000000000007FFF400000000000'
QUAD_QUIET=7fff8000000000000000000000000000

test_only_minnum_and_maxnum_let_a_signalling_nan_win() {
    on_x86_64
    gives fp128 128 $QUAD_QUIET 'call fp128 @llvm.minnum(fp128 %a, fp128 %b)' "$QUAD_SIGNALLING" "$QUAD_ONE"
    gives fp128 128 $QUAD_QUIET 'call fp128 @llvm.maxnum(fp128 %a, fp128 %b)' "$QUAD_ONE" "$QUAD_SIGNALLING"
    gives half 16 7e00 'call half @llvm.maxnum(half %a, half %b)' 'half 0xH7D00' 'half 1.0'
    gives half 16 3c00 'call half @llvm.maxnum(half %a, half %b)' 'half 0xH7E00' 'half 1.0'
    gives half 16 3c00 'call half @llvm.minimumnum(half %a, half %b)' 'half 0xH7D00' 'half 1.0'
    gives half 16 7e00 'call half @llvm.minimumnum(half %a, half %b)' 'half 0xH7D00' 'half 0xH7D00'
    gives bfloat 16 7fc0 'call bfloat @llvm.maximum(bfloat %a, bfloat %b)' 'bfloat 1.0' 'bfloat 0xR7FA0'
    gives bfloat 16 8000 'call bfloat @llvm.minnum(bfloat %a, bfloat %b)' 'bfloat 0.0' 'bfloat -0.0'
    run_checks
}

test_canonicalize_quiets_a_nan() {
    on_x86_64
    gives float 32 7fe00000 'call float @llvm.canonicalize(float %a)' 'float 0x7FF4000000000000'
    gives float 32 80000000 'call float @llvm.canonicalize(float %a)' 'float -0.0'
    gives bfloat 16 7fe0 'call bfloat @llvm.canonicalize(bfloat %a)' 'bfloat 0xR7FA0'
    gives fp128 128 7fffc000000000000000000000000000 'call fp128 @llvm.canonicalize(fp128 %a)' "$QUAD_SIGNALLING"
    run_checks
}

test_a_wide_exponent_keeps_its_parity() {
    on_x86_64
    gives float 32 bf800000 'call float @llvm.powi.f32.i64(float %a, i64 %b)' 'float -1.0' 'i64 1099511627777'
    run_checks
}

test_the_x87s_extra_bits_change_no_result() {
    on_x86_64
    triple=i686-linux-gnu cpu=i686 emulator=qemu-i386
    # The square of 1.0625 is a tie, which 2^-56 breaks.
    gives bfloat 16 3f91 'call bfloat @llvm.fma(bfloat %a, bfloat %a, bfloat %b)' 'bfloat 0xR3F88' 'bfloat 0xR2380'
    # The sum's error, 2^-60, is the smaller half.
    gives ppc_fp128 128 3c300000000000003ff0000000000000 'fadd ppc_fp128 %a, %b' \
        'ppc_fp128 0xM3FF00000000000000000000000000000' 'ppc_fp128 0xM3C300000000000000000000000000000'
    run_checks
}

test_a_strict_function_rounds_in_the_machines_mode() {
    on_x86_64
    attributes=strictfp call=@llvm.experimental.constrained
    rest='metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp'
    # The modes of fenv.h: to nearest, downward, upward, and towards zero.
    for row in '0 c630000000000000 3f82 0000' '1024 c630000000000001 3f81 8000' \
        '2048 c630000000000000 3f82 0000' '3072 c630000000000000 3f81 0000'; do
        # shellcheck disable=SC2086 # a list of words
        set -- $row
        mode=$1
        gives double 64 "$2" "call double $call.sitofp.f64.i512(i512 %a, $rest" 'i512 -1267650600228229401496703205377'
        gives bfloat 16 "$3" "call bfloat $call.fptrunc.bf16.f32(float %a, $rest" 'float 1.01171875'
        gives half 16 "$4" "call half $call.fma.f16(half %a, half %a, half %b, $rest" 'half 1.0' 'half -1.0'
    done
    run_checks
}

test_nearbyint_follows_the_mode_and_raises_nothing() {
    on_x86_64
    triple=aarch64-linux-gnu cpu=armv8-a emulator=qemu-aarch64 attributes=strictfp
    cat >checks.ll <<'END'
declare i32 @feclearexcept(i32)
declare i32 @fetestexcept(i32)
define x86_fp80 @zero_if_inexact(i80 %bits) strictfp {
  %x = bitcast i80 %bits to x86_fp80
  call i32 @feclearexcept(i32 16) strictfp
  %r = call x86_fp80 @llvm.experimental.constrained.nearbyint(x86_fp80 %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %flag = call i32 @fetestexcept(i32 16) strictfp
  %is_clear = icmp eq i32 %flag, 0
  %result = select i1 %is_clear, x86_fp80 %r, x86_fp80 0xK00000000000000000000
  ret x86_fp80 %result
}
END
    # 2.5 and -3.5, to nearest, upward, downward, and towards zero.
    for row in '0 40008 c0018' '4194304 4000c c000c' '8388608 40008 c0018' '12582912 40008 c000c'; do
        # shellcheck disable=SC2086 # a list of words
        set -- $row
        mode=$1 zeros=000000000000000
        gives x86_fp80 80 "$2$zeros" 'call x86_fp80 @zero_if_inexact(i80 %a) strictfp' "i80 u0x4000a$zeros"
        gives x86_fp80 80 "$3$zeros" 'call x86_fp80 @zero_if_inexact(i80 %a) strictfp' "i80 u0xc000e$zeros"
    done
    run_checks
}

test_nearbyint_of_a_pair_follows_the_mode_and_raises_nothing() {
    on_x86_64
    triple=aarch64-linux-gnu cpu=armv8-a emulator=qemu-aarch64 attributes=strictfp
    cat >checks.ll <<'END'
declare i32 @feclearexcept(i32)
declare i32 @fetestexcept(i32)
define i128 @zero_if_inexact(i128 %bits) strictfp noinline {
  %x = bitcast i128 %bits to ppc_fp128
  call i32 @feclearexcept(i32 16) strictfp
  %r = call ppc_fp128 @llvm.experimental.constrained.nearbyint(ppc_fp128 %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %flag = call i32 @fetestexcept(i32 16) strictfp
  %is_clear = icmp eq i32 %flag, 0
  %whole = bitcast ppc_fp128 %r to i128
  %result = select i1 %is_clear, i128 %whole, i128 0
  ret i128 %result
}
END
    # 2^60 + 2.5 and 2^70 + 2.5, to nearest and upward.
    for row in '0 4000' '4194304 4008'; do
        mode=${row% *} zeros=000000000000
        for high in 43b0 4450; do
            gives i128 128 "${row#* }$zeros$high$zeros" 'call i128 @zero_if_inexact(i128 %a) strictfp' \
                "i128 u0x4004$zeros$high$zeros"
        done
    done
    run_checks
}

test_a_strict_nearbyint_is_refused_where_it_would_raise_inexact() {
    printf 'include "Target.td"\ndef T : Target { let Legal = [i32, float]; let Lacks = [Ops<["nearbyint"]>]; }\n' >t.td
    printf 'dag 1\nfunction @f(%%x: double) -> double {\n %%r = nearbyint %%x : double\n ret %%r\n}\n' >in.dag
    exits 0 legalize --target=t.td in.dag
    sed -i 's/-> double/& strict/' in.dag
    exits 1 legalize --target=t.td in.dag
    has err nearbyintf
}

run_tests
