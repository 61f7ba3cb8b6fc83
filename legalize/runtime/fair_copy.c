/* A routine's body builds nodes inside the arguments of C calls, so the compiler chooses the order of their slots, and
 * the engine and the schedule would follow that. A copy, in the order in which the terminators need them, does not
 * depend on it. */
#include "dag/order/walk.h"
#include "legalize/runtime/runtime.h"

struct copying {
    const lgl_function *draft;
    builder b;
    value *copies; /* by value of the draft */
};

static value copy_of(struct copying *c, value v)
{
    const struct node *node = node_at(c->draft, v);
    switch (node->op) {
    case OP_CONST:
        return constant_from_words(&c->b, node->type, constant_words(c->draft, v),
                                   larger(1, word_count(type_bits(&c->b, node->type))));
    case OP_UNDEF: return undefined(&c->b, node->type);
    case OP_ADDRESS: return address_of(&c->b, symbol_at(c->draft->module, node->detail));
    default: return c->copies[v];
    }
}

static type_id *result_types_of(const lgl_function *f, node_id node)
{
    type_id *types = SCRATCH(f->context, type_id, result_count(f, node) + 1), *next = types;
    FOR_EACH_RESULT (f, v, node)
        *next++ = value_type(f, v);
    return types;
}

static void copy_block_head(struct copying *c, const struct block *block)
{
    const lgl_function *draft = c->draft;
    block_id id =
        block_new(c->b.f, block->name, result_types_of(draft, block->params), result_count(draft, block->params));
    c->copies[block->entry] = block_at(c->b.f, id)->entry;
    value copy = block_at(c->b.f, id)->params;
    FOR_EACH_RESULT (draft, v, block->params) {
        c->copies[v] = copy;
        copy = node_at(c->b.f, copy)->next_result;
    }
}

static void copy_drafted_node(struct copying *c, node_id id)
{
    const struct node *node = node_at(c->draft, id);
    const struct block *block = block_at(c->draft, node->block);
    if (op_table[node->op].detail == DETAIL_MASK)
        fail(c->b.context, LGL_ERROR_INVARIANT, "a generated routine may not shuffle");
    uint32_t chained = op_is(node->op, TRAIT_CHAINED), count = node->operand_count;
    value *in = SCRATCH(c->b.context, value, count + 1);
    for (uint32_t i = 0; i < count; i++)
        in[i] = copy_of(c, operand(c->draft, id, i));
    c->b.block = node->block;
    c->b.chain = chained ? in[0] : 0;
    if (id == block->terminator) {
        build_terminator(&c->b, node->op, in + 1, count - 1, block->successors, block->successor_count);
        return;
    }
    uint32_t given = result_count(c->draft, id) - chained;
    value *results = SCRATCH(c->b.context, value, given + 1);
    build_operation(&c->b,
                    &(operation){node->op, node->flags, node->detail, count - chained, given, in + chained,
                                 result_types_of(c->draft, id)},
                    results);
    results[given] = c->b.chain;
    FOR_EACH_RESULT (c->draft, v, id)
        c->copies[v] = *results++;
}

static void copy_draft(lgl_function *draft, lgl_function *f)
{
    struct copying c = {draft, {.context = f->context, .f = f}, SCRATCH_ZEROED(f->context, value, draft->nodes.count)};
    struct node_walk walk = node_walk_new(draft, SCRATCH(f->context, node_id, draft->node_count), false);
    for (block_id id = 0; id < draft->blocks.count; id++) {
        copy_block_head(&c, block_at(draft, id));
        if (block_at(draft, id)->terminator)
            node_walk_visit(&walk, block_at(draft, id)->terminator);
    }
    for (uint32_t i = 0; i < walk.count; i++)
        if (!c.copies[walk.listed[i]])
            copy_drafted_node(&c, walk.listed[i]);
}

/* Freeing a function undefines its symbol, so the draft gets one of its own. */
void make_fair_copy(struct symbol *routine)
{
    lgl_function *draft = routine->function;
    lgl_context *context = draft->context;
    struct symbol stand_in = *routine;
    draft->symbol = &stand_in;
    routine->function = NULL;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        function_free(draft);
        fail_again(context);
    }
    copy_draft(draft, function_new(draft->module, routine));
    guard_leave(context, &guard);
    function_free(draft);
}
