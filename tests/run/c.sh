#!/bin/sh
# The C backend: what it writes is compiled, run, and held against the program that it came from.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

strict_gcc='gcc -std=c99 -pedantic-errors -O1 -fsanitize=undefined,float-cast-overflow -fsanitize-undefined-trap-on-error'

needs_program() {
    command -v "$1" >/dev/null || exit $SKIPPED
}

# runs_the_same SOURCE LEVEL COMPILER...
runs_the_same() {
    needs LLVM
    needs_program "$3"
    [ "$(uname -m)" = x86_64 ] || exit $SKIPPED
    clang-22 -w "$2" -ffp-contract=off -S -emit-llvm "$srcdir/$1" -o in.ll
    shift 2
    clang-22 -w in.ll -lm -o native
    ./native >expected
    legalize --target=c64 --emit=c in.ll -o out.c
    "$@" out.c -lm -o program
    ./program | diff expected -
}

test_wide_integers_compile_with_tcc() {
    runs_the_same tests/run/programs/integers.c -O2 tcc
}

test_vectors_compile_with_tcc() {
    runs_the_same tests/run/programs/vectors.c -O2 tcc
}

test_calls_to_and_from_libc_work_with_tcc() {
    runs_the_same tests/c/libc.c -O0 tcc
}

test_calls_to_and_from_libc_are_iso_c() {
    # shellcheck disable=SC2086 # a list of words
    runs_the_same tests/c/libc.c -O2 $strict_gcc
    has out.c 'lgl_relocate();'
}

test_a_32_bit_host_runs_it() {
    needs LLVM
    needs_program i686-linux-gnu-gcc
    clang-22 --target=i686-linux-gnu -msse2 -mfpmath=sse -w -O1 -S -emit-llvm "$srcdir/tests/c/libc.c" -o in.ll
    clang-22 --target=i686-linux-gnu -msse2 -mfpmath=sse -w -c in.ll -o native.o
    i686-linux-gnu-gcc -static native.o -lm -o native
    qemu-i386 ./native >expected
    legalize --target=c32 --emit=c in.ll -o out.c
    exits 1 i686-linux-gnu-gcc -c out.c
    has err 'would round twice'
    i686-linux-gnu-gcc -std=c99 -pedantic-errors -msse2 -mfpmath=sse -static out.c -lm -o program
    qemu-i386 ./program | diff expected -
}

test_names_stay_text_and_poison_stays_defined() {
    needs_program tcc
    legalize --target=c64 --emit=c "$srcdir/tests/c/awkward.dag" -o out.c
    for compiler in "$strict_gcc" tcc 'clang-22 -std=c99 -pedantic-errors'; do
        $compiler out.c -o program
        exits 42 ./program
    done
}

test_a_type_that_crosses_otherwise_links_only_with_its_like() {
    printf '%s\n' 'dag 1' 'function @twice(%x: <4 x i32>) -> <4 x i32> {' '%r = add %x, %x : <4 x i32>' 'ret %r' '}' >callee.dag
    printf '%s\n' 'dag 1' 'function @twice(<4 x i32>) -> <4 x i32>' 'function @main() -> i32 {' \
        '%v = call @twice(<4 x i32> 21) : <4 x i32>' '%r = extract %v lane 3 : i32' 'ret %r' '}' >caller.dag
    for name in callee caller; do
        legalize --target=c64 --emit=c $name.dag -o $name.c
    done
    gcc caller.c callee.c -o program
    exits 42 ./program
    echo 'typedef int v __attribute__((vector_size(16))); v twice(v x) { return x + x; }' >native.c
    exits 1 gcc caller.c native.c
    has err lgl_not_native_twice
}

# refuses WORDS LINE...
refuses() {
    words=$1
    shift
    printf '%s\n' 'dag 1' 'function @g()' "$@" >in.dag
    exits 1 legalize --target=c64 --emit=c in.dag
    has err "$words"
}

test_what_c_cannot_say_is_refused_by_name() {
    refuses 'in @f: C99 cannot say inline assembly' 'function @f() {' 'foreign "asm"' 'ret' '}'
    refuses 'cannot say unwinding' 'function @f() personality @g {' 'invoke @g()' 'br_unwind ^a, ^b' '^a:' 'ret' '^b:' \
        '%e, %s = landing_pad cleanup : ptr, i32' 'resume %e, %s' '}'
    refuses 'from a.c:3:4' 'function @f() {' 'foreign "asm" at 3:4 !0' 'ret' '}' '!0 = !DIFile(filename: "a.c", directory: "")'
    refuses 'musttail' 'function @f() {' 'tail_call @g()' 'ret' '}'
    refuses 'atomics (fence)' 'function @f() {' 'fence seq_cst' 'ret' '}'
    refuses 'no fixed parameter' 'function @f(...) {' '%l = slot i32 32 : ptr' 'va_start %l' 'ret' '}'
    refuses 'cut, unaligned or relative' 'data @d size 4 {' 'relocation @g size 4' '}'
    exits 1 legalize --target=x86-64 --emit=c in.dag
    has err "'c32' and 'c64'"
}

run_tests
