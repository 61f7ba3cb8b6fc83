#!/bin/sh
# A quotient and a remainder of the same operands share one division.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# divides COUNT TARGET: the function in f.dag is still right, and divides so many times.
divides() {
    legalize --check --target="$2" f.dag -o legal.dag
    found=$(sed -n '/^function.* @f(/,/^}/p' legal.dag | grep -cE 'call .*(div|mod)|= [us](div|rem) ')
    [ "$found" -eq "$1" ] || die "$found divisions on $2: $(cat f.dag legal.dag)"
    legalize verify --target="$2" f.dag
}

# write_pair TYPE FIRST SECOND DIVISOR BETWEEN
write_pair() {
    cat >f.dag <<END
dag 1
function @f(%x: $1, %y: $1, %c: i1, %out: ptr) -> $1 {
  %first = $2 %x, $4 : $1
  store %out, %first
  $5
  %second = $3 %x, $4 : $1
  ret %second
}
END
}

BRANCH='br_if %c, ^then, ^else
^else:
  ret %x
^then:'

# shares TARGET TYPE [DIVISOR [COUNT]]
shares() {
    for order in 'udiv urem' 'urem udiv' 'sdiv srem' 'srem sdiv'; do
        for between in '' "$BRANCH"; do
            write_pair "$2" "${order% *}" "${order#* }" "${3:-%y}" "$between"
            divides "${4:-1}" "$1"
        done
    done
}

test_a_routine_for_the_quotient_serves_both() {
    shares x86-64 i128
    shares riscv32 i40
}

test_a_routine_for_both_is_called_once() {
    shares arm i64
    shares avr i24
    shares avr i16 'i16 10'
    lacks legal.dag mul
}

test_each_lane_is_divided_once() {
    shares arm '<2 x i64>' %y 2
}

test_a_generated_routine_is_called_once() {
    shares x86-64 i192
}

test_an_exact_quotient_does_not_poison_the_remainder() {
    write_pair i128 'udiv exact' urem %y ''
    divides 1 x86-64
    lacks legal.dag exact
}

test_other_signs_and_other_branches_divide_again() {
    write_pair i128 udiv srem %y ''
    divides 2 x86-64
    cat >f.dag <<'END'
dag 1
function @f(%x: i128, %y: i128, %c: i1) -> i128 {
  br_if %c, ^then, ^else
^then:
  %quotient = udiv %x, %y : i128
  ret %quotient
^else:
  %remainder = urem %x, %y : i128
  ret %remainder
}
END
    divides 2 x86-64
}

run_tests
