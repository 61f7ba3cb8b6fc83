/* Reading descriptions: their limits, the targets that they give, and writing those targets back. */
#include "targets/model/abi.h"
#include "targets/records/load.h"
#include "tests/unit/harness.h"

#include <stdlib.h>

enum { LONG_CHAIN = 100000, DIAMONDS = 60, BUILTIN_COUNT = 14 };

static const char *json_of(const char *description)
{
    struct text json = {.context = context};
    description_write_json(&json, "test.td", description, strlen(description));
    return text_string(&json);
}

static lgl_target *target_of(const char *description)
{
    return target_from_text(context, "test.td", description, strlen(description));
}

static lgl_target *toy_with(const char *lets)
{
    return target_of(scratch_format(context, "include \"Target.td\"\ndef toy : Target {\n%s }", lets));
}

static const char *written(const lgl_target *target)
{
    struct text text = {.context = context};
    target_write(&text, target);
    return text_string(&text);
}

/* Each field needs the one after it, so the first cannot be resolved until all are. */
static const char *chain_ending_in(const char *last)
{
    struct text text = {.context = context};
    text_add(&text, "def chain {");
    for (int i = 0; i <= LONG_CHAIN; i++)
        text_format(&text, "int f%d;\n", i);
    for (int i = 0; i < LONG_CHAIN; i++)
        text_format(&text, "let f%d = !add(f%d, 1);\n", i, i + 1);
    text_format(&text, "let f%d = %s; }", LONG_CHAIN, last);
    return text_string(&text);
}

TEST(a_long_chain_of_fields_resolves)
{
    ck_assert(strstr(json_of(chain_ending_in("7")), "\"f0\":100007,"));
}

TEST(a_long_cycle_is_shown_by_its_ends)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, "f9 -> (99981 more) -> f99991", json_of(chain_ending_in("f0")));
}

/* Declares v1 to v60, each as an expression that uses the one before twice. */
static const char *doubling(const char *declarator, const char *left, const char *middle, const char *right)
{
    struct text text = {.context = context};
    for (int i = 1; i <= DIAMONDS; i++)
        text_format(&text, "%s v%d = %s v%d %s v%d %s;", declarator, i, left, i - 1, middle, i - 1, right);
    return text_string(&text);
}

TEST(a_shared_value_is_resolved_once)
{
    const char *sums = doubling(iteration ? "defvar" : "int", "!add(", ",", ")");
    const char *json = json_of(scratch_format(context, "class A<int v0> { %s int last = v60; } def a : A<1>;", sums));
    ck_assert(strstr(json, "\"last\":1152921504606846976"));
}

TEST(a_value_that_keeps_doubling_is_refused)
{
    const char *text = scratch_format(context, "def a { string v0 = \"x\"; %s }", doubling("string", "", "#", ""));
    ASSERT_FAILS(LGL_ERROR_LIMIT, "node budget", json_of(text));
    ck_assert_uint_lt(context->peak_bytes, 200 << 20);
}

TEST(a_runaway_that_makes_nothing_runs_out_of_steps)
{
    const char *text =
        "defvar l = [0, 1, 2, 3, 4, 5, 6, 7]; defvar m = !listconcat(l, l, l, l, l, l, l, l);"
        "defvar n = !listconcat(m, m, m, m, m, m, m, m); defvar o = !listconcat(n, n, n, n, n, n, n, n);"
        "defvar a = [o, o, o, o, o, o, o, o]; defvar b = !foreach(e, o, a); class A<list<list<list<int>>> x = b>;"
        "def : A;";
    ASSERT_FAILS(LGL_ERROR_LIMIT, "takes more steps than the node budget", json_of(text));
}

TEST(a_runaway_foreach_is_refused_before_it_starts)
{
    ASSERT_FAILS(LGL_ERROR_LIMIT, "node budget", json_of("foreach i = 0...9223372036854775807 in def;"));
    ASSERT_FAILS(LGL_ERROR_LIMIT, "node budget",
                 json_of("foreach i = 0...999 in foreach j = 0...999 in foreach k = 0...999 in def;"));
    ck_assert_uint_lt(context->peak_bytes, 1 << 20);
}

static const struct nesting {
    const char *before, *open, *core, *close, *after;
} nestings[] = {{"defvar x = ", "!add(1, ", "1", ")", ";"},
                {"defvar x = ", "[", "1", "]", ";"},
                {"def o; defvar x = ", "(o ", "1", ")", ";"},
                {"defvar x = ", "1 # ", "1", "", ";"},
                {"class A { ", "list<", "int", ">", " x; }"},
                {"", "foreach i = [1] in {", "def;", "}", ""},
                {"class A { int v; }", "let v = 1 in ", "def : A;", "", ""}};

static const char *nested(struct nesting nesting, int depth)
{
    struct text text = {.context = context};
    text_add(&text, nesting.before);
    for (int i = 0; i <= 2 * depth; i++)
        text_add(&text, i < depth ? nesting.open : i == depth ? nesting.core : nesting.close);
    text_add(&text, nesting.after);
    return text_string(&text);
}

TEST(nesting_is_refused_just_past_the_limit)
{
    json_of(nested(nestings[iteration], LIMIT_NESTING));
    ASSERT_FAILS(LGL_ERROR_LIMIT, "nesting limit of 1000", json_of(nested(nestings[iteration], LIMIT_NESTING + 1)));
}

TEST(endless_recursion_meets_the_nesting_limit)
{
    ASSERT_FAILS(LGL_ERROR_LIMIT, "nesting limit", json_of("class F<int n> { int v = F<!add(n, 1)>.v; } def : F<0>;"));
}

TEST(a_class_cannot_inherit_from_itself)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, "from itself", json_of("class A; class B : A; class A : B;"));
}

TEST(a_written_target_reads_back_the_same)
{
    lgl_target *target = target_builtin(context, target_builtin_name((size_t)iteration));
    lgl_target *again = target_of(written(target));
    ck_assert_str_eq(again->name, target_builtin_name((size_t)iteration));
    size_t first = offsetof(lgl_target, big_endian);
    ck_assert_mem_eq((char *)again + first, (char *)target + first, offsetof(lgl_target, lacks) - first);
    ck_assert_mem_eq(again->has, target->has, sizeof target->has);
    ck_assert_pstr_eq(again->data_layout, target->data_layout);
    ck_assert_uint_eq(again->carriers.count, target->carriers.count);
    ck_assert_uint_eq(again->routines.count, target->routines.count);
    for (uint32_t i = 0; i < target->routines.count; i++)
        ck_assert_str_eq(target_routine(again, target->routines.items[i].name), target->routines.items[i].symbol);
}

TEST(a_built_in_table_says_what_its_description_says)
{
    lgl_target *target = target_builtin(context, target_builtin_name((size_t)iteration));
    lgl_target *parsed = target_parse_builtin(context, (size_t)iteration);
    ck_assert_str_eq(written(target), written(parsed));
    ck_assert_uint_eq(target_fingerprint(target), target_fingerprint(parsed));
    lgl_target *copy = target_copy(parsed);
    target_free(parsed);
    ck_assert_str_eq(written(copy), written(target));
}

TEST(odd_names_survive_being_written)
{
    const char *name = "a \"b\"\\\n\té";
    lgl_target *target = target_new(context, name);
    target_add_legal(target, TYPE_I32);
    target_add_routine(target, "__muldi3", name);
    lgl_target *again = target_of(written(target));
    ck_assert_str_eq(again->name, name);
    ck_assert_str_eq(target_routine(again, "__muldi3"), name);
    ck_assert_ptr_null(again->triple);
}

TEST(a_built_in_can_be_inherited_and_overridden)
{
    lgl_target *target =
        target_of("include \"wasm32.td\" def mine : Wasm32 { let Lacks = Wasm32<>.Lacks # [Ops<[\"ctlz\"], [i64]>]; }");
    ck_assert_str_eq(target->name, "mine");
    ck_assert(!target_has(target, OP_UMULH, TYPE_I32) && !target_has(target, OP_CTLZ, TYPE_I64));
    ck_assert(target_has(target, OP_CTLZ, TYPE_I32));
    ck_assert_str_eq(target_routine(target, "sinf128"), "sinl");
}

TEST(vector_lacks_spare_the_scalars)
{
    lgl_target *target = target_builtin(context, "x86-64");
    ck_assert(target_has(target, OP_UDIV, TYPE_I32));
    ck_assert(!target_has(target, OP_UDIV, type_vector(context, TYPE_I32, 4)));
}

TEST(has_leaves_only_the_base_set_and_what_it_lists)
{
    lgl_target *target = toy_with("let Legal = [i16, i32]; let Carry = GlueCarry;"
                                  "let Has = [Ops<[\"mul\"]>, Ops<[\"select\"], [i32]>];");
    ck_assert(target_has(target, OP_MUL, TYPE_I16) && target_has(target, OP_ADD, TYPE_I16));
    ck_assert(target_has(target, OP_SELECT, TYPE_I32) && target_has(target, OP_SELECT, TYPE_PTR));
    ck_assert(target_has(target, OP_ADDE, TYPE_I32));
    ck_assert(!target_has(target, OP_SELECT, TYPE_I16) && !target_has(target, OP_CTPOP, TYPE_I32));
}

static const char *const refusals[][2] = {
    {"let Legal = [float];", "test.td:2:5: error: target 'toy' cannot work: it has no legal integer"},
    {"let Legal = [i32]; let Lacks = [Ops<[\"add\"]>];", "it lacks 'add'"},
    {"let Legal = [i32]; let Lacks = [Ops<[\"clz\"]>];", "test.td:3:38: error: unknown operation 'clz' in Lacks"},
    {"let Legal = [Type<\"word\">];", "test.td:3:5: error: unknown type 'word' in Legal"},
    {"let Legal = [Integer<0>];", "test.td:3:5: error: an integer type needs at least one bit"},
    {"let Legal = [i32, ?];", "Legal needs a def, but has ?"},
    {"let Legal = [i32, Type<\"chain\">];", "chain cannot be legal: only integers, floats and vectors"},
    {"let Legal = [i32, Integer<24>];", "i24 cannot be legal: an integer in a register has"},
    {"let Legal = [i32, Vector<3, i32>];", "<3 x i32> cannot be legal: the number of its lanes"},
    {"let Legal = [i32, Vector<2, x86_fp80>];", "<2 x x86_fp80> cannot be legal: no vector unit has"},
    {"let Legal = [i32]; let BlockParams = \"phis\";", "BlockParams needs one of \"on-edges\", \"as-copies\""},
    {"let Legal = [i32]; let Carriers = [Carrier<i8, i32>];", "i8 cannot have a carrier"},
    {"let Legal = [i32, float]; let Carriers = [Carrier<double, float>];", "double needs a carrier that is legal and"},
    {"let Legal = [i32]; let PointerBits = 24;", "a pointer must have 8, 16, 32 or 64 bits"},
    {"let Legal = [i32]; let IntBits = 8;", "an int must have 16, 32 or 64 bits"},
    {"let Legal = [i32]; let MaxAlign = 3;", "the largest alignment must be a power of two"},
    {"let Legal = [i32]; let AtomicBits = 64;", "its atomic accesses are wider"},
    {"let Routines = [\"\"];", "Routines needs symbols that are not empty"},
    {"let PointerBits = -1;", "PointerBits needs a number from 0"},
    {"let Carry = CarryStyle<>;", "Carry needs one of Target.td's CarryStyle defs"},
    {"let RenamedRoutines = [Renamed<[\"sin\"], []>];", "one symbol for each usual name"},
    {"let Legal = [i32]; } def other : Target {", "here is 'other' as well as 'toy'"}};

TEST(a_description_that_cannot_work_is_refused_with_the_reason)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, refusals[iteration][1], toy_with(refusals[iteration][0]));
    ck_assert_ptr_null(context->owned);
}

TEST(a_description_needs_a_target_def)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, "no Target def; include \"Target.td\"", target_of(""));
    ASSERT_FAILS(LGL_ERROR_INVALID, "Legal needs a list", target_of("class Target { int Legal = 1; } def : Target;"));
    ASSERT_FAILS(LGL_ERROR_INVALID, "Legal needs a def with the field Spelling",
                 target_of("class T; def t : T; class Target { list<T> Legal = [t]; } def : Target;"));
}

struct ration {
    long allowed, live;
};

static void *allocate_rationed(void *user, size_t size)
{
    struct ration *ration = user;
    if (ration->allowed-- <= 0)
        return NULL;
    ration->live++;
    return malloc(size);
}

static void *resize_rationed(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)old_size;
    return ((struct ration *)user)->allowed-- > 0 ? realloc(block, new_size) : NULL;
}

static void release_rationed(void *user, void *block, size_t size)
{
    (void)size;
    ((struct ration *)user)->live--;
    free(block);
}

static lgl_status try_loading(lgl_context *starved)
{
    struct guard guard;
    if (GUARD_FAILED(starved, &guard))
        return starved->status;
    target_free(target_parse_builtin(starved, 0));
    return guard_leave(starved, &guard);
}

TEST(running_out_of_memory_anywhere_leaves_nothing_behind)
{
    lgl_status status = LGL_ERROR_MEMORY;
    for (long allowance = 0; status != LGL_OK; allowance++) {
        struct ration ration = {.allowed = allowance};
        lgl_context *starved =
            lgl_context_new(&(lgl_allocator){allocate_rationed, resize_rationed, release_rationed, &ration});
        status = starved ? try_loading(starved) : LGL_ERROR_MEMORY;
        lgl_context_free(starved);
        ck_assert_int_eq(status, ration.allowed < 0 ? LGL_ERROR_MEMORY : LGL_OK);
        ck_assert_int_eq(ration.live, 0);
    }
}

TEST(the_node_budget_bounds_the_parts_of_parameters_and_of_results)
{
    lgl_target *target = toy_with("let Legal = [i16];");
    const type_id wide[] = {TYPE_I128, TYPE_I128, TYPE_I128};
    signature_id source = signature_of_types(context, wide, iteration ? 3 : 0, wide, iteration ? 0 : 3);
    context->max_nodes = 24;
    const struct signature *lowered = signature_at(context, abi_plan(target, source).lowered);
    ck_assert_uint_eq(lowered->param_count + lowered->result_count, 24);
    context->max_nodes = 23;
    ASSERT_FAILS(LGL_ERROR_LIMIT, "a signature exceeds the node budget of 23", abi_plan(target, source));
}

TEST(a_signature_beyond_the_budget_is_refused_before_its_parts_are_made)
{
    lgl_target *target = target_builtin(context, "avr");
    type_id half_of_budget = type_vector(context, TYPE_I128, LIMIT_LANES);
    const type_id wide[] = {half_of_budget, half_of_budget, half_of_budget};
    signature_id source = signature_of_types(context, wide, iteration ? 3 : 0, wide, iteration ? 0 : 3);
    context->max_nodes = 1 << 20;
    size_t peak_before = context->peak_bytes;
    ASSERT_FAILS(LGL_ERROR_LIMIT, "a signature exceeds the node budget", abi_plan(target, source));
    ck_assert_uint_lt(context->peak_bytes - peak_before, context->max_nodes);
}

TEST(many_lacks_are_written_by_type_in_linear_time)
{
    lgl_target *target = target_new(context, "toy");
    target_add_legal(target, TYPE_I16);
    target_add_legal(target, TYPE_I32);
    for (int i = 0; i < 4 * LONG_CHAIN; i++)
        target_add_lack(target, OP_CTPOP, i < 2 * LONG_CHAIN ? TYPE_I16 : TYPE_I32);
    target_add_lack(target, OP_CTLZ, TYPE_I16);
    const char *text = written(target);
    ck_assert(strstr(text, "\"ctlz\"], [Type<\"i16\">]>"));
    lgl_target *again = target_of(text);
    ck_assert_uint_eq(again->lacks.count, target->lacks.count);
    ck_assert(target_has(again, OP_CTLZ, TYPE_I32) && !target_has(again, OP_CTPOP, TYPE_I32));
}

TEST(legal_types_are_counted_once_and_up_to_a_limit)
{
    ck_assert_uint_eq(toy_with("let Legal = [i32, ptr, i32];")->legal_count, 1);
    lgl_target *target = target_new(context, "toy");
    for (uint32_t lanes = 1; lanes <= MOST_LEGAL_TYPES; lanes++)
        target_add_legal(target, type_vector(context, TYPE_I8, lanes));
    ASSERT_FAILS(LGL_ERROR_INVALID, "more than 200 legal types", target_add_legal(target, TYPE_I64));
}

TEST(nesting_through_variables_meets_the_limit_too)
{
    struct text text = {.context = context};
    text_add(&text, "defvar v0 = 1;");
    for (int i = 1; i <= LIMIT_NESTING + 1; i++)
        text_format(&text, "defvar v%d = [v%d];", i, i - 1);
    ASSERT_FAILS(LGL_ERROR_LIMIT, "nesting limit", json_of(text_string(&text)));
}

TEST(a_long_value_is_cut_short_in_a_message)
{
    const char *lists = doubling("defvar", "[", ",", "]");
    ASSERT_FAILS(LGL_ERROR_INVALID, "... has type list<list<",
                 json_of(scratch_format(context, "defvar v0 = 1; %s def a { int x = v60; }", lists)));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_long_chain_of_fields_resolves);
    tcase_add_test(tests, a_long_cycle_is_shown_by_its_ends);
    tcase_add_loop_test(tests, a_shared_value_is_resolved_once, 0, 2);
    tcase_add_test(tests, a_value_that_keeps_doubling_is_refused);
    tcase_add_test(tests, a_runaway_that_makes_nothing_runs_out_of_steps);
    tcase_add_test(tests, a_runaway_foreach_is_refused_before_it_starts);
    tcase_add_loop_test(tests, nesting_is_refused_just_past_the_limit, 0, COUNT_OF(nestings));
    tcase_add_test(tests, endless_recursion_meets_the_nesting_limit);
    tcase_add_test(tests, a_class_cannot_inherit_from_itself);
    tcase_add_loop_test(tests, a_written_target_reads_back_the_same, 0, BUILTIN_COUNT);
    tcase_add_loop_test(tests, a_built_in_table_says_what_its_description_says, 0, BUILTIN_COUNT);
    tcase_add_test(tests, odd_names_survive_being_written);
    tcase_add_test(tests, a_built_in_can_be_inherited_and_overridden);
    tcase_add_test(tests, vector_lacks_spare_the_scalars);
    tcase_add_test(tests, has_leaves_only_the_base_set_and_what_it_lists);
    tcase_add_loop_test(tests, a_description_that_cannot_work_is_refused_with_the_reason, 0, COUNT_OF(refusals));
    tcase_add_test(tests, a_description_needs_a_target_def);
    tcase_add_test(tests, running_out_of_memory_anywhere_leaves_nothing_behind);
    tcase_add_loop_test(tests, the_node_budget_bounds_the_parts_of_parameters_and_of_results, 0, 2);
    tcase_add_loop_test(tests, a_signature_beyond_the_budget_is_refused_before_its_parts_are_made, 0, 2);
    tcase_add_test(tests, many_lacks_are_written_by_type_in_linear_time);
    tcase_add_test(tests, legal_types_are_counted_once_and_up_to_a_limit);
    tcase_add_test(tests, nesting_through_variables_meets_the_limit_too);
    tcase_add_test(tests, a_long_value_is_cut_short_in_a_message);
}
