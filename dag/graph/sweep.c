/* Deleting dead nodes. Debug values do not count as uses, so debug information never changes the code. */
#include "dag/graph/build.h"
#include "dag/graph/cse.h"

static bool is_plain_load(const struct node *node)
{
    union access access = {.detail = node->detail};
    return node->op == OP_LOAD && !access.is_volatile && access.ordering == ORDERING_NONE;
}

static inline bool is_dead(const lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    if (node->op >= OP_COUNT || value_is_needed(f, id) || op_is(node->op, TRAIT_ROOT))
        return false;
    if (is_plain_load(node))
        return true;
    for (value v = node->next_result; v; v = node_at(f, v)->next_result)
        if (value_is_needed(f, v))
            return false;
    return true;
}

/* What still uses a dead node is a debug value, or the chain through a load. */
static void bypass(lgl_function *f, node_id node)
{
    builder b = builder_at(f, node_at(f, node)->block);
    value chain = op_is(node_at(f, node)->op, TRAIT_CHAINED) ? operand(f, node, 0) : b.chain;
    FOR_EACH_RESULT (f, v, node)
        if (node_at(f, v)->first_use)
            replace_all_uses(f, v, type_of(&b, v) == TYPE_CHAIN ? chain : undefined(&b, type_of(&b, v)));
}

/* Deletes a dead node, and all that only it needed. */
static void delete_with_operands(lgl_function *f, node_id node, id_list *suspects)
{
    for (;;) {
        if (node_is_used(f, node))
            bypass(f, node);
        for (uint32_t i = 0; i < node_at(f, node)->operand_count; i++)
            SCRATCH_PUSH(f->context, *suspects, node_of(f, operand(f, node, i)));
        node_destroy(f, node, 0);
        do {
            if (!suspects->count)
                return;
            node = VECTOR_POP(*suspects);
        } while (!is_dead(f, node));
    }
}

/* Puts a value's debug uses behind its others, in their order, so that asking whether it is needed is quick. */
static void put_debug_uses_last(lgl_function *f, value v, id_list *others)
{
    FOR_EACH_USE (f, use, v)
        if (node_at(f, use_at(f, use)->user)->op != OP_DEBUG_VALUE)
            SCRATCH_PUSH(f->context, *others, use);
    while (others->count) {
        uint32_t use = VECTOR_POP(*others);
        use_unlink(f, use_at(f, use));
        use_link(f, use, v);
    }
}

/* Lists the slots in a range whose value may be needless, and returns how many. Which they are cannot be
 * predicted, so this does not branch, and reads free slots like any others. */
__attribute__((no_sanitize_address)) static size_t list_unused(const lgl_function *f, node_id first, node_id end,
                                                               node_id *list)
{
    uint32_t most_uses = f->has_debug_values ? UINT32_MAX : 0;
    const struct node *node = f->nodes.items + first;
    size_t count = 0;
    for (node_id id = first; id < end; id++, node++) {
        list[count] = id;
        count += node->first_use <= most_uses;
    }
    return count;
}

void function_sweep(lgl_function *f)
{
    enum { BATCH = 256 };
    id_list suspects = {0};
    node_id unused[BATCH];
    for (value v = 1; f->has_debug_values && v < f->nodes.count; v++)
        if (node_at(f, v)->op != OP_FREE)
            put_debug_uses_last(f, v, &suspects);
    for (node_id first = 1, end = f->nodes.count; first < end; first += BATCH) {
        size_t count = list_unused(f, first, end - first < BATCH ? end : first + BATCH, unused);
        for (size_t i = 0; i < count; i++)
            if (is_dead(f, unused[i]))
                delete_with_operands(f, unused[i], &suspects);
    }
}
