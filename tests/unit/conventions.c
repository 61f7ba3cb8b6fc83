/* The clauses of calling conventions, and the signatures that they lower to. tests/link runs those on real machines. */
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "targets/model/abi.h"
#include "targets/records/load.h"
#include "tests/unit/harness.h"

#include <legalize/legalize.h>

static lgl_target *described(const char *text)
{
    return strchr(text, ' ') ? target_from_text(context, "test.td", text, strlen(text)) : target_builtin(context, text);
}

static lgl_target *toy_with(const char *fields)
{
    return described(
        scratch_format(context, "include \"Target.td\" def toy : Target { let Legal = [i32, float]; %s }", fields));
}

static lgl_module *module_of(const char *items)
{
    const char *text = scratch_format(context, "dag 1\n%s\n", items);
    lgl_module *module = lgl_module_parse(context, "test.dag", text, strlen(text));
    ck_assert_msg(module, "%s", context->message);
    return module;
}

static const char *lowered(lgl_target *target, const char *signature)
{
    lgl_module *module = module_of(scratch_format(context, "function @f%s", signature));
    struct symbol *f = module_find(module, "f");
    f->signature = abi_plan(target, f->signature).lowered;
    const char *printed = strstr(module_text(module), "@f") + 2;
    return scratch_format(context, "%.*s", (int)strcspn(printed, "\n"), printed);
}

#define FIVE "i64, i64, i64, i64, i64, "

static const char *const lowerings[][3] = {
    {"x86-64", "(" FIVE "i128, i32)", "(" FIVE "i32, i64, i64)"},
    {"x86-64", "(" FIVE "i128)", "(" FIVE "i64 padding, i64, i64)"},
    {"x86-64", "(" FIVE "i128 struct, i32)", "(" FIVE "i64, i64, i32)"},
    {"x86-64", "(ptr byval size 12 align 4, i65)", "(ptr byval size 12 align 4, i64, i64)"},
    {"x86-64", "() -> i128, i128", "(ptr sret size 32 align 16)"},
    {"x86-64", "() -> float, float, half", "() -> float, float, <8 x i16>"},
    {"x86-64", "(<1 x half>)", "(<8 x i16>)"},
    {"aarch64", "(i32, i128, bfloat array, bfloat member)", "(i32, i64 padding, i64, i64, half array, half member)"},
    {"avr", "(i8 struct, i32 member)", "(i8 struct, i16 member, i16 member)"},
    {"s390x", "(i16 noext, i129)", "(i32 noext, ptr)"},
    {"s390x-z13", "(<17 x half>)", "(<8 x i16>, <8 x i16>, <8 x i16>)"},
    {"bpf", "(" FIVE "i64, i32) -> i64, i64", "(ptr, i64, i64, i64, ptr)"},
    /* A shorthand that is set after the clauses brings back what the shorthands alone mean. */
    {"include \"s390x.td\" def t : S390x { let IndirectArgumentBits = 0; }", "(i128)", "(i64, i64)"},
    {"include \"x86-64.td\" def t : X86_64 { let Pairs = PairsUnsplit; }", "(" FIVE "i128, i32)",
     "(" FIVE "i64 padding, i64, i64, i32)"},
};

TEST(a_signature_is_lowered_as_its_clauses_say)
{
    const char *const *row = lowerings[iteration];
    ck_assert_str_eq(lowered(described(row[0]), row[1]), row[2]);
}

TEST(descending_registers_reverse_only_what_is_in_them)
{
    const type_id types[] = {TYPE_I64, TYPE_I64, TYPE_I32};
    struct abi_plan plan = abi_plan(described("avr"), signature_of_types(context, types, 3, NULL, 0));
    ck_assert(plan.params[0].is_reversed && plan.params[1].is_reversed && !plan.params[2].is_reversed);
    ck_assert_uint_eq(plan.params[2].first, 9); /* after the one register that is left */
}

TEST(what_legal_types_cannot_spell_is_refused)
{
    ASSERT_FAILS(LGL_ERROR_UNSUPPORTED, "cannot pass argument 6, of type i128, on x86-64",
                 lowered(described("x86-64"), "(" FIVE "i128, ...)"));
    ASSERT_FAILS(LGL_ERROR_UNSUPPORTED, "a result of type <2 x i8> cannot cross a call on toy",
                 lowered(toy_with("let Convention = [\"vector: refuse\"];"), "() -> <2 x i8>"));
}

static const char *const bad_clauses[][2] = {
    {"argumnet: stack=4", "needs a condition or a colon where it has 'argumnet: stack=4'"},
    {"argument", "needs a condition or a colon at its end"},
    {"argument:", "needs an action at its end"},
    {"argument: stack", "needs an action where it has 'stack'"},
    {"argument: stack=0", "needs a size of at least 1 where it has '0'"},
    {"bits=x: even", "needs a number up to"},
    {"type=word: even", "needs a type where it has 'word: even'"},
};

TEST(a_clause_that_makes_no_sense_is_refused_with_the_place)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, bad_clauses[iteration][1],
                 toy_with(scratch_format(context, "let Convention = [\"%s\"];", bad_clauses[iteration][0])));
}

TEST(clauses_and_shorthands_replace_each_other_in_the_api)
{
    lgl_target *target = toy_with("let IndirectArgumentBits = 32;");
    ck_assert_int_eq(lgl_target_add_clause(target, "parts=2: evn"), LGL_ERROR_INVALID);
    ck_assert_str_eq(lowered(target, "(i32, i64)"), "(i32, ptr)");
    ck_assert_int_eq(lgl_target_add_clause(target, "parts=2: even"), LGL_OK);
    ck_assert_int_eq(lgl_target_add_clause(target, "argument: integer-registers=4 stack=4"), LGL_OK);
    target_finish(target);
    ck_assert_str_eq(lowered(target, "(i32, i64)"), "(i32, i32 padding, i32, i32)");
    ck_assert_int_eq(lgl_target_set(target, LGL_TARGET_INDIRECT_ARGUMENT_BITS, 64), LGL_OK);
    target_finish(target);
    ck_assert_str_eq(lowered(target, "(i32, i64)"), "(i32, i32, i32)");
}

TEST(a_function_type_marks_its_aggregates_only_where_they_matter)
{
    lgl_type pair = lgl_type_array(context, lgl_type_simple(context, LGL_TYPE_FLOAT), 2);
    lgl_type function = lgl_type_function(context, lgl_type_simple(context, LGL_TYPE_VOID), &pair, 1);
    lgl_param params[2];
    ck_assert_uint_eq(lgl_signature_params(context, lgl_signature_of_type(described("aarch64"), function), params, 2),
                      2);
    ck_assert(params[0].flags == LGL_PARAM_ARRAY && params[1].flags == LGL_PARAM_MEMBER);
    ck_assert_uint_eq(lgl_signature_params(context, lgl_signature_of_type(described("x86-64"), function), params, 2),
                      2);
    ck_assert(!params[0].flags && !params[1].flags);
}

static const char *const foreign_heads[][2] = {
    {"layout \"E-i64:64\"", "data layout is big-endian with 64-bit pointers"},
    {"layout \"e-p:32:32\"", "data layout is little-endian with 32-bit pointers"},
    {"triple \"s390x-ibm-linux\"", "triple is big-endian"},
    {"triple \"x86_64-linux-gnux32\"", "triple is little-endian with 32-bit pointers"},
};

static lgl_status legalize_under(const char *head, const lgl_options *options)
{
    lgl_module *module = module_of(scratch_format(context, "%s\nfunction @f(%%x: i128) -> i128 {\n  ret %%x\n}", head));
    return lgl_legalize(module_find(module, "f")->function, options);
}

TEST(a_module_for_another_layout_is_refused_unless_an_option_permits_it)
{
    lgl_options *options = lgl_options_new(described("x86-64"));
    ck_assert_int_eq(legalize_under(foreign_heads[iteration][0], options), LGL_ERROR_UNSUPPORTED);
    ck_assert_msg(strstr(context->message, foreign_heads[iteration][1]), "%s", context->message);
    ck_assert_int_eq(legalize_under("triple \"x86_64-linux-gnu\"", options), LGL_OK);
    ck_assert_int_eq(lgl_options_set(options, LGL_OPTION_ANY_LAYOUT, 1), LGL_OK);
    ck_assert_int_eq(legalize_under(foreign_heads[iteration][0], options), LGL_OK);
}

TEST(sixty_legal_types_fit_one_target)
{
    lgl_target *target = toy_with("");
    static const type_id lanes[] = {TYPE_I1, TYPE_I8, TYPE_I16, TYPE_I32, TYPE_I64, TYPE_HALF, TYPE_FLOAT, TYPE_DOUBLE};
    for (size_t i = 0; i < 8 * COUNT_OF(lanes); i++)
        target_add_legal(target, type_vector(context, lanes[i / 8], 1U << i % 8));
    target_add_lack(target, OP_MUL, type_vector(context, TYPE_I64, 128));
    target->finished = false;
    target_finish(target);
    ck_assert(target_has(target, OP_MUL, type_vector(context, TYPE_I64, 64)));
    ck_assert(!target_has(target, OP_MUL, type_vector(context, TYPE_I64, 128)));
    ck_assert(target_has(target, OP_FADD, type_vector(context, TYPE_DOUBLE, 128)));
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_signature_is_lowered_as_its_clauses_say, 0, COUNT_OF(lowerings));
    tcase_add_test(tests, descending_registers_reverse_only_what_is_in_them);
    tcase_add_test(tests, what_legal_types_cannot_spell_is_refused);
    tcase_add_loop_test(tests, a_clause_that_makes_no_sense_is_refused_with_the_place, 0, COUNT_OF(bad_clauses));
    tcase_add_test(tests, clauses_and_shorthands_replace_each_other_in_the_api);
    tcase_add_test(tests, a_function_type_marks_its_aggregates_only_where_they_matter);
    tcase_add_loop_test(tests, a_module_for_another_layout_is_refused_unless_an_option_permits_it, 0,
                        COUNT_OF(foreign_heads));
    tcase_add_test(tests, sixty_legal_types_fit_one_target);
}
