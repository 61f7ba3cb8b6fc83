/* The shapes of code that a target can ask for: each comes out, and the code means what it meant. */
#include "dag/text/format.h"
#include "tests/fuzz/trial.h"
#include "tests/unit/embedder.h"

#include <regex.h>

#define SWITCH                                                                                                         \
    "function @f(%x: i77, %y: i8) -> i8 {\n %k = and %x, 0x10000000000000007 : i77\n"                                  \
    " switch %k, ^out(%y), 5 ^out(1), 0x10000000000000001 ^out(2), 0 ^zero, 3 ^out(4), 7 ^out(5), 2 ^zero\n"           \
    "^zero:\n ret 9\n^out(%r: i8):\n ret %r\n}"
#define ROTATION                                                                                                       \
    "function @f(%x: i64, %y: i64, %n: i3) -> i64, i64 {\n br ^loop(%x, %y, %n)\n^loop(%a: i64, %b: i64, %i: i3):\n"   \
    " %j = sub %i, 1 : i3\n br_if %i, ^loop(%b, %a, %j), ^done(%a)\n^done(%r: i64):\n ret %r, %b\n}"
#define UNSPLITTABLE                                                                                                   \
    "function @g(i32) -> i32\nfunction @p()\nfunction @f(%x: i32, %y: i32, %c: i1, %m: ptr) -> i32 personality @p {\n" \
    " %to = select %c, block_address ^a, block_address ^b : ptr\n br_indirect %to, ^a(%x), ^b(%y)\n"                   \
    "^a(%u: i32):\n %r = invoke @g(%u) : i32\n br_unwind ^b(%r), ^pad(%y)\n^b(%v: i32):\n ret %v\n"                    \
    "^pad(%k: i32):\n %e, %s = landing_pad cleanup : ptr, i32\n store %m, %k\n resume %e, %s\n}"
#define BYTES                                                                                                          \
    "data @d size 16 align 4 {}\nfunction @f(%x: i64, %i: i3) -> i32, i32, i128 {\n %z = sext %x : i128\n store @d, "  \
    "%z align 4\n %all = load @d : i128\n"                                                                             \
    " %o = zext %i : i32\n %p = ptradd @d, %o : ptr\n %b = load %p : i8\n %h = trunc %x : i16\n store %p, %h\n"        \
    " %q = ptradd @d, i32 2 : ptr\n %w = load %q align 2 : i16\n %r = zext %b : i32\n %s = sext %w : i32\n ret %r, "   \
    "%s, %all\n}"

static const struct example {
    const char *fields, *text;
    const char *wanted, *unwanted; /* patterns for a line of the output */
} examples[] = {
    {"NoSwitch = true", SWITCH, "icmp ult", "switch"},
    {"NoSelect = true", "function @f(%c: i1, %x: i64) -> i64 {\n %r = select %c, %x, 7 : i64\n ret %r\n}", "and",
     "select"},
    {"BlockParams = \"as-copies\"", ROTATION, "freeze", "br_if.*\\("},
    {"BlockParams = \"in-slots\"", ROTATION, "slot", "\\^.*\\("},
    {"BlockParams = \"as-copies\"", UNSPLITTABLE, "slot", "br_.*\\("},
    {"BlockParams = \"in-slots\"", UNSPLITTABLE, "slot", "\\^.*\\("},
    {"OneResult = true; let Carry = ValueCarry",
     "function @f(%x: i64, %y: i64) -> i1 {\n %s, %c = uaddo %x, %y : i64, i1\n ret %c\n}", "icmp", ", %[0-9]+ = "},
    {"OneResult = true; let AtomicBits = 32",
     "function @f(%p: ptr, %x: i8) -> i1 {\n %o, %c = cmpxchg %p, %x, i8 3 seq_cst else seq_cst : i8, i1\n ret %c\n}",
     "icmp eq", NULL},
    {"ConditionBits = 32; let Legal = [i8, i32, i64]",
     "function @f(%x: i64, %y: i8) -> i8 {\n %c = icmp ult %x, 9 : i1\n %s = select %c, %y, 1 : i8\n"
     " %t = select %x, %s, 2 : i8\n ret %t\n}",
     "icmp ne .* : i32", "icmp.*: i(8|64)"},
    {"ShiftCountBits = 32; let Legal = [i32, i64]", "function @f(%x: i64) -> i64 {\n %r = ashr %x, 7 : i64\n ret %r\n}",
     "ashr %0, i32 7", NULL},
    {"Legal = [i16]", "function @f(%x: i64, %n: i5) -> i64 {\n %r = shl %x, %n : i64\n ret %r\n}", "shl", NULL},
    {"PointerOffsetBits = 32; let PointerBits = 64; let Legal = [i32, i64]",
     "function @f(%p: ptr, %n: i64) -> ptr, ptr {\n %q = ptradd %p, i64 -8 : ptr\n %r = ptradd %p, %n : ptr\n ret %q, "
     "%r\n}",
     "ptradd %0, i32 -8", "ptradd %0, %1"},
    {"NarrowAccesses = \"fused\"; let Legal = [i8, i16, i32]", BYTES, "load.*narrow 1 : i32", "trunc"},
    {"NarrowAccesses = \"fused\"; let Legal = [i8, i16, i32]", BYTES, "load_signed.*narrow 2", "sext"},
    {"NarrowAccesses = \"fused\"; let Lacks = [Ops<[\"sext_low\"]>]", BYTES, "load_signed.*narrow 2", "shl"},
    {"Legal = [i16]", "function @f(%p: ptr) -> i70 {\n %r = load_signed %p narrow 4 : i70\n ret %r\n}", "ashr",
     "signed"},
    {"NarrowAccesses = \"never\"", BYTES, "lshr", "narrow"},
    {"NarrowAccesses = \"never\"; let BigEndian = true", BYTES, "lshr", "narrow"},
    {"NarrowAccesses = \"never\"; let Legal = [i8, i32]",
     "function @f(%p: ptr) -> i32 {\n %x = load %p narrow 1 : i32\n ret %x\n}", "zext", "narrow"},
    {"InlineMemoryBytes = 16",
     "data @d size 32 align 4 {}\nfunction @f(%x: i64, %b: i8) -> i128 {\n memset @d, %b, i32 15 align 4\n"
     " store @d, %x align 4\n %p = ptradd @d, i32 2 : ptr\n memmove %p, @d, i32 11 align 2 source_align 4\n"
     " %r = load @d : i128\n ret %r\n}",
     "narrow 2", "mem(set|move)"},
    {"NoLifetimes = true", "function @f(%p: ptr) -> ptr {\n foreign \"llvm.lifetime.end.p0\" %p\n ret %p\n}", "ret",
     "foreign"},
    {"SlotsInEntry = true; let SlotAlign = 4",
     "function @f(%x: i32) -> i32 {\n br ^b\n^b:\n %s = slot i32 4 align 64 : ptr\n store %s, %x align 64\n"
     " %r = load %s align 64 : i32\n ret %r\n}",
     "slot i32 64 align 4 : ptr\n.*br \\^b", NULL},
};

static lgl_target *target_with(const char *fields)
{
    const char *text = scratch_format(
        context, "include \"Target.td\"\ndef Shaped : Target { let Legal = [i32, float]; let %s; }", fields);
    lgl_target *target = lgl_target_parse(context, "shaped.td", text, strlen(text));
    ck_assert_msg(target, "%s", context->message);
    return target;
}

static lgl_module *module_of(const char *body)
{
    const char *text = scratch_format(context, "dag 1\n%s\n", body);
    lgl_module *module = lgl_module_parse(context, "example", text, strlen(text));
    ck_assert_msg(module, "%s", context->message);
    return module;
}

/* The output, once the evaluator has found that it means the same. */
static const char *shaped(lgl_target *target, const char *body)
{
    target_finish(target);
    struct trial trial = {module_of(body), module_of(body), {.target = target, .check = CHECK_FULL}, 200};
    struct trial_result result = run_trial(&trial);
    ck_assert_msg(!result.failure, "%s", result.failure);
    ck_assert(result.is_exact);
    return module_text(trial.copy);
}

static bool matches(const char *text, const char *pattern)
{
    regex_t regex;
    ck_assert(!regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB | (strchr(pattern, '\n') ? 0 : REG_NEWLINE)));
    bool found = !regexec(&regex, text, 0, NULL, 0);
    regfree(&regex);
    return found;
}

TEST(each_shape_comes_out_and_keeps_the_meaning)
{
    struct example example = examples[iteration];
    const char *output = shaped(target_with(example.fields), example.text);
    ck_assert_msg(matches(output, example.wanted), "no '%s' in\n%.1500s", example.wanted, output);
    ck_assert_msg(!example.unwanted || !matches(output, example.unwanted), "'%s' in\n%.1500s", example.unwanted,
                  output);
}

static const struct test_set {
    const char *fields, *op, *type;
    const char *tests[17];
} test_sets[] = {
#define INT_TESTS {"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"}
    {"IntTests = [\"slt\"]", "icmp", "i32", INT_TESTS},
    {"IntTests = [\"uge\", \"ne\"]; let ScalarTruth = TruthAllOnes", "icmp", "i32", INT_TESTS},
    {"FloatTests = [\"oeq\", \"olt\"]",
     "fcmp",
     "float",
     {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
      "true"}},
};

TEST(every_test_is_spelled_with_those_that_the_target_takes)
{
    const struct test_set *set = &test_sets[iteration];
    lgl_target *target = target_with(set->fields);
    for (const char *const *test = set->tests; *test; test++) {
        const char *output =
            shaped(target, scratch_format(context,
                                          "function @f(%%x: %s, %%y: %s) -> i1, i1 {\n %%r = %s %s %%x, %%y : i1\n"
                                          " %%s = %s %s %%x, 3 : i1\n ret %%r, %%s\n}",
                                          set->type, set->type, set->op, *test, set->op, *test));
        for (const char *const *other = set->tests; *other; other++)
            if (!strstr(set->fields, scratch_format(context, "\"%s\"", *other)))
                ck_assert_msg(!matches(output, scratch_format(context, "cmp(_mask)? %s ", *other)), "%s", output);
    }
}

/* The evaluator does not keep a list in memory, so this one is only looked at. */
TEST(a_list_of_arguments_is_copied_as_bytes)
{
    lgl_module *module = module_of("function @f(%p: ptr, %q: ptr) {\n va_copy %p, %q\n va_end %p\n ret\n}");
    ASSERT_OK(try_legalizing(module, &(lgl_options){.target = target_with("VaListBytes = 12")}));
    ck_assert(matches(module_text(module), "memcpy %0, %1, i32 12") && !matches(module_text(module), "va_"));
}

static const struct refusal {
    const char *fields, *text, *words;
} refusals[] = {
    {"FloatTests = [\"olt\"]", "function @f(%x: float) -> i1 {\n %r = fcmp uno %x, %x : i1\n ret %r\n}",
     "cannot spell"},
    {"NarrowAccesses = \"never\"", "function @f(%p: ptr) {\n store %p, i8 1 volatile\n ret\n}", "whole word"},
};

TEST(what_a_shape_cannot_say_is_refused)
{
    struct refusal refusal = refusals[iteration];
    try_legalizing(module_of(refusal.text), &(lgl_options){.target = target_with(refusal.fields)});
    assert_failure(LGL_ERROR_UNSUPPORTED, refusal.words);
}

TEST(a_width_must_be_that_of_a_register)
{
    lgl_target *target = target_with("NoSwitch = true");
    lgl_target_set(target, LGL_TARGET_CONDITION_BITS, 8);
    ck_assert(!lgl_options_new(target));
    assert_failure(LGL_ERROR_INVALID, "ConditionBits is 8");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_shape_comes_out_and_keeps_the_meaning, 0, COUNT_OF(examples));
    tcase_add_loop_test(tests, every_test_is_spelled_with_those_that_the_target_takes, 0, COUNT_OF(test_sets));
    tcase_add_test(tests, a_list_of_arguments_is_copied_as_bytes);
    tcase_add_loop_test(tests, what_a_shape_cannot_say_is_refused, 0, COUNT_OF(refusals));
    tcase_add_test(tests, a_width_must_be_that_of_a_register);
}
