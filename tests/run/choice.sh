#!/bin/sh
# A module chooses its target by its triple, CPU, features, ABI and layout, or is refused where it would go wrong.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# module TRIPLE ATTRIBUTES TYPE [LINKAGE]: a function that gives back its argument, and one that calls it.
module() {
    needs LLVM
    cat >in.ll <<END
target triple = "$1"
define ${4:-} $3 @pass($3 %x) #0 {
  ret $3 %x
}
define void @use(ptr %p) #0 {
  %x = load $3, ptr %p
  %y = call $3 @pass($3 %x)
  store $3 %y, ptr %p
  ret void
}
attributes #0 = { nounwind $2 }
END
}

abi() {
    printf '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"target-abi", !"%s"}\n' "$1" >>in.ll
}

# chooses TARGET: with no --target, the output is that target's.
chooses() {
    legalize --emit=llvm --target="$1" in.ll >named.ll
    exits 0 legalize --emit=llvm in.ll
    cmp out named.ll
    legalize --no-legalize in.ll -o in.dag
    legalize --target="$1" in.dag >named.dag
    legalize in.dag | cmp - named.dag
}

refused_for() {
    exits 1 legalize --emit=llvm in.ll
    has err "$1"
    has err 'insist with --target'
    legalize --no-legalize in.ll -o in.dag
    exits 1 legalize in.dag
    has err "$1"
}

test_the_cpu_and_the_features_choose_within_a_family() {
    while read -r target triple attributes; do
        module "$triple" "$attributes" '<8 x float>'
        chooses "$target"
    done <<'END'
s390x s390x-ibm-linux "target-cpu"="z196"
s390x s390x-ibm-linux "target-cpu"="z15" "target-features"="-vector"
s390x-z13 s390x-ibm-linux "target-cpu"="arch12"
s390x-z13 s390x-ibm-linux "target-features"="+vector"
x86-64 x86_64-linux-gnu "target-cpu"="nehalem"
x86-64 x86_64-linux-gnu "target-cpu"="haswell" "target-features"="+avx2,-avx"
x86-64-v3 x86_64-linux-gnu "target-cpu"="znver2"
x86-64-v3 x86_64-linux-gnu "target-features"="+avx"
x86-64-v3 x86_64-linux-gnu "target-cpu"="skylake-avx512"
aarch64 aarch64-linux-gnu
arm thumbv7em-none-eabihf
i686 i386-linux-gnu "target-cpu"="i686"
END
}

test_what_would_cross_differently_is_refused_unless_it_is_private() {
    while IFS='|' read -r triple attributes type cause; do
        module "$triple" "$attributes" "$type"
        refused_for "$cause"
        has err "$type"
        module "$triple" "$attributes" "$type" internal
        exits 0 legalize --emit=llvm in.ll
        echo '@escapes = global ptr @pass' >>in.ll
        refused_for "$cause"
        module "$triple" "$attributes" i24
        exits 0 legalize --emit=llvm in.ll
    done <<'END'
x86_64-linux-gnu|"target-features"="+avx512f"|<16 x float>|AVX-512
x86_64-linux-gnu|"use-soft-float"="true"|half|soft float
x86_64-pc-windows-msvc||fp128|Windows
i686-linux-gnu|"target-cpu"="pentium4"|<2 x i64>|SSE2
i686-linux-gnu|"target-features"="+sse2"|half|SSE2
riscv32-linux-gnu|"target-features"="+f,+d"|double|hard-float
riscv64-linux-gnu|"target-features"="+d,+v"|<4 x i32>|vectors
wasm32|"target-features"="+simd128"|<4 x i32>|SIMD
armv7-linux-gnueabihf|"target-features"="+neon"|<4 x i32>|NEON
END
}

test_a_cpu_with_popcnt_counts_limbs_in_its_own_registers() {
    needs LLVM
    while read -r counted attributes; do
        printf 'target triple = "x86_64-linux-gnu"\ndefine i128 @f(i128 %%x) %s {\n%s\n%s\n}\n' "$attributes" \
            '%n = call i128 @llvm.ctpop.i128(i128 %x)' 'ret i128 %n' >in.ll
        exits 0 legalize --emit=llvm in.ll
        has out "@llvm.ctpop.$counted("
    done <<'END'
v16i8
i64 "target-features"="+popcnt"
i64 "target-cpu"="x86-64-v2"
v16i8 "target-cpu"="nehalem" "target-features"="-popcnt"
END
}

test_the_abi_flag_outweighs_the_features() {
    module riscv32-linux-gnu '"target-features"="+f,+d"' double
    abi ilp32
    chooses riscv32
    module riscv32-linux-gnu '' float
    abi ilp32f
    refused_for hard-float
    exits 0 legalize --target=riscv32 in.ll
    module riscv32-linux-gnu '' double
    abi ilp32f
    exits 0 legalize in.ll
}

test_a_routine_that_would_be_called_wrongly_is_generated_or_refused() {
    module riscv32-linux-gnu '' double internal
    sed -i 's/  ret double %x/  %y = fadd double %x, %x\n  ret double %y/' in.ll
    abi ilp32d
    exits 0 legalize in.ll
    lacks out __adddf3
    sed -i 's/fadd double %x, %x/call double @llvm.sin(double %x)/' in.ll
    refused_for 'the sin'
    module x86_64-pc-windows-msvc '' i128
    sed -i 's/  ret i128 %x/  %y = udiv i128 12345, %x\n  ret i128 %y/' in.ll
    exits 0 legalize in.ll
    lacks out __udivti3
}

# same_code TRIPLE PARAMETERS: LLVM finds the last parameter in the same place before and after.
same_code() {
    needs LLVM
    printf 'target triple = "%s"\n@g = external dso_local global i32\n' "$1" >in.ll
    printf 'define void @f(%s, i32 %%x) nounwind {\n  store i32 %%x, ptr @g\n  ret void\n}\n' "$2" >>in.ll
    legalize --emit=llvm in.ll -o legal.ll
    llc-22 <in.ll >theirs.s
    llc-22 <legal.ll | diff -I file theirs.s -
}

test_another_system_keeps_its_own_places() {
    for triple in x86_64-linux-gnu x86_64-pc-windows-msvc x86_64-apple-macos aarch64-linux-gnu arm64-apple-macos \
        aarch64-pc-windows-msvc armv7-linux-gnueabi armv7-linux-gnueabihf; do
        for before in 'i32, i128' 'i32, i32, i32, i32, i32, i128' 'double, i32, i64, i32, i32, i32, i32, i32, i128'; do
            same_code "$triple" "$before"
        done
    done
}

test_each_function_has_its_own_target() {
    needs LLVM
    cat >in.ll <<'END'
target triple = "x86_64-linux-gnu"
declare <4 x double> @wide(<4 x double>)
define <4 x double> @plain(<4 x double> %x) {
  ret <4 x double> %x
}
define <4 x double> @fast(<4 x double> %x) "target-features"="+avx2" {
  %y = call <4 x double> @wide(<4 x double> %x)
  ret <4 x double> %y
}
END
    exits 0 legalize --emit=llvm in.ll
    has out '@plain(<2 x double> %x.0, <2 x double> %x.1)'
    has out '@fast(<4 x double> %x)'
    has out 'declare <4 x double> @wide(<4 x double>)'
}

test_a_layout_without_a_triple_chooses_by_byte_order() {
    needs LLVM
    cat >in.ll <<'END'
target datalayout = "e-p:64:64-i64:64"
define i64 @low(ptr %p) {
  %wide = load i128, ptr %p
  %low = trunc i128 %wide to i64
  ret i64 %low
}
END
    exits 0 legalize --emit=llvm in.ll
    has out 'load i64, ptr %p'
    echo 'define void @f(i128 %x) { ret void }' >>in.ll
    refused_for 'no triple'
    echo 'target datalayout = "E-p:16:16"' >in.ll
    exits 1 legalize in.ll
    has err "no built-in target matches the data layout 'E-p:16:16'"
}

test_short_pointers_on_a_long_machine_are_refused() {
    module x86_64-linux-gnux32 '' i32
    refused_for '32-bit pointers'
    module aarch64_be-linux-gnu '' i32
    exits 1 legalize in.ll
    has err 'no built-in target matches'
}

test_narrow_integers_keep_noext() {
    needs LLVM
    printf 'target triple = "s390x-linux-gnu"\ndeclare void @g(i16 noext)\n' >in.ll
    printf 'define void @f(i16 noext %%s) {\n  call void @g(i16 noext %%s)\n  ret void\n}\n' >>in.ll
    legalize --no-legalize in.ll | legalize --emit=llvm - | llc-22 -argext-abi-check -o /dev/null
    legalize --emit=llvm in.ll | llc-22 -argext-abi-check -o /dev/null
}

run_tests
