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

/* The one test of legality has two halves. This is all of it for most nodes: the target has the operation on each of
 * their types. `masks` are those of the operands. The graph's heredity asks the same of the same tables. */
ALWAYS_INLINE bool has_legal_types(const struct node *nodes, const lgl_target *target, const struct node *node,
                                   uint32_t masks)
{
    masks |= type_mask(target, node->type);
    for (value v = node->next_result; v; v = nodes[v].next_result)
        masks |= type_mask(target, nodes[v].type);
    return !(masks & ~target->has[node->op]);
}

ALWAYS_INLINE bool has_legal_particulars(const lgl_function *f, const lgl_target *target, node_id id)
{
    const struct node *node = node_at(f, id);
    if (!op_is(node->op, TRAIT_CROSSES | TRAIT_ATOMIC))
        return true;
    if (op_is(node->op, TRAIT_CROSSES))
        return crosses_as_it_is(f, target, id);
    return !((union access){.detail = node->detail}).ordering || !is_too_wide_for_atomic(f, target, id);
}

/* Also leaves in `*common` the bits of state that all its operands have. */
ALWAYS_INLINE bool is_legal(const lgl_function *f, const lgl_target *target, node_id id, unsigned *common)
{
    const struct node *nodes = f->nodes.items, *node = &nodes[id];
    uint32_t masks = 0;
    unsigned states = UINT8_MAX;
    for (size_t use = node->operands, end = use + node->operand_count; use < end; use++) {
        masks |= type_mask(target, nodes[f->uses.items[use].value].type);
        states &= nodes[f->uses.items[use].value].pass_state;
    }
    *common = states;
    return has_legal_types(nodes, target, node, masks) && has_legal_particulars(f, target, id);
}

#endif
