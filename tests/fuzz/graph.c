/* Random modules: functions of nested branches, switches and counted loops, full of random operations on a few types.
 *
 * Each function takes three buffers: one that it reads, one that it writes, and one that memory operations share.
 * Whatever nothing uses by the end of its scope is written out, so that every operation is observed. */
#include "tests/fuzz/machines.h"
#include "tests/fuzz/recipe.h"
#include "tests/fuzz/trial.h"

#include <string.h>

enum { PALETTE = 4, MOST_CARRIED = 3, MOST_ARMS = 3, DEEPEST = 2, INPUTS = 12, BUFFER_BYTES = 1024 };
enum { MOST_NODES = 1 << 19 }; /* rules that never end are soon stopped */
enum { READ_BUFFER, WRITTEN_BUFFER, SHARED_BUFFER, BUFFER_COUNT };

struct grower {
    struct maker maker;
    lgl_module *module;
    type_id palette[PALETTE];
    value buffers[BUFFER_COUNT], slot;
    uint64_t offsets[BUFFER_COUNT];
    VECTOR(struct available {
        value value;
        bool is_used;
    }) pool; /* the values that dominate the current block */
    const struct symbol *helper;
};

/* The values that cross some edges. */
struct carried {
    type_id types[1 + MOST_CARRIED];
    uint32_t count;
};

static type_id random_type(struct dice *dice, lgl_context *context)
{
    static const enum type_kind kinds[] = {KIND_INT, KIND_INT,   KIND_INT,   KIND_INT, KIND_INT,
                                           KIND_INT, KIND_FLOAT, KIND_FLOAT, KIND_PTR};
    static const uint32_t lanes[] = {1, 2, 2, 3, 4, 4, 5, 7, 8, 9, 16};
    type_id scalar = random_scalar(dice, context, PICK(dice, kinds));
    uint32_t count = PICK(dice, lanes);
    bool is_vector = one_in(dice, 3) && count * type_at(context, scalar)->bits <= 600;
    return is_vector ? type_vector(context, scalar, count) : scalar;
}

static void offer(struct grower *g, value v)
{
    SCRATCH_PUSH(g->module->context, g->pool, (struct available){v, false});
}

static void offer_params(struct grower *g, uint32_t skipped)
{
    lgl_function *f = g->maker.b.f;
    FOR_EACH_RESULT (f, v, block_at(f, g->maker.b.block)->params)
        if (result_index(f, v) >= skipped)
            offer(g, v);
}

static uint64_t *offset_in(struct grower *g, int buffer)
{
    g->offsets[buffer] %= BUFFER_BYTES;
    return &g->offsets[buffer];
}

static type_id likely_type(struct grower *g)
{
    struct dice *dice = g->maker.dice;
    if (!g->pool.count || one_in(dice, 3))
        return PICK(dice, g->palette);
    uint32_t back = roll(dice, g->pool.count < 4 ? g->pool.count : 4);
    type_id type = type_of(&g->maker.b, g->pool.items[g->pool.count - 1 - back].value);
    return target_bits(g->maker.target, type) <= 1024 ? type : PICK(dice, g->palette);
}

static value value_of(struct grower *g, type_id type)
{
    struct dice *dice = g->maker.dice;
    for (uint32_t i = g->pool.count; i--;) {
        struct available *available = &g->pool.items[i];
        if (type_of(&g->maker.b, available->value) == type && !one_in(dice, available->is_used ? 2 : 6)) {
            available->is_used = true;
            return available->value;
        }
    }
    if (one_in(dice, 60))
        return undefined(&g->maker.b, type);
    value v = make_load(&g->maker, type, g->buffers[READ_BUFFER], offset_in(g, READ_BUFFER));
    SCRATCH_PUSH(g->module->context, g->pool, (struct available){v, true});
    return v;
}

static value shared_address(struct grower *g, uint32_t align)
{
    value base = one_in(g->maker.dice, 4) ? g->slot : g->buffers[SHARED_BUFFER];
    return make_offset(&g->maker, base, (uint64_t)roll(g->maker.dice, SHARED_BYTES) / align * align);
}

static value operand_for(struct grower *g, struct ingredient ingredient)
{
    uint32_t lanes = type_at(g->module->context, ingredient.type)->lanes;
    if (ingredient.role != ROLE_ADDRESS)
        return one_in(g->maker.dice, 5) ? make_constant(&g->maker, ingredient)
                                        : make_fit(&g->maker, ingredient, value_of(g, ingredient.type));
    if (!lanes)
        return shared_address(g, ingredient.limit);
    value addresses[MOST_LANES];
    for (uint32_t i = 0; i < lanes; i++)
        addresses[i] = shared_address(g, ingredient.limit);
    return make_operation(&g->maker, &(struct operation){OP_BUILD, 0, 0, lanes, 1, addresses, &ingredient.type}, NULL);
}

/* Half are the operations that programs are made of. */
static enum op random_op(struct dice *dice)
{
    static const enum op common[] = {OP_ADD,  OP_SUB,     OP_MUL,     OP_AND,    OP_OR,      OP_XOR,   OP_SHL,
                                     OP_LSHR, OP_ASHR,    OP_ICMP,    OP_SELECT, OP_TRUNC,   OP_ZEXT,  OP_SEXT,
                                     OP_LOAD, OP_SHUFFLE, OP_EXTRACT, OP_INSERT, OP_BITCAST, OP_STORE, OP_FCMP};
    return one_in(dice, 2) ? PICK(dice, common) : roll(dice, OP_COUNT);
}

static void grow_operation(struct grower *g)
{
    struct maker *maker = &g->maker;
    struct recipe recipe;
    type_id type;
    enum op op;
    do {
        type = likely_type(g);
        op = random_op(maker->dice);
    } while (!plan_recipe(&recipe, maker->target, maker->dice, op, type) ||
             may_refuse(maker->target, recipe.arithmetic, type));
    value in[MOST_LANES];
    value out[2];
    for (uint32_t i = 0; i < recipe.in_count; i++)
        in[i] = operand_for(g, recipe.in[i]);
    make_recipe(maker, &recipe, in, out);
    for (uint32_t i = 0; i < recipe.out_count; i++)
        offer(g, out[i]);
}

static struct carried choose_carried(struct grower *g, uint32_t least)
{
    struct carried carried = {.count = least + roll(g->maker.dice, MOST_CARRIED + 1 - least)};
    for (uint32_t i = 0; i < carried.count; i++)
        carried.types[i] = likely_type(g);
    return carried;
}

static void gather(struct grower *g, const struct carried *carried, uint32_t first, value *values)
{
    for (uint32_t i = first; i < carried->count; i++)
        values[i] = operand_for(g, (struct ingredient){.type = carried->types[i]});
}

static void grow_call(struct grower *g)
{
    lgl_context *context = g->module->context;
    const struct symbol *callee = g->helper;
    if (!callee || one_in(g->maker.dice, 2)) {
        struct carried params = choose_carried(g, 0);
        struct carried results = choose_carried(g, 0);
        callee = make_function(&g->maker, g->module, scratch_format(context, "outside%u", g->module->symbols.count),
                               params.types, params.count, results.types, results.count, false);
    }
    const struct signature *signature = signature_at(context, callee->signature);
    value in[1 + BUFFER_COUNT + MOST_CARRIED] = {address_of(&g->maker.b, callee)};
    value out[MOST_CARRIED];
    type_id types[MOST_CARRIED];
    for (uint32_t i = 0; i < signature->param_count; i++)
        in[1 + i] = callee == g->helper && i < BUFFER_COUNT ? g->buffers[i] : value_of(g, signature->params[i].type);
    for (uint32_t i = 0; i < signature->result_count; i++)
        types[i] = signature->results[i].type;
    struct operation call = {OP_CALL, 0,    callee->signature, 1 + signature->param_count, signature->result_count,
                             in,      types};
    make_operation(&g->maker, &call, out);
    for (uint32_t i = 0; i < signature->result_count; i++)
        offer(g, out[i]);
}

static void close_scope(struct grower *g, uint32_t first)
{
    for (uint32_t i = first; i < g->pool.count; i++)
        if (!g->pool.items[i].is_used)
            make_store(&g->maker, g->pool.items[i].value, g->buffers[WRITTEN_BUFFER], offset_in(g, WRITTEN_BUFFER));
    g->pool.count = first;
}

static void grow_region(struct grower *g, uint32_t depth);

static void end_with_choice(struct grower *g, const block_id *arms, uint32_t count)
{
    struct maker *maker = &g->maker;
    type_id type =
        count == 2 && !one_in(maker->dice, 4) ? TYPE_I1 : random_scalar(maker->dice, maker->b.context, KIND_INT);
    value in[MOST_ARMS] = {value_of(g, type)};
    if (count == 2 && one_in(maker->dice, 2)) {
        build_terminator(&maker->b, OP_BR_IF, in, 1, arms, count);
        return;
    }
    in[1] = constant(&maker->b, type, 0);
    in[2] = constant_ones(&maker->b, type, 0, one_in(maker->dice, 2) ? 1 : type_at(maker->b.context, type)->bits);
    build_terminator(&maker->b, OP_SWITCH, in, count, arms, count);
}

static void grow_branch(struct grower *g, uint32_t depth)
{
    builder *b = &g->maker.b;
    struct carried carried = choose_carried(g, 0);
    uint32_t count = one_in(g->maker.dice, 4) ? MOST_ARMS : 2;
    block_id arms[MOST_ARMS];
    for (uint32_t i = 0; i < count; i++)
        arms[i] = block_new(b->f, NULL, NULL, 0);
    block_id join = block_new(b->f, NULL, carried.types, carried.count);
    end_with_choice(g, arms, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t scope = g->pool.count;
        value arguments[MOST_CARRIED];
        builder_enter(b, arms[i]);
        grow_region(g, depth + 1);
        gather(g, &carried, 0, arguments);
        close_scope(g, scope);
        build_terminator(b, OP_BR, arguments, carried.count, &join, 1);
    }
    builder_enter(b, join);
    offer_params(g, 0);
}

/* Its first parameter counts down. */
static void grow_loop(struct grower *g, uint32_t depth)
{
    struct maker *maker = &g->maker;
    builder *b = &maker->b;
    struct carried carried = choose_carried(g, 1);
    type_id counter = carried.types[0] = type_int(b->context, 2 + roll(maker->dice, 100));
    value in[1 + MOST_CARRIED] = {0, constant(b, counter, 1 + roll(maker->dice, 3))};
    block_id successors[2] = {block_new(b->f, NULL, carried.types, carried.count)};
    successors[1] = block_new(b->f, NULL, NULL, 0);
    gather(g, &carried, 1, in + 1);
    build_terminator(b, OP_BR, in + 1, carried.count, successors, 1);
    builder_enter(b, successors[0]);
    offer_params(g, 1);
    grow_region(g, depth + 1);
    gather(g, &carried, 1, in + 1);
    in[1] = make(maker, OP_SUB, counter, 0, block_at(b->f, successors[0])->params, constant(b, counter, 1));
    in[0] = make(maker, OP_ICMP, TYPE_I1, TEST_NE, in[1], constant(b, counter, 0));
    build_terminator(b, OP_BR_IF, in, 1 + carried.count, successors, 2);
    builder_enter(b, successors[1]);
}

static void grow_region(struct grower *g, uint32_t depth)
{
    for (uint32_t left = roll(g->maker.dice, depth ? 5 : 16) + !depth; left; left--) {
        uint32_t kind = roll(g->maker.dice, 24);
        if (kind == 0)
            grow_call(g);
        else if (kind <= 2 && depth < DEEPEST)
            (kind == 1 ? grow_branch : grow_loop)(g, depth);
        else
            grow_operation(g);
    }
}

static const struct symbol *grow_function(struct grower *g, const char *name)
{
    struct maker *maker = &g->maker;
    g->pool.count = 0;
    struct carried extra = choose_carried(g, 0);
    struct carried results = choose_carried(g, 0);
    type_id params[BUFFER_COUNT + MOST_CARRIED] = {TYPE_PTR, TYPE_PTR, TYPE_PTR};
    memcpy(params + BUFFER_COUNT, extra.types, sizeof *params * extra.count);
    const struct symbol *symbol =
        make_function(maker, g->module, name, params, BUFFER_COUNT + extra.count, results.types, results.count, true);
    for (uint32_t i = 0; i < BUFFER_COUNT; i++)
        g->buffers[i] = result_at(maker->b.f, block_at(maker->b.f, 0)->params, i);
    union access aligned = {.detail = 0};
    aligned.align_log2 = 5;
    g->slot = make(maker, OP_SLOT, TYPE_PTR, aligned.detail, constant(&maker->b, TYPE_I16, SHARED_BYTES + 128), 0);
    offer_params(g, BUFFER_COUNT);
    grow_region(g, 0);
    value returned[MOST_CARRIED];
    gather(g, &results, 0, returned);
    close_scope(g, 0);
    build_terminator(&maker->b, OP_RET, returned, results.count, NULL, 0);
    return symbol;
}

static lgl_module *random_module(lgl_target *target, struct dice dice, bool folds)
{
    struct grower g = {{.target = target, .dice = &dice, .folds = folds}, .module = module_new(target->context)};
    for (int i = 0; i < PALETTE; i++)
        g.palette[i] = random_type(&dice, target->context);
    if (one_in(&dice, 4))
        g.helper = grow_function(&g, "helper");
    grow_function(&g, "main");
    return g.module;
}

/* Legalizes another copy, whose output must be the trial's own, byte for byte. */
static const char *compare_output(const struct trial *trial, lgl_module *module, lgl_options options,
                                  const char *failure)
{
    if (try_legalizing(module, &options) != LGL_OK)
        return module->context->message;
    return strcmp(module_text(module), module_text(trial->copy)) ? failure : NULL;
}

static lgl_options with_next_policy(lgl_options options)
{
    options.reuse = (options.reuse + 1) % (REUSE_RANDOM + 1);
    return options;
}

static lgl_options unchecked(lgl_options options)
{
    options.check = CHECK_OFF;
    options.reuse = REUSE_LIFO;
    return options;
}

const char *fuzz_once(lgl_context *context, struct dice dice, const char *name, bool *is_exact)
{
    context->max_nodes = MOST_NODES;
    lgl_target *target = random_target(context, &dice);
    struct trial trial = {.options = trial_options(target, &dice), .inputs = INPUTS};
    bool folds = one_in(&dice, 2);
    trial.original = random_module(target, dice, false);
    trial.copy = random_module(target, dice, folds);
    struct trial_result result = run_trial(&trial);
    if (!result.failure)
        result.failure = compare_output(&trial, random_module(target, dice, folds), with_next_policy(trial.options),
                                        "the output depends on the reuse policy");
    if (!result.failure)
        result.failure = compare_output(&trial, random_module(target, dice, folds), unchecked(trial.options),
                                        "the output depends on checking");
    if (result.failure)
        save_trial(&trial, name);
    *is_exact = result.is_exact;
    return result.failure;
}
