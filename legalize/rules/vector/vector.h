/* The rules for vectors. */
#ifndef LEGALIZE_VECTOR_H
#define LEGALIZE_VECTOR_H

#include "legalize/rules/rule.h"

rule lower_lanewise, unroll, lower_lanes, lower_shuffle, lower_reduction, lower_bitcast, define_regrouping;

/* `count` lanes of x, from `first` on and `stride` apart. Those past its end are undefined. */
value slice_lanes(builder *b, value x, uint32_t first, uint32_t count, uint32_t stride);
/* The lanes of x and then of y, which has the same type. */
value concatenate(builder *b, value x, value y);

static inline value reduce_lanes(builder *b, enum op op, value x)
{
    return build(b, OP_REDUCE, type_scalar(b, type_of(b, x)), 0, op, x, 0, 0);
}

/* The type with that many of this one's lanes. */
static inline type_id with_lanes(builder *b, type_id type, uint32_t count)
{
    return type_lanes(b, type) == count ? type : type_vector(b->context, type_scalar(b, type), count);
}

#endif
