/* Constant folding and identities, for the builder. */
#ifndef DAG_FOLD_H
#define DAG_FOLD_H

#include "dag/build.h"

/* A value equal to the node that `fields` and `in` describe, or 0. It may instead put them in a simpler form of the
 * same operation on the same types, so it never makes an operation that the target lacks. */
value fold(builder *b, struct node *fields, value *in);
value fold_build(builder *b, type_id type, const value *lanes);

/* A quick test that is false for most nodes, and only if `fold` would do nothing. */
ALWAYS_INLINE bool may_fold(const builder *b, enum op op, value x, value y, value z, uint32_t count)
{
    const struct node *first = node_at(b->f, x);
    if (first->op == OP_CONST || count == 1)
        return true;
    if (count == 3)
        return y == z;
    const struct node *second = node_at(b->f, y);
    if (second->op != OP_CONST)
        return x == y;
    uint32_t bits = type_at(b->context, second->type)->bits;
    return second->bits <= 1 || bits > 64 || second->bits == low_bits_mask(bits) || first->op == op;
}

#endif
