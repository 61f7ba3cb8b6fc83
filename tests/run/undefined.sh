#!/bin/sh
# A rule that reads undef twice sees one value. LLVM's optimizer is the judge: it takes every liberty that undef gives.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# always_true TARGET: @f on standard input returns 1 whatever its undefs are, and must still do so when legalized.
always_true() {
    needs LLVM
    cat >in.ll
    exits 0 legalize --target="$1" --emit=llvm in.ll -o legal.ll
    opt-22 -O2 -S legal.ll -o out
    sed -n '/^define.*@f(/,/^}/p' out | grep -q '^  ret i32 1$' || die "for $1: $(cat in.ll out)"
}

# bounded TYPE INTRINSIC BOUND TEST SOURCE: the minimum or maximum of BOUND and %u, which SOURCE defines.
bounded() {
    for target in x86-64 riscv32; do
        always_true $target <<END
define internal $1 @bound($1 %x) {
  %m = call $1 @llvm.$2($1 $3, $1 %x)
  ret $1 %m
}
define internal $1 @nothing() {
  ret $1 undef
}
define i32 @f() {
$5
  %ok = icmp $4 $1 %m, $3
  %r = zext i1 %ok to i32
  ret i32 %r
}
END
    done
}

test_an_undef_constant_is_one_value() {
    bounded i128 umin 5 ule '%m = call i128 @llvm.umin(i128 5, i128 undef)'
    bounded i13 smax 5 sge '%m = call i13 @llvm.smax(i13 5, i13 undef)'
}

test_fresh_memory_is_one_value() {
    for type in i13 i65 i128; do
        bounded $type umin 5 ule "%p = alloca $type
%u = load $type, ptr %p
%m = call $type @llvm.umin($type 5, $type %u)"
    done
}

test_an_undef_argument_or_result_is_one_value() {
    bounded i128 umin 5 ule '%m = call i128 @bound(i128 undef)'
    bounded i128 smin 5 sle '%u = call i128 @nothing()
%m = call i128 @llvm.smin(i128 5, i128 %u)'
}

test_undef_is_one_value_after_a_phi_or_a_lane() {
    bounded i128 umin 5 ule 'br label %from
from:
br label %join
join:
%u = phi i128 [undef, %from]
%m = call i128 @llvm.umin(i128 5, i128 %u)'
    bounded i128 umin 5 ule '%v = call <2 x i128> @llvm.umin(<2 x i128> splat (i128 5), <2 x i128> <i128 9, i128 undef>)
%m = extractelement <2 x i128> %v, i32 1'
}

test_what_is_defined_or_read_once_is_not_frozen() {
    needs LLVM
    cat >in.ll <<'END'
define void @f(ptr %p, ptr %q, i64 %n) {
  %x = load i128, ptr %p, !noundef !{}
  %least = call i128 @llvm.umin(i128 %x, i128 5)
  %y = load i128, ptr %q
  %sum = add i128 %least, %y
  store i128 %sum, ptr %p
  %twice = mul i64 %n, %n
  %again = add i64 %twice, %n
  store i64 %again, ptr %q
  ret void
}
END
    exits 0 legalize --target=x86-64 --emit=llvm in.ll
    lacks out freeze
}

test_a_backend_gets_undef_only_where_it_is_moved() {
    cat >in.dag <<'END'
dag 1
function @least() -> i128 {
  %m = umin i128 5, undef : i128
  ret %m
}
function @real() -> double {
  %m = minnum double -5.0, undef : double
  ret %m
}
END
    exits 0 legalize --target=riscv32 in.dag
    lacks out undef
    printf 'dag 1\nfunction @f() -> i64 {\n ret undef\n}\n' >in.dag
    exits 0 legalize --target=riscv32 in.dag
    has out undef
}

test_a_product_too_wide_to_hold_is_refused_in_its_own_terms() {
    printf 'dag 1\nfunction @f(%%p: ptr) {\n %%x = load %%p : i1048576\n %%r = smul_fix_sat %%x, %%x scale 7 : i1048576\n store %%p, %%r\n ret\n}\n' >in.dag
    exits 1 legalize --target=avr in.dag
    has err 'smul_fix_sat on i1048576'
    lacks err 2097152
}

run_tests
