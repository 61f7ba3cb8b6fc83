#!/bin/sh
# The output does no needless work. Each test counts operations in the legalized graph, and also runs it.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# lowers TARGET: legalizes the function on standard input into `out`, and verifies it.
lowers() {
    { echo 'dag 1' && cat; } >in.dag
    exits 0 legalize verify --target="$1" in.dag
    has out '1 verified'
    exits 0 legalize --target="$1" --emit=dag in.dag
}

# computes OPERATION...: these are all the operations with a result, in any order.
computes() {
    found=$(sed -n 's/^  %.* = \([a-z_]*\) .*/\1/p' out | sort | xargs)
    [ "$found" = "$(printf '%s\n' "$@" | sort | xargs)" ] || die "expected '$*' in: $(cat out)"
}

# lowers_extended TARGET EXTENSION FROM TO OPERATION RESULT
lowers_extended() {
    lowers "$1" <<END
function @f(%a: $3, %b: $3) -> $6 {
  %x = $2 %a : $4
  %y = $2 %b : $4
  %result = $5 %x, %y : $6
  ret %result
}
END
}

test_an_extended_value_is_not_extended_again() {
    lowers riscv64 <<'END'
function @f(%a: i8 signext, %b: i8 signext) -> i64 {
  %quarter = ashr %a, 2 : i8
  %mixed = xor %quarter, %b : i8
  %wide = sext %mixed : i64
  ret %wide
}
END
    computes ashr xor
}

test_a_function_that_is_legal_already_loses_its_dead_nodes() {
    lowers riscv64 <<'END'
function @f(%x: i64) -> i64 {
  %dead = mul %x, %x : i64
  %sum = add %x, %x : i64
  ret %sum
}
END
    computes add
}

# The evaluator has no variadic lists, so this one is only counted.
test_a_variadic_pair_is_aligned_only_where_the_caller_pads_it() {
    printf 'dag 1\nfunction @f(%%list: ptr) -> i128 {\n %%x = va_arg %%list : i128\n ret %%x\n}\n' >in.dag
    exits 0 legalize --target=riscv64 in.dag
    computes load ptrtoint sub and ptradd va_arg va_arg
    grep -q '= and %.*, 15 : i64' out
    sed -i s/i128/i64/ in.dag
    exits 0 legalize --target=i686 in.dag
    computes va_arg va_arg
}

test_one_part_of_a_long_load_is_loaded_alone() {
    lowers x86-64 <<'END'
function @f(%p: ptr, %i: i64) -> i32 {
  %v = load %p : <16 x i32>
  %r = extract_at %v, %i : i32
  ret %r
}
END
    computes freeze and shl ptradd load
}

test_a_dot_that_is_spelled_by_shuffles_is_one_operation() {
    lowers x86-64 <<'END'
function @f(%x: <8 x i16>, %y: <8 x i16>) -> <4 x i32> {
  %a = sext %x : <8 x i32>
  %b = sext %y : <8 x i32>
  %m = mul %a, %b : <8 x i32>
  %even = shuffle %m, undef mask [0, 2, 4, 6] : <4 x i32>
  %odd = shuffle %m, undef mask [1, 3, 5, 7] : <4 x i32>
  %r = add %even, %odd : <4 x i32>
  ret %r
}
END
    computes sdot
}

test_unsigned_lanes_become_doubles_in_whole_registers() {
    lowers x86-64 <<'END'
function @f(%x: <2 x i32>) -> <2 x double> {
  %r = uitofp %x : <2 x double>
  ret %r
}
END
    has out sitofp_lanes
}

test_blocks_share_one_extension() {
    lowers riscv64 <<'END'
function @f(%a: i8, %c: i1 zeroext) -> i64 {
  br_if %c, ^left, ^right
^left:
  %wide = zext %a : i64
  ret %wide
^right:
  %half = lshr %a, 1 : i8
  %wide_half = zext %half : i64
  ret %wide_half
}
END
    computes and lshr
}

test_a_block_parameter_keeps_its_arguments_extension() {
    lowers riscv64 <<'END'
function @f(%a: i8 signext, %b: i8 signext, %c: i1 zeroext) -> i64 {
  br_if %c, ^other, ^join(-3, %c)
^other:
  %less = icmp slt %a, %b : i1
  br ^join(%b, %less)
^join(%x: i8, %which: i1):
  %wide = sext %x : i64
  %result = select %which, %wide, 9 : i64
  ret %result
}
END
    computes icmp select
}

test_a_loop_keeps_an_extension() {
    lowers riscv64 <<'END'
function @f(%a: i16 zeroext) -> i64 {
  br ^loop(%a)
^loop(%x: i16):
  %next = lshr %x, 1 : i16
  %again = icmp ugt %next, 9 : i1
  br_if %again, ^loop(%next), ^done
^done:
  %wide = zext %x : i64
  ret %wide
}
END
    computes lshr icmp
}

test_arguments_that_disagree_are_extended_once_after_they_meet() {
    lowers riscv64 <<'END'
function @f(%a: i8 signext, %b: i8 zeroext, %c: i1 zeroext) -> i64 {
  br_if %c, ^other, ^join(%a)
^other:
  br ^join(%b)
^join(%x: i8):
  %wide = zext %x : i64
  ret %wide
}
END
    computes and
}

test_a_carry_stops_at_zero_limbs() {
    lowers_extended avr zext i16 i64 add i64
    computes addc adde
}

test_a_compare_skips_limbs_that_only_extend() {
    for extension in zext sext; do
        for relation in ult sle eq; do
            lowers_extended x86-64 $extension i64 i256 "icmp $relation" i1
            computes icmp
        done
    done
}

test_a_division_skips_zero_limbs() {
    lowers_extended riscv32 zext i32 i64 sdiv i64
    computes udiv
    lowers_extended i686 zext i32 i64 urem i64
    computes urem
}

test_extended_factors_make_a_widening_multiply() {
    lowers_extended riscv32 zext i32 i64 mul i64
    computes mul umulh
    lowers_extended riscv32 sext i32 i64 mul i64
    computes mul smulh
    lowers_extended x86-64 zext i64 i192 mul i192
    computes mul umulh
    lowers_extended x86-64 sext i64 i192 mul i192
    computes mul smulh ashr
    lowers_extended riscv32 zext i16 i64 mul i64
    computes and and mul
}

test_a_sum_of_signed_limbs_ends_in_its_sign() {
    lowers_extended x86-64 sext i64 i192 sub i192
    computes ashr ashr sub_borrow sub_borrow ashr
}

test_a_short_shift_takes_no_select() {
    lowers x86-64 <<'END'
function @f(%x: i128, %y: i128) -> i128 {
  %amount = lshr %y, 122 : i128
  %result = lshr %x, %amount : i128
  ret %result
}
END
    computes lshr and fshr lshr
}

test_a_constant_divisor_takes_no_call() {
    for divisor in 4096 -10 1000000000000000000000; do
        lowers i686 <<END
function @f(%x: i128) -> i128 {
  %quotient = sdiv %x, $divisor : i128
  ret %quotient
}
END
        lacks out call
    done
}

test_an_overflow_flag_comes_from_the_machine() {
    lowers x86-64 <<'END'
function @f(%x: i64, %y: i64) -> i64, i1 {
  %sum, %overflows = saddo %x, %y : i64, i1
  ret %sum, %overflows
}
END
    computes saddo
}

test_a_wide_compare_uses_the_borrow() {
    lowers x86-64 <<'END'
function @f(%a: i128, %b: i128) -> i1 {
  %less = icmp ult %a, %b : i1
  ret %less
}
END
    computes sub_borrow sub_borrow
}

test_a_short_vector_is_added_in_one_register() {
    lowers s390x-z13 <<'END'
function @f(%a: <3 x i32>, %b: <3 x i32>) -> <3 x i32> {
  %sum = add %a, %b : <3 x i32>
  ret %sum
}
END
    computes add
    has out ': <4 x i32>'
}

test_a_short_vector_is_compared_and_chosen_in_one_register() {
    lowers s390x-z13 <<'END'
function @f(%a: <7 x i16>, %b: <7 x i16>) -> <7 x i16> {
  %less = icmp ult %a, %b : <7 x i1>
  %least = select %less, %a, %b : <7 x i16>
  ret %least
}
END
    computes icmp_mask select
}

run_tests
