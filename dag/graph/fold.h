/* Constant folding and identities, for the builder. */
#ifndef DAG_FOLD_H
#define DAG_FOLD_H

#include "dag/graph/build.h"

/* A value equal to the node that `fields` and `in` describe, or 0. It may instead put them in a simpler form of the
 * same operation on the same types, so it never makes an operation that the target lacks. */
value fold(builder *b, struct node *fields, value *in);
value fold_build(builder *b, type_id type, const value *lanes);

/* Of an operation whose second operand alone is a constant. */
ALWAYS_INLINE bool may_fold_constant(const builder *b, enum op op, const struct node *first, const struct node *second)
{
    uint32_t width = second->type <= TYPE_I64 ? second->type : type_at(b->context, second->type)->bits;
    if ((first->op == op && (op == OP_ASHR || op == OP_PTRADD)) || !second->bits || width > 64)
        return true;
    if (second->bits == 1 && (op == OP_MUL || op == OP_UMULH))
        return true;
    return second->bits == UINT64_MAX >> (64 - width) % 64 && op != OP_XOR;
}

/* A quick test that is false for most nodes, and only if `fold` would do nothing. */
ALWAYS_INLINE bool may_fold(const builder *b, const struct node *fields, const value *in, uint32_t count)
{
    const struct node *first = node_at(b->f, in[0]);
    if (first->op == OP_CONST)
        return true;
    if (count == 1)
        return fields->op != OP_SEXT_LOW || fields->detail == type_at(b->context, fields->type)->bits;
    if (count == 3)
        return in[1] == in[2];
    const struct node *second = node_at(b->f, in[1]);
    return second->op == OP_CONST ? may_fold_constant(b, fields->op, first, second) : in[0] == in[1];
}

#endif
