/* ppc_fp128: the sum of two doubles, of which the first is that sum rounded. It is laid out as a <2 x double> is. */
#include "legalize/rules/rules.h"

static type_id pair_type(builder *b)
{
    return type_vector(b->context, TYPE_DOUBLE, 2);
}

value double_double(builder *b, value high, value low)
{
    value halves[] = {high, low};
    if (b->engine && action_for(b, TYPE_PPC_FP128) == ACTION_PAIR)
        return record_parts(b, TYPE_PPC_FP128, halves, 2, EXTEND_ANY);
    type_id pair = pair_type(b);
    return bitcast(b, build_operation(b, &(operation){OP_BUILD, 0, 0, 2, 1, halves, &pair}, NULL), TYPE_PPC_FP128);
}

value double_double_half(builder *b, value x, uint32_t index)
{
    if (b->engine && action_for(b, TYPE_PPC_FP128) == ACTION_PAIR)
        return one_step_part(b, x, index);
    return build(b, OP_EXTRACT, TYPE_DOUBLE, 0, index, bitcast(b, x, pair_type(b)), 0, 0);
}

/* Both halves change sign if the first must. */
static value with_sign(builder *b, value x, value sign)
{
    value high = as_integer(b, double_double_half(b, x, 0));
    value low = as_integer(b, double_double_half(b, x, 1));
    value flip = bit_and(b, bit_xor(b, high, sign), sign_bit(b, TYPE_I64));
    high = bitcast(b, bit_xor(b, high, flip), TYPE_DOUBLE);
    return double_double(b, high, bitcast(b, bit_xor(b, low, flip), TYPE_DOUBLE));
}

static value compare_halves(builder *b, const operation *o, uint32_t index)
{
    return rebuild(b, o, (value[]){double_double_half(b, o->in[0], index), double_double_half(b, o->in[1], index)},
                   o->types);
}

static value into_double_double(builder *b, const operation *o)
{
    value x = o->in[0];
    if (bits_of(b, x) > (o->op == OP_FPEXT ? 64 : 53))
        return 0;
    value high = type_of(b, x) == TYPE_DOUBLE ? x : cast(b, o->op, TYPE_DOUBLE, x);
    return double_double(b, high, zero(b, TYPE_DOUBLE));
}

value lower_double_double(builder *b, const operation *o)
{
    value x = o->in[0];
    if (type_of(b, x) != TYPE_PPC_FP128)
        return o->types[0] == TYPE_PPC_FP128 ? into_double_double(b, o) : 0;
    value high = double_double_half(b, x, 0);
    switch (o->op) {
    case OP_FNEG: return with_sign(b, x, bit_not(b, as_integer(b, high)));
    case OP_FABS: return with_sign(b, x, zero(b, TYPE_I64));
    case OP_COPYSIGN: return with_sign(b, x, as_integer(b, double_double_half(b, o->in[1], 0)));
    case OP_IS_FPCLASS: return rebuild(b, o, &high, o->types);
    case OP_FPTRUNC: return o->types[0] == TYPE_DOUBLE ? high : 0;
    case OP_FCMP:
    case OP_FCMP_MASK: {
        value is_tied = compare(b, TEST_EQUAL, high, double_double_half(b, o->in[1], 0));
        return choose(b, is_tied, compare_halves(b, o, 1), compare_halves(b, o, 0));
    }
    default: return 0;
    }
}
