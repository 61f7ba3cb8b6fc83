/* The evaluator itself: its arithmetic against values worked out by hand and against the host's, and its verdicts on
 * forms that are known to be right or wrong. */
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "targets/records/load.h"
#include "tests/unit/harness.h"
#include "tools/eval/eval.h"

static lgl_module *parse(const char *body)
{
    const char *text = scratch_format(context, "dag 1\n%s\n", body);
    return parse_module(context, "test.dag", text, strlen(text), NULL);
}

static struct eval_verdict compare(const char *target, const char *original, const char *legalized)
{
    struct eval_options options = {.target = target_builtin(context, target), .inputs = 500};
    return eval_compare_modules(parse(original), parse(legalized), &options);
}

static const struct known_value {
    const char *operation, *type, *result;
} known_values[] = {
    {"sdiv -7, 2", "i70", "-3"},
    {"srem -7, 2", "i70", "-1"},
    {"ashr -8, 2", "i5", "-2"},
    {"smulh -128, 127", "i8", "-64"},
    {"fshl 0x81, 0xf0, 11", "i8", "0x0f"},
    {"fshr 0x81, 0xf0, 3", "i8", "0x3e"},
    {"bswap 0x010203040506", "i48", "0x060504030201"},
    {"bitreverse 3", "i7", "0x60"},
    {"ctlz 0", "i129", "129"},
    {"sadd_sat -100, -100", "i8", "-128"},
    {"sshl_sat 3, 6", "i8", "127"},
    {"smul_fix 3, -2 scale 1", "i4", "-3"},
    {"udiv_fix_sat 8, 1 scale 2", "i4", "15"},
    {"scmp i9 -1, 1", "i2", "-1"},
    {"fadd 0x3c00, 0x1000", "half", "0x3c00"},
    {"fadd 0x3c01, 0x1000", "half", "0x3c02"},
    {"fmul 0x0001, 0x3800", "half", "0x0000"},
    {"fmul 0x0003, 0x3800", "half", "0x0002"},
    {"fadd 0x7bff, 0x4c00", "half", "0x7c00"},
    {"fptrunc double 0x3ff0020000000001", "half", "0x3c01"},
    {"fptrunc float 0x3f818000", "bfloat", "0x3f82"},
    {"fpext float 0x00000001", "x86_fp80", "0x3f6a8000000000000000"},
    {"uitofp i64 0x8000008000000001", "float", "0x5f000001"},
    {"sitofp i64 0x1000000000000001", "ppc_fp128", "0x3ff000000000000043b0000000000000"},
    {"sqrt 0x40000000000000000000000000000000", "fp128", "0x3fff6a09e667f3bcc908b2fb1366ea95"},
    {"fptosi_sat float 0xff800000", "i7", "-64"},
    {"fptoui_sat float 0x7fc00000", "i7", "0"},
    {"lround float 2.5", "i32", "3"},
    {"lrint float 2.5", "i32", "2"},
    {"minimum 0x00000000, 0x80000000", "float", "0x80000000"},
    {"maximumnum 0x7f800001, 1.0", "float", "1.0"},
    {"is_fpclass half 0x8001 classes 16", "i1", "1"},
    {"frem -5.5, 2.0", "double", "-1.5"},
    {"ldexp 3.0, i32 -150", "float", "0x00000002"},
};

TEST(operations_give_known_values_and_no_others)
{
    struct known_value known = known_values[iteration];
    const char *head = scratch_format(context, "function @f() -> %s {\n", known.type);
    const char *computed = scratch_format(context, "%s %%r = %s : %s\n ret %%r\n}", head, known.operation, known.type);
    const char *stated = scratch_format(context, "%s ret %s\n}", head, known.result);
    struct eval_verdict verdict = compare("s390x", computed, stated);
    ck_assert_msg(verdict.outcome == EVAL_AGREES, "%s: %s", known.operation, verdict.explanation);
    ck_assert_int_eq(compare("s390x", computed, scratch_format(context, "%s ret 0x1\n}", head)).outcome,
                     strcmp(known.result, "1") ? EVAL_DIFFERS : EVAL_AGREES);
}

static uint64_t bits_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

TEST(products_round_as_the_host_rounds_them_down_to_subnormals)
{
    lgl_module *product = parse("function @f(%x: double, %y: double, %z: double) -> double {\n"
                                " %r = fmul %x, %y : double\n ret %r\n}");
    lgl_module *third = parse("function @f(%x: double, %y: double, %z: double) -> double {\n ret %z\n}");
    struct eval_options options = {.target = target_builtin(context, "s390x"), .inputs = 1};
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        double x = (double)(random_next(&seed) >> random_next(&seed) % 64) * 0x1p-570;
        double y = (double)(random_next(&seed) >> random_next(&seed) % 64) * -0x1p-560;
        uint64_t words[] = {bits_of(x), bits_of(y), bits_of(x * y) + (uint64_t)i % 2};
        struct eval_input input = {.arguments = (const uint64_t *[]){&words[0], &words[1], &words[2]}};
        struct eval_verdict verdict =
            eval_compare_on(module_find(product, "f")->function, module_find(third, "f")->function, &options, &input);
        ck_assert_int_eq(verdict.outcome, i % 2 ? EVAL_DIFFERS : EVAL_AGREES);
    }
}

TEST(given_memory_is_read_in_the_targets_order)
{
    lgl_module *loads = parse("function @f(%p: ptr) -> i32 {\n %r = load %p : i32\n ret %r\n}");
    lgl_module *states = parse("function @f(%p: ptr) -> i32 {\n ret 0x01020300\n}");
    struct eval_region region = {NULL, 0x1000, 3, (const uint8_t[]){1, 2, 3}};
    struct eval_input input = {(const uint64_t *[]){&region.address}, NULL, &region, 1};
    struct eval_options options = {.target = target_builtin(context, iteration ? "s390x" : "i686"), .inputs = 1};
    struct eval_verdict verdict =
        eval_compare_on(module_find(loads, "f")->function, module_find(states, "f")->function, &options, &input);
    ck_assert_int_eq(verdict.outcome, iteration ? EVAL_AGREES : EVAL_DIFFERS);
}

#define F(signature, body) "function @f" signature " {\n" body "\n}\n"
#define ON_WORDS(body) F("(%x: i32, %y: i32) -> i32", body "\n ret %r")
#define MOVING(flags, from, by)                                                                                        \
    ON_WORDS("%p = inttoptr " from " : ptr\n %q = ptradd " flags " %p, " by " : ptr\n %r = ptrtoint %q : i32")
#define ON_FLOATS(body) F("(%x: float, %y: float, %z: float) -> float", body "\n ret %r")
#define ON_MEMORY(body) F("(%p: ptr, %x: i32)", body "\n ret")
#define CALLING(body) "function @g(i32) -> i32\nfunction @h(ptr)\n" ON_WORDS(body)

static const struct pair {
    const char *target, *original, *legalized;
    enum eval_outcome outcome;
    const char *words;
} pairs[] = {
    /* Spare bits and lanes hold noise, unless the signature says otherwise. */
    {"s390x", F("(%x: i8) -> i32", "%r = zext %x : i32\n ret %r"), F("(%x: i32) -> i32", "ret %x"), EVAL_DIFFERS,
     "wrong result"},
    {"s390x", F("(%x: i8 zeroext) -> i32", "%r = zext %x : i32\n ret %r"), F("(%x: i32) -> i32", "ret %x"), EVAL_AGREES,
     NULL},
    {"s390x", F("(%x: i8) -> i8 signext", "ret %x"), F("(%x: i32) -> i32", "ret %x"), EVAL_DIFFERS, "not extended"},
    {"x86-64", F("(%x: <3 x i32>) -> i32", "%r = reduce add %x : i32\n ret %r"),
     F("(%x: <4 x i32>) -> i32", "%r = reduce add %x : i32\n ret %r"), EVAL_DIFFERS, "wrong result"},
    {"riscv32", F("(%x: i64) -> i32", "%r = trunc %x : i32\n ret %r"), F("(%a: i32, %b: i32) -> i32", "ret %a"),
     EVAL_AGREES, NULL},
    {"riscv64", F("(%x: half) -> half", "%r = fabs %x : half\n ret %r"),
     F("(%x: float) -> float",
       "%b = to_bits %x : i64\n %a = and %b, 0x7fff : i64\n %r = from_bits %a : float\n ret %r"),
     EVAL_DIFFERS, "NaN-boxed"},
    {"s390x", F("(%x: i8) -> i8", "ret %x"), F("(%x: i64) -> i64", "ret %x"), EVAL_NOT_RUN, "signature"},
    /* Poison and undefined behaviour may go, but not come. */
    {"s390x", ON_WORDS("%r = add nsw %x, %y : i32"), ON_WORDS("%r = add %x, %y : i32"), EVAL_AGREES, NULL},
    {"s390x", ON_WORDS("%r = add %x, %y : i32"), ON_WORDS("%r = add nsw %x, %y : i32"), EVAL_DIFFERS, "poison"},
    {"riscv32", MOVING("", "%x", "%y"), MOVING("nuw", "%x", "%y"), EVAL_DIFFERS, "poison"},
    {"riscv32", MOVING("", "%x", "%y"), MOVING("nsw", "%x", "%y"), EVAL_DIFFERS, "poison"},
    {"riscv32", MOVING("", "i32 8", "i8 -8"), MOVING("nuw", "i32 8", "i8 -8"), EVAL_DIFFERS, "poison"},
    {"riscv32", MOVING("", "i32 8", "i8 -8"), MOVING("nsw", "i32 8", "i8 -8"), EVAL_AGREES, NULL},
    {"riscv32", MOVING("", "i32 0x7fffffff", "i8 1"), MOVING("nuw nsw", "i32 0x7fffffff", "i8 1"), EVAL_AGREES, NULL},
    {"s390x", ON_WORDS("%s = shl %x, %y : i32\n %r = freeze %s : i32"), ON_WORDS("%r = shl %x, %y : i32"), EVAL_DIFFERS,
     "anything but poison"},
    {"s390x", ON_WORDS("%s = shl %x, %y : i32\n %r = freeze %s : i32"),
     ON_WORDS("%n = and %y, 31 : i32\n %r = shl %x, %n : i32"), EVAL_AGREES, NULL},
    {"s390x", ON_WORDS("%r = and %x, %y : i32"), ON_WORDS("%q = udiv %x, %y : i32\n %r = and %x, %y : i32"),
     EVAL_DIFFERS, "divides by zero"},
    {"s390x", ON_WORDS("%r = udiv %x, 0 : i32"), ON_WORDS("%r = add %x, %y : i32"), EVAL_NOT_RUN, "divides by zero"},
    {"s390x", ON_WORDS("%r = icmp eq %x, 0x12345678 : i32"), ON_WORDS("%r = and %x, 0 : i32"), EVAL_DIFFERS,
     "0x12345678"},
    /* Open choices go either way, and no further. */
    {"s390x", ON_FLOATS("%r = fmuladd %x, %y, %z : float"), ON_FLOATS("%r = fma %x, %y, %z : float"), EVAL_AGREES,
     NULL},
    {"s390x", ON_FLOATS("%r = fmuladd %x, %y, %z : float"),
     ON_FLOATS("%m = fmul %x, %y : float\n %r = fadd %m, %z : float"), EVAL_AGREES, NULL},
    {"s390x", ON_FLOATS("%r = fma %x, %y, %z : float"), ON_FLOATS("%r = fmuladd %x, %y, %z : float"), EVAL_DIFFERS,
     "wrong result"},
    {"s390x", ON_FLOATS("%r = minnum %x, %y : float"), ON_FLOATS("%r = minnum %y, %x : float"), EVAL_AGREES, NULL},
    {"s390x", ON_FLOATS("%r = minnum %x, %y : float"), ON_FLOATS("%r = minimum %x, %y : float"), EVAL_DIFFERS, "nan"},
    {"s390x", ON_FLOATS("%s = fadd reassoc %x, %y : float\n %r = fadd reassoc %s, %z : float"),
     ON_FLOATS("%s = fadd %z, %y : float\n %r = fadd %s, %x : float"), EVAL_AGREES, NULL},
    {"s390x", ON_FLOATS("%r = fadd reassoc %x, %y : float"), ON_FLOATS("%r = fsub %x, %y : float"), EVAL_DIFFERS,
     "wrong result"},
    {"s390x", ON_FLOATS("%r = fneg %x : float"), ON_FLOATS("%r = fsub -0.0, %x : float"), EVAL_DIFFERS, "nan"},
    /* Memory is touched as the original touches it. */
    {"s390x", ON_MEMORY("%t = trunc %x : i8\n store %p, %t"), ON_MEMORY("store %p, %x narrow 1"), EVAL_AGREES, NULL},
    {"s390x", ON_MEMORY("store %p, %x narrow 1"), ON_MEMORY("store %p, %x narrow 2"), EVAL_DIFFERS, "does not write"},
    {"s390x", ON_MEMORY("%v = load %p : i24"), ON_MEMORY("%v = load %p : i32"), EVAL_DIFFERS, "does not read"},
    {"s390x", ON_MEMORY("store %p, %x align 2"), ON_MEMORY("store %p, %x align 4"), EVAL_DIFFERS, "alignment"},
    {"s390x", ON_MEMORY("store %p, %x"), ON_MEMORY(""), EVAL_DIFFERS, "wrong bytes"},
    {"s390x", ON_MEMORY("%v = load %p volatile : i32"), ON_MEMORY("%v = load %p : i32"), EVAL_DIFFERS, "volatile"},
    {"s390x", ON_MEMORY("store %p, %x align 4 seq_cst"), ON_MEMORY("store %p, %x align 4 release"), EVAL_DIFFERS,
     "atomic"},
    {"s390x", ON_MEMORY("%v = load %p align 4 monotonic : i32"),
     ON_MEMORY("%q = ptradd %p, i64 2 : ptr\n %a = load %p align 2 monotonic : i16\n"
               " %b = load %q align 2 monotonic : i16"),
     EVAL_DIFFERS, "atomic"},
    {"s390x", ON_MEMORY("store %p, %x narrow 2"),
     ON_MEMORY("%q = ptradd %p, i64 1 : ptr\n %h = lshr %x, 8 : i32\n store %p, %h narrow 1\n store %q, %x narrow 1"),
     EVAL_AGREES, NULL},
    {"i686", ON_MEMORY("store %p, %x narrow 2"),
     ON_MEMORY("%q = ptradd %p, i32 1 : ptr\n %h = lshr %x, 8 : i32\n store %p, %h narrow 1\n store %q, %x narrow 1"),
     EVAL_DIFFERS, "wrong bytes"},
    {"s390x", ON_MEMORY("%s = slot i32 4 : ptr\n store %s, %x narrow 1\n memcpy %p, %s, i32 4"),
     ON_MEMORY("%s = slot i32 8 : ptr\n %t = ptradd %s, i64 4 : ptr\n store %t, %x narrow 1\n %v = load %t : i32\n"
               " store %p, %v"),
     EVAL_AGREES, NULL},
    /* Routines are known by name. Other calls are modelled. */
    {"riscv32", ON_FLOATS("%r = fdiv %x, %y : float"),
     "function @__divsf3(i32, i32) -> i32\n" F("(%x: i32, %y: i32, %z: i32) -> i32",
                                               "%r = call @__divsf3(%x, %y) : i32\n ret %r"),
     EVAL_AGREES, NULL},
    {"riscv32", ON_FLOATS("%r = fdiv %x, %y : float"),
     "function @__mulsf3(i32, i32) -> i32\n" F("(%x: i32, %y: i32, %z: i32) -> i32",
                                               "%r = call @__mulsf3(%x, %y) : i32\n ret %r"),
     EVAL_DIFFERS, "wrong result"},
    {"s390x", CALLING("%r = call @g(%x) : i32"), CALLING("%r = call @g(%x) : i32"), EVAL_AGREES, NULL},
    {"s390x", CALLING("%r = call @g(%x) : i32"), CALLING("%r = call @g(%y) : i32"), EVAL_DIFFERS, "wrong argument"},
    {"s390x", CALLING("%u = call @g(%x) : i32\n %r = add %x, 1 : i32"), CALLING("%r = add %x, 1 : i32"), EVAL_DIFFERS,
     "leaves out a call"},
    {"s390x", CALLING("%s = slot i32 4 : ptr\n store %s, %x\n call @h(%s)\n %r = load %s : i32"),
     CALLING("%s = slot i32 4 : ptr\n call @h(%s)\n store %s, %x\n %r = load %s : i32"), EVAL_DIFFERS, "at a call"},
    /* What cannot be run is never said to agree. */
    {"s390x", ON_WORDS("%r = foreign \"asm\" %x : i32"), ON_WORDS("%r = foreign \"asm\" %x : i32"), EVAL_NOT_RUN,
     "asm"},
    {"s390x", F("()", "br ^a\n^a:\n br ^a"), F("()", "ret"), EVAL_NOT_RUN, "step budget"},
    {"s390x", F("()", "ret"), F("()", "br ^a\n^a:\n br ^a"), EVAL_NOT_RUN, "step budget"},
    {"s390x", F("()", "ret"), "", EVAL_NOT_RUN, "does not define"},
};

TEST(verdicts_tell_right_forms_from_wrong_ones)
{
    struct pair pair = pairs[iteration];
    struct eval_verdict verdict = compare(pair.target, pair.original, pair.legalized);
    const char *explanation = verdict.explanation ? verdict.explanation : "they agree";
    ck_assert_msg(verdict.outcome == pair.outcome, "%s\n%s", pair.legalized, explanation);
    ck_assert_msg(!pair.words || strstr(explanation, pair.words), "expected '%s' in: %s", pair.words, explanation);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, operations_give_known_values_and_no_others, 0, COUNT_OF(known_values));
    tcase_add_test(tests, products_round_as_the_host_rounds_them_down_to_subnormals);
    tcase_add_loop_test(tests, given_memory_is_read_in_the_targets_order, 0, 2);
    tcase_add_loop_test(tests, verdicts_tell_right_forms_from_wrong_ones, 0, COUNT_OF(pairs));
}
