/* Whether a node needs a rule. */
#ifndef LEGALIZE_LEGALITY_H
#define LEGALIZE_LEGALITY_H

#include "dag/graph/graph.h"
#include "targets/model/target.h"

bool node_is_legal(lgl_function *f, lgl_target *target, node_id node);
bool function_is_legal(lgl_function *f, lgl_target *target);
/* Of a call or a `ret` whose types are legal. Its results or arguments may still have to go through memory. */
bool crosses_as_it_is(const lgl_function *f, const lgl_target *target, node_id node);
bool is_too_wide_for_atomic(const lgl_function *f, const lgl_target *target, node_id node);

/* Of a load, a store or an atomic operation. */
static inline value accessed_value(const lgl_function *f, node_id node)
{
    return node_at(f, node)->op == OP_STORE ? operand(f, node, 2) : node;
}

/* The target must have learnt all types. */
static inline uint32_t type_mask(const lgl_target *target, type_id type)
{
    return target->breakdowns.items[type].mask;
}

/* The one test of legality, given the masks of the node's operands. */
ALWAYS_INLINE bool is_legal_given(const lgl_function *f, const lgl_target *target, node_id id, uint32_t masks)
{
    const struct node *node = node_at(f, id);
    masks |= type_mask(target, node->type);
    for (value v = node->next_result; v; v = node_at(f, v)->next_result)
        masks |= type_mask(target, value_type(f, v));
    if (masks & ~target->has[node->op])
        return false;
    if (!op_is(node->op, TRAIT_CROSSES | TRAIT_ATOMIC))
        return true;
    if (op_is(node->op, TRAIT_CROSSES))
        return crosses_as_it_is(f, target, id);
    return !((union access){.detail = node->detail}).ordering || !is_too_wide_for_atomic(f, target, id);
}

#endif
