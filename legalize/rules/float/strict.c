/* Vectors of floats in a strict function, which may read the floating-point flags. There a spare lane must not raise
 * what the real ones do not, so it repeats the first; and what the target cannot do to whole registers is done lane by
 * lane, since the other rules are free to compute on anything. */
#include "legalize/rules/float/strict.h"

#include "legalize/rules/rules.h"

static bool can_raise(enum op op)
{
    return op != OP_FNEG && op != OP_FABS && op != OP_COPYSIGN && op != OP_IS_FPCLASS;
}

/* Whether its vectors lie in registers of as many lanes, on which the target has the operation. */
static bool works_on_registers(builder *b, const operation *o)
{
    uint32_t lanes = type_lanes(b, register_for(b, type_of(b, o->in[0])));
    bool is_compare = op_table[o->op].shape == SHAPE_FLOAT_COMPARE;
    for (uint32_t k = 0; k < o->count + !is_compare; k++) {
        type_id type = k < o->count ? type_of(b, o->in[k]) : o->types[0];
        type_id piece = register_for(b, type);
        if (!in_vector_registers(b, type) || type_lanes(b, piece) != lanes || !has(b, o->op, piece))
            return false;
    }
    return o->result_count == 1;
}

static value with_lane_count(builder *b, value x, uint32_t count)
{
    uint32_t *mask = SCRATCH(b->context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = i < type_lanes(b, type_of(b, x)) ? i : 0;
    return build_shuffle(b, x, undefined(b, type_of(b, x)), mask, count);
}

value lower_strict_lanes(builder *b, const operation *o)
{
    if (!(b->f->symbol->flags & SYMBOL_STRICT) || !can_raise(o->op))
        return 0;
    if (!works_on_registers(b, o))
        return unroll(b, o);
    uint32_t count = type_lanes(b, o->types[0]);
    uint32_t filled = round_up(count, type_lanes(b, register_for(b, type_of(b, o->in[0]))));
    if (filled == count)
        return 0;
    value in[MOST_FIXED_OPERANDS];
    for (uint32_t k = 0; k < o->count; k++)
        in[k] = with_lane_count(b, o->in[k], filled);
    type_id type = type_vector(b->context, type_scalar(b, o->types[0]), filled);
    return with_lane_count(b, rebuild(b, o, in, &type), count);
}
