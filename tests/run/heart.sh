#!/bin/sh
# The engine's heart at work on docs/examples/remap.ll with default options, and what happens without each part of it.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

example=$srcdir/docs/examples/remap.ll

# Writes the trace of the shader itself, without its routines.
trace_the_shader() {
    needs LLVM
    legalize --trace --stats=stats "$example" -o good.dag 2>all
    sed '/^in @lgl/,$d' all >trace
}

test_two_nodes_are_pending_at_once_and_one_is_a_replacements_target() {
    trace_the_shader
    awk '$1 == "replace" { is_target[$4] = 1; count = targets = 0; split("", is_pending) }
         $1 == "pending" && !is_pending[$2]++ { count++; targets += is_target[$2]; found += count > 1 && targets }
         END { exit !found }' trace
    [ "$(statistic stats pending_peak)" -ge 2 ]
}

test_a_merge_expunges() {
    trace_the_shader
    awk '$1 == "expunge" && $2 == merged { found = 1 } { merged = $1 == "merge" ? $2 : "" } END { exit !found }' trace
}

test_a_path_is_compressed() {
    trace_the_shader
    has trace '  shortcut from'
}

# spoils FAULT FILE OPTION...: an unchecked run with the fault fails, or gives other output.
spoils() {
    fault=$1 file=$2
    shift 2
    legalize --check=off "$@" "$file" -o good
    ! legalize --check=off --inject="$fault" "$@" "$file" -o bad 2>err || ! cmp -s good bad || die "$fault changed nothing"
}

test_without_the_pending_set_a_run_stalls_and_the_checker_names_new_node() {
    needs LLVM
    needs checking
    spoils no-pending "$example"
    has err 'the worklist is empty'
    exits 3 legalize --check --inject=no-pending "$example"
    has err "'new-node'"
}

test_without_expunging_a_run_goes_wrong_and_the_checker_names_stale_entry() {
    needs LLVM
    needs checking
    spoils no-expunge "$example"
    exits 3 legalize --check --inject=no-expunge "$example"
    has err "'stale-entry'"
}

test_the_other_faults_spoil_an_unchecked_run_too() {
    needs LLVM
    needs checking
    spoils wrong-carry "$srcdir/docs/examples/add129.dag" --target=x86-64
    spoils glue-blind "$srcdir/tests/s390x/glued-load.ll" --emit=asm
}

test_a_round_trip_through_text_changes_nothing() {
    needs LLVM
    legalize "$example" -o direct.dag
    legalize --no-legalize "$example" | legalize --target=s390x - -o again.dag
    cmp direct.dag again.dag
}

run_tests
