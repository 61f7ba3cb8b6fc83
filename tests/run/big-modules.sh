#!/bin/sh
# The options for working on a module that is too large to take in at once.
# shellcheck disable=SC2016 # the dollar signs are LLVM syntax
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

write_module() {
    needs LLVM
    cat >in.ll <<'END'
$helper = comdat any
@second_name = alias i128 (i128), ptr @helper
@labels = global ptr blockaddress(@helper, %next)
define linkonce_odr i128 @helper(i128 %x) comdat {
  br label %next
next:
  ret i128 %x
}
define i128 @wanted(i128 %x) {
  %y = call i128 @helper(i128 %x)
  %z = call i128 @second_name(i128 %y)
  ret i128 %z
}
define internal i7 @also(i7 %x) {
  ret i7 %x
}
END
}

# Three functions that the reader refuses, two of them alike, and one that a rule does.
add_refused_functions() {
    cat >>in.ll <<'END'
define void @tile(ptr %p) !dbg !3 {
  %t = load target("one"), ptr %p, !dbg !5
  ret void
}
define void @same_tile(ptr %p) {
  %t = load target("one"), ptr %p
  ret void
}
declare void @takes_tile(target("two"))
define ppc_fp128 @sine(ppc_fp128 %x) {
  %y = call ppc_fp128 @llvm.sin(ppc_fp128 %x)
  ret ppc_fp128 %y
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "tiles.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "tile", file: !1, line: 3, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 4, column: 9, scope: !3)
END
    sed -i 's/target("\(one\|two\)")/target("spirv.\1")/' in.ll
}

test_function_leaves_the_others_as_declarations() {
    write_module
    add_refused_functions
    legalize --target=x86-64 --function=wanted --function also --emit=llvm in.ll | opt-22 -S -passes=verify -o out
    has out 'define { i64, i64 } @wanted'
    has out 'define internal i8 @also'
    has out 'declare { i64, i64 } @helper'
    has out 'declare { i64, i64 } @second_name'
    lacks out sine
}

test_function_picks_from_dag_text() {
    write_module
    legalize --no-legalize in.ll -o in.dag
    legalize --function=wanted in.dag -o picked.dag
    legalize --no-legalize --emit=llvm picked.dag | opt-22 -S -passes=verify -o out
    [ "$(grep -c ^define out)" -eq 1 ]
}

test_a_function_that_is_not_there_is_an_error() {
    write_module
    exits 1 legalize --function=wnated in.ll
    has err "in.ll: it defines no function named 'wnated'; did you mean 'wanted'?"
}

test_keep_going_groups_refusals_by_cause() {
    write_module
    add_refused_functions
    exits 1 legalize --keep-going --emit=llvm in.ll -o legal.ll
    [ ! -e legal.ll ]
    [ "$(grep -c 'cannot legalize target("spirv.one")' err)" -eq 1 ]
    has err '  in @tile, from tiles.c:4:9'
    has err '  in @same_tile'
    has err '  in @takes_tile'
    has err '  in @sine'
    has err 'refused 4 in all'
    lacks err wanted
}

test_keep_going_hears_the_backend_too() {
    write_module
    add_refused_functions
    printf 'define void @%s() {\n  call void asm "nop", ""()\n  ret void\n}\n' first second >>in.ll
    exits 1 legalize --keep-going --emit=asm in.ll
    [ "$(grep -c 'cannot emit inline assembly' err)" -eq 1 ]
    has err '  in @second'
    has err 'refused 6 in all'
}

test_keep_going_changes_nothing_when_all_is_well() {
    write_module
    legalize --emit=llvm in.ll -o plain.ll
    legalize --keep-going --emit=llvm in.ll | cmp - plain.ll
}

test_a_refusal_names_its_function_once_and_its_line() {
    write_module
    add_refused_functions
    exits 1 legalize --function=tile in.ll
    [ "$(grep -o 'in @' err | wc -l)" -eq 1 ]
    has err 'from tiles.c:4:9'
}

test_bitcode_holds_what_the_text_does() {
    write_module
    legalize --emit=llvm in.ll | opt-22 -S | tail -n +2 >text
    legalize --emit=bc in.ll -o out.bc
    [ "$(head -c 2 out.bc)" = BC ]
    opt-22 -S out.bc | tail -n +2 | cmp - text
}

test_zeros_in_data_take_no_text() {
    needs LLVM
    echo '@table = global { i8, [8000000 x i8], i8 } { i8 1, [8000000 x i8] zeroinitializer, i8 2 }' >in.ll
    legalize in.ll -o legal.dag
    legalize --emit=llvm legal.dag -o out
    [ "$(wc -c <legal.dag)" -lt 1000 ]
    has out '<{ [1 x i8] c"\01", [8000000 x i8] zeroinitializer, [1 x i8] c"\02" }>'
}

# A sanitizer cannot even start within the limit.
test_running_out_of_memory_inside_llvm_is_an_error() {
    needs LLVM
    limited='ulimit -v 700000; exec legalize --emit=llvm in.ll'
    echo '@g = global i8 0' >in.ll
    sh -c "$limited" >out 2>&1 || exit "$SKIPPED"
    seq 200 | sed 's/.*/@g& = global <1000000 x i64> splat (i64 &)/' >in.ll
    exits 1 sh -c "$limited"
    has err 'error: out of memory'
}

run_tests
