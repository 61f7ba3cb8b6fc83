/* Walks the op table by types by targets. Each use is legalized under the checker and run against its original, and an
 * operation that was never compared exactly on some target fails the test.
 *
 * By default each operation gets a sample of the types. LEGALIZE_TOTALITY=N walks all of them N times, with other
 * details and operands each time, and LEGALIZE_SEED picks another sample. */
#include "tests/fuzz/machines.h"
#include "tests/fuzz/recipe.h"
#include "tests/fuzz/trial.h"
#include "tests/unit/harness.h"

#include <stdio.h>

enum { SAMPLED_TYPES = 10, QUICK_INPUTS = 12, FULL_INPUTS = 32, WIDEST_LIMBS = 20 };

/* clang-format off */
static const char *const type_names[] = {
    "i1", "i3", "i8", "i13", "i16", "i24", "i32", "i48", "i64", "i65", "i80", "i128", "i129", "i256", "i521", "i1100",
    "half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128", "ptr",
    "<1 x i1>", "<3 x i1>", "<16 x i1>", "<19 x i1>", "<5 x i7>", "<2 x i8>", "<3 x i8>", "<16 x i8>", "<17 x i8>",
    "<4 x i16>", "<7 x i16>", "<7 x i19>", "<1 x i32>", "<3 x i32>", "<4 x i32>", "<8 x i32>", "<2 x i64>", "<5 x i64>",
    "<3 x i65>", "<2 x i128>",
    "<3 x half>", "<8 x half>", "<5 x bfloat>", "<2 x float>", "<3 x float>", "<9 x float>", "<1 x double>",
    "<2 x double>", "<3 x double>", "<3 x x86_fp80>", "<3 x fp128>", "<3 x ppc_fp128>", "<2 x ptr>", "<3 x ptr>"};
/* clang-format on */

/* What no recipe makes. `$` stands for the type. */
static const struct scenario {
    const char *name;
    bool needs_scalar_integer;
    const char *text;
} scenarios[] = {
    {"loop", false,
     "function @f(%x: $, %y: $, %n: i3) -> $, $ {\n br ^loop(%x, %y, %n)\n^loop(%a: $, %b: $, %i: i3):\n"
     " %j = sub %i, 1 : i3\n br_if %i, ^loop(%b, %a, %j), ^done(%a, undef)\n^done(%r: $, %u: $):\n ret %r, %b\n}\n"},
    {"switch", true,
     "function @f(%x: $, %y: $) -> $ {\n switch %x, ^out(%y), 0 ^one, -1 ^out(1)\n^one:\n br_if %y, ^out(%x), ^stop\n"
     "^stop:\n trap\n unreachable\n^out(%r: $):\n ret %r\n}\n"},
    {"indirect", false,
     "function @f(%x: $, %y: $, %c: i1) -> $ {\n %to = select %c, block_address ^a, block_address ^b : ptr\n"
     " br_indirect %to, ^a(%x), ^b(%y)\n^a(%p: $):\n ret %p\n^b(%q: $):\n ret %q\n}\n"},
    {"calls", false,
     "function @outside(i8 signext, $, i64, $) -> $, i1 zeroext\n"
     "function @inside(%x: $, %y: $) -> $ {\n ret %y\n}\n"
     "function @f(%x: $, %y: $, %k: i8) -> $, i1 {\n"
     " %a, %c = call @outside(%k signext, %x, i64 -2, %y) : $, i1 zeroext\n %b = call @inside(%x, %a) : $\n"
     " ret %b, %c\n}\n"},
    {"tail", false,
     "function @outside(ptr) -> ptr\n"
     "function @f(%p: ptr) -> ptr {\n %x = load %p : $\n store %p, %x volatile\n"
     " %r = tail_call @outside(%p) : ptr\n ret %r\n}\n"},
    {"invoke", false,
     "function @outside($) -> $\nfunction @personality()\n"
     "function @f(%x: $, %p: ptr) -> $ personality @personality {\n %r = invoke @outside(%x) : $\n"
     " br_unwind ^done, ^pad(%x)\n^done:\n ret %r\n^pad(%kept: $):\n %e, %s = landing_pad cleanup : ptr, i32\n"
     " store %p, %kept\n resume %e, %s\n}\n"},
    {"variadic", false,
     "function @second(%n: i8, ...) -> $ {\n %list = slot i8 32 align 8 : ptr\n %copy = slot i8 32 align 8 : ptr\n"
     " va_start %list\n %first = va_arg %list : ptr\n va_copy %copy, %list\n %r = va_arg %copy : $\n va_end %list\n"
     " va_end %copy\n ret %r\n}\n"
     "function @f(%p: ptr, %x: $) -> $ {\n %r = call @second(i8 2, ..., %p, %x) : $\n ret %r\n}\n"},
    {"stack", true,
     "function @f(%x: $, %n: i3) -> $ {\n %top = stack_save : ptr\n"
     " %spare = alloca %n : ptr\n %p = alloca i40 160 align 4 : ptr\n store %p, %x align 4\n %r = load %p : $\n"
     " stack_restore %top\n ret %r\n}\n"},
    {"join", false,
     "data @last size 256 align 16 {}\n"
     "function @f(%p: ptr, %x: $) -> $ {\n %a, %one = load %p : $, chain\n %b, %two = load @last after entry : $, "
     "chain\n"
     " %both = join %one, %two : chain\n store %p, %b\n store @last, %x align 16\n pin %a number 0\n ret %a\n}\n"},
    {"foreign", false,
     "function @f(%p: ptr, %x: $) -> $ {\n foreign \"llvm.lifetime.end.p0\" %p\n br_if i1 1, ^done, ^never\n"
     "^never:\n %q = foreign_pure \"opaque\" %p : ptr\n store %q, %x\n br ^done\n^done:\n ret %x\n}\n"},
    {"barrier", false, "function @f(%x: $) -> $ {\n %r = barrier %x fence 0 : $\n ret %r\n}\n"},
    {"glue", true,
     "function @f(%x: $, %y: $, %z: $) -> $, $, $, $ {\n %a, %c = addc %x, %y : $, glue\n"
     " %b, %d = adde %y, %z, %c : $, glue\n %s, %e = subc %x, %y : $, glue\n %t, %g = sube %y, %z, %e : $, glue\n"
     " ret %a, %b, %s, %t\n}\n"},
};

enum source { FROM_ARGUMENTS, FROM_MEMORY, FROM_CONSTANTS, SOURCE_COUNT };

struct walk {
    lgl_target *target;
    type_id types[COUNT_OF(type_names)];
    uint64_t seed;
    uint32_t rounds; /* 0 for a sample */
    uint32_t failures;
    bool is_tested[OP_COUNT];
};

static value operand_from(struct maker *maker, enum source source, struct ingredient in, value param, uint64_t *offset)
{
    struct type type = *type_at(maker->b.context, in.type);
    if (in.role == ROLE_ADDRESS)
        return param;
    if (source == FROM_CONSTANTS && !one_in(maker->dice, 3))
        return make_constant(maker, in);
    value x = source == FROM_MEMORY ? make_load(maker, in.type, block_at(maker->b.f, 0)->params, offset) : param;
    bool is_rarely_fit = in.role == ROLE_FLAG || (in.role == ROLE_DIVISOR && type.lanes && type.bits < 8);
    return is_rarely_fit ? make_fit(maker, in, x) : x;
}

/* The function takes a buffer, and then each operand. With constants, the folder has its say in the copy. */
static lgl_module *module_for(lgl_target *target, const struct recipe *recipe, struct dice dice, bool is_copy)
{
    enum source source = roll(&dice, SOURCE_COUNT);
    struct maker maker = {.target = target, .dice = &dice, .folds = one_in(&dice, 2) && is_copy};
    lgl_module *module = module_new(target->context);
    type_id params[1 + MOST_LANES] = {TYPE_PTR};
    for (uint32_t i = 0; i < recipe->in_count; i++)
        params[1 + i] = recipe->in[i].type;
    uint32_t returned = source == FROM_MEMORY ? 0 : recipe->out_count;
    lgl_function *f =
        make_function(&maker, module, "f", params, 1 + recipe->in_count, recipe->out, returned, true)->function;
    value buffer = block_at(f, 0)->params;
    value in[MOST_LANES];
    value out[2];
    uint64_t offset = 0;
    for (uint32_t i = 0; i < recipe->in_count; i++)
        in[i] = operand_from(&maker, source, recipe->in[i], result_at(f, buffer, 1 + i), &offset);
    make_recipe(&maker, recipe, in, out);
    for (uint32_t i = returned; i < recipe->out_count; i++)
        make_store(&maker, out[i], buffer, &offset);
    build_terminator(&maker.b, OP_RET, out, returned, NULL, 0);
    return module;
}

static lgl_module *module_from(const struct scenario *scenario, type_id type)
{
    struct text text = {.context = context};
    print_version(&text);
    for (const char *c = scenario->text; *c; c++)
        text_add(&text, *c == '$' ? type_name(context, type) : (char[]){*c, 0});
    return parse_module(context, scenario->name, text_string(&text), text.bytes.count, NULL);
}

/* Runs the trial and frees its modules. Returns whether the outputs were compared exactly, or a refusal was right. */
static bool judge(struct walk *walk, struct trial trial, const char *name, type_id type, bool is_refusable)
{
    trial.inputs = walk->rounds ? FULL_INPUTS : QUICK_INPUTS;
    struct trial_result result = run_trial(&trial);
    bool is_rightly_refused = result.refused && is_refusable && strstr(result.failure, "neither an instruction nor");
    if (result.failure && !is_rightly_refused) {
        name = scratch_format(context, "%s-%s-%u", walk->target->name, name, walk->failures++);
        fprintf(stderr, "%s, on %s: %s\n", name, type_name(context, type), result.failure);
        save_trial(&trial, name);
    }
    module_free(trial.original);
    module_free(trial.copy);
    return result.is_exact || is_rightly_refused;
}

/* A sample leaves out what would take most of its time. */
static bool is_skipped(const struct walk *walk, type_id type)
{
    return !walk->rounds && target_bits(walk->target, type) > (uint64_t)WIDEST_LIMBS * 2 * walk->target->widest;
}

/* Returns whether the operation works on the type. */
static bool try_op(struct walk *walk, struct dice *dice, enum op op, type_id type)
{
    struct recipe recipe;
    if (is_skipped(walk, type) || !plan_recipe(&recipe, walk->target, dice, op, type))
        return false;
    struct arena_mark mark = arena_mark(&context->scratch);
    struct trial trial = {.options = trial_options(walk->target, dice)};
    trial.original = module_for(walk->target, &recipe, *dice, false);
    trial.copy = module_for(walk->target, &recipe, *dice, true);
    bool is_refusable = may_refuse(walk->target, recipe.arithmetic, type);
    walk->is_tested[op] |= judge(walk, trial, op_table[op].name, type, is_refusable);
    arena_release(context, &context->scratch, mark);
    return true;
}

static bool try_scenario(struct walk *walk, struct dice *dice, const struct scenario *scenario, type_id type)
{
    struct type t = *type_at(context, type);
    if (scenario->needs_scalar_integer && (t.kind != KIND_INT || t.lanes))
        return false;
    struct arena_mark mark = arena_mark(&context->scratch);
    struct trial trial = {module_from(scenario, type), module_from(scenario, type), trial_options(walk->target, dice),
                          0};
    bool holds[OP_COUNT] = {false};
    for (symbol_id id = 1; id <= trial.original->symbols.count; id++) {
        const lgl_function *f = symbol_at(trial.original, id)->function;
        if (f)
            FOR_EACH_NODE (f, node)
                holds[node_at(f, node)->op] = true;
    }
    bool is_exact = judge(walk, trial, scenario->name, type, false);
    for (enum op op = 0; op < OP_COUNT; op++)
        walk->is_tested[op] |= is_exact && holds[op];
    arena_release(context, &context->scratch, mark);
    return true;
}

/* A row is an operation, or past those a scenario. A sample goes on until its operation has been tested. */
static void walk_row(struct walk *walk, uint32_t row, uint32_t round)
{
    enum { TYPE_COUNT = COUNT_OF(type_names), STRIDE = 11 };
    _Static_assert(TYPE_COUNT % STRIDE != 0, "the stride must reach every type");
    struct dice dice = {.seed = hash_mix(hash_mix(walk->seed, row), round)};
    uint32_t first = roll(&dice, TYPE_COUNT);
    uint32_t tried = 0;
    for (uint32_t i = 0; i < TYPE_COUNT; i++) {
        if (!walk->rounds && tried >= SAMPLED_TYPES && (row >= OP_COUNT || walk->is_tested[row]))
            break;
        type_id type = walk->types[(first + i * STRIDE) % TYPE_COUNT];
        tried += row < OP_COUNT ? try_op(walk, &dice, row, type)
                                : try_scenario(walk, &dice, &scenarios[row - OP_COUNT], type);
    }
}

TEST(every_operation_on_every_type_keeps_its_meaning)
{
    struct walk walk = {.target = test_target(context, (uint32_t)iteration),
                        .seed = hash_mix(setting("LEGALIZE_SEED", 0) << 8, (uint64_t)iteration),
                        .rounds = (uint32_t)setting("LEGALIZE_TOTALITY", 0)};
    for (size_t i = 0; i < COUNT_OF(type_names); i++)
        walk.types[i] = type_parse(context, &(const char *){type_names[i]});
    for (uint32_t round = 0; round < walk.rounds || !round; round++)
        for (uint32_t row = 0; row < OP_COUNT + COUNT_OF(scenarios); row++)
            walk_row(&walk, row, round);
    ck_assert_msg(!walk.failures, "%u uses fail on %s", walk.failures, walk.target->name);
    /* A debug value does nothing that can be run: the tests of debug information follow it. */
    for (enum op op = 0; op < OP_COUNT; op++)
        ck_assert_msg(walk.is_tested[op] || op_is(op, TRAIT_INTERNAL) || op == OP_DEBUG_VALUE, "'%s' has no test on %s",
                      op_table[op].name, walk.target->name);
}

void add_tests(TCase *tests)
{
    if (setting("LEGALIZE_TOTALITY", 0))
        tcase_set_timeout(tests, 0);
    tcase_add_loop_test(tests, every_operation_on_every_type_keeps_its_meaning, 0, (int)test_target_count());
}
