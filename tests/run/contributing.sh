#!/bin/sh
# Adds the operation of docs/contributing.md to a copy of the library, with the page's own two lines. The command, which
# has never heard of it, then checks what that library makes of it against another spelling.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# snippet N: the page's Nth block of C.
snippet() {
    awk -v wanted="$1" '/^```/ { inside = $0 == "```c" && ++count == wanted; next } inside' "$srcdir/docs/contributing.md"
}

copy_the_library() {
    for folder in include dag targets legalize; do
        cp -R "$srcdir/$folder" .
    done
    mkdir tools
    cp -R "$srcdir/tools/tabulate" tools
    chmod -R u+w .
    targets/records/tabulate targets/*.td >targets/builtin_files.c
}

follow_the_page() {
    snippet 1 >>include/legalize/ops.def
    snippet 2 >definition
    sed -i '/^value define_integer(/,/switch/{/switch/r definition
}' legalize/rules/integer/define_integer.c
}

build_the_client() {
    find dag targets legalize -name '*.c' -exec gcc -std=c11 -O0 -D_POSIX_C_SOURCE=200809L -I. -Iinclude \
        -o client "$srcdir/tests/run/legalize-text.c" {} +
}

# write_module BODY: a function on each kind of type. In BODY, T is that type, and C the type of its compare.
write_module() {
    echo 'dag 1'
    for type in i1 i8 i19 i32 i64 i129 '<1 x i64>' '<3 x i8>' '<4 x i32>' '<7 x i19>' '<5 x i64>' '<2 x i128>'; do
        printf 'function @"T"(%%x: T, %%y: T) -> T {\n%s\nret %%r\n}\n' "$1" |
            sed "s/T/$type/g; s/C/$(echo "$type" | sed 's/i[0-9]*/i1/')/"
    done
}

test_one_row_and_one_definition_add_an_operation() {
    copy_the_library
    follow_the_page
    build_the_client
    write_module '%r = uabd %x, %y : T' >new.dag
    write_module '%below = icmp ult %x, %y : C
                  %up = sub %y, %x : T
                  %down = sub %x, %y : T
                  %r = select %below, %up, %down : T' >meaning.dag
    legalize targets >list
    while read -r target _; do
        ./client "$target" <new.dag >legal.dag
        exits 0 legalize verify --target="$target" meaning.dag legal.dag
        has out '12 verified'
    done <list
    has list s390x
}

run_tests
