/* Constant folding and identities, for the builder. */
#ifndef DAG_FOLD_H
#define DAG_FOLD_H

#include "dag/graph/build.h"

/* A value equal to the node that `fields` and `in` describe, or 0. It may instead put them in a simpler form of the
 * same operation on the same types, so it never makes an operation that the target lacks. */
value fold(builder *b, struct node *fields, value *in);
value fold_build(builder *b, type_id type, const value *lanes);

/* What there is to see in an operation's operands. Every fold starts from one of these, so where none is seen, the
 * builder need not call the folder. */
enum sight {
    SEEN_CONSTANT = 1 << 0,  /* the first is a constant */
    SEEN_SAME = 1 << 1,      /* the last two are one value */
    SEEN_ZERO = 1 << 2,      /* the second of two is 0, */
    SEEN_ONE = 1 << 3,       /* or 1, */
    SEEN_ALL_ONES = 1 << 4,  /* or all ones, */
    SEEN_WIDE = 1 << 5,      /* or a constant too wide to tell at a glance */
    SEEN_NESTED = 1 << 6,    /* the second is a constant, and the first is the same operation */
    SEEN_SAME_TYPE = 1 << 7, /* the only one has the result's type */
    SEEN_SOURCE = 1 << 8     /* the only one is made by an operation that the folder looks through */
};

ALWAYS_INLINE unsigned look_at_bits(uint64_t bits, uint32_t width)
{
    uint64_t ones = UINT64_MAX >> (64 - width) % 64;
    if (width > 64)
        return SEEN_WIDE;
    if (bits > 1 && bits != ones)
        return 0;
    return (bits ? 0 : SEEN_ZERO) | (bits == 1 ? SEEN_ONE : 0) | (bits == ones ? SEEN_ALL_ONES : 0);
}

ALWAYS_INLINE unsigned look_for_folds(const builder *b, enum op op, type_id type, const value *in, uint32_t count)
{
    const struct node *first = node_at(b->f, in[0]);
    bool is_same = count > 1 && in[count - 2] == in[count - 1];
    if (count == 2 && first->op != OP_CONST && !is_constant(b, in[1]))
        return is_same ? SEEN_SAME : 0;
    unsigned seen = (first->op == OP_CONST ? SEEN_CONSTANT : 0) | (is_same ? SEEN_SAME : 0);
    if (count == 1)
        return seen | (first->type == type ? SEEN_SAME_TYPE : 0) |
               (op_is(first->op, TRAIT_SEEN_THROUGH) ? SEEN_SOURCE : 0);
    if (count > 2 || !is_constant(b, in[1]))
        return seen;
    const struct node *second = node_at(b->f, in[1]);
    uint32_t width = second->type <= TYPE_I64 ? second->type : type_at(b->context, second->type)->bits;
    return seen | look_at_bits(second->bits, width) | (first->op == op ? SEEN_NESTED : 0);
}

#endif
