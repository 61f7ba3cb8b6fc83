#!/bin/sh
# Output is whole or absent, wherever it goes.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

prepare() {
    write_wide_add
    legalize add.dag >expected
    mkdir folder
    echo good >folder/kept
}

assert_untouched() {
    [ "$(cat folder/kept)" = good ]
    [ "$(ls -A folder)" = kept ]
}

test_a_failure_leaves_the_old_file_and_makes_no_new_one() {
    prepare
    write_refused
    exits 1 legalize refused.dag -o folder/kept
    exits 1 legalize refused.dag -o folder/new
    exits 1 legalize add.dag --stats=missing/stats.json -o folder/kept
    assert_untouched
}

test_a_write_that_runs_out_of_room_leaves_the_old_file() {
    prepare
    sed 's/i128/i4096/g' add.dag >large.dag
    exits 1 sh -c 'ulimit -f 1; exec legalize large.dag -o folder/kept'
    has err 'error: cannot write folder/kept'
    assert_untouched
}

test_a_full_device_is_an_error() {
    prepare
    exits 1 legalize add.dag -o /dev/full
    has err 'No space left'
    for words in add.dag --help targets; do
        exits 1 sh -c "legalize $words >/dev/full"
        has err 'No space left'
    done
}

test_a_lost_trace_or_lost_statistics_are_an_error() {
    prepare
    for words in '--trace -o folder/kept' '--stats -o folder/kept' 'verify --trace' 'replay --trace'; do
        exits 1 sh -c "legalize $words add.dag 2>/dev/full"
    done
    assert_untouched
    legalize add.dag 2>/dev/full | cmp expected -
}

test_a_closed_pipe_is_an_error() {
    prepare
    mkfifo input output
    legalize - 2>err >output <input &
    : <output # the only reader is gone before there is any input
    cat add.dag >input
    status=0
    wait $! || status=$?
    [ $status -eq 1 ]
    has err 'Broken pipe'
}

test_a_missing_folder_or_a_folder_is_an_error() {
    prepare
    exits 1 legalize add.dag -o missing/new
    has err 'missing/new: No such file'
    exits 1 legalize add.dag -o folder
    has err 'Is a directory'
    assert_untouched
}

test_the_input_may_be_the_output() {
    prepare
    legalize add.dag -o add.dag
    cmp expected add.dag
}

test_a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode() {
    prepare
    umask 027
    legalize add.dag -o new
    [ "$(stat -c %a new)" = 640 ]
    chmod 604 folder/kept
    legalize add.dag -o folder/kept
    [ "$(stat -c %a folder/kept)" = 604 ]
}

test_a_link_stays_a_link() {
    prepare
    ln -s kept folder/link
    ln -s folder/link outer
    ln -s folder/later dangling
    legalize add.dag -o outer
    legalize add.dag -o dangling
    [ -L outer ]
    [ -L folder/link ]
    [ -L dangling ]
    cmp expected folder/kept
    cmp expected folder/later
    ln -s loop loop
    exits 1 legalize add.dag -o loop
}

test_a_fifo_is_written_to() {
    prepare
    mkfifo pipe
    cat pipe >received &
    legalize add.dag -o pipe
    wait
    [ -p pipe ]
    cmp expected received
}

test_standard_output_by_name_is_the_same_descriptor() {
    prepare
    legalize add.dag -o /dev/stdout | cmp expected -
    legalize add.dag -o - | cmp expected -
    { echo before; legalize add.dag -o /dev/stdout; echo after; } >actual
    { echo before; cat expected; echo after; } | cmp actual -
}

run_tests
