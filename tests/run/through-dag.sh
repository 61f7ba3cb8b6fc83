#!/bin/sh
# Going through .dag text gives the same result as not.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# same_either_way [OPTION]: for in.ll. It leaves the LLVM IR that comes by way of two .dag files in `out`.
same_either_way() {
    needs LLVM
    legalize "$@" in.ll -o direct.dag
    legalize "$@" --no-legalize in.ll | legalize "$@" - -o indirect.dag
    diff direct.dag indirect.dag
    legalize "$@" --emit=llvm indirect.dag -o out
}

test_values_that_other_blocks_need_keep_their_order() {
    cat >in.ll <<'END'
declare void @stop()
define i32 @f(ptr %p, i1 %c) {
  %x = load i128, ptr %p
  %y = mul i128 %x, %x
  br i1 %c, label %short, label %long
long:
  call void @stop()
  %w = trunc i128 %y to i32
  ret i32 %w
short:
  call void @stop()
  %n = trunc i128 %y to i16
  %z = zext i16 %n to i32
  ret i32 %z
}
END
    same_either_way --target=x86-64
}

test_calls_of_a_routine_that_the_module_declares_keep_their_order() {
    cat >in.ll <<'END'
declare float @sqrtf(float)
define float @f(<2 x float> %v, float %x) {
  %late = fmul float %x, %x
  %roots = call <2 x float> @llvm.sqrt(<2 x float> %v)
  %root = extractelement <2 x float> %roots, i32 1
  %sum = fadd float %root, %late
  ret float %sum
}
END
    same_either_way --target=riscv32
}

test_optimized_programs_with_debug_information_keep_their_order() {
    needs LLVM
    for name in integers vectors; do
        clang-22 --target=i686-linux-gnu -O2 -g -ffreestanding -S -emit-llvm "$srcdir/tests/run/programs/$name.c" -o in.ll
        same_either_way
    done
}

test_a_signalling_compare_stays_one_and_a_quiet_one_too() {
    cat >in.ll <<'END'
define <3 x i1> @f(<3 x float> %x, <3 x float> %y) strictfp {
  %less = call <3 x i1> @llvm.experimental.constrained.fcmps(<3 x float> %x, <3 x float> %y, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %z = select <3 x i1> %less, <3 x float> %x, <3 x float> %y
  %more = call <3 x i1> @llvm.experimental.constrained.fcmp(<3 x float> %z, <3 x float> %y, metadata !"ogt", metadata !"fpexcept.strict") strictfp
  ret <3 x i1> %more
}
END
    for target in x86-64 s390x; do
        same_either_way --target=$target
        [ "$(sed -n 's/.*constrained\.\(fcmps*\)\..*!"\(o..\)".*/\1 \2/p' out | sort -u | xargs)" = 'fcmp ogt fcmps olt' ]
    done
}

test_each_function_keeps_its_machine_and_its_demands() {
    cat >in.ll <<'END'
target triple = "x86_64-linux-gnu"
declare i32 @again(ptr) returns_twice
define <8 x float> @wide(<8 x float> %x) "target-features"="+avx2" "frame-pointer"="all" uwtable(sync) {
  ret <8 x float> %x
}
define <8 x float> @narrow(<8 x float> %x) "target-cpu"="nehalem" {
  ret <8 x float> %x
}
END
    same_either_way
    has out 'define <8 x float> @wide(<8 x float> %0) #1'
    has out '#1 = { uwtable(sync) "frame-pointer"="all" "target-features"="+avx2" }'
    has out '@narrow(<4 x float> %0, <4 x float> %1) #2'
    has out '#2 = { "target-cpu"="nehalem" }'
    has out '#0 = { returns_twice }'
}

test_the_abi_flag_comes_back() {
    printf 'target triple = "riscv64"\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"target-abi", !"lp64"}\n' >in.ll
    same_either_way
    has out '!"target-abi", !"lp64"}'
}

test_an_attribute_that_cannot_come_back_is_refused() {
    needs LLVM
    echo 'declare void @f(ptr nest)' | legalize --no-legalize - -o nest.dag
    exits 1 legalize --emit=llvm nest.dag
    has err "in @f: the attribute 'nest' cannot go from .dag text to LLVM IR"
    printf 'dag 1\nfunction @f() attribute "alignstack(3)"\n' >odd.dag
    exits 1 legalize --emit=llvm odd.dag
}

run_tests
