#!/bin/sh
# The integer rules on more limbs than the solver can follow, against the evaluator. TARGETS may name other targets.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# kernel PARAMETERS RESULTS LINE...: adds a function to in.dag.
kernel() {
    kernels=$((${kernels:-0} + 1))
    [ $kernels -gt 1 ] || echo 'dag 1'
    echo "function @k$kernels($1) -> $2 {"
    shift 2
    printf '  %s\n' "$@" '}'
} >>in.dag

# verified TARGET...
verified() {
    for target in ${TARGETS:-$*}; do
        exits 0 legalize verify --target="$target" --reuse=lifo --order=lifo in.dag
        has out "$kernels verified"
    done
}

# divisions TYPE DIVISOR...
divisions() {
    type=$1
    shift
    for y in "$@"; do
        kernel "%x: $type" "$type, $type, $type, $type" "%a = udiv %x, $y : $type" "%b = urem %x, $y : $type" \
            "%c = sdiv %x, $y : $type" "%d = srem %x, $y : $type" 'ret %a, %b, %c, %d'
    done
}

test_a_register_divides_by_a_constant() {
    divisions i32 3 7 14 641 4096 -8 -7 0x7fffffff 0x80000000 0x80000001
    divisions i13 3 7 100 -4096
    verified arm
}

test_limbs_divide_by_a_constant() {
    divisions i128 7 10 4096 -1000 1000000000000000000 10000000000000000000 0xffffffff00000001 \
        0x3000000000000000000000000 0x1000000000000000000000007 0x80000000000000000000000000000000
    divisions i129 3 0x1000000000000000000000000 0x7fffffffffffffffffffffffffffffff
    verified x86-64 riscv32
}

test_a_short_dividend_divides_by_a_constant() {
    for short in i20 i70; do
        for y in 7 1000000 1000000000000000000000; do
            kernel "%a: $short" 'i160, i160' '%x = zext %a : i160' "%q = sdiv %x, $y : i160" \
                "%r = urem %x, $y : i160" 'ret %q, %r'
        done
    done
    verified i686
}

test_extended_operands_keep_their_value() {
    for from in 'zext zext' 'zext sext' 'sext sext'; do
        for op in add sub mul xor smin; do
            kernel '%a: i64, %b: i90' i250 "%x = ${from% *} %a : i250" "%y = ${from#* } %b : i250" \
                "%r = $op %x, %y : i250" 'ret %r'
        done
    done
    verified s390x riscv32
}

test_a_shift_moves_its_live_limbs_as_far_as_its_amount_can_go() {
    for op in shl lshr ashr; do
        for from in 'zext i70' 'sext i70' 'sext i299'; do
            for amount in i5 i7 i8; do
                kernel "%a: ${from#* }, %b: $amount" i300 "%x = ${from% *} %a : i300" '%n = zext %b : i300' \
                    "%r = $op %x, %n : i300" 'ret %r'
            done
        done
    done
    verified x86-64 s390x-z13
}

test_a_funnel_shift_is_one_shift() {
    for type in i64 i256; do
        for op in fshl fshr; do
            kernel "%x: $type, %y: $type, %n: $type" $type "%r = $op %x, %y, %n : $type" 'ret %r'
        done
    done
    verified i686 s390x-z13
}

test_a_target_that_prefers_size_calls_routines() {
    for type in i24 i64 i100; do
        for op in mul shl lshr ashr; do
            kernel "%x: $type, %y: $type" $type "%r = $op %x, %y : $type" 'ret %r'
        done
    done
    verified avr
    exits 0 legalize --target=avr in.dag
    [ "$(sed -n '/^function @k/,/^}/p' out | grep -c ' call ')" = "$kernels" ] || die "$(cat out)"
}

test_a_product_of_many_limbs_takes_one_routine() {
    kernel '%x: i300, %y: i300' i300 '%r = mul %x, %y : i300' 'ret %r'
    kernel '%a: i290, %b: i330' i700 '%x = sext %a : i700' '%y = zext %b : i700' '%r = mul %x, %y : i700' 'ret %r'
    kernel '%a: i600, %b: i705' i1400 '%x = zext %a : i1400' '%y = zext %b : i1400' '%r = mul %x, %y : i1400' 'ret %r'
    kernel '%x: i700, %y: i700' i700 '%r = mul %x, %y : i700' 'ret %r'
    verified i686 aarch64 s390x
    exits 0 legalize --target=i686 in.dag
    [ "$(grep -c '^function.*@lgl\.' out)" = 1 ] || die "$(grep '^function' out)"
}

test_checked_arithmetic_overflows_exactly() {
    for type in i96 i100; do
        for op in umulo smulo uaddo usubo; do
            kernel "%a: $type, %b: $type, %n: i6, %m: i6" "$type, i1" "%i = zext %n : $type" "%j = zext %m : $type" \
                "%x = lshr %a, %i : $type" "%y = ashr %b, %j : $type" "%r, %o = $op %x, %y : $type, i1" 'ret %r, %o'
        done
    done
    verified arm riscv32
}

test_bits_are_counted() {
    for op in ctpop ctlz cttz; do
        kernel '%x: i190' i190 "%r = $op %x : i190" 'ret %r'
        kernel '%a: i128' i256 '%x = zext %a : i256' "%r = $op %x : i256" 'ret %r'
    done
    kernel '%x: i4500' i4500 '%r = ctpop %x : i4500' 'ret %r'
    verified s390x-z13 aarch64
}

test_a_carryless_product_grows_with_its_width() {
    kernel '%x: i64, %y: i64' i64 '%r = clmul %x, %y : i64' 'ret %r'
    kernel '%x: i100, %y: i100' i100 '%r = clmul %x, %y : i100' 'ret %r'
    verified x86-64
    printf 'dag 1\nfunction @f(%%x: i65536) -> i65536 {\n %%r = clmul %%x, %%x : i65536\n ret %%r\n}\n' >in.dag
    exits 0 legalize --target=x86-64 --max-nodes=100000 in.dag
}

test_a_remainder_is_compared_with_zero_by_a_multiply() {
    for op in urem srem; do
        for y in 3 100 -12 0x300000000; do
            kernel '%a: i24, %b: i2' i1 '%n = sext %a : i64' "%m = mul %n, $y : i64" '%off = zext %b : i64' \
                '%x = add %m, %off : i64' "%r = $op %x, $y : i64" '%c = icmp eq %r, 0 : i1' 'ret %c'
        done
    done
    verified riscv32 i686
}

test_a_sum_below_its_operand_has_carried() {
    for type in i128 i192 i200; do
        kernel "%x: $type, %y: $type" "$type, i1, i1" "%s = add %x, %y : $type" '%a = icmp ult %s, %x : i1' \
            '%b = icmp ule %y, %s : i1' 'ret %s, %a, %b'
    done
    verified x86-64 s390x avr
}

# Six compares of i320, and a program that tries them with each limb as 0, 1 and -1.
write_long_compares() {
    for test in eq ne ult uge sgt sle; do
        cat <<END
define i1 @$test(ptr %p, ptr %q) noinline {
  %x = load i320, ptr %p
  %y = load i320, ptr %q
  %r = icmp $test i320 %x, %y
  ret i1 %r
}
END
    done >in.ll
    cat >main.c <<END
#include <stdbool.h>
#include <stdint.h>
#define CHECK(test, holds) bool test(void *, void *); if ((test(x, y) & 1) != (holds)) return 1
int main(void)
{
    for (int turn = 0; turn < 9 * 9 * 9 * 9 * 9; turn++) {
        uint64_t x[5], y[5];
        int order = 0;
        for (int i = 0, rest = turn; i < 5; i++, rest /= 9) {
            x[i] = (uint64_t)(rest % 3 - 1), y[i] = (uint64_t)(rest / 3 % 3 - 1);
            order = x[i] == y[i] ? order : x[i] < y[i] ? -1 : 1;
        }
        int with_sign = x[4] == y[4] ? order : (int64_t)x[4] < (int64_t)y[4] ? -1 : 1;
        CHECK(eq, !order); CHECK(ne, !!order); CHECK(ult, order < 0); CHECK(uge, order >= 0);
        CHECK(sgt, with_sign > 0); CHECK(sle, with_sign <= 0);
    }
}
END
}

test_a_long_compare_branches_only_where_the_description_asks() {
    needs LLVM
    [ "$(uname -m)" = x86_64 ] || exit "$SKIPPED"
    write_long_compares
    printf 'include "x86-64.td"\ndef Even : X86_64 { let EarlyCompareBits = 0; }\n' >even.td
    for row in 'x86-64 6' 'even.td 0'; do
        exits 0 legalize --check --target="${row% *}" --emit=llvm in.ll -o legal.ll
        [ "$(grep -c 'br i1' legal.ll)" = "${row#* }" ] || die "$(cat legal.ll)"
        clang-22 -w -O2 -Xclang -disable-llvm-passes legal.ll main.c -o program
        exits 0 ./program
    done
}

# LLVM 22 would make the top byte's add with carry an sbci.
test_avr_adds_the_carry_into_a_last_byte() {
    needs LLVM
    kernel '%p: ptr, %b: i16' i8 '%x = load %p : i24' '%y = zext %b : i24' '%r = add %x, %y : i24' 'store %p, %r' 'ret 0'
    kernel '%p: ptr, %q: ptr' i8 '%x = load %p : i56' '%y = load %q : i56' '%r = add %x, %y : i56' 'store %p, %r' 'ret 0'
    exits 0 legalize --target=avr --emit=llvm in.dag -o legal.ll
    opt-22 -passes=always-inline legal.ll | llc-22 -O2 -mtriple=avr -mcpu=atmega1284p -o out
    has out adc
    lacks out sbci
}

run_tests
