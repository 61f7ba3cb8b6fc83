#!/bin/sh
# The command line, the choice of format and target, and the statistics.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# write_ir FILE [TRIPLE]
write_ir() {
    [ $# -lt 2 ] || echo "target triple = \"$2\"" >"$1"
    cat >>"$1" <<'END'
define i128 @add(i128 %a, i128 %b) {
  %sum = add i128 %a, %b
  ret i128 %sum
}
END
}

test_every_subcommand_has_help_with_examples() {
    for subcommand in '' verify replay reduce targets records; do
        exits 0 legalize $subcommand --help
        has out "Usage: legalize $subcommand"
        sed -n '/^Examples:/,$p' out >examples
        has examples "legalize $subcommand"
    done
}

test_the_version_comes_first() {
    exits 0 legalize --version
    head -n 1 out | grep -qE '^legalize [0-9]+\.[0-9]+'
}

test_wrong_usage_exits_with_2() {
    write_wide_add
    for words in '' 'add.dag add.dag' '--emit=cobol add.dag' '--vscale=0 add.dag' '--seed=-1 add.dag' '--seed=1x add.dag' '--seed= add.dag' \
        '--seed=18446744073709551616 add.dag' '--max-nodes=0 add.dag' 'add.dag -o' '--trace=yes add.dag' \
        '--check=some add.dag' '--prove add.dag' 'verify add.dag add.dag add.dag' replay reduce records; do
        # shellcheck disable=SC2086 # several words
        exits 2 legalize $words
        has err --help
        [ ! -s out ]
    done
}

test_a_slip_gets_a_suggestion() {
    write_wide_add
    exits 2 legalize --traget=avr add.dag
    has err "did you mean '--target'?"
    exits 2 legalize -check add.dag
    has err "did you mean '--check'?"
    exits 2 legalize --target=x86_64 add.dag
    has err "did you mean 'x86-64'?"
    exits 2 legalize --reuse=fifi add.dag
    has err "did you mean 'fifo'?"
    exits 2 legalize verfiy add.dag
    has err "did you mean 'verify'?"
    exits 2 legalize --target=AVR add.dag
    has err "did you mean 'avr'?"
    exits 2 legalize --target=z13 add.dag
    has err "did you mean 's390x-z13'?"
    exits 2 legalize help verify
    has err "did you mean '--help'?"
    exits 2 legalize --stats stats.json add.dag
    has err '--stats=FILE'
    exits 2 legalize --target=pdp11 add.dag
    lacks err 'did you mean'
    has err riscv32
}

test_options_may_follow_files_and_take_the_next_word() {
    write_wide_add
    legalize --target=avr add.dag >expected
    legalize add.dag --target avr -o actual
    cmp expected actual
    cp add.dag ./--help
    legalize --target=avr -- --help | cmp expected -
}

test_an_option_is_not_taken_for_a_forgotten_value() {
    write_wide_add
    exits 2 legalize add.dag -o --emit=dot
    has err '-o needs a value'
    [ ! -e ./--emit=dot ]
    legalize add.dag --output=--trace
    legalize add.dag -o -dashed
    cmp ./--trace ./-dashed
}

test_errors_are_coloured_only_on_a_terminal() {
    escape=$(printf '\033')
    exits 1 legalize missing.dag
    lacks err "$escape"
    exits 1 env -u NO_COLOR TERM=xterm script -qec 'legalize missing.dag' /dev/null </dev/null
    has out "$escape"
    exits 1 env NO_COLOR=1 TERM=xterm script -qec 'legalize missing.dag' /dev/null </dev/null
    lacks out "$escape"
}

test_an_unreadable_input_is_named() {
    exits 1 legalize missing.dag
    has err 'missing.dag: No such file'
    exits 1 legalize .
    has err 'Is a directory'
}

test_bad_text_gets_its_line_and_column() {
    write_wide_add
    sed 's/= add/= adb/' add.dag >bad.dag
    exits 1 legalize bad.dag
    has err 'bad.dag:3:10:'
}

test_a_refusal_names_the_file_and_the_function() {
    write_refused
    exits 1 legalize refused.dag
    has err 'refused.dag: in @scale'
    mv refused.dag in
    exits 1 legalize in
    has err 'error: in: in @scale'
}

test_a_refusal_by_the_llvm_reader_names_the_file_once() {
    needs LLVM
    echo 'define void @f(target("spirv.Event") %x) { ret void }' >opaque.ll
    for subcommand in '' verify reduce; do
        exits 1 legalize $subcommand opaque.ll
        has err 'error: opaque.ll: in @f'
    done
    exits 1 legalize replay opaque.ll
    has out 'FAIL opaque.ll: in @f'
}

test_a_refusal_quotes_the_instruction() {
    needs LLVM
    write_refused
    legalize --no-legalize --emit=llvm refused.dag -o refused.ll
    exits 1 legalize refused.ll
    grep -q '^  %.* = .*x86_fp80 %' err
}

test_the_format_is_told_by_content() {
    needs LLVM
    write_ir add.ll
    llvm-as-22 add.ll -o add.bc
    legalize --no-legalize add.ll -o add.dag
    legalize add.dag >expected
    for file in add.ll add.bc add.dag; do
        legalize - <$file | cmp expected -
        cp $file misnamed.dag
        legalize misnamed.dag | cmp expected -
    done
}

test_files_as_people_save_them_give_the_same_result() {
    write_wide_add
    legalize add.dag >expected
    printf '\357\273\277; gr\303\274\303\237e\r\n%s' "$(sed 's/^  /\t/; s/$/\r/' add.dag)" | legalize - | cmp expected -
    : >empty
    exits 0 legalize empty
}

test_the_triple_and_cpu_choose_the_target() {
    needs LLVM
    write_ir small.ll avr
    legalize --target=avr small.ll >expected
    legalize small.ll | cmp expected -
    legalize --no-legalize small.ll | legalize - | cmp expected -
    cat >vector.ll <<'END'
target triple = "s390x-linux-gnu"
define <4 x i32> @twice(<4 x i32> %x) "target-cpu"="z13" {
  %y = add <4 x i32> %x, %x
  ret <4 x i32> %y
}
END
    exits 0 legalize vector.ll
    has out ': <4 x i32>'
    exits 0 legalize --target=s390x vector.ll
    lacks out ': <4 x i32>'
}

test_with_no_triple_the_target_is_s390x() {
    write_wide_add
    legalize --target=s390x add.dag >expected
    legalize add.dag | cmp expected -
}

test_an_unknown_triple_needs_a_target_only_to_legalize() {
    needs LLVM
    write_ir other.ll sparc-sun-solaris
    exits 1 legalize other.ll
    has err sparc-sun-solaris
    exits 0 legalize --no-legalize other.ll
    has out ': i128'
    exits 0 legalize --target=riscv32 other.ll
    lacks out ': i128'
}

test_the_statistics_are_json_with_every_key() {
    write_wide_add
    legalize --stats=stats.json --target=avr add.dag -o /dev/null
    python3 -m json.tool stats.json >/dev/null
    for key in legalize_seconds peak_bytes replacements cse_merges expunged pending_peak; do
        statistic stats.json $key >/dev/null
    done
    [ "$(statistic stats.json nodes_before)" -eq 4 ]
    [ "$(statistic stats.json nodes_after)" -gt 8 ]
    exits 0 legalize --stats add.dag
    has err legalize_seconds
    lacks out legalize_seconds
}

test_the_library_runs_on_its_own_arena() {
    needs jemalloc
    write_wide_add
    legalize --stats=stats.json add.dag -o /dev/null
    [ "$(statistic stats.json jemalloc_small_allocations)" -gt 0 ]
}

test_the_node_budget_is_named_when_it_runs_out() {
    write_wide_add
    exits 1 legalize --max-nodes=6 --target=avr add.dag
    has err 'in @add'
    has err --max-nodes
}

test_faults_exist_in_checking_builds_alone() {
    if legalize --version | grep -q checking; then
        exits 0 legalize --inject=list
        grep -cxE 'no-expunge|no-pending|wrong-carry' out | grep -qx 3
    else
        exits 2 legalize --inject=list
        has err --enable-checking
    fi
}

test_standard_input_is_one_file_at_most() {
    write_wide_add
    exits 2 legalize verify - - <add.dag
    has err 'only once'
    exits 2 legalize replay - add.dag - </dev/null
    legalize --target=avr add.dag | exits 0 legalize verify --target=avr add.dag -
}

test_an_input_that_ends_with_its_buffer_is_read_whole() {
    write_wide_add
    legalize add.dag >expected
    for size in 65535 65536 65537 131072; do
        { printf "%$((size - $(wc -c <add.dag)))s" '' && cat add.dag; } | legalize - | cmp expected -
    done
}

run_tests
