/* A function is first flattened into a list of steps. Only playing that list into the builder is timed, and the copy
 * is told its size beforehand, so that the floor is not raised by work that a legalizer might avoid. */
#include "tests/bench/floor.h"

#include "tools/command/command.h"

/* One node. Its operands, results and result types follow those of the step before it. */
struct step {
    uint8_t op;
    uint16_t flags;
    block_id block;
    uint32_t operand_count, result_count;
    uint64_t detail;
};

struct script {
    const lgl_function *original;
    VECTOR(struct step) steps;
    id_list operands, results, types;
    value *copy_of; /* by the original's value */
};

static struct script flatten(lgl_function *f)
{
    lgl_context *context = f->context;
    struct script script = {.original = f, .copy_of = SCRATCH_ZEROED(context, value, f->nodes.count)};
    const node_id *order = nodes_in_parse_order(f);
    for (uint32_t i = 0; i < f->node_count; i++) {
        const struct node *node = node_at(f, order[i]);
        SCRATCH_PUSH(context, script.steps,
                     (struct step){node->op, node->flags, node->block, node->operand_count, result_count(f, order[i]),
                                   node->op == OP_CONST ? node->bits : node->detail});
        for (uint32_t k = 0; k < node->operand_count; k++)
            SCRATCH_PUSH(context, script.operands, operand(f, order[i], k));
        FOR_EACH_RESULT (f, v, order[i]) {
            SCRATCH_PUSH(context, script.results, v);
            SCRATCH_PUSH(context, script.types, value_type(f, v));
        }
    }
    return script;
}

/* Lets its users take the builder's shortcut. */
static value done(lgl_function *f, node_id node)
{
    for (value v = node; v && !node_at(f, v)->state; v = node_at(f, v)->next_result)
        node_at(f, v)->state = STATE_DONE;
    return node;
}

static value build_access(builder *b, const struct step *step, const value *in, type_id type)
{
    union access access = {.detail = (uint32_t)step->detail};
    b->chain = in[0];
    if (step->op == OP_STORE)
        build_store(b, in[1], in[2], access);
    return done(b->f, step->op == OP_LOAD ? build_load(b, type, in[1], access) : b->chain);
}

/* Takes the way into the builder that a rule would. Returns the first result, or 0. */
static value build_step(builder *b, const struct step *step, const value *in, const type_id *types)
{
    uint32_t count = step->operand_count, results = step->result_count;
    b->block = step->block;
    if (step->op == OP_ENTRY)
        return done(b->f, block_at(b->f, step->block)->entry);
    if (step->op == OP_CONST && type_at(b->context, types[0])->bits <= 64)
        return constant(b, types[0], step->detail);
    if (results == 1 && count && count <= MOST_MERGEABLE_OPERANDS && !op_is(step->op, TRAIT_UNIQUE))
        return build(b, step->op, types[0], step->flags, (uint32_t)step->detail, in[0], count > 1 ? in[1] : 0,
                     count > 2 ? in[2] : 0);
    if (step->op >= OP_ADDC && step->op <= OP_SUBE)
        return done(b->f, build_glued(b, step->op, in[0], in[1], count > 2 ? in[2] : 0));
    if (step->op == OP_LOAD || step->op == OP_STORE)
        return build_access(b, step, in, types[0]);
    node_id node = node_make(
        b->f, &(struct node_request){step->op, step->flags, step->detail, b->block, 0, in, types, count, results});
    return done(b->f, node);
}

static void copy_blocks_and_blobs(lgl_function *copy, const lgl_function *f)
{
    for (blob_id blob = 1; blob <= f->blobs.count; blob++)
        blob_intern(copy, blob_at(f, blob).bytes, blob_at(f, blob).size);
    for (block_id block = 0; block < f->blocks.count; block++)
        block_set_successors(copy, block_new(copy, NULL, NULL, 0), block_at(f, block)->successors,
                             block_at(f, block)->successor_count);
}

static void play(const struct script *script, lgl_function *copy, const lgl_target *target)
{
    function_reserve(copy, script->original->nodes.count);
    cse_clear(copy, script->steps.count);
    copy->shortcut = (struct shortcut){target->has, target->first_masks, 0};
    copy_blocks_and_blobs(copy, script->original);
    builder b = builder_at(copy, 0);
    value *in = script->operands.items;
    uint32_t done = 0;
    for (uint32_t i = 0; i < script->steps.count; i++) {
        const struct step *step = &script->steps.items[i];
        for (uint32_t k = 0; k < step->operand_count; k++)
            in[k] = script->copy_of[in[k]];
        value v = build_step(&b, step, in, script->types.items + done);
        for (uint32_t k = 0; k < step->result_count; k++, v = node_at(copy, v)->next_result)
            script->copy_of[script->results.items[done++]] = v;
        in += step->operand_count;
    }
    function_trim(copy);
}

static double rebuild_function(lgl_function *f, const lgl_target *target)
{
    lgl_context *context = f->context;
    struct arena_mark mark = arena_mark(&context->scratch);
    struct script script = flatten(f);
    struct symbol *symbol = module_add(f->module, scratch_format(context, "%s.copy", f->symbol->name), SYMBOL_FUNCTION);
    symbol->signature = f->symbol->signature;
    double start = seconds_now();
    play(&script, function_new(f->module, symbol), target);
    double seconds = seconds_now() - start;
    verify_function(symbol->function, VERIFY_FINISHED);
    /* The builder may fold a few nodes that the engine left. */
    if (symbol->function->node_count < f->node_count - f->node_count / 20)
        fail(context, LGL_ERROR_INVARIANT, "the copy of @%s has %u nodes, not %u", f->symbol->name,
             symbol->function->node_count, f->node_count);
    arena_release(context, &context->scratch, mark);
    return seconds;
}

double rebuild_module(lgl_module *module, const lgl_target *target)
{
    double seconds = 0;
    for (symbol_id id = 1, count = module->symbols.count; id <= count; id++)
        if (symbol_at(module, id)->function)
            seconds += rebuild_function(symbol_at(module, id)->function, target);
    return seconds;
}
