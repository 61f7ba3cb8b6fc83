/* Whether a node needs a rule. */
#include "legalize/engine/engine.h"

static bool is_too_wide_for_atomic(const lgl_function *f, const lgl_target *target, node_id id)
{
    const struct node *node = node_at(f, id);
    union access access = {.detail = node->detail};
    if (access.ordering == ORDERING_NONE || node->op == OP_FENCE)
        return false;
    type_id type = node->op == OP_STORE ? value_type(f, operand(f, id, 2)) : node->type;
    return (access.narrow ? 8 * (uint64_t)narrow_bytes(access) : target_bits(target, type)) > target->atomic_bits;
}

static inline bool is_legal(lgl_function *f, lgl_target *target, node_id id)
{
    const struct node *node = node_at(f, id);
    uint32_t masks = target_breakdown(target, node->type)->mask;
    if (masks & ~target->has[node->op])
        return false;
    const struct use *uses = use_at(f, node->operand_count ? node->operands : 0);
    for (uint32_t i = 0; i < node->operand_count; i++)
        masks |= target_breakdown(target, value_type(f, uses[i].value))->mask;
    for (value v = node->next_result; v; v = node_at(f, v)->next_result)
        masks |= target_breakdown(target, value_type(f, v))->mask;
    if (masks & ~target->has[node->op])
        return false;
    return op_table[node->op].detail != DETAIL_ACCESS || !is_too_wide_for_atomic(f, target, id);
}

bool node_is_legal(lgl_function *f, lgl_target *target, node_id node)
{
    return is_legal(f, target, node);
}

bool function_is_legal(lgl_function *f, lgl_target *target)
{
    FOR_EACH_NODE (f, n)
        if (!is_legal(f, target, n))
            return false;
    return true;
}
