#!/bin/sh
# `legalize verify`: its verdicts and exit statuses.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

write_foreign() {
    cat >>"$1" <<'END'
function @ticks() -> i64 {
  %now = foreign "read_clock" : i64
  ret %now
}
END
}

test_a_right_legalization_is_verified() {
    write_wide_add
    exits 0 legalize verify --target=avr add.dag
    has out '@add: verified on '
    has out '1 verified'
}

test_a_wrong_carry_gives_a_counterexample() {
    needs checking
    write_wide_add
    for target in s390x x86-64 riscv64; do
        exits 3 legalize verify --target=$target --inject=wrong-carry add.dag
        has out '@add: counterexample'
        has out 'argument 2: i128 0x'
    done
}

test_a_second_file_is_checked_as_the_legalized_form() {
    write_wide_add
    legalize --target=riscv64 add.dag -o right.dag
    exits 0 legalize verify --target=riscv64 add.dag right.dag
    sed 's/ ult / ule /' right.dag >wrong.dag
    exits 3 legalize verify --target=riscv64 add.dag wrong.dag
    has out 'counterexample (wrong.dag)'
}

test_variadic_arguments_that_lowering_reorders_are_read_in_their_own_order() {
    cat >sum.dag <<'END'
dag 1
function @less(%a: i64, %b: i64, %c: i64, %d: i64, %e: i64, ...) -> i128 {
  %list = slot i64 24 align 8 : ptr
  va_start %list
  %x = va_arg %list : i128
  %y = va_arg %list : i64
  %wide = zext %y : i128
  %difference = sub %x, %wide : i128
  ret %difference
}
function @f(%x: i128, %y: i64) -> i128 {
  %r = call @less(i64 1, i64 2, i64 3, i64 4, i64 5, ..., %x, %y) : i128
  ret %r
}
END
    legalize --target=x86-64 sum.dag -o right.dag
    has right.dag '..., %2, %0, %1)'
    exits 0 legalize verify --target=x86-64 sum.dag right.dag
    has out '@f: verified'
    sed 's/%2, %0, %1)/%0, %1, %2)/' right.dag >wrong.dag
    exits 3 legalize verify --target=x86-64 sum.dag wrong.dag
}

test_the_wrong_extension_of_an_index_is_noticed() {
    cat >index.dag <<'END'
dag 1
function @f(%p: ptr, %row: i32, %stride: i32) -> i64 {
  %start = mul %row, %stride : i32
  %offset = zext %start : i64
  %at = ptradd %p, %offset : ptr
  %x = load %at align 16 : i64
  ret %x
}
END
    sed s/zext/sext/ index.dag >wrong.dag
    exits 3 legalize verify --target=riscv64 index.dag wrong.dag
}

test_an_endless_loop_that_allocates_is_given_up() {
    cat >loop.dag <<'END'
dag 1
function @f(%p: ptr) {
  br ^loop
^loop:
  %s = alloca i64 1 align 1 : ptr
  %q = load %p align 8 : ptr
  store %p, %q align 8
  br ^loop
}
END
    exits 1 timeout 120 legalize verify loop.dag loop.dag
    has out 'does not finish within the step budget'
}

test_a_long_vector_of_packed_lanes_is_run() {
    cat >last.dag <<'END'
dag 1
function @f(%p: ptr) -> i63 {
  %v = load %p align 1 : <65536 x i63>
  store %p, %v align 1
  %last = extract %v lane 65535 : i63
  ret %last
}
END
    cat >direct.dag <<'END'
dag 1
function @f(%p: ptr) -> i63 {
  %q = ptradd %p, i64 516088 : ptr
  %word = load %q align 1 : i64
  %last = trunc %word : i63
  ret %last
}
END
    exits 0 timeout 120 legalize verify --target=s390x last.dag direct.dag
    has out '1 verified'
}

test_emitted_llvm_is_checked_with_its_helpers() {
    needs LLVM
    cat >in.ll <<'END'
define i128 @divide(i128 %x, i128 %y, i7 signext %k) {
  %q = sdiv i128 %x, %y
  %wide = sext i7 %k to i128
  %r = add i128 %q, %wide
  ret i128 %r
}
define half @mix(half %x, ptr %p) {
  %y = load fp128, ptr %p
  %h = fptrunc fp128 %y to half
  %r = fadd half %x, %h
  ret half %r
}
END
    for target in s390x x86-64 i686 riscv64 avr; do
        legalize --target=$target --emit=llvm in.ll -o out.ll
        exits 0 legalize verify --target=$target in.ll out.ll
        has out '2 verified'
    done
}

test_an_intrinsic_that_the_target_spells_an_operation_with_is_run() {
    needs LLVM
    cat >in.ll <<'END'
define <8 x i16> @high(<8 x i16> %a, <8 x i16> %b) {
  %x = zext <8 x i16> %a to <8 x i32>
  %y = zext <8 x i16> %b to <8 x i32>
  %product = mul <8 x i32> %x, %y
  %shifted = lshr <8 x i32> %product, splat (i32 16)
  %high = trunc <8 x i32> %shifted to <8 x i16>
  ret <8 x i16> %high
}
END
    legalize --target=s390x-z13 --emit=llvm in.ll -o out.ll
    exits 0 legalize verify --conclusive --target=s390x-z13 in.ll out.ll
    sed 's/vmlhh/vmhh/' out.ll >signed.ll
    exits 3 legalize verify --target=s390x-z13 in.ll signed.ll
}

test_an_exponent_beyond_a_short_int_still_scales() {
    cat >scale.dag <<'END'
dag 1
function @scale(%small: i8) -> fp128 {
  %wide = zext %small : i32
  %exponent = add %wide, 32700 : i32
  %scaled = ldexp 0x1, %exponent : fp128
  ret %scaled
}
END
    exits 0 legalize verify --target=avr scale.dag
}

test_masked_lanes_of_odd_widths_are_packed() {
    cat >packed.dag <<'END'
dag 1
function @f(%p: ptr, %q: ptr, %mask: <5 x i1>, %other: <5 x i7>) {
  %x = masked_load %p, %mask, %other : <5 x i7>
  masked_store %q, %mask, %x
  ret
}
END
    exits 0 legalize verify --target=s390x packed.dag
    exits 0 legalize verify --target=avr packed.dag
}

test_what_cannot_be_run_is_listed_and_not_counted() {
    write_wide_add
    write_foreign add.dag
    exits 0 legalize verify add.dag
    has out "@ticks: could not run: the original holds the foreign operation 'read_clock'"
    has out '1 verified, 1 not run'
}

# Only a tag, a key, a length and an aligned stride, some found through two pointers, lead to the last store.
write_guarded() {
    cat >guarded.dag <<'END'
dag 1
function @guarded(%header: ptr, %stride: i32, %key: i64) {
  %record = load %header align 8 : ptr
  %tag = load %record align 4 : i32
  %moved = add %tag, 77 : i32
  switch %moved, ^done, 1193046 ^tagged
^tagged:
  %masked = and %key, 1099511627520 : i64
  %fits = icmp eq %masked, 78187493376 : i1
  br_if %fits, ^loop(0), ^done
^loop(%i: i32):
  %offset = mul %i, %stride : i32
  %at = ptradd %record, %offset : ptr
  %old = load %at align 16 : i128
  %new = add %old, 5 : i128
  store %at, %new align 16
  %next = add %i, 1 : i32
  %place = ptradd %header, i64 8 : ptr
  %count = load %place align 4 : i32
  %more = icmp ult %next, %count : i1
  br_if %more, ^loop(%next), ^counted
^counted:
  %is_long = icmp ugt %next, 2 : i1
  br_if %is_long, ^long, ^done
^long:
  %twice = shl %new, 1 : i128
  store %record, %twice align 16
  br ^done
^done:
  ret
}
END
}

test_inputs_are_steered_past_guards() {
    write_guarded
    exits 0 legalize verify --conclusive --stats=stats.json guarded.dag
    has out 'reached 6/6 blocks and 2/2 outputs'
    [ "$(statistic stats.json blocks_reached)" -eq 6 ]
    sed 's/shl %new, 1/shl %new, 2/' guarded.dag >changed.dag
    exits 3 legalize verify guarded.dag changed.dag
}

test_code_that_never_ran_is_named_and_not_verified() {
    cat >dead.dag <<'END'
dag 1
function @dead(%x: i128, %p: ptr) {
  %square = mul %x, %x : i128
  %is_two = icmp eq %square, 2 : i1
  br_if %is_two, ^never, ^always
^never:
  store %p, %x
  ret
^always:
  %odd = or %x, 1 : i128
  %poison = lshr exact %odd, 1 : i128
  store %p, %poison
  ret
}
END
    exits 0 legalize verify dead.dag
    has out '@dead: inconclusive'
    has out 'reached 2/3 blocks and 0/2 outputs'
    has out 'never reached: ^never'
    has out 'never defined: a store in ^always'
    lacks out verified
    exits 1 legalize verify --conclusive dead.dag
}

test_a_call_that_does_not_return_is_compared() {
    cat >panic.dag <<'END'
dag 1
function @panic(i128)
function @f(%x: i128) {
  %y = add %x, 1 : i128
  call @panic(%y)
  unreachable
}
END
    exits 0 legalize verify --conclusive panic.dag
    sed 's/%x, 1/%x, 2/' panic.dag >changed.dag
    exits 3 legalize verify panic.dag changed.dag
}

test_one_function_is_checked_against_a_whole_second_file() {
    write_wide_add
    printf 'function @twice(%%a: i128) -> i128 {\n  %%r = call @add(%%a, %%a) : i128\n  ret %%r\n}\n' >>add.dag
    legalize add.dag -o whole.dag
    exits 0 legalize verify --function=twice add.dag whole.dag
    has out 'external calls modelled'
    has out '1 verified'
}

test_running_out_of_memory_in_the_evaluator_is_an_error() {
    printf 'dag 1\nfunction @f(%%a: <4000 x i1000000>) {\n  ret\n}\n' >huge.dag
    limited() { prlimit --as=700000000 legalize "$@"; }
    limited --version >/dev/null 2>&1 || exit "$SKIPPED" # a sanitizer needs more than that
    exits 1 limited verify huge.dag huge.dag
    has err 'out of memory'
}

test_a_file_with_nothing_to_run_does_not_pass() {
    echo 'dag 1' >ticks.dag
    write_foreign ticks.dag
    exits 1 legalize verify ticks.dag
    lacks out verified
}

test_unwritten_stack_excuses_no_wrong_polynomial() {
    {
        printf 'dag 1\nfunction @f(%%p: ptr, %%x: float) -> float {\n'
        printf '  %%s = slot i64 4 align 4 : ptr\n  %%junk = load %%s align 4 : i32\n  store %%p, %%junk\n'
        printf '  %%least = maximumnum %%x, 1.0 : float\n  %%y0 = minimumnum %%least, 2.0 : float\n'
        for i in $(seq 300); do echo "  %y$i = fmuladd %y$((i - 1)), 0x3f812345, %y0 : float"; done
        printf '  %%r = fadd %%y300, %%y0 : float\n  ret %%r\n}\n'
    } >in.dag
    exits 0 legalize verify --target=s390x in.dag
    sed s/fadd/fsub/ in.dag >wrong.dag
    exits 3 legalize verify --target=s390x in.dag wrong.dag
}

test_a_refusal_names_the_file_and_the_type() {
    write_refused
    exits 1 legalize verify --target=s390x refused.dag
    has err refused.dag
    has err x86_fp80
}

test_a_target_may_come_through_a_pipe() {
    write_wide_add
    toy() { cat "$srcdir/docs/examples/toy.td"; }
    toy | exits 0 legalize verify --target=/dev/stdin add.dag
    has out '1 verified'
    toy | exits 0 legalize replay --target=/dev/stdin add.dag add.dag
    has out '2 passed'
}

run_tests
