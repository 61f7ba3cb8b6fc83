#!/bin/sh
# Legalized programs print what they printed before: on s390x under qemu, and on x86-64 if that is this machine.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

programs=$srcdir/tests/run/programs

# on TARGET: sets how to compile, link and run for it, and a pattern for types that it cannot hold.
on() {
    needs LLVM
    target=$1
    case $target in
    s390x) triple=s390x-linux-gnu cpu=-march=z10 emulator=qemu-s390x illegal='i128|i16|<[0-9]+ x [a-z0-9]+>' ;;
    s390x-z13) triple=s390x-linux-gnu cpu=-march=z13 emulator=qemu-s390x illegal='i128|i16|<[237] x i[0-3]+>' ;;
    x86-64) triple=x86_64-linux-gnu cpu=-march=x86-64 emulator=env illegal='i128|i24|<[37] x [a-z0-9]+>' ;;
    esac
    [ "$emulator" != env ] || [ "$(uname -m)" = x86_64 ] || exit "$SKIPPED"
}

compile() {
    clang-22 --target="$triple" "$cpu" -w -ffp-contract=off "$@"
}

# run FILE.ll
run() {
    compile -c "$1" -o program.o
    "$triple-gcc" -static program.o -lm ${libraries:+"$libraries"} -o program
    "$emulator" ./program
}

# legalize_to OUTPUT ARGUMENT...: and sees that no arithmetic on an illegal type is left, but in helpers.
legalize_to() {
    output=$1
    shift
    legalize --target="$target" --check --emit=llvm -o "$output" "$@"
    sed '/^define .*@lgl\.\(.mulh\|.mul\.wide\|add\|sub\)/,/^}/d' "$output" >code.ll
    ! grep -E "= (add|sub|mul|and|xor|phi|icmp [a-z]+)( n[su]w)* ($illegal) " code.ll || die "illegal types are left"
}

# prints_the_same FILE.ll
prints_the_same() {
    run "$1" >expected
    [ -s expected ]
    legalize_to legal.ll "$1"
    run legal.ll >actual
    diff expected actual
}

# c_prints_the_same NAME LEVEL
c_prints_the_same() {
    compile "$2" -S -emit-llvm "$programs/$1.c" -o source.ll
    prints_the_same source.ll
}

prints_the_same_through_dag() {
    legalize --target="$target" --no-legalize --emit=dag -o source.dag "$1"
    legalize_to legal.ll source.dag
    run legal.ll >actual
    diff expected actual
}

spells_intrinsics_right() {
    legalize_to legal.ll "$programs/intrinsics.ll"
    run legal.ll >expected
    has expected '27 checks'
    prints_the_same_through_dag "$programs/intrinsics.ll"
}

test_narrow_and_wide_integers_on_s390x() {
    on s390x
    c_prints_the_same integers -O2
}

test_output_with_helpers_can_be_legalized_again() {
    on x86-64
    c_prints_the_same integers -O2
    cp legal.ll once.ll
    prints_the_same once.ll
}

test_narrow_and_wide_integers_on_x86_64() {
    on x86-64
    c_prints_the_same integers -O1
}

test_carries_between_the_narrow_limbs_of_avr() {
    on x86-64
    target=avr illegal='i32|i64|i128'
    cat >main.c <<'END'
#include <stdio.h>
void add_and_subtract(unsigned long *limbs);
int main(void)
{
    for (unsigned i = 0; i < 64; i++) {
        unsigned long limbs[] = {~0UL >> i, 0xffffUL * (i & 1), 1UL << i % 48, i % 3};
        add_and_subtract(limbs);
        printf("%lx %lx %lx %lx\n", limbs[0], limbs[1], limbs[2], limbs[3]);
    }
}
END
    libraries=main.c
    prints_the_same "$programs/carries.ll"
    has legal.ll '@lgl.add.in.out.2xi16('
}

test_vectors_as_scalars_on_s390x() {
    on s390x
    c_prints_the_same vectors -O2
}

test_vectors_in_registers_on_z13() {
    on s390x-z13
    c_prints_the_same vectors -O2
}

test_vectors_in_registers_on_x86_64() {
    on x86-64
    c_prints_the_same vectors -O2
}

test_calls_atomics_jumps_and_data_on_s390x_also_through_dag() {
    on s390x
    c_prints_the_same calls -O2
    prints_the_same_through_dag source.ll
}

test_unoptimized_calls_on_x86_64_also_through_dag() {
    on x86-64
    c_prints_the_same calls -O0
    prints_the_same_through_dag source.ll
}

test_intrinsics_without_an_operation_on_s390x() {
    on s390x
    spells_intrinsics_right
}

test_intrinsics_without_an_operation_on_x86_64() {
    on x86-64
    spells_intrinsics_right
}

test_exceptions_unwind_through_split_values() {
    on x86-64
    libraries=-lstdc++
    prints_the_same "$programs/unwinding.ll"
    prints_the_same_through_dag "$programs/unwinding.ll"
}

test_a_graph_that_was_only_read_and_written_does_the_same() {
    on x86-64
    compile -O2 -c -emit-llvm "$programs/vectors.c" -o source.bc
    run source.bc >expected
    legalize --no-legalize --emit=llvm source.bc -o same.ll
    has same.ll '<7 x i16>'
    run same.ll >actual
    diff expected actual
}

run_tests
