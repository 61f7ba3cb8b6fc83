#!/bin/sh
# Debug information from clang, through the command, to llvm-dwarfdump and gdb.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

program=$srcdir/tests/run/debug-list.c

# compile TRIPLE IN OUT OPTION...
compile() {
    needs LLVM
    triple=$1 from=$2 to=$3
    shift 3
    clang-22 --target="$triple-linux-gnu" -S -emit-llvm "$@" "$from" -o "$to"
}

# Legalizes in.ll to direct.ll, and by way of .dag text to rebuilt.ll.
legalize_both_ways() {
    legalize --emit=llvm in.ll -o direct.ll
    legalize --emit=dag in.ll -o legal.dag
    legalize --emit=llvm legal.dag -o rebuilt.ll
}

# check_dwarf NAME: compiles NAME.ll to NAME.o, and dumps its debug information to NAME.dwarf.
check_dwarf() {
    features=$(sed -n 's/.*"target-abi", !"lp64d".*/+d/p' "$1.ll") # or llc warns, even of clang's own output
    llc-22 -O2 -mattr="$features" -relocation-model=pic -filetype=obj "$1.ll" -o "$1.o" 2>warnings
    [ ! -s warnings ] || die "$(cat warnings)"
    llvm-dwarfdump-22 --verify --quiet "$1.o" 2>warnings
    llvm-dwarfdump-22 "$1.o" >"$1.dwarf" 2>warnings
}

# The names and types in a dump, which do not depend on the code.
outline() {
    sed -n 's/0x[0-9a-f]\{8\} "/"/; /DW_AT_name\|DW_AT_type\|DW_AT_data_member_location\|DW_AT_bit_size/p' "$1" | sort
}

test_recursive_types_stay_whole() {
    for triple in x86_64 s390x; do
        compile $triple "$program" in.ll -O2 -g
        legalize_both_ways
        for name in in direct rebuilt; do
            check_dwarf $name
            outline $name.dwarf >$name.outline
        done
        has rebuilt.outline '"local *"'
        has rebuilt.ll 'DW_OP_LLVM_fragment, 64, 64'
        diff in.outline direct.outline
        diff in.outline rebuilt.outline
    done
}

test_gdb_prints_the_split_variable_and_follows_the_list() {
    [ "$(uname -m)" = x86_64 ] || exit "$SKIPPED"
    compile x86_64 "$program" in.ll -O2 -g
    legalize_both_ways
    for name in direct rebuilt; do
        check_dwarf $name
        clang-22 $name.o -o $name
        gdb -nx -batch -ex 'break pause_here' -ex run -ex up -ex 'print/x wide' -ex 'print head->next->next->item' \
            -ex 'print home.captain->team->league.rival->captain->number' -ex 'print local.self == &local' ./$name >out 2>&1
        has out "\$1 = 0x1eb851eb851eb850e02468acf1357a74"
        has out "\$2 = 30"
        has out "\$3 = 9"
        has out "\$4 = 1"
    done
}

test_text_with_debug_information_reads_back() {
    compile x86_64 "$program" in.ll -O2 -g
    legalize --emit=dag in.ll -o first.dag
    legalize --no-legalize --emit=dag first.dag -o second.dag
    diff first.dag second.dag
}

# code_of FILE.ll: its instructions alone.
code_of() {
    sed '/^define\|^  /!d; /#dbg_/d; s/,\{0,1\} ![A-Za-z_.]* ![0-9]*//g; s/ #[0-9][0-9]*//; s/ *; preds.*//' "$1"
}

test_debug_information_does_not_change_the_code() {
    for triple in x86_64 s390x riscv64; do
        compile $triple "$srcdir/tests/run/debug-mixed.cpp" debug.ll -O2 -g
        opt-22 -S -strip-debug debug.ll -o plain.ll
        for name in plain debug; do
            cp $name.ll in.ll
            legalize_both_ways
            code_of direct.ll >$name.direct
            code_of rebuilt.ll >$name.rebuilt
        done
        has rebuilt.ll inlinedAt
        check_dwarf rebuilt
        diff plain.direct debug.direct
        diff plain.rebuilt debug.rebuilt
    done
}

test_a_variables_constant_does_not_reorder_the_code() {
    cat >debug.dag <<'END'
dag 1
function @f(%x: i64) -> i64 debug !0 {
  debug_value i64 7 variable !1
  %a = xor 5, %x : i64
  %b = xor 7, %x : i64
  br ^next
^next:
  %sum = add %a, %b : i64
  ret %sum
}
!0 = distinct !DISubprogram(name: "f")
!1 = !DILocalVariable(scope: !0)
END
    sed /debug_value/d debug.dag >plain.dag
    for name in plain debug; do
        legalize --target=riscv32 --emit=dag $name.dag -o out.dag
        sed '/debug_value\|^!/d' out.dag >$name.code
    done
    diff plain.code debug.code
}

test_unusual_records_are_kept_or_optimized_out() {
    needs LLVM
    legalize --target=riscv32 --emit=dag "$srcdir/tests/run/debug-records.ll" -o out.dag
    sed -n 's/^ *debug_value \(.*\) variable !1\(.*\) at .*/\1\2/p' out.dag >found
    sed -n 's/.*; gives //p' "$srcdir/tests/run/debug-records.ll" | tr '|' '\n' | diff - found
}

test_structs_that_all_point_at_each_other_print_once_each() {
    awk 'BEGIN {
        for (i = 0; i < 60; i++) {
            printf "struct s%d {", i
            for (k = 0; k < 60; k++)
                printf " struct s%d *to%d;", k, k
            print " };"
        }
        print "struct s0 root;"
    }' >web.c
    compile x86_64 web.c in.ll -g
    legalize_both_ways
    for file in legal.dag rebuilt.ll; do
        [ "$(grep -c DW_TAG_structure_type $file)" -eq 60 ] || die "structs are lost or repeated in $file"
        [ "$(grep -c 'DW_TAG_member.*baseType: !' $file)" -eq 3600 ] || die "members are lost or repeated in $file"
    done
}

test_assembly_names_the_source_file() {
    compile s390x "$srcdir/tests/run/debug-mixed.cpp" in.ll -O2 -g -march=z10 -fno-exceptions
    legalize --emit=asm in.ll -o out.s
    grep -q '\.file.*debug-mixed.cpp' out.s || die "no .file line"
    has out.s .loc
}

test_the_manuals_example_becomes_fragments() {
    needs LLVM
    sed -n '/^dag 1/,/^```/p' "$srcdir/docs/debug-info.md" | sed '$d' >twice.dag
    legalize --target=riscv64 --emit=llvm twice.dag -o twice.ll
    has twice.ll 'DW_OP_LLVM_fragment, 64, 64'
}

test_fields_that_llvm_rejects_are_an_error() {
    needs LLVM
    printf 'dag 1\nfunction @f() debug !0\n!0 = !DISubprogram(colour: 3)\n' >bad.dag
    exits 1 legalize --target=riscv64 --emit=llvm bad.dag
    has err "invalid field 'colour'"
}

test_an_empty_list_of_values_is_optimized_out() {
    echo 'int f(int x, int y, int z) { return x + y + z; }' >three.c
    compile x86_64 three.c whole.ll -O2 -g
    sed 's/#dbg_value(i32 %1,/#dbg_value(!DIArgList( ),/' whole.ll >in.ll
    has in.ll DIArgList
    llvm-as-22 in.ll -o in.bc
    for file in in.ll in.bc; do
        legalize --emit=llvm $file -o legal.ll
        [ "$(sed -n 's/.*#dbg_value([^ ]* \([^,]*\),.*/\1/p' legal.ll | sed 's/undef/poison/' | xargs)" = '%0 poison %2' ]
    done
}

run_tests
