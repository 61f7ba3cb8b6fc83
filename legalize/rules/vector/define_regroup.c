/* Definitions of the operations that regroup lanes, for a target or a type that lacks them. */
#include "legalize/rules/rules.h"

/* Lanes of x, from `first` on and `stride` apart, as lanes of `type`. */
static value converted_lanes(builder *b, enum op op, type_id type, value x, uint32_t first, uint32_t stride)
{
    return cast(b, op, type, slice_lanes(b, x, first, type_lanes(b, type), stride));
}

static value product_of_lanes(builder *b, const operation *o, enum op op, uint32_t first, uint32_t stride)
{
    value x = converted_lanes(b, op, o->types[0], o->in[0], first, stride);
    return multiply(b, x, converted_lanes(b, op, o->types[0], o->in[1], first, stride));
}

bool dots_by_registers(builder *b, enum op op, type_id type, type_id factors)
{
    return registers_have(b, op, type) && registers_have(b, op, factors) &&
           lanes_held(b, factors) == 2 * lanes_held(b, type);
}

static value define_dot(builder *b, const operation *o, enum op widening)
{
    if (dots_by_registers(b, o->op, o->types[0], type_of(b, o->in[0])))
        return on_each_register(b, o);
    return add(b, product_of_lanes(b, o, widening, 0, 2), product_of_lanes(b, o, widening, 1, 2));
}

static value define_pack(builder *b, const operation *o, struct regrouping r)
{
    value whole = concatenate(b, o->in[0], o->in[1]);
    if (r.from != r.to)
        whole = binary(b, OP_SMAX, whole, number(b, whole, 0));
    return r.to ? saturated(b, whole, o->types[0], r.to) : cast(b, r.op, o->types[0], whole);
}

static value define_sum_of_differences(builder *b, type_id type, value x, value y)
{
    value greater = binary(b, OP_UMAX, x, y);
    value distances = subtract(b, greater, binary(b, OP_UMIN, x, y));
    uint32_t group = type_lanes(b, type_of(b, x)) / type_lanes(b, type);
    value sum = zero(b, type);
    for (uint32_t i = 0; i < group; i++)
        sum = add(b, sum, converted_lanes(b, OP_ZEXT, type, distances, i, group));
    return sum;
}

value define_regrouping(builder *b, const operation *o)
{
    struct regrouping r = regrouping_of(o->op);
    type_id type = o->types[0];
    value x = o->in[0];
    switch (r.form) {
    case REGROUP_NONE: return 0;
    case REGROUP_WIDEN: return converted_lanes(b, r.op, type, x, o->detail, 1);
    case REGROUP_PRODUCT: return product_of_lanes(b, o, r.op, o->detail, 1);
    case REGROUP_PACK: return define_pack(b, o, r);
    case REGROUP_DOT: return define_dot(b, o, r.op);
    case REGROUP_DIFFERENCES: return define_sum_of_differences(b, type, x, o->in[1]);
    case REGROUP_SIGNS: x = bitcast(b, is_negative(b, x), type_int(b->context, type_lanes(b, type_of(b, x)))); break;
    case REGROUP_TEST: x = reduce_lanes(b, r.op, is_negative(b, x)); break;
    case REGROUP_FOLD: x = reduce_lanes(b, o->detail, x); break;
    }
    return resize(b, x, type, EXTEND_ZERO);
}
