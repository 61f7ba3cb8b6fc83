#!/bin/sh
# Inputs at the stated limits and just beyond them, files as people save them, and awkward names, in each format.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# write_copy TYPE: copy.ll and copy.dag, which move one value of it.
write_copy() {
    cat >copy.ll <<END
define void @copy(ptr %from, ptr %to) {
  %x = load $1, ptr %from, align 8
  store $1 %x, ptr %to, align 8
  ret void
}
END
    cat >copy.dag <<END
dag 1
function @copy(%from: ptr, %to: ptr) {
  %x = load %from align 8 : $1
  store %to, %x align 8
  ret
}
END
}

# holds_up_to TYPE STORES NEXT WORDS: the type takes that many stores, and the next one is refused with the words.
holds_up_to() {
    for file in copy.dag copy.ll; do
        [ $file = copy.dag ] || legalize --version | grep -q LLVM || continue
        write_copy "$1"
        exits 0 legalize --check=off $file
        [ "$(grep -c 'store ' out)" -eq "$2" ]
        write_copy "$3"
        exits 1 legalize $file
        has err "$file:"
        has err "$4"
    done
}

test_integers_reach_their_limit() {
    holds_up_to i1048576 16384 i1048577 'integer width limit of 1048576'
}

test_vectors_reach_their_limit() {
    holds_up_to '<65536 x i64>' 65536 '<65537 x i64>' 'lane limit of 65536'
}

# write_nested_type DEPTH
write_nested_type() {
    write_copy "%t$1"
    awk -v depth="$1" 'BEGIN { print "%t1 = type { i128 }"
                               for (i = 2; i <= depth; i++) print "%t" i " = type { %t" i - 1 " }" }' |
        cat - copy.ll >nested.ll
}

test_named_types_nest_to_the_limit() {
    needs LLVM
    write_nested_type 1000
    exits 0 legalize nested.ll
    [ "$(grep -c 'store ' out)" -eq 2 ]
    write_nested_type 1001
    exits 1 legalize nested.ll
    has err 'nesting limit of 1000'
}

# write_nested_sum DEPTH
write_nested_sum() {
    awk -v depth="$1" 'BEGIN { for (i = 0; i < depth; i++) { left = left "!add(1, "; right = right ")" }
                               print "def sum { int Total = " left "0" right "; }" }' >nested.td
}

test_descriptions_nest_to_the_limit() {
    write_nested_sum 1000
    exits 0 legalize records nested.td
    has out '"Total":1000'
    write_nested_sum 1001
    exits 1 legalize records nested.td
    has err 'nesting limit of 1000'
}

# as_saved FILE COMMENT-MARK: with a byte-order mark, a comment that is not ASCII, tabs, CRLF and no final line end.
as_saved() {
    printf '\357\273\277%s gr\303\274\303\237e\r\n' "$2"
    sed 's/^  */\t/; s/$/\r/' "$1" | head -c -2
}

test_a_reproducer_and_its_target_survive_an_editor() {
    write_wide_add
    folder=$(printf 'd\303\251j\303\240 vu')
    mkdir "$folder"
    legalize --target="$srcdir/docs/examples/toy.td" --reproducer=again.dag add.dag >expected
    as_saved "$srcdir/docs/examples/toy.td" // >"$folder/toy.td"
    as_saved again.dag ';' >"$folder/again.dag"
    legalize --target="$folder/toy.td" add.dag | cmp expected -
    legalize "$folder/again.dag" | cmp expected -
}

test_an_empty_description_can_be_included_but_is_no_target() {
    write_wide_add
    : >empty.td
    echo 'include "empty.td" include "avr.td" def mine : AVR;' >outer.td
    legalize --target=avr add.dag >expected
    legalize --target=outer.td add.dag | cmp expected -
    exits 1 legalize --target=empty.td add.dag
    has err 'empty.td: there is no Target def'
}

test_an_awkward_name_stays_a_name_in_every_format() {
    write_wide_add
    name='@"a\"b\\c\n.byte 1; {d}"'
    { printf 'dag 1\nfunction %s' "$name" && sed -n 's/^function @add//; 2,$p' add.dag; } >named.dag
    legalize named.dag | legalize --no-legalize - >again.dag
    has again.dag "function $name("
    legalize --emit=dot named.dag | dot -Tjson | jq -r '.. | .text? // empty' >labels
    has labels "$name"
    legalize --emit=asm named.dag | s390x-linux-gnu-as --fatal-warnings -o named.o
    [ "$(s390x-linux-gnu-nm --just-symbols named.o)" = 'a"b\c\0A.byte 1; {d}' ]
}

run_tests
