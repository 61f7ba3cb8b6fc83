#!/bin/sh
# The s390x backend: its output is assembled, linked with GCC's, and run under qemu.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

inputs=$srcdir/tests/s390x

# assemble IN OUT [OPTION...]
assemble() {
    needs LLVM
    from=$1 to=$2
    shift 2
    legalize --target=s390x --emit=asm "$@" "$from" -o "$to"
}

# to_llvm IN OUT OPTION...
to_llvm() {
    needs LLVM
    from=$1 to=$2
    shift 2
    clang-22 --target=s390x-linux-gnu -march=z10 -ffp-contract=off -S -emit-llvm "$@" "$from" -o "$to"
}

cross_gcc() {
    s390x-linux-gnu-gcc -march=z10 -Wa,--fatal-warnings -Wl,--fatal-warnings "$@"
}

run_statically() {
    cross_gcc -static "$@" -o program
    qemu-s390x ./program
}

compile_the_other_side() {
    cross_gcc -O2 -ffp-contract=off -fPIE -DOWN=gcc -DOTHER=ours -DWITH_MAIN -c "$inputs/abi.c" -o gcc.o
}

test_it_calls_and_is_called_by_gcc() {
    compile_the_other_side
    for level in -O0 -O2; do
        to_llvm "$inputs/abi.c" abi.ll $level
        assemble abi.ll abi.s
        run_statically abi.s gcc.o
    done
}

test_a_shared_library_needs_no_text_relocations() {
    compile_the_other_side
    to_llvm "$inputs/abi.c" abi.ll -O2 -fPIC
    assemble abi.ll abi.s
    cross_gcc -shared -Wl,-z,text abi.s -o libours.so
    cross_gcc -pie gcc.o ./libours.so -o program
    qemu-s390x -L /usr/s390x-linux-gnu ./program
}

test_what_clang_never_emits_runs_too() {
    assemble "$inputs/corners.ll" corners.s
    run_statically corners.s
    grep -q '^verbatim:' corners.s
}

test_each_arithmetic_emitter_agrees_with_gcc() {
    cat >kernels.c <<'END'
typedef long double quad;
int NAME(zeros32)(unsigned x) { return __builtin_clz(x); }
long NAME(zeros64)(unsigned long x) { return __builtin_clzl(x); }
int NAME(divide)(int x, int y) { return x / y * 1000 + x % (y + 1); }
float NAME(negate)(float x) { return -x; }
quad NAME(magnitude)(quad x) { return __builtin_fabsl(x); }
float NAME(fused32)(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
double NAME(fused64)(double x, double y, double z) { return __builtin_fma(x, y, z); }
float NAME(next32)(float x) { union { float f; int i; } u = {x}; u.i++; return u.f; }
double NAME(next64)(double x) { union { double f; long i; } u = {x}; u.i++; return u.f; }
quad NAME(sixth)(quad a, quad b, quad c, quad d, quad e, quad f) { return a - b * c + d / e - f; }
int NAME(publish)(int *p, int x) { __atomic_store_n(p, x, __ATOMIC_SEQ_CST); return *p; }
END
    cat >main.c <<'END'
#define NAME(f) gcc_##f
#include "kernels.c"
#define SAME(f, ...) { extern __typeof__(gcc_##f) f; if (f(__VA_ARGS__) != gcc_##f(__VA_ARGS__)) return __LINE__; }
int main(void) {
    int cell;
    for (int i = -40; i <= 40; i += 3) {
        SAME(zeros32, 1u << (i & 31)) SAME(zeros64, 1ul << (i & 63))
        SAME(divide, i * 1234, 7) SAME(divide, i * 1234, -7)
        SAME(negate, i / 3.0f) SAME(magnitude, i / 3.0L)
        SAME(fused32, i / 3.0f, 3.0f, -i) SAME(fused64, i / 3.0, 3.0, -i)
        SAME(next32, i / 3.0f) SAME(next64, i / 3.0)
        SAME(sixth, i / 3.0L, 2, 3, 5, 7, 11 * i)
        SAME(publish, &cell, i)
    }
}
END
    to_llvm kernels.c kernels.ll -O2 -fno-math-errno '-DNAME(f)=f'
    assemble kernels.ll kernels.s
    for mnemonic in flogr dsgfr lcdfr lpdfr maebr madbr rllg bcr; do
        has kernels.s $mnemonic
    done
    run_statically -O1 -ffp-contract=off kernels.s main.c -lm
}

# Clang passes a long double by pointer itself, so only a graph has fp128 parameters.
test_what_only_a_graph_can_say_runs() {
    cat >graph.dag <<'END'
dag 1
function @difference(%a: fp128, i64, i64, i64, %b: fp128, %c: fp128) -> fp128 {
  %d = fsub %a, %c : fp128
  %r = fdiv %d, %b : fp128
  ret %r
}
function @exchange(%p: ptr, %expected: i64) -> i64 {
  %old, %done = cmpxchg %p, %expected, i64 5 align 4 narrow 4 seq_cst else seq_cst : i64, i32
  ret %old
}
function @choose(%c: i32) -> i32 {
  %to = select %c, block_address ^yes, block_address ^no : ptr
  br_indirect %to, ^yes(7, undef), ^no
^yes(%x: i32, i64):
  ret %x
^no:
  unreachable
}
END
    cat >main.c <<'END'
#include <signal.h>
#include <unistd.h>
long double difference(long double, long, long, long, long double, long double);
long exchange(unsigned *, long);
int choose(int);
static void trapped(int signal) { _exit(0); }
int main(void) {
    unsigned cell = 0xfffffff0;
    if (difference(1 / 3.0L, 0, 0, 0, 2, 5) != (1 / 3.0L - 5) / 2) return 1;
    if (exchange(&cell, 1) != 0xfffffff0 || exchange(&cell, 0xfffffff0) != 0xfffffff0 || cell != 5) return 2;
    if (choose(1) != 7) return 3;
    signal(SIGILL, trapped);
    choose(0);
    return 4;
}
END
    legalize --target=s390x --emit=asm graph.dag -o graph.s
    run_statically graph.s main.c
}

test_large_frames_switches_and_calls_run() {
    awk -f "$inputs/large.awk" >large.ll
    assemble large.ll large.s
    grep -q 'lgfi.%r14' large.s
    run_statically large.s
}

test_a_carry_is_a_glued_run_that_holds_only_the_loads_it_can() {
    assemble "$inputs/glued-load.ll" glued.s
    awk '/^\t[a-z]/ { printf "%s ", $1 }' glued.s >mnemonics
    grep -qE ' algr (lgr )?alcg ' mnemonics || die "$(cat glued.s)"
}

test_a_search_that_is_blind_to_glue_makes_a_cycle() {
    needs checking
    needs LLVM
    exits 3 legalize --emit=asm --inject=glue-blind "$inputs/glued-load.ll"
    has err 'makes a cycle'
}

test_a_loop_keeps_its_values_in_registers() {
    echo 'long sum(long *p, long n) { long s = 0; while (n--) s += *p++ ^ n; return s; }' >sum.c
    to_llvm sum.c sum.ll -O1
    assemble sum.ll sum.s
    [ "$(grep -c '(%r15)' sum.s)" -eq 2 ] || die "more than the prologue and epilogue touch the frame: $(cat sum.s)"
}

# The last use of %step is in the first loop, which the second overlaps. %scaled would take its register.
test_a_value_outlasts_loops_that_overlap() {
    cat >loops.dag <<'END'
dag 1
function @walk(%step: i64) -> i64 {
  br ^first(0)
^first(%x: i64):
  %stepped = add %x, %step : i64
  br ^second(%stepped)
^second(%y: i64):
  %low = and %y, 1 : i64
  %is_even = icmp eq %low, 0 : i32
  br_if %is_even, ^first(%y), ^last
^last:
  %scaled = mul %y, %y : i64
  %next = add %scaled, %y : i64
  %more = icmp ult %next, 1000 : i32
  br_if %more, ^second(%next), ^done
^done:
  ret %next
}
END
    legalize --target=s390x --emit=asm loops.dag -o loops.s
    echo 'long walk(long); int main(void) { return walk(3) != 243 * 244; }' >main.c
    run_statically loops.s main.c
}

test_debug_information_adds_lines_and_changes_no_code() {
    cp "$inputs/abi.c" 'a "b".c'
    to_llvm 'a "b".c' debug.ll -O2 -g
    opt-22 -S -strip-debug debug.ll -o plain.ll
    assemble debug.ll debug.s
    assemble plain.ll plain.s
    grep -vE '^.\.(loc|file)\s' debug.s | cmp - plain.s
    cross_gcc -c debug.s
    llvm-dwarfdump-22 --debug-line debug.o >lines 2>warnings
    has lines 'a \"b\".c'
    line=$(grep -n 'return function(x) + 1' "$inputs/abi.c" | cut -d: -f1)
    grep -q "^0x[0-9a-f]* *$line " lines
}

test_the_output_does_not_depend_on_slot_reuse() {
    to_llvm "$inputs/abi.c" abi.ll -O2
    assemble abi.ll lifo.s --reuse=lifo
    assemble abi.ll random.s --reuse=random --seed=7
    cmp lifo.s random.s
}

# refuses WORDS [TARGET]: the LLVM IR on standard input.
refuses() {
    needs LLVM
    cat >refused.ll
    exits 1 legalize --target="${2:-s390x}" --emit=asm refused.ll -o refused.s
    has err "$1"
    [ ! -e refused.s ]
}

test_inline_assembly_is_refused() {
    refuses 'in @f: the s390x backend cannot emit inline assembly' <<'END'
define void @f() {
  call void asm sideeffect "nopr", ""()
  ret void
}
END
}

test_exceptions_are_refused() {
    refuses 'cannot emit exceptions' <<'END'
declare i32 @personality(...)
define void @f() personality ptr @personality {
  invoke void @f() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  br label %done
done:
  ret void
}
END
}

test_a_tail_call_that_needs_r6_is_refused() {
    refuses 'tail call' <<'END'
define void @f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e) {
  musttail call void @f(i64 %e, i64 %d, i64 %c, i64 %b, i64 %a)
  ret void
}
END
}

test_a_graph_that_is_not_legal_is_refused() {
    write_wide_add
    exits 1 legalize --target=s390x --no-legalize --emit=asm add.dag
    has err 'no z10 register holds'
    printf 'dag 1\nfunction @f(%%p: ptr, %%i: i32) -> ptr {\n%%r = ptradd %%p, %%i : ptr\nret %%r\n}\n' >offset.dag
    exits 1 legalize --target=s390x --no-legalize --emit=asm offset.dag
    has err "cannot emit this 'ptradd'"
}

test_a_refusal_names_the_source_line() {
    refuses_dag 'from a.c:3:4' 'function @f() {' 'foreign "asm" at 3:4 !0' 'ret' '}' '!0 = !DIFile(filename: "a.c", directory: "")'
}

test_a_legal_graph_needs_no_legalizing() {
    printf '%s\n' 'dag 1' 'function @main(%n: i32) -> i32 {' 'br_if %n, ^out(7), ^out(8)' '^out(%r: i32):' 'ret %r' '}' >in.dag
    legalize --target=s390x --no-legalize --emit=asm in.dag -o in.s
    has in.s 'main:'
}

# refuses_dag WORDS LINE...
refuses_dag() {
    words=$1
    shift
    printf '%s\n' 'dag 1' "$@" >refused.dag
    exits 1 legalize --target=s390x --emit=asm refused.dag
    has err "$words"
}

test_a_tail_call_cannot_change_where_results_go() {
    refuses_dag "results are not the caller's" 'function @f(%p: ptr) {' 'tail_call %p() : fp128' ret '}'
    refuses_dag "results are not the caller's" 'function @f(%p: ptr) -> fp128 {' 'tail_call %p()' 'ret 0' '}'
}

test_what_the_assembler_or_the_frame_cannot_hold_is_refused() {
    refuses_dag 'in @d: the s390x backend cannot emit a relocation of 3 bytes' 'data @d size 3 { relocation @d size 3 }'
    refuses_dag 'the frame exceeds' 'function @f() -> ptr {' '%p = slot i64 0x40000000 : ptr' 'ret %p' '}'
    refuses_dag "the foreign operation 'halt'" 'function @f() {' 'foreign "halt"' ret '}'
}

test_names_that_would_meet_in_assembly_are_refused() {
    refuses_dag 'two symbols are both "a\\0Ab"' 'data @"a\nb" size 1 {}' 'data @"a\\0Ab"'
    refuses_dag 'two symbols are both f ' 'data @"\01f" size 1 {}' 'data @f size 1 {}'
    refuses_dag 'a symbol and a section are both .rodata' 'function @.rodata()' 'data @c constant size 1 {}'
    refuses_dag 'a symbol and a section are both own' 'data @own section "own" size 1 {}'
    for name in .text . '\01' .L0 .Lf.0 .note.GNU-stack .debug_line; do
        refuses_dag 'is reserved in assembly' "function @\"$name\"() {" ret '}'
    done
}

test_names_that_only_look_alike_assemble() {
    cat >names.dag <<'END'
dag 1
function @f()
function @"\01f"() {
  call @f()
  ret
}
function @"\\01f"() {
  ret
}
data @.L.str size 1 {}
data @.rodata size 1 {}
data @"a\nb" size 1 {}
data @"a\\0Bb" size 1 {}
END
    legalize --target=s390x --emit=asm names.dag -o names.s
    cross_gcc -c names.s
    [ "$(s390x-linux-gnu-nm -g --defined-only names.o | wc -l)" -eq 6 ]
}

test_symbols_keep_their_contents_whatever_their_linkage() {
    cat >symbols.dag <<'END'
dag 1
function @elsewhere() -> i32 defined
data @zeros common size 4 align 4 {}
data @seven common hidden align 4 { bytes "\00\00\00\07" }
data @own common thread_local size 4 align 4 {}
function @sum() -> i32 common {
  %a = call @elsewhere() : i32
  %b = load @zeros align 4 : i32
  %c = load @seven align 4 : i32
  %d = load @own align 4 : i32
  %ab = add %a, %b : i32
  %cd = add %c, %d : i32
  %all = add %ab, %cd : i32
  ret %all
}
END
    legalize --target=s390x --emit=asm symbols.dag -o symbols.s
    grep -q 'comm.zeros,4,4' symbols.s
    grep -q 'hidden.seven' symbols.s
    echo 'int sum(void); int elsewhere(void) { return 30; } int main(void) { return sum() != 37; }' >main.c
    run_statically symbols.s main.c
}

test_another_machine_is_refused() {
    for target in s390x-z13 x86-64; do
        refuses 'for a z10 alone' $target </dev/null
    done
}

run_tests
