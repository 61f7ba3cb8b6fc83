#!/bin/sh
# Reproducers, and `legalize replay`.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

example=$srcdir/docs/examples/fibonacci.ll

# expecting FILE LINE: the file with that expectation.
expecting() {
    cat "$1"
    echo "expect $2"
}

test_a_reproducer_repeats_the_run_step_for_step() {
    needs LLVM
    for options in '' '--target=avr --reuse=fifo' '--target=riscv32 --reuse=random --order=random --seed=7'; do
        # shellcheck disable=SC2086 # several words
        legalize $options --trace --reproducer=again.dag "$example" >first.out 2>first.trace
        [ -s first.trace ]
        legalize --trace --reproducer=once-more.dag again.dag >second.out 2>second.trace
        cmp first.trace second.trace
        cmp first.out second.out
        cmp again.dag once-more.dag
        exits 0 legalize replay --trace again.dag
        cmp first.trace err
    done
}

test_a_reproducer_is_written_on_failure_and_fails_the_same_way() {
    write_refused
    exits 1 legalize --reproducer=again.dag refused.dag
    sed 's/.*refused.dag: //' err >message
    exits 1 legalize replay again.dag
    has out "$(cat message)"
    tail -n 1 out | grep -qx '0 passed, 1 failed'
}

test_an_injected_fault_is_recorded_and_can_be_lifted() {
    needs checking
    exits 3 legalize --inject=no-pending --reproducer=again.dag "$srcdir/tests/cases/split-load-reuses-slots.dag"
    exits 3 legalize replay again.dag
    has out new-node
    exits 0 legalize replay --inject=none again.dag
    sed 's/^expect .*/expect fails "new-node"/' again.dag >expected.dag
    exits 0 legalize replay expected.dag
}

test_a_described_target_travels_inside_the_reproducer() {
    write_wide_add
    printf 'include "Target.td"\ndef toy : Target { let Legal = [i16]; let PointerBits = 16; }\n' >toy.td
    legalize --target=toy.td --reproducer=again.dag add.dag >expected
    rm toy.td
    legalize again.dag | cmp expected -
    legalize --target=riscv64 add.dag >overridden
    legalize --target=riscv64 again.dag | cmp overridden -
}

test_a_file_passes_only_if_it_does_what_it_expects() {
    write_wide_add
    write_refused
    mkdir -p good/deeper bad
    expecting add.dag legal >good/legal.dag
    expecting add.dag verifies >good/deeper/verifies.dag
    expecting refused.dag 'fails "x86_fp80"' >good/fails.dag
    echo 'not a case' >good/notes.txt
    exits 0 legalize replay good add.dag
    tail -n 1 out | grep -qx '4 passed, 0 failed'
    expecting add.dag 'fails "new-node"' >bad/legalizes.dag
    expecting refused.dag 'fails "new-node"' >bad/fails-otherwise.dag
    expecting add.dag success >bad/misspelt.dag
    exits 3 legalize replay bad missing.dag good
    tail -n 1 out | grep -qx '3 passed, 4 failed'
    has out 'FAIL bad/misspelt.dag:6:8:'
}

test_verifies_catches_a_wrong_result() {
    needs checking
    write_wide_add
    expecting add.dag verifies >case.dag
    exits 0 legalize replay --inject=wrong-carry add.dag
    exits 3 legalize replay --inject=wrong-carry case.dag
    has out 'wrong result'
}

test_an_empty_folder_does_not_pass() {
    mkdir empty
    exits 1 legalize replay empty
}

run_tests
