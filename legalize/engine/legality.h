/* Whether a node needs a rule. */
#ifndef LEGALIZE_LEGALITY_H
#define LEGALIZE_LEGALITY_H

#include "dag/graph/graph.h"
#include "targets/model/target.h"

/* Or 0. */
node_id first_illegal_node(lgl_function *f, lgl_target *target);
/* Of a call or a `ret` whose types are legal. Its results or arguments may still have to go through memory. */
bool crosses_as_it_is(const lgl_function *f, const lgl_target *target, node_id node);
bool is_too_wide_for_atomic(const lgl_function *f, const lgl_target *target, node_id node);

/* Of a load, a store or an atomic operation. */
static inline value accessed_value(const lgl_function *f, node_id node)
{
    return node_at(f, node)->op == OP_STORE ? operand(f, node, 2) : node;
}

/* The one test of legality. For most nodes it is that the target has the operation on each of their types, which the
 * graph's heredity asks of the same tables. Also leaves in `*common` the bits of state that all its operands have. The
 * target must have learnt all types. */
ALWAYS_INLINE bool is_legal(const lgl_function *f, const lgl_target *target, node_id id, unsigned *common)
{
    const struct node *nodes = f->nodes.items, *node = &nodes[id];
    const uint32_t *masks = target->masks.items;
    uint32_t needed = masks[node->type];
    unsigned states = UINT8_MAX;
    for (size_t use = node->operands, end = use + node->operand_count; use != end; use++) {
        needed |= masks[nodes[f->uses.items[use].value].type];
        states &= nodes[f->uses.items[use].value].pass_state;
    }
    *common = states;
    for (value v = node->next_result; v; v = nodes[v].next_result)
        needed |= masks[nodes[v].type];
    if (needed & ~target->has[node->op])
        return false;
    if (!op_is(node->op, TRAIT_CROSSES | TRAIT_ATOMIC))
        return true;
    if (op_is(node->op, TRAIT_CROSSES))
        return crosses_as_it_is(f, target, id);
    return !((union access){.detail = node->detail}).ordering || !is_too_wide_for_atomic(f, target, id);
}

#endif
