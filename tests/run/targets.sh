#!/bin/sh
# `legalize targets`, and the built-in targets against the toolchains that they describe.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

test_each_description_is_listed() {
    legalize targets | cut -d' ' -f1 | sort >listed
    basename -s .td "$srcdir"/targets/[a-z]*.td | sort | cmp - listed
}

test_a_type_is_followed_to_its_registers() {
    exits 0 legalize targets s390x --type='<7 x i19>'
    printf '%s\n' '<7 x i19> on s390x:' '  scalarize <7 x i19> -> 7 x i19' '  promote i19 -> i32' \
        '  i32 is legal: 7 registers' | diff - out
    exits 0 legalize targets --type=double
    has out 'double is legal: 1 register'
    has out 'expand i64 -> 4 x i16'
}

test_a_bad_type_or_file_is_refused() {
    exits 1 legalize targets s390x --type='i32 x'
    has err "unknown type 'i32 x'"
    exits 1 legalize targets missing.td
    has err 'missing.td: cannot read: No such file'
}

test_an_unknown_type_is_pointed_at() {
    printf 'include "Target.td"\ndef toy : Target {\n  let Legal = [i46];\n}\n' >toy.td
    exits 1 legalize targets toy.td
    has err "toy.td:3:16: error: unknown type 'i46' in Legal"
}

test_triples_and_data_layouts_are_clangs() {
    for file in "$srcdir"/targets/[a-z]*.td; do
        triple=$(sed -n 's/.*let Triple = "\(.*\)";/\1/p' "$file")
        [ -n "$triple" ] || continue
        clang-22 -w --target="$triple" -S -emit-llvm -xc /dev/null -o empty.ll
        has empty.ll "target triple = \"$triple\""
        has empty.ll "target datalayout = $(sed -n 's/.*let DataLayout = \(.*\);/\1/p' "$file")"
    done
}

test_released_descriptions_keep_their_meaning() {
    exits 0 legalize targets "$srcdir/tests/compat/every-field.td" --type='<3 x i7>'
    has out 'widen <3 x i8> -> <8 x i8>'
    exits 0 legalize targets "$srcdir/tests/compat/inherited.td" --type=i128
    has out 'expand i128 -> 2 x i64'
    exits 0 legalize targets "$srcdir/tests/compat/standalone.td" --type=double
    has out 'expand i64 -> 4 x i16'
}

run_tests
