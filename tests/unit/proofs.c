/* The prover, on legalizations written by hand: it proves the right ones, refutes the wrong ones, and says "unknown"
 * of what it cannot tell. The rules themselves are proved by tests/prove/. */
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "legalize/engine/options.h"
#include "targets/records/load.h"
#include "tests/unit/harness.h"
#include "tools/prove/prove.h"

struct example {
    const char *target;
    const char *original; /* each starts just after "function @f" */
    const char *right, *wrong;
};

static const struct example examples[] = {
    /* Value: a carry lost on one input. */
    {"riscv32", "(%x: i64) -> i64 {\n%r = add %x, 305419896 : i64\nret %r\n}",
     "(%lo: i32, %hi: i32) -> i32, i32 {\n%s = add %lo, 305419896 : i32\n%c = icmp ult %s, 305419896 : i32\n"
     "%t = add %hi, %c : i32\nret %s, %t\n}",
     "(%lo: i32, %hi: i32) -> i32, i32 {\n%s = add %lo, 305419896 : i32\n%c = icmp ult %s, 305419895 : i32\n"
     "%t = add %hi, %c : i32\nret %s, %t\n}"},
    /* An address that may not wrap: a step down always breaks `nuw`, and `nsw` only below zero. */
    {"riscv32", "(%p: ptr) -> ptr {\n%r = ptradd nsw %p, i8 -8 : ptr\nret %r\n}",
     "(%p: ptr) -> ptr {\n%r = ptradd nsw %p, i32 -8 : ptr\nret %r\n}",
     "(%p: ptr) -> ptr {\n%r = ptradd nuw %p, i32 -8 : ptr\nret %r\n}"},
    {"riscv32", "(%p: ptr, %n: i32) -> ptr {\n%r = ptradd nuw %p, %n : ptr\nret %r\n}",
     "(%p: ptr, %n: i32) -> ptr {\n%r = ptradd %p, %n : ptr\nret %r\n}",
     "(%p: ptr, %n: i32) -> ptr {\n%r = ptradd nsw %p, %n : ptr\nret %r\n}"},
    /* Spare bits of an argument. */
    {"riscv32", "(%x: i8) -> i8 {\n%r = lshr %x, 1 : i8\nret %r\n}",
     "(%x: i32) -> i32 {\n%m = and %x, 255 : i32\n%r = lshr %m, 1 : i32\nret %r\n}",
     "(%x: i32) -> i32 {\n%r = lshr %x, 1 : i32\nret %r\n}"},
    /* Extension of a result. */
    {"riscv32", "(%x: i8 signext) -> i8 zeroext {\nret %x\n}",
     "(%x: i32 signext) -> i32 zeroext {\n%r = and %x, 255 : i32\nret %r\n}",
     "(%x: i32 signext) -> i32 zeroext {\nret %x\n}"},
    /* Spare lanes. */
    {"x86-64", "(%x: <3 x i32>) -> i32 {\n%r = reduce or %x : i32\nret %r\n}",
     "(%x: <4 x i32>) -> i32 {\n%v = insert %x, 0 lane 3 : <4 x i32>\n%r = reduce or %v : i32\nret %r\n}",
     "(%x: <4 x i32>) -> i32 {\n%r = reduce or %x : i32\nret %r\n}"},
    /* Poison: a promise that is not kept. */
    {"riscv32", "(%x: i8, %y: i8) -> i8 {\n%r = add nuw %x, %y : i8\nret %r\n}",
     "(%x: i32, %y: i32) -> i32 {\n%r = add %x, %y : i32\nret %r\n}",
     "(%x: i32, %y: i32) -> i32 {\n%r = add nuw %x, %y : i32\nret %r\n}"},
    /* Poison: in the arm that is not chosen. */
    {"riscv32",
     "(%x: i32, %n: i32) -> i32 {\n%s = shl %x, %n : i32\n%c = icmp ult %n, 32 : i1\n%r = select %c, %s, 0 : i32\n"
     "ret %r\n}",
     "(%x: i32, %n: i32) -> i32 {\n%s = shl %x, %n : i32\n%m = icmp_mask ult %n, 32 : i32\n%z = freeze %s : i32\n"
     "%r = and %m, %z : i32\nret %r\n}",
     "(%x: i32, %n: i32) -> i32 {\n%s = shl %x, %n : i32\n%m = icmp_mask ult %n, 32 : i32\n%r = and %m, %s : i32\n"
     "ret %r\n}"},
    /* Poison: in one lane alone. */
    {"x86-64", "(%x: <2 x i64>, %n: <2 x i64>) -> <2 x i64> {\n%r = shl %x, %n : <2 x i64>\nret %r\n}",
     "(%x: <2 x i64>, %n: <2 x i64>) -> <2 x i64> {\n%m = and %n, 63 : <2 x i64>\n%r = shl %x, %m : <2 x i64>\n"
     "ret %r\n}",
     "(%x: <2 x i64>, %n: <2 x i64>) -> <2 x i64> {\n%s = shl %x, %n : <2 x i64>\n%w = shuffle %s, %s mask [1, 0] : <2 "
     "x i64>\n"
     "%z = and %w, 0 : <2 x i64>\n%r = or %s, %z : <2 x i64>\nret %r\n}"},
    /* Freeze may choose, but never poison. */
    {"riscv32", "(%x: i32, %n: i32) -> i32 {\n%s = shl %x, %n : i32\n%r = freeze %s : i32\nret %r\n}",
     "(%x: i32, %n: i32) -> i32 {\n%m = and %n, 31 : i32\n%r = shl %x, %m : i32\nret %r\n}",
     "(%x: i32, %n: i32) -> i32 {\n%r = shl %x, %n : i32\nret %r\n}"},
    /* A choice that only a quantifier finds. */
    {"riscv32", "(%x: i4, %n: i4) -> i4 {\n%s = shl %x, %n : i4\n%z = freeze %s : i4\n%r = mul %z, 6 : i4\nret %r\n}",
     "(%x: i4, %n: i4) -> i4 {\n%m = and %n, 3 : i4\n%s = shl %x, %m : i4\n%r = mul %s, 6 : i4\nret %r\n}",
     "(%x: i4, %n: i4) -> i4 {\n%m = and %n, 1 : i4\n%s = shl %x, %m : i4\n%r = mul %s, 6 : i4\nret %r\n}"},
    /* Undef is not poison to the bits beside it. */
    {"riscv32", "(%x: i8) -> i8 {\nret %x\n}",
     "(%x: i32) -> i32 {\n%u = shl undef, 8 : i32\n%r = xor %x, %u : i32\nret %r\n}",
     "(%x: i32) -> i32 {\n%u = shl undef, 7 : i32\n%r = xor %x, %u : i32\nret %r\n}"},
    /* Undefined behaviour: a division above its guard. */
    {"riscv32",
     "(%x: i32, %y: i32) -> i32 {\nbr_if %y, ^divide, ^none\n^divide:\n%q = udiv %x, %y : i32\nret %q\n^none:\n"
     "ret 0\n}",
     "(%x: i32, %y: i32) -> i32 {\n%d = select %y, %y, 1 : i32\n%q = udiv %x, %d : i32\n"
     "%r = select %y, %q, 0 : i32\nret %r\n}",
     "(%x: i32, %y: i32) -> i32 {\n%q = udiv %x, %y : i32\n%r = select %y, %q, 0 : i32\nret %r\n}"},
    /* An extra byte read. */
    {"riscv32", "(%p: ptr) -> i8 {\n%r = load %p : i8\nret %r\n}",
     "(%p: ptr) -> i32 {\n%r = load %p narrow 1 : i32\nret %r\n}",
     "(%p: ptr) -> i32 {\n%r = load %p narrow 2 : i32\nret %r\n}"},
    /* An extra byte written back as it was. */
    {"riscv32", "(%p: ptr) {\n%x = load %p : i16\n%b = trunc %x : i8\n%n = xor %b, 1 : i8\nstore %p, %n\nret\n}",
     "(%p: ptr) {\n%x = load %p narrow 2 : i32\n%n = xor %x, 1 : i32\nstore %p, %n narrow 1\nret\n}",
     "(%p: ptr) {\n%x = load %p narrow 2 : i32\n%n = xor %x, 1 : i32\nstore %p, %n narrow 2\nret\n}"},
    /* A store left out. */
    {"riscv32", "(%p: ptr) {\nstore %p, i64 0\nret\n}",
     "(%p: ptr) {\nstore %p, i32 0\n%q = ptradd inbounds %p, i32 4 : ptr\nstore %q, i32 0\nret\n}",
     "(%p: ptr) {\nstore %p, i32 0\nret\n}"},
    /* Alignment. */
    {"riscv32", "(%p: ptr) -> i32 {\n%r = load %p align 2 : i32\nret %r\n}",
     "(%p: ptr) -> i32 {\n%r = load %p : i32\nret %r\n}", "(%p: ptr) -> i32 {\n%r = load %p align 4 : i32\nret %r\n}"},
    /* Byte order: little. */
    {"riscv64", "(%p: ptr) -> i64 {\n%x = load %p : i128\n%r = trunc %x : i64\nret %r\n}",
     "(%p: ptr) -> i64 {\n%r = load %p : i64\nret %r\n}",
     "(%p: ptr) -> i64 {\n%q = ptradd %p, i64 8 : ptr\n%r = load %q : i64\nret %r\n}"},
    /* Byte order: big. */
    {"s390x", "(%p: ptr) -> i64 {\n%x = load %p : i128\n%r = trunc %x : i64\nret %r\n}",
     "(%p: ptr) -> i64 {\n%q = ptradd %p, i64 8 : ptr\n%r = load %q : i64\nret %r\n}",
     "(%p: ptr) -> i64 {\n%r = load %p : i64\nret %r\n}"},
    /* Byte order: packed lanes. */
    {"s390x", "(%p: ptr) -> i4 {\n%v = load %p : <2 x i4>\n%r = extract %v lane 0 : i4\nret %r\n}",
     "(%p: ptr) -> i32 {\n%b = load %p narrow 1 : i32\n%r = lshr %b, 4 : i32\nret %r\n}",
     "(%p: ptr) -> i32 {\n%r = load %p narrow 1 : i32\nret %r\n}"},
    /* Pointers that may alias. */
    {"riscv32", "(%p: ptr, %q: ptr) {\n%x = load %p : i64\nstore %q, %x\nret\n}",
     "(%p: ptr, %q: ptr) {\n%p4 = ptradd %p, i32 4 : ptr\n%q4 = ptradd %q, i32 4 : ptr\n%a = load %p : i32\n"
     "%b = load %p4 : i32\nstore %q, %a\nstore %q4, %b\nret\n}",
     "(%p: ptr, %q: ptr) {\n%p4 = ptradd %p, i32 4 : ptr\n%q4 = ptradd %q, i32 4 : ptr\n%a = load %p : i32\n"
     "store %q, %a\n%b = load %p4 : i32\nstore %q4, %b\nret\n}"},
    /* A private slot. */
    {"riscv32", "(%x: i32, %p: ptr) -> i32 {\nstore %p, i32 0\nret %x\n}",
     "(%x: i32, %p: ptr) -> i32 {\n%s = slot i32 4 : ptr\nstore %s, %x\nstore %p, i32 0\n%r = load %s : i32\nret %r\n}",
     "(%x: i32, %p: ptr) -> i32 {\n%s = slot i32 3 : ptr\nstore %s, %x\nstore %p, i32 0\n%r = load %s : i32\nret "
     "%r\n}"},
    /* A symbol. */
    {"riscv32", "(%x: i16) {\nstore @g, %x\nret\n}\ndata @g size 4 {}",
     "(%x: i32) {\nstore @g, %x narrow 2\nret\n}\ndata @g size 4 {}",
     "(%x: i32) {\nstore @g, %x\nret\n}\ndata @g size 4 {}"},
    /* Glue, and values that cross by pointer. */
    {"s390x", "(%x: i128) -> i128 {\n%r = sub %x, 1 : i128\nret %r\n}",
     "(%r: ptr, %x: ptr) {\n%r8 = ptradd %r, i64 8 : ptr\n%x8 = ptradd %x, i64 8 : ptr\n%hi = load %x : i64\n"
     "%lo = load %x8 : i64\n%a, %g = subc %lo, 1 : i64, glue\n%b, %h = sube %hi, 0, %g : i64, glue\nstore %r, %b\n"
     "store %r8, %a\nret\n}",
     "(%r: ptr, %x: ptr) {\n%r8 = ptradd %r, i64 8 : ptr\n%x8 = ptradd %x, i64 8 : ptr\n%hi = load %x : i64\n"
     "%lo = load %x8 : i64\n%a, %g = subc %hi, 1 : i64, glue\n%b, %h = sube %lo, 0, %g : i64, glue\nstore %r, %a\n"
     "store %r8, %b\nret\n}"},
    /* A helper with a body. */
    {"riscv32", "(%x: i32) -> i32 {\n%r = umin %x, 9 : i32\nret %r\n}",
     "(%x: i32) -> i32 {\n%r = call @lgl.min(%x) : i32\nret %r\n}\nfunction @lgl.min(%x: i32) -> i32 {\n"
     "%c = icmp ult %x, 9 : i32\nbr_if %c, ^end(%x), ^end(9)\n^end(%r: i32):\nret %r\n}",
     "(%x: i32) -> i32 {\n%r = call @lgl.min(%x) : i32\nret %r\n}\nfunction @lgl.min(%x: i32) -> i32 {\n"
     "%c = icmp slt %x, 9 : i32\nbr_if %c, ^end(%x), ^end(9)\n^end(%r: i32):\nret %r\n}"},
    /* An integer routine. */
    {"riscv32", "(%x: i64, %y: i64) -> i64 {\n%r = udiv %x, %y : i64\nret %r\n}",
     "(%a: i32, %b: i32, %c: i32, %d: i32) -> i32, i32 {\n%r, %s = call @__udivdi3(%a, %b, %c, %d) : i32, i32\n"
     "ret %r, %s\n}\nfunction @__udivdi3(i32, i32, i32, i32) -> i32, i32",
     "(%a: i32, %b: i32, %c: i32, %d: i32) -> i32, i32 {\n%r, %s = call @__udivdi3(%c, %d, %a, %b) : i32, i32\n"
     "ret %r, %s\n}\nfunction @__udivdi3(i32, i32, i32, i32) -> i32, i32"},
    /* A float routine. */
    {"riscv32", "(%x: float, %y: float) -> float {\n%r = fsub %x, %y : float\nret %r\n}",
     "(%x: i32, %y: i32) -> i32 {\n%r = call @__subsf3(%x, %y) : i32\nret %r\n}\nfunction @__subsf3(i32, i32) -> i32",
     "(%x: i32, %y: i32) -> i32 {\n%r = call @__addsf3(%x, %y) : i32\nret %r\n}\nfunction @__addsf3(i32, i32) -> i32"},
    /* A comparison routine and NaNs. */
    {"riscv32", "(%x: float, %y: float) -> i1 {\n%r = fcmp olt %x, %y : i1\nret %r\n}",
     "(%x: i32, %y: i32) -> i32 {\n%c = call @__ltsf2(%x, %y) : i32\n%r = icmp slt %c, 0 : i32\nret %r\n}\n"
     "function @__ltsf2(i32, i32) -> i32",
     "(%x: i32, %y: i32) -> i32 {\n%c = call @__gesf2(%x, %y) : i32\n%r = icmp slt %c, 0 : i32\nret %r\n}\n"
     "function @__gesf2(i32, i32) -> i32"},
    /* Rounding, in the theory of floats. */
    {"s390x", "(%x: i32) -> float {\n%r = sitofp %x : float\nret %r\n}",
     "(%x: i32) -> float {\n%d = sitofp %x : double\n%r = fptrunc %d : float\nret %r\n}",
     "(%x: i32) -> float {\n%d = uitofp %x : double\n%r = fptrunc %d : float\nret %r\n}"},
    /* A trap. */
    {"riscv32", "(%x: i32) {\nbr_if %x, ^stop, ^go\n^stop:\ntrap\nunreachable\n^go:\nret\n}",
     "(%x: i32) {\nswitch %x, 0, ^stop, ^go\n^stop:\ntrap\nunreachable\n^go:\nret\n}", "(%x: i32) {\nret\n}"},
};

static const struct {
    enum proof_outcome outcome;
    const char *words, *original, *legalized;
} unknowns[] = {
    {PROOF_LOOP, "legalized code has a loop, in @f, block ^again", "(%x: i32) -> i32 {\nret 0\n}",
     "(%x: i32) -> i32 {\nbr ^again(%x)\n^again(%i: i32):\n%n = lshr %i, 1 : i32\nbr_if %n, ^again(%n), ^end\n^end:\n"
     "ret %n\n}"},
    {PROOF_LOOP, "original code has a loop, through calls", "() {\ncall @f()\nret\n}", "() {\ncall @f()\nret\n}"},
    {PROOF_UNMODELLED, "a call of @g", "() {\ncall @g()\nret\n}\nfunction @g()", "() {\nret\n}"},
    {PROOF_UNMODELLED, "volatile", "(%p: ptr) {\n%x = load %p volatile : i32\nret\n}", "(%p: ptr) {\nret\n}"},
    {PROOF_UNMODELLED, "signature", "(%x: i64) {\nret\n}", "(%x: i32) {\nret\n}"},
    {PROOF_TIMEOUT, "gave up", "(%x: i32, %y: i32) -> i32 {\n%r = mul %x, %y : i32\nret %r\n}",
     "(%x: i32, %y: i32) -> i32 {\n%s = and %x, %y : i32\n%t = or %x, %y : i32\n%u = sub %x, %s : i32\n"
     "%v = sub %t, %x : i32\n%a = mul %s, %t : i32\n%b = mul %u, %v : i32\n%r = add %a, %b : i32\nret %r\n}"},
    {PROOF_TIMEOUT, "too large", "(%x: i9000) -> i9000 {\n%r = mul %x, %x : i9000\nret %r\n}",
     "(%x: i9000) -> i9000 {\nret %x\n}"},
    /* Right, but only to one who knows that the cosine is even. */
    {PROOF_UNCONFIRMED, "does not confirm", "(%x: float) -> float {\n%r = cos %x : float\nret %r\n}",
     "(%x: float) -> float {\n%n = fneg %x : float\n%r = cos %n : float\nret %r\n}"},
    /* Wrong, in ways that no run of the evaluator shows. */
    {PROOF_UNCONFIRMED, "wrong result", "(%x: float) -> float {\n%r = fadd %x, %x : float\nret %r\n}",
     "(%x: float) -> float {\n%r = fadd arcp %x, %x : float\nret %r\n}"},
    {PROOF_UNCONFIRMED, "wrong result", "(%p: ptr) -> ptr {\n%r = ptradd %p, i32 1 : ptr\nret %r\n}",
     "(%p: ptr) -> ptr {\n%r = ptradd inbounds %p, i32 1 : ptr\nret %r\n}"},
};

static lgl_function *function_from(const char *rest)
{
    const char *text = scratch_format(context, "dag 1\nfunction @f%s\n", rest);
    return module_find(parse_module(context, "test", text, strlen(text), NULL), "f")->function;
}

static struct proof expect(enum proof_outcome outcome, const char *target, uint32_t effort, const char *original,
                           const char *legalized)
{
    struct proof_options options = {.target = target_builtin(context, target), .effort = effort};
    struct proof proof = prove_refinement(function_from(original), function_from(legalized), &options);
    ck_assert_msg(proof.outcome == outcome, "outcome %d, not %d (%s), for\n%s", proof.outcome, outcome,
                  proof.explanation, legalized);
    return proof;
}

TEST(a_right_legalization_is_proved)
{
    const struct example *e = &examples[iteration];
    expect(PROOF_PROVED, e->target, PROOF_DEFAULT_EFFORT, e->original, e->right);
}

TEST(a_wrong_legalization_is_refuted)
{
    const struct example *e = &examples[iteration];
    expect(PROOF_REFUTED, e->target, PROOF_DEFAULT_EFFORT, e->original, e->wrong);
}

TEST(what_cannot_be_told_is_unknown_with_its_reason)
{
    struct proof proof =
        expect(unknowns[iteration].outcome, "riscv32", 1, unknowns[iteration].original, unknowns[iteration].legalized);
    ck_assert_msg(strstr(proof.explanation, unknowns[iteration].words), "%s", proof.explanation);
}

static struct proof prove_wide_add(const char *target, enum fault fault)
{
    const char *text = "(%x: i129, %y: i129) -> i129 {\n%r = add %x, %y : i129\nret %r\n}";
    lgl_options *options = options_new(target_builtin(context, target));
    lgl_function *legalized = function_from(text);
    options->fault = fault;
    ck_assert_int_eq(lgl_legalize(legalized, options), LGL_OK);
    return prove_refinement(function_from(text), legalized,
                            &(struct proof_options){.target = options->target, .effort = PROOF_DEFAULT_EFFORT});
}

TEST(an_injected_wrong_carry_is_found_in_each_style)
{
    static const char *const targets[] = {[CARRY_NONE] = "riscv64", [CARRY_VALUE] = "x86-64", [CARRY_GLUE] = "s390x"};
    ck_assert_int_eq(prove_wide_add(targets[iteration], FAULT_NONE).outcome, PROOF_PROVED);
    if (CHECKING)
        ck_assert_int_eq(prove_wide_add(targets[iteration], FAULT_WRONG_CARRY).outcome, PROOF_REFUTED);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_right_legalization_is_proved, 0, COUNT_OF(examples));
    tcase_add_loop_test(tests, a_wrong_legalization_is_refuted, 0, COUNT_OF(examples));
    tcase_add_loop_test(tests, what_cannot_be_told_is_unknown_with_its_reason, 0, COUNT_OF(unknowns));
    tcase_add_loop_test(tests, an_injected_wrong_carry_is_found_in_each_style, CARRY_NONE, CARRY_GLUE + 1);
}
