#!/bin/sh
# Inline assembly and intrinsics that take or give illegal types.
# shellcheck disable=SC2016 # the dollar signs are LLVM syntax
# shellcheck source=tests/run/machines.sh
. "${srcdir:?}/tests/run/machines.sh"

test_assembly_gets_each_value_in_the_registers_of_its_constraint() {
    machine x86-64
    cat >in.c <<'END'
int printf(const char *, ...);
typedef float pair __attribute__((vector_size(8)));
volatile _Float16 half = 1.5;
volatile __float128 quad = 3;
volatile __int128 wide = (__int128)5 << 64 | 7;
volatile pair two = {1, 2};
int main(void) {
    _Float16 h = half;
    __float128 q = quad;
    __int128 w = wide;
    pair p = two;
    _Bool carry;
    __asm__("paddw %0, %0; psrlw $1, %0" : "+x"(h));
    __asm__("pxor %1, %0" : "+x"(q) : "x"((__float128)-0.0));
    __asm__("addq $-1, %%rax; adcq $0, %%rdx" : "+A"(w), "=@ccc"(carry));
    __asm__("addps %0, %0" : "+x"(p));
    printf("%g %g %ld %ld %d %g %g\n", (double)h, (double)q, (long)(w >> 64), (long)w, carry, p[0], p[1]);
}
END
    compile -O1 -S -emit-llvm in.c
    echo '1.5 -3 6 6 0 2 4' >expected
    lower in.ll
    run -O0 legal.ll | diff expected -
    ! grep -E 'asm .*(half|fp128|i128|<2 x float>) %' code.ll || die 'assembly has illegal operands'
    legalize in.ll -o legal.dag
    lower legal.dag
    run -O0 legal.ll | diff expected -
}

test_a_narrow_integer_gets_a_whole_register_in_place() {
    machine s390x
    cat >in.c <<'END'
int printf(const char *, ...);
volatile unsigned char byte = 200;
volatile __int128 wide = (__int128)5 << 64 | 7;
int main(void) {
    unsigned char b = byte, zero;
    short s;
    __int128 w = wide;
    __asm__("ahi %0, 100; lhi %1, -3" : "+r"(b), "=r"(s));
    __asm__("aghi %N0, 1" : "+r"(w));
    __asm__("" : "=r"(zero) : "0"((unsigned char)0));
    __asm__ goto("ahi %0, 1; j %l2" : "+r"(b) : : "cc" : jumped);
    return 1;
jumped:
    printf("%d %d %d %ld %ld\n", b, s, zero, (long)(w >> 64), (long)w);
}
END
    compile -O1 -S -emit-llvm in.c
    prints_the_same in.ll
    has actual '45 -3 0 5 8'
    has code.ll 'call { i32, i32 } asm'
    has code.ll 'callbr i32 asm'
}

test_a_target_intrinsic_moves_to_a_helper() {
    lower_input aarch64 <<'END'
define <4 x half> @f(<4 x half> %x, i1 %on) "target-features"="+fullfp16" {
  %sum = call <4 x half> @llvm.aarch64.neon.faddp(<4 x half> %x, <4 x half> %x)
  %r = select i1 %on, <4 x half> %sum, <4 x half> %x
  ret <4 x half> %r
}
END
    lacks code.ll 'x half>'
    llc-22 -mtriple=aarch64 legal.ll -o out.s
    has out.s faddp
}

test_a_wide_vector_reaches_its_intrinsic_in_order() {
    machine x86-64 -mavx2
    export QEMU_CPU=max
    cat >in.c <<'END'
#include <stdio.h>
typedef int eight __attribute__((vector_size(32)));
volatile eight x = {10, 11, 12, 13, 14, 15, 16, 17}, order = {7, 0, 6, 1, 5, 2, 4, 3};
int main(void) {
    eight r = __builtin_ia32_permvarsi256(x, order);
    for (int i = 0; i < 8; i++) printf("%d,", r[i]);
}
END
    compile -O1 -S -emit-llvm in.c
    prints_the_same in.ll
    has actual 17,10,16,11,15,12,14,13
    has code.ll @lgl.x86.avx2.permd
    exits 1 legalize --target=riscv64 --emit=llvm in.ll
    has err 'cannot legalize llvm.x86.avx2.permd on <8 x i32> for riscv64'
}

test_stack_maps_statepoints_and_bundles_record_whole_registers() {
    lower_input s390x <<'END'
declare zeroext i1 @callee(i8 signext)
declare void @other()
define i1 @f(i1 %flag, i8 %byte) gc "statepoint-example" {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 7, i32 0, i1 %flag, i8 %byte)
  call void @other() [ "deopt"(i8 %byte) ]
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint(i64 0, i32 0, ptr elementtype(i1 (i8)) @callee, i32 1, i32 0, i8 signext %byte, i32 0, i32 0)
  %r = call zeroext i1 @llvm.experimental.gc.result(token %point)
  ret i1 %r
}
END
    has code.ll 'stackmap(i64 7, i32 0, i32 %'
    has code.ll '"deopt"(i32 %'
    has code.ll 'elementtype(i32 (i32)) @callee, i32 1, i32 0, i32 signext %'
    has code.ll 'call zeroext i32 @llvm.experimental.gc.result'
}

test_a_coroutine_is_split_after_it_is_legalized() {
    machine x86-64
    cat >in.cpp <<'END'
namespace std {
template <class R, class...> struct coroutine_traits { using promise_type = typename R::promise_type; };
template <class = void> struct coroutine_handle {
    void *frame;
    static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
    void *address() const noexcept { return frame; }
};
}
extern "C" int printf(const char *, ...);
void *waiting;
struct pause {
    bool stops;
    bool await_ready() noexcept { return false; }
    template <class H> bool await_suspend(H handle) noexcept { waiting = handle.address(); return stops; }
    void await_resume() noexcept {}
};
struct task {
    struct promise_type {
        static void *operator new(unsigned long size) { return __builtin_malloc(size); }
        static void operator delete(void *frame) { __builtin_free(frame); }
        task get_return_object() { return {}; }
        pause initial_suspend() { return {false}; }
        pause final_suspend() noexcept { return {true}; }
        void return_void() {}
    };
};
task powers(unsigned __int128 x) {
    for (int i = 0; i < 3; i++) {
        printf("%lu\n", (unsigned long)((x *= x) >> 64));
        co_await pause{i != 1};
    }
}
int main() {
    powers(0x123456789abc);
    while (!__builtin_coro_done(waiting) && printf("again\n"))
        __builtin_coro_resume(waiting);
}
END
    compile -std=c++20 -fno-exceptions -O1 -Xclang -disable-llvm-passes -S -emit-llvm in.cpp
    has in.ll presplitcoroutine
    prints_the_same in.ll
    [ "$(wc -l <actual)" -eq 5 ]
}

run_tests
