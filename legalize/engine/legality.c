/* Whether a node, or a whole function, needs rules. */
#include "legalize/engine/legality.h"

#include "targets/model/abi.h"

bool is_legal_in_detail(const lgl_function *f, const lgl_target *target, node_id id)
{
    const struct node *node = node_at(f, id);
    if (node->op == OP_RET) /* the function's own signature is lowered first */
        return node->operand_count == 1 + signature_at(f->context, f->symbol->signature)->result_count;
    if (op_is(node->op, TRAIT_CROSSES))
        return abi_is_legal((lgl_target *)target, node->detail);
    union access access = {.detail = node->detail};
    type_id type = value_type(f, accessed_value(f, id));
    uint64_t bits = access.narrow ? 8 * (uint64_t)narrow_bytes(access) : target_bits(target, type);
    return bits <= target->atomic_bits && (bits / 8 <= (uint64_t)1 << access.align_log2 || target->unaligned_atomics);
}

node_id first_illegal_node(lgl_function *f, lgl_target *target)
{
    target_learn_types(target);
    FOR_EACH_NODE (f, n)
        if (!is_legal(f, target, n, &(unsigned){0}))
            return n;
    return 0;
}
