#!/bin/sh
# Lanes, masked accesses and atomics keep their meaning on real machines, after LLVM has optimized the legal code.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# returns STATUS TARGET LEVEL [DESCRIPTION]: legalizes in.ll, links it with the machine's libatomic, and runs it.
returns() {
    needs LLVM
    case $2 in
    x86-64) triple=x86_64-linux-gnu cpu=-march=x86-64 emulator=qemu-x86_64 ;;
    i686) triple=i686-linux-gnu cpu=-march=i686 emulator=qemu-i386 ;;
    s390x) triple=s390x-linux-gnu cpu=-march=z10 emulator=qemu-s390x ;;
    s390x-z13) triple=s390x-linux-gnu cpu=-march=z13 emulator=qemu-s390x ;;
    esac
    command -v "$triple-gcc" >/dev/null || exit "$SKIPPED"
    legalize --check --target="${4:-$2}" --emit=llvm -o legal.ll in.ll
    clang-22 --target="$triple" "$cpu" -w "$3" -c legal.ll
    "$triple-gcc" -static -Wl,-z,noexecstack legal.o -latomic -lm -o program
    exits "$1" "$emulator" ./program
}

# write_poisoned TYPE LANE BODY: the body gets %v, whose first lane is 1 and whose second is poison, and gives %r.
write_poisoned() {
    cat >in.ll <<END
define internal i32 @first($2 %x, $2 %n) {
  %a = alloca [64 x i8], align 16
  %s = shl $2 %x, %n
  %u = insertelement $1 zeroinitializer, $2 %x, i32 0
  %v = insertelement $1 %u, $2 %s, i32 1
  $3
  %l = extractelement $1 %r, i32 0
  %z = zext $2 %l to i64
  %t = trunc i64 %z to i32
  %c = add i32 %t, 6
  ret i32 %c
}
define i32 @main() {
  %r = call i32 @first($2 1, $2 -1)
  ret i32 %r
}
END
}

test_a_poison_lane_in_a_stored_mask_spoils_no_other() {
    write_poisoned '<4 x i32>' i32 '%m = trunc <4 x i32> %v to <4 x i1>
  store <4 x i1> %m, ptr %a
  %k = load <4 x i1>, ptr %a
  %r = zext <4 x i1> %k to <4 x i32>'
    returns 7 i686 -O2
    returns 7 x86-64 -O2
}

test_an_atomic_load_keeps_its_lanes_apart() {
    write_poisoned '<2 x i32>' i32 'store i32 %x, ptr %a
  %q = getelementptr i32, ptr %a, i64 1
  store i32 %s, ptr %q
  %r = load atomic <2 x i32>, ptr %a monotonic, align 8'
    returns 7 x86-64 -O2
}

test_a_short_load_keeps_its_lanes_apart() {
    write_poisoned '<2 x i32>' i32 'store i32 %x, ptr %a
  %q = getelementptr i32, ptr %a, i64 1
  store i32 %s, ptr %q
  %r = load <2 x i32>, ptr %a'
    returns 7 x86-64 -O2
    printf 'include "x86-64.td"\ndef Plain : X86_64 { let Extras = []; }\n' >plain.td
    returns 7 x86-64 -O2 plain.td
    lacks legal.ll load_low
}

# LLVM's optimizer happens to be kind here, so the prover is the judge.
test_a_poison_lane_survives_a_bitcast_through_words() {
    cat >in.dag <<'END'
dag 1
function @f(%x: <4 x i32>, %n: <4 x i32>) -> i16 {
  %s = shl %x, %n : <4 x i32>
  %h = bitcast %s : <8 x half>
  %l = extract %h lane 0 : half
  %r = bitcast %l : i16
  ret %r
}
END
    exits 0 legalize verify --prove --target=x86-64 in.dag
    has out '@f: proved'
}

test_promoted_lanes_are_split_without_being_packed_first() {
    cat >in.dag <<'END'
dag 1
function @f(%x: <2 x i16>, %n: <2 x i16>) -> i8 {
  %s = shl %x, %n : <2 x i16>
  %m = and %s, 255 : <2 x i16>
  %b = bitcast %m : <4 x i8>
  %even = extract %b lane 0 : i8
  %odd = extract %b lane 1 : i8
  %r = xor %even, %odd : i8
  ret %r
}
END
    for target in s390x riscv64; do
        exits 0 legalize --target=$target in.dag
        for operation in lshr freeze ' or ' xor; do lacks out "$operation"; done
        exits 0 legalize verify --prove --target=$target in.dag
        has out '@f: proved'
    done
}

test_a_masked_lane_in_a_segment_is_not_touched() {
    cat >in.ll <<'END'
@on = global i8 1
define i32 @main() null_pointer_is_valid {
  %m = load volatile i8, ptr @on
  %n = trunc i8 %m to i2
  %mask = bitcast i2 %n to <2 x i1>
  %v = call <2 x i64> @llvm.masked.load(ptr addrspace(257) align 8 null, <2 x i1> %mask, <2 x i64> <i64 0, i64 9>)
  call void @llvm.masked.store(<2 x i64> %v, ptr addrspace(257) align 8 null, <2 x i1> %mask)
  %self = extractelement <2 x i64> %v, i32 0
  %other = extractelement <2 x i64> %v, i32 1
  %was_read = icmp ne i64 %self, 0
  %r = select i1 %was_read, i64 %other, i64 0
  %t = trunc i64 %r to i32
  ret i32 %t
}
END
    returns 9 x86-64 -O0
}

# write_atomics TYPE OFFSET ALIGN: every kind of atomic access, whose results add up to 11.
write_atomics() {
    cat >in.ll <<END
@g = global [64 x i8] zeroinitializer, align 32
define signext i32 @main() {
  %p = getelementptr i8, ptr @g, i32 $2
  store atomic $1 2, ptr %p release, align $3
  %a = atomicrmw add ptr %p, $1 3 seq_cst, align $3
  %b = atomicrmw umax ptr %p, $1 8 seq_cst, align $3
  %c = cmpxchg ptr %p, $1 8, $1 %b acq_rel acquire, align $3
  %d = atomicrmw xchg ptr %p, $1 4 monotonic, align $3
  %e = load atomic $1, ptr %p acquire, align $3
  %f = add $1 %a, %d
  %g = add $1 %e, %f
  %w = zext $1 %g to i512
  %r = trunc i512 %w to i32
  ret i32 %r
}
END
}

test_an_underaligned_atomic_calls_libatomic() {
    for type in i16 i128 i32; do
        write_atomics $type 1 1
        returns 11 s390x -O1
    done
    legalize --target=s390x --emit=asm -o own.s in.ll
    s390x-linux-gnu-gcc -static own.s -latomic -o own
    exits 11 qemu-s390x ./own
}

test_a_machine_that_needs_no_alignment_calls_nothing() {
    needs LLVM
    write_atomics i16 1 1
    legalize --check --target=wasm32 --emit=llvm -o legal.ll in.ll
    lacks legal.ll __atomic
}

test_a_wide_atomic_calls_only_what_libatomic_has() {
    for case in i686:i64:8 i686:i128:16 x86-64:i128:16 s390x:i256:32; do
        size=${case#*:}
        write_atomics "${size%:*}" 0 "${size#*:}"
        returns 11 "${case%%:*}" -O1
    done
}

test_a_wide_atomic_in_a_segment_is_refused() {
    needs LLVM
    cat >in.ll <<'END'
define i128 @f(ptr addrspace(257) %p) {
  %v = load atomic i128, ptr addrspace(257) %p seq_cst, align 16
  ret i128 %v
}
END
    exits 1 legalize --target=x86-64 in.ll
    has err 'libatomic, which cannot reach this address space'
}

test_atomics_work_on_floats_and_vectors() {
    cat >in.ll <<'END'
@halves = global <2 x half> <half 1.0, half 2.0>, align 4
@floats = global <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, align 16
@real = global double 1.0, align 8
define signext i32 @main() {
  %a = atomicrmw fadd ptr @halves, <2 x half> <half 1.0, half 3.0> seq_cst, align 4
  %b = atomicrmw fsub ptr @halves, <2 x half> %a seq_cst, align 4
  %c = atomicrmw fmax ptr @floats, <4 x float> <float 9.0, float 0.0, float 0.0, float 20.0> monotonic, align 16
  %d = load atomic <4 x float>, ptr @floats acquire, align 16
  store atomic <4 x float> %c, ptr @floats release, align 16
  %e = atomicrmw fsub ptr @real, double -99.0 seq_cst, align 8
  %f = load atomic double, ptr @real seq_cst, align 8
  %five = extractelement <2 x half> %b, i32 1
  %twenty = extractelement <4 x float> %d, i32 3
  %x = fptosi half %five to i32
  %y = fptosi float %twenty to i32
  %z = fptosi double %f to i32
  %s = add i32 %x, %y
  %r = add i32 %s, %z
  ret i32 %r
}
END
    for target in x86-64 i686 s390x-z13; do
        returns 125 $target -O1
    done
}

test_three_loaded_lanes_make_one_integer_on_a_big_endian_machine() {
    cat >in.ll <<'END'
target triple = "s390x-unknown-linux-gnu"
@from = global [3 x i32] [i32 1, i32 2, i32 3]
@to = global [3 x i32] zeroinitializer
define void @copy(ptr %in, ptr %out) noinline {
  %lanes = load <3 x i32>, ptr %in, align 1
  %bits = bitcast <3 x i32> %lanes to i96
  store i96 %bits, ptr %out, align 1
  ret void
}
define signext i32 @main() {
  call void @copy(ptr @from, ptr @to)
  %last = load i32, ptr getelementptr (i32, ptr @to, i64 2)
  ret i32 %last
}
END
    returns 3 s390x-z13 -O0
}

run_tests
