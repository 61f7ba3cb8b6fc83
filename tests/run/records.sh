#!/bin/sh
# `legalize records` against llvm-tblgen-22, and on files as people save them.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

tblgen() {
    llvm-tblgen-22 --dump-json --no-warn-on-unused-template-args -I "$srcdir/targets" "$1"
}

# for_each_case LIST FUNCTION: calls it with each description in case.td, and with what follows its ` => `.
for_each_case() {
    grep -v -e '^//' -e '^$' "$srcdir/tests/records/$1" >cases
    while IFS= read -r line; do
        printf '%s\n' "${line%% => *}" | tr '~' '\n' >case.td
        "$2" "${line#* => }"
    done <cases
}

collect() {
    tblgen "$1" >>theirs
    legalize records "$1" >>ours
}

collect_case() {
    collect case.td
}

assert_agreement() {
    jq -S . theirs >theirs.json
    jq -S . ours >ours.json
    diff -U8 theirs.json ours.json
}

test_the_subset_means_what_it_means_in_tablegen() {
    for_each_case accepted.txt collect_case
    assert_agreement
}

test_the_projects_descriptions_are_tablegen() {
    for file in "$srcdir"/targets/*.td "$srcdir"/docs/examples/*.td "$srcdir"/tests/compat/*.td; do
        collect "$file"
    done
    for file in "$srcdir"/targets/[a-z]*.td; do
        { cat "$file" && sed -n 's/^class \([^ ]*\) .*/def machine : \1;/p' "$file"; } >machine.td
        collect machine.td
    done
    assert_agreement
}

both_refuse() {
    ! tblgen case.td >/dev/null 2>&1 || die "llvm-tblgen-22 accepts $(cat case.td)"
    exits 1 legalize records case.td
    has err "$1"
    [ ! -s out ]
}

test_errors_name_the_place_and_the_cause() {
    for_each_case rejected.txt both_refuse
}

names_the_feature() {
    tblgen case.td >/dev/null
    exits 1 legalize records case.td
    has err "$1 is a TableGen feature outside the supported subset"
}

test_the_rest_of_tablegen_is_refused_by_name() {
    for_each_case outside.txt names_the_feature
}

test_the_caret_stays_under_its_place_after_tabs_and_wide_characters() {
    printf '\357\273\277def a {\r\n\tstring s = "\303\251" # 1; int x = y;\r\n}' >a.td
    exits 1 legalize records a.td
    printf '\tstring s = "\303\251" # 1; int x = y;\n\t%28s^\n' '' >expected
    has err 'a.td:2:31: error:'
    sed -n 2,3p err | cmp - expected
}

test_line_ends_marks_and_tabs_change_nothing() {
    mkdir clean saved
    cp "$srcdir/docs/examples/toy.td" clean/
    { printf '\357\273\277/* \303\251 */' && sed 's/  /\t/; s/$/\r/' clean/toy.td | head -c -2; } >saved/toy.td
    legalize records clean/toy.td >expected
    legalize records saved/toy.td | cmp - expected
}

test_a_zero_byte_is_named_wherever_it_cuts_a_token() {
    for text in 'd\0e\0f\0' '/\0/\0'; do
        printf '%b' "$text" >wide.td
        exits 1 legalize records wide.td
        has err 'wide.td:1:2: error: unexpected byte 0x00'
    done
}

test_an_empty_file_has_no_defs() {
    : >empty.td
    collect empty.td
    assert_agreement
}

test_any_bytes_in_a_string_stay_a_string() {
    printf 'def "q\\"\\\\\\n" { string s = "\001\177 \303\251 \377 \342\202 \355\240\200 \360\237\230\200"; dag d = (? s); }' >a.td
    collect a.td
    assert_agreement
}

test_includes_are_sought_beside_the_includer_first() {
    mkdir -p 'dé r/sub'
    echo 'include "sub/middle.td"' >'dé r/top.td'
    echo 'include "leaf.td" include "working.td"' >'dé r/sub/middle.td'
    echo 'def near;' >'dé r/sub/leaf.td'
    echo 'def far;' >leaf.td
    echo 'def working;' >working.td
    exits 0 legalize records 'dé r/top.td'
    has out '"near"'
    has out '"working"'
    lacks out '"far"'
}

test_an_include_cycle_is_shown() {
    echo 'include "b.td"' >a.td
    echo 'include "./a.td"' >b.td
    exits 1 legalize records a.td
    has err 'include cycle: b.td -> ./a.td -> ./b.td'
}

test_an_include_that_cannot_be_read_is_blamed() {
    mkdir folder.td
    echo 'include "folder.td"' >a.td
    exits 1 legalize records a.td
    has err "a.td:1:9: error: cannot read 'folder.td'"
}

test_a_huge_file_is_refused_while_it_is_read() {
    truncate -s 300M huge.td
    exits 1 legalize targets huge.td
    has err 'the description needs more memory than the node budget'
}

test_a_file_included_twice_is_blamed() {
    printf 'include "Target.td"\ninclude "avr.td"\n' >a.td
    exits 1 legalize records a.td
    has err 'included twice'
}

test_max_nodes_bounds_the_users_defs_but_not_the_built_in_ones() {
    echo 'include "avr.td" foreach i = 1...10 in def x # i;' >a.td
    exits 0 legalize records --max-nodes=25 a.td
    exits 1 legalize records --max-nodes=15 a.td
    has err 'node budget of 15'
}

run_tests
