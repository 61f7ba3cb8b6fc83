/* Whether a node, or a whole function, needs rules. */
#include "legalize/engine/legality.h"

#include "targets/model/abi.h"

bool crosses_as_it_is(const lgl_function *f, const lgl_target *target, node_id id)
{
    const struct node *node = node_at(f, id);
    if (node->op == OP_RET) /* the function's own signature is lowered first */
        return node->operand_count == 1 + signature_at(f->context, f->symbol->signature)->result_count;
    return abi_is_legal((lgl_target *)target, node->detail);
}

bool is_too_wide_for_atomic(const lgl_function *f, const lgl_target *target, node_id node)
{
    union access access = {.detail = node_at(f, node)->detail};
    type_id type = value_type(f, accessed_value(f, node));
    uint64_t bits = access.narrow ? 8 * (uint64_t)narrow_bytes(access) : target_bits(target, type);
    bool is_underaligned = bits / 8 > (uint64_t)1 << access.align_log2 && !target->unaligned_atomics;
    return bits > target->atomic_bits || is_underaligned;
}

node_id first_illegal_node(lgl_function *f, lgl_target *target)
{
    target_learn_types(target);
    FOR_EACH_NODE (f, n)
        if (!is_legal(f, target, n, &(unsigned){0}))
            return n;
    return 0;
}
