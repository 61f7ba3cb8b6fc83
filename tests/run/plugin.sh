#!/bin/sh
# The plugin, inside clang and opt.
# shellcheck source=tests/run/machines.sh
. "${srcdir:?}/tests/run/machines.sh"

plugin=$(dirname "$LEGALIZE")/llvm/.libs/plugin.so

# A sanitizer's runtime cannot be loaded into a compiler that was built without it.
needs_plugin() {
    [ -f "$plugin" ] && ! ldd "$plugin" | grep -q 'lib[atm]san' || exit "$SKIPPED"
}

test_a_program_prints_the_same_at_each_level() {
    needs_plugin
    machine x86-64
    program=$srcdir/tests/run/programs/integers.c
    run -O1 "$program" >expected
    for level in -O0 -O2; do
        compile "$level" -g -fpass-plugin="$plugin" -c "$program" -o legal.o
        "$triple-gcc" -static legal.o -lm -o legal
        "$emulator" ./legal | diff expected -
    done
}

test_bpf_gets_floats_and_wide_division_with_no_runtime() {
    needs_plugin
    cat >in.c <<'END'
double mean(double *x, int n) { double sum = 0; for (int i = 0; i < n; i++) sum += x[i]; return sum / n; }
void divide(__int128 *x, __int128 *y) { *x /= *y; }
END
    exits 1 clang-22 --target=bpf -O2 -c in.c
    clang-22 --target=bpf -O2 -fpass-plugin="$plugin" -c in.c
    llvm-nm-22 in.o >symbols
    has symbols 'T mean'
    lacks symbols ' U '
}

test_helpers_are_inlined_only_on_the_way_to_machine_code() {
    needs_plugin
    echo '__int128 square(__int128 x) { return x * x; }' >in.c
    clang-22 --target=riscv64-linux-gnu -O2 -fpass-plugin="$plugin" -S -emit-llvm in.c -o in.ll
    has in.ll 'define dso_local { i64, i64 } @square'
    clang-22 --target=riscv64-linux-gnu -O2 -fpass-plugin="$plugin" -S in.c -o in.s
    has in.s mulhu
    lacks in.s lgl.
}

test_the_target_may_be_named_or_described() {
    needs_plugin
    printf 'define i64 @f(i64 %%x) {\n  ret i64 %%x\n}\n' >in.ll
    opt-22 -load-pass-plugin="$plugin" -passes='legalize<riscv32>' -S in.ll -o out
    has out 'define { i32, i32 } @f'
    printf 'include "Target.td"\ndef mine : Target { let Legal = [i16]; let PointerBits = 16; }\n' >mine.td
    LEGALIZE_TARGET=mine.td opt-22 -load-pass-plugin="$plugin" -passes=legalize -S in.ll -o out
    has out 'define { i16, i16, i16, i16 } @f'
    exits 1 env LEGALIZE_TARGET=missing.td opt-22 -load-pass-plugin="$plugin" -passes=legalize -S in.ll
    has err 'error: legalize: '
    has err missing.td
}

test_each_refusal_is_a_diagnostic_at_its_line() {
    needs_plugin
    printf 'void %s(double *x) {\n    *x = __builtin_sin(*x);\n}\n' first second >in.c
    exits 1 clang-22 --target=bpf -O2 -g -fno-math-errno -fpass-plugin="$plugin" -c in.c
    has err 'in.c:2:10: error: legalize: cannot legalize sin on double for bpf'
    has err 'in.c:5:10: error: legalize:'
    has err '2 errors generated'
    [ ! -e in.o ]
}

run_tests
