/* What the rewritings before the engine share: they find users, and replace values themselves. */
#include "legalize/rules/ahead/ahead.h"

node_id only_user(const builder *b, value v, enum op op)
{
    node_id only = 0;
    FOR_EACH_USE (b->f, u, v) {
        node_id user = use_at(b->f, u)->user;
        if (node_at(b->f, user)->op == OP_DEBUG_VALUE)
            continue;
        if (only || node_at(b->f, user)->op != op)
            return 0;
        only = user;
    }
    return only;
}

builder builder_beside(const builder *b, node_id node)
{
    builder beside = *b;
    builder_enter(&beside, node_at(b->f, node)->block);
    beside.location = node_at(b->f, node)->location;
    if (op_is(node_at(b->f, node)->op, TRAIT_CHAINED))
        beside.chain = operand(b->f, node, 0);
    return beside;
}

/* The last first, so that no merge deletes a value that is still to be used. */
void replace_pairs(builder *b, id_list pairs)
{
    while (pairs.count) {
        value to = VECTOR_POP(pairs);
        replace_all_uses(b->f, VECTOR_POP(pairs), to);
    }
}

bool replace_by_truth(builder *here, node_id node, value truth)
{
    replace_all_uses(here->f, node, resize(here, truth, type_of(here, node), EXTEND_ZERO));
    return true;
}
