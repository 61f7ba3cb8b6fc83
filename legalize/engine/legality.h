/* Whether a node needs a rule. */
#ifndef LEGALIZE_LEGALITY_H
#define LEGALIZE_LEGALITY_H

#include "dag/graph/graph.h"
#include "targets/model/target.h"

/* Or 0. */
node_id first_illegal_node(lgl_function *f, lgl_target *target);
/* For legal types: a call's or a `ret`'s values may yet go through memory, and an atomic access may be too wide. */
bool is_legal_in_detail(const lgl_function *f, const lgl_target *target, node_id id);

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
    const struct use *use = use_at(f, node->operands);
    for (uint32_t left = node->operand_count; left; left--, use++) {
        needed |= masks[nodes[use->value].type];
        states &= nodes[use->value].pass_state;
    }
    *common = states;
    for (value v = node->next_result; v; v = nodes[v].next_result)
        needed |= masks[nodes[v].type];
    if (needed & ~target->has[node->op])
        return false;
    bool is_atomic = op_is(node->op, TRAIT_ATOMIC) && ((union access){.detail = node->detail}).ordering;
    return !(is_atomic || op_is(node->op, TRAIT_CROSSES)) || is_legal_in_detail(f, target, id);
}

#endif
