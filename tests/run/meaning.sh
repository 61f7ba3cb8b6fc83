#!/bin/sh
# What LLVM IR means beyond its values: fences, funclets, features and address spaces.
# shellcheck source=tests/run/machines.sh
. "${srcdir:?}/tests/run/machines.sh"

# attributes_of FUNCTION: those that legal.ll gives it.
attributes_of() {
    group=$(sed -n "s/^de.* @$1(.* \(#[0-9]*\).*/\1/p" legal.ll | head -n 1)
    grep "^attributes $group " legal.ll >attributes
}

test_a_fence_on_an_illegal_type_still_stops_reassociation() {
    machine x86-64
    lower_input x86-64 <<'END'
@a = global <3 x float> splat (float 1.0)
@b = global <3 x float> splat (float 0x46293E5940000000)
define i32 @main() {
  %a = load volatile <3 x float>, ptr @a
  %b = load volatile <3 x float>, ptr @b
  %sum = fadd reassoc nsz <3 x float> %a, %b
  %held = call <3 x float> @llvm.arithmetic.fence(<3 x float> %sum)
  %rest = fsub reassoc nsz <3 x float> %held, %b
  %lane = extractelement <3 x float> %rest, i32 2
  %status = fptosi float %lane to i32
  ret i32 %status
}
END
    run -O2 legal.ll
    lacks code.ll '<3 x'
}

test_a_coroutine_asks_again_where_its_thread_keeps_a_variable() {
    lower_input x86-64 <<'END'
@own = thread_local global i32 0
define ptr @plain() {
  %p = call ptr @llvm.threadlocal.address(ptr @own)
  ret ptr %p
}
define ptr @coroutine() presplitcoroutine {
  %p = call ptr @llvm.threadlocal.address(ptr @own)
  ret ptr %p
}
END
    [ "$(grep -c 'call.*threadlocal' code.ll)" -eq 1 ]
}

test_an_address_that_is_cut_and_extended_is_no_relocation() {
    needs LLVM
    echo '@p = global ptr inttoptr (i32 ptrtoint (ptr @p to i32) to ptr)' >in.ll
    exits 1 legalize in.ll
    has err 'into bytes and relocations'
}

test_a_call_that_is_added_in_a_funclet_names_its_pad() {
    lower_input wasm32 <<'END'
declare void @may_throw()
declare i32 @__gxx_wasm_personality_v0(...)
define void @f(ptr %p, i256 %x, fp128 %y) personality ptr @__gxx_wasm_personality_v0 {
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %outer = catchpad within %switch [ptr null]
  invoke void @may_throw() [ "funclet"(token %outer) ] to label %later unwind label %cleanup
cleanup:
  %inner = cleanuppad within %outer []
  %quotient = udiv i256 100, %x
  store i256 %quotient, ptr %p
  cleanupret from %inner unwind to caller
later:
  %sum = fadd fp128 %y, %y
  store fp128 %sum, ptr %p
  catchret from %outer to label %done
done:
  %product = fmul fp128 %y, %y
  store fp128 %product, ptr %p
  ret void
}
END
    inner=$(sed -n 's/ *\(%.*\) = cleanuppad.*/\1/p' code.ll)
    outer=$(sed -n 's/ *\(%.*\) = catchpad.*/\1/p' code.ll)
    grep -q "call .*@lgl.udiv.*\"funclet\"(token $inner)" code.ll
    grep -q "call .*@__addtf3.*\"funclet\"(token $outer)" code.ll
    grep 'call .*@__multf3' code.ll | grep -qv funclet
}

test_a_generated_routine_counts_only_on_what_every_function_has() {
    lower_input x86-64 <<'END'
define i64 @fast(i128 %x, ptr %p) "target-cpu"="nehalem" "target-features"="+bmi2,+cx16,+sse4.2" "frame-pointer"="all" {
  %square = mul i128 %x, %x
  store i128 %square, ptr %p
  ret i64 0
}
define i256 @plain(i256 %x, i256 %y) noredzone "target-cpu"="x86-64" "target-features"="+cx16,-sse3" "frame-pointer"="all" gc "shadow-stack" {
  %quotient = udiv i256 %x, %y
  ret i256 %quotient
}
END
    attributes_of 'lgl.udiv[a-z0-9.]*'
    has attributes '"target-features"="+cx16,-sse3"'
    lacks attributes target-cpu
    has attributes noredzone
    has attributes '"frame-pointer"="all"'
    has attributes gc-leaf-function
}

test_a_helper_is_not_shared_between_features() {
    lower_input riscv64 <<'END'
define i128 @first(i128 %x, i128 %y) "target-features"="+m,+d,+zba" {
  %product = mul i128 %x, %y
  ret i128 %product
}
define i128 @second(i128 %x, i128 %y) "target-features"="+m,+d" {
  %product = mul i128 %x, %y
  ret i128 %product
}
END
    attributes_of "$(sed -n '/@second/,/^}/s/.*call .*@\(lgl[a-z0-9.]*\)(.*/\1/p' code.ll | head -n 1)"
    lacks attributes zba
}

test_pointers_have_the_width_of_their_address_space() {
    machine x86-64
    cat >in.ll <<'END'
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
@words = global [8 x i32] [i32 1, i32 -2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8], align 16
@mask = global <3 x i1> <i1 true, i1 false, i1 true>
@format = constant [22 x i8] c"%lx %lx %d %d %d %lx\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %signed = load <3 x ptr addrspace(270)>, ptr @words
  %unsigned = load <3 x ptr addrspace(271)>, ptr @words
  %s = addrspacecast <3 x ptr addrspace(270)> %signed to <3 x ptr>
  %u = addrspacecast <3 x ptr addrspace(271)> %unsigned to <3 x ptr>
  %s1 = extractelement <3 x ptr> %s, i32 1
  %u1 = extractelement <3 x ptr> %u, i32 1
  %index = load volatile i32, ptr @words
  %picked = extractelement <3 x ptr addrspace(271)> %unsigned, i32 %index
  %number = ptrtoint ptr addrspace(271) %picked to i64
  %on = load <3 x i1>, ptr @mask
  call void @llvm.masked.store(<3 x ptr addrspace(271)> zeroinitializer, ptr align 4 @words, <3 x i1> %on)
  %a = load i32, ptr getelementptr (i32, ptr @words, i64 1)
  %b = load i32, ptr getelementptr (i32, ptr @words, i64 2)
  %c = load i32, ptr getelementptr (i32, ptr @words, i64 4)
  call i32 (ptr, ...) @printf(ptr @format, ptr %s1, ptr %u1, i32 %a, i32 %b, i32 %c, i64 %number)
  ret i32 0
}
END
    lower in.ll
    [ "$(run -O0 legal.ll)" = 'fffffffffffffffe fffffffe -2 0 5 fffffffe' ]
}

run_tests
