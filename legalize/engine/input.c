/* Admitting the function's own nodes.
 *
 * They start New and outside the CSE table, and RAUW only changes their operands. Each is admitted when the worklist is
 * empty, in the order of their making. Its operands are Processed by then, so it has nothing to count or wait for. */
#include "legalize/engine/input.h"

#include "dag/graph/slots.h"

/* Keeps the nodes out of the engine's way. In the same pass, it counts the registers that the illegal ones need. */
static uint64_t hold_back_nodes(lgl_function *f, const lgl_target *target)
{
    uint64_t registers = 0;
    slots_unpoison(f);
    for (struct node *node = node_at(f, 1), *end = node_at(f, f->nodes.count); node < end; node++) {
        node->state = STATE_UNADMITTED;
        node->cell = node->note = 0;
        registers += target->illegal_registers.items[node->type];
    }
    slots_poison(f);
    return registers;
}

/* Replacing can give a node an operand that is younger than itself. A rule may use the block's `entry` too. */
static bool has_operands_first(const lgl_function *f)
{
    FOR_EACH_NODE (f, n) {
        const struct node *node = node_at(f, n);
        if (node->block != NO_BLOCK && node_at(f, block_at(f, node->block)->entry)->serial > node->serial)
            return false;
        for (uint32_t i = 0; i < node->operand_count; i++)
            if (node_at(f, node_of(f, operand(f, n, i)))->serial > node->serial)
                return false;
    }
    return true;
}

/* For a node whose operands are Processed. A rule may have made its twin. */
ALWAYS_INLINE void admit_legal(struct engine *e, node_id id)
{
    lgl_function *f = e->b.f;
    node_at(f, id)->state = 0;
    node_id twin = node_is_mergeable(node_at(f, id)) ? cse_admit(f, id, true) : 0;
    if (twin)
        node_merge(f, id, twin);
    else
        mark_processed(e, id);
}

/* A `ret` may need a parameter that lowering the signature adds, so the function's parameters go first. */
static void admit_params(struct engine *e)
{
    const struct block *block = block_at(e->b.f, 0);
    if (!block->params || !e->source_signature)
        return;
    admit_legal(e, block->entry);
    if (signature_at(e->b.context, e->source_signature)->param_count)
        engine_classify(e, block->params);
    else
        admit_legal(e, block->params);
}

/* A hook may use any leaf, even one that is younger than its node. */
static void admit_leaves(struct engine *e)
{
    FOR_EACH_NODE (e->b.f, n)
        if (node_at(e->b.f, n)->block == NO_BLOCK)
            admit_legal(e, n);
}

void engine_begin(struct engine *e)
{
    lgl_function *f = e->b.f;
    lgl_target *target = e->b.target;
    bool is_in_order = !f->is_reordered || has_operands_first(f);
    e->input = f->is_reordered ? nodes_by_serial(f) : NULL;
    e->input_count = e->input ? f->node_count : f->nodes.count;
    engine_size_tables(e, hold_back_nodes(f, target));
    /* The builder does for most new nodes what analysis would. The checker, the trace and a hook must see them all. */
    _Static_assert(COUNT_OF(target->first_masks) == SHORTCUT_TYPES, "the builder reads that many masks");
    if (!e->is_observed && !e->options.hook)
        f->shortcut = (struct shortcut){target->has, target->first_masks, 0};
    f->is_reordered = true;
    if (e->options.hook)
        admit_leaves(e);
    admit_params(e);
    if (!is_in_order || e->options.order == ORDER_RANDOM)
        engine_admit_all(e);
}

void engine_admit_all(struct engine *e)
{
    lgl_function *f = e->b.f;
    for (node_id id; (id = next_input(e));) {
        node_at(f, id)->state &= MARK_AWAITED;
        engine_analyse(e, id);
        if (node_is_mergeable(node_at(f, id)))
            cse_admit(f, id, false);
    }
    reverse_worklist(e, 0);
}

node_id engine_admit_legal(struct engine *e, node_id id)
{
    lgl_function *f = e->b.f;
    for (; id && (node_at(f, id)->block == NO_BLOCK || is_legal(f, e->b.target, id)); id = next_input(e))
        admit_legal(e, id);
    return id;
}
