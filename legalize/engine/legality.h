/* Whether a node needs a rule. */
#ifndef LEGALIZE_LEGALITY_H
#define LEGALIZE_LEGALITY_H

#include "dag/graph/graph.h"
#include "targets/model/target.h"

bool node_is_legal(lgl_function *f, lgl_target *target, node_id node);
bool function_is_legal(lgl_function *f, lgl_target *target);
bool is_too_wide_for_atomic(const lgl_function *f, const lgl_target *target, node_id node);

/* Of a load, a store or an atomic operation. */
static inline value accessed_value(const lgl_function *f, node_id node)
{
    return node_at(f, node)->op == OP_STORE ? operand(f, node, 2) : node;
}

/* Given the masks of its operands' types. The target must have learnt all types. */
ALWAYS_INLINE bool is_legal_with(const lgl_function *f, const lgl_target *target, node_id id, uint32_t masks)
{
    const struct node *node = node_at(f, id);
    masks |= target->breakdowns.items[node->type].mask;
    for (value v = node->next_result; v; v = node_at(f, v)->next_result)
        masks |= target->breakdowns.items[value_type(f, v)].mask;
    if (masks & ~target->has[node->op])
        return false;
    bool is_access = node->op >= OP_LOAD && node->op <= OP_CMPXCHG;
    return !is_access || !((union access){.detail = node->detail}).ordering || !is_too_wide_for_atomic(f, target, id);
}

ALWAYS_INLINE bool is_legal(const lgl_function *f, const lgl_target *target, node_id id)
{
    const struct node *node = node_at(f, id);
    if (target->breakdowns.items[node->type].action != ACTION_LEGAL)
        return false;
    uint32_t masks = 0;
    for (uint32_t i = 0; i < node->operand_count; i++)
        masks |= target->breakdowns.items[value_type(f, operand(f, id, i))].mask;
    return is_legal_with(f, target, id, masks);
}

#endif
