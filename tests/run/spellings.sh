#!/bin/sh
# LLVM's other spellings of the same operations: constrained, predicated and scalable.
# shellcheck source=tests/run/machines.sh
. "${srcdir:?}/tests/run/machines.sh"

programs=$srcdir/tests/run/programs

test_constrained_operations_stay_in_order_and_raise_only_their_own() {
    for name in x86-64 s390x-z13; do
        machine $name
        lower "$programs/strict.ll"
        lacks code.ll '<3 x'
        run -O2 legal.ll "$programs/strict.c"
    done
}

test_a_strict_function_is_still_strict_after_dag_text() {
    machine x86-64
    legalize --target=x86-64 --function=divide_in_two_modes "$programs/strict.ll" -o strict.dag
    lower strict.dag
    [ "$(grep -c 'call float @llvm.experimental.constrained.fdiv.*round.dynamic.*fpexcept.strict' code.ll)" -eq 2 ]
}

test_a_rounding_mode_survives_conversion_and_is_obeyed() {
    machine x86-64
    cat >in.ll <<'END'
@x = global float 0x3FF0020000000000 ; halfway from 1 to the next half
define i32 @main() {
  %x = load volatile float, ptr @x
  %up = call half @llvm.fptrunc.round(float %x, metadata !"round.upward")
  %away = call half @llvm.fptrunc.round(float %x, metadata !"round.tonearestaway")
  %even = call half @llvm.fptrunc.round(float %x, metadata !"round.tonearest")
  %a = bitcast half %up to i16
  %b = bitcast half %away to i16
  %c = bitcast half %even to i16
  %ab = add i16 %a, %b
  %abc = add i16 %ab, %c
  %status = zext i16 %abc to i32
  ret i32 %status
}
END
    legalize --no-legalize --emit=llvm in.ll -o same.ll
    has same.ll 'metadata !"round.tonearestaway"'
    lower same.ll
    exits 2 run -O0 legal.ll
}

test_lanes_that_are_off_neither_trap_nor_touch_memory() {
    cat >expected <<'END'
2 -1 10 10 -1 -1
1 -1 1 3 -1 -1
5 -1 30 40 -1 -1
40 30 20 10 -1 -1
30 40 5 0 3 -1
10 -1 -1 -1 -1 -1
80 -1 40 20 -1 -1
5 20 3 4 50 60
81 3 4 80 1 0
END
    for name in x86-64 s390x; do
        machine $name
        lower "$programs/predicated.ll"
        lacks code.ll llvm.vp
        run -O0 legal.ll | diff expected -
    done
}

# write_scalable ATTRIBUTES: main exits with the sum of the numbers below 4 * vscale, from its second vector, plus vscale.
write_scalable() {
    cat >in.ll <<END
define internal <vscale x 4 x i32> @numbers(i32 %first) {
  %steps = call <vscale x 4 x i32> @llvm.stepvector()
  %one = insertelement <vscale x 4 x i32> poison, i32 %first, i32 0
  %all = shufflevector <vscale x 4 x i32> %one, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
  %sum = add <vscale x 4 x i32> %steps, %all
  %less = sub <vscale x 4 x i32> %sum, splat (i32 7)
  ret <vscale x 4 x i32> %less
}
define i32 @main() $1 {
  %room = alloca <vscale x 8 x i32>
  %numbers = call <vscale x 4 x i32> @numbers(i32 7)
  %both = call <vscale x 8 x i32> @llvm.vector.insert(<vscale x 8 x i32> zeroinitializer, <vscale x 4 x i32> %numbers, i64 4)
  store <vscale x 8 x i32> %both, ptr %room
  %second = getelementptr <vscale x 4 x i32>, ptr %room, i64 1
  %again = load <vscale x 4 x i32>, ptr %second
  %sum = call i32 @llvm.vector.reduce.add(<vscale x 4 x i32> %again)
  %scale = call i32 @llvm.vscale()
  %status = add i32 %sum, %scale
  ret i32 %status
}
END
}

# gives STATUS ATTRIBUTES [OPTION]
gives() {
    write_scalable "$2"
    lower in.ll ${3:+"$3"}
    lacks code.ll '<vscale'
    exits "$1" run -O0 legal.ll
}

test_vscale_is_what_fixes_it_or_else_the_least() {
    machine x86-64
    gives 7 ''
    gives 30 'vscale_range(2,16)'
    gives 124 'vscale_range(1,16)' --vscale=4
    write_scalable 'vscale_range(2,4)'
    exits 1 legalize --vscale=8 in.ll
    has err 'in @main: --vscale=8 is outside'
}

test_a_guessed_vscale_never_meets_the_machines_own() {
    needs LLVM
    cat >in.ll <<'END'
declare void @elsewhere(<vscale x 4 x i32>)
define void @calls() "target-features"="+sve" {
  call void @elsewhere(<vscale x 4 x i32> zeroinitializer)
  ret void
}
define void @is_called(<vscale x 4 x i32> %x) "target-features"="+sve" {
  ret void
}
define i64 @counts() "target-features"="+sve" {
  %true = call i64 @llvm.aarch64.sve.cntd(i32 31)
  %ours = call i64 @llvm.vscale()
  %both = add i64 %true, %ours
  ret i64 %both
}
define void @keeps_to_itself(ptr %p) "target-features"="+sve" {
  store <vscale x 4 x i32> zeroinitializer, ptr %p
  ret void
}
END
    exits 1 legalize --target=aarch64 --keep-going --emit=llvm in.ll
    has err 'vscale is not fixed; pass --vscale=N'
    has err 'refused 3 in all'
    lacks err keeps_to_itself
}

test_a_fixed_vscale_crosses_to_code_that_has_the_unit() {
    machine aarch64 -march=armv8-a+sve
    export QEMU_CPU=max,sve-default-vector-length=32
    cat >ours.c <<'END'
#include <arm_sve.h>
svint32_t theirs(svint32_t x, svbool_t on);
svint32_t ours(svbool_t on, svint32_t x, long n) { return theirs(svadd_x(on, x + x, (int)n), svnot_z(svptrue_b32(), on)); }
END
    cat >theirs.c <<'END'
#include <arm_sve.h>
svint32_t ours(svbool_t on, svint32_t x, long n);
svint32_t theirs(svint32_t x, svbool_t on) { return svsel(on, svdup_s32(10), x); }
int main(void) { return (int)svaddv(svptrue_b32(), ours(svwhilelt_b32(0, 5), svindex_s32(0, 1), 3)); }
END
    compile -O1 -S -emit-llvm ours.c
    lower ours.ll --vscale=2
    exits 65 run -O1 legal.ll theirs.c
}

test_sincospi_is_exact_at_the_quarter_turns() {
    machine x86-64
    cat >in.ll <<'END'
define void @both(ptr %p) {
  %x = load <7 x half>, ptr %p, align 2
  %wide = fpext <7 x half> %x to <7 x double>
  %r = call { <7 x double>, <7 x double> } @llvm.sincospi(<7 x double> %wide)
  store { <7 x double>, <7 x double> } %r, ptr %p, align 8
  ret void
}
END
    cat >main.c <<'END'
int printf(const char *, ...);
void both(void *);
union { _Float16 in[7]; double out[2][8]; } u = {{-0.0, 0.5, 1, -1, -1.5, 60000, 2.125}};
int main(void) { both(&u); for (int i = 0; i < 7; i++) printf("%.9g %.9g,", u.out[0][i], u.out[1][i]); }
END
    lower in.ll
    [ "$(run -O0 legal.ll main.c)" = '-0 1,1 0,0 -1,-0 -1,1 0,0 1,0.382683432 0.923879533,' ]
}

run_tests
