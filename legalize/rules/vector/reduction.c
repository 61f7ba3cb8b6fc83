/* Operations that fold a vector's lanes into one value. */
#include "legalize/rules/rules.h"

static value fold_step(builder *b, const operation *o, value x, value y)
{
    return build(b, o->detail, type_of(b, x), o->flags & FLAGS_FAST_MATH, 0, x, y, 0);
}

static value lane_range(builder *b, value vector, uint32_t first, uint32_t count)
{
    uint32_t *mask = SCRATCH(b->context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = first + i;
    return build_shuffle(b, vector, undefined(b, type_of(b, vector)), mask, count);
}

/* In vector registers the halves fold together, and an odd lane is set aside, so spare lanes need no identity. */
static value lower_reduce(builder *b, const operation *o)
{
    value vector = o->in[0];
    id_list scalars = {0};
    uint32_t count = type_lanes(b, type_of(b, vector));
    for (; count >= 4 && action_for(b, type_of(b, vector)) != ACTION_SCALARIZE; count /= 2) {
        if (count % 2)
            SCRATCH_PUSH(b->context, scalars, lane_of(b, vector, count - 1));
        vector = fold_step(b, o, lane_range(b, vector, 0, count / 2), lane_range(b, vector, count / 2, count / 2));
    }
    value result = lane_of(b, vector, 0);
    for (uint32_t i = 1; i < count; i++)
        result = fold_step(b, o, result, lane_of(b, vector, i));
    while (scalars.count)
        result = fold_step(b, o, result, VECTOR_POP(scalars));
    return result;
}

value lower_reduction(builder *b, const operation *o)
{
    if (o->op == OP_REDUCE)
        return lower_reduce(b, o);
    bool is_ordered = o->op == OP_REDUCE_ORDERED;
    value vector = o->in[is_ordered];
    value result = o->in[is_ordered ? 0 : 2];
    for (uint32_t i = 0; i < type_lanes(b, type_of(b, vector)); i++) {
        value lane = lane_of(b, vector, i);
        result = is_ordered ? fold_step(b, o, result, lane) : choose(b, lane_of(b, o->in[1], i), lane, result);
    }
    return result;
}
