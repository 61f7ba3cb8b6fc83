/* Division by a variable, where the target has no instruction for the type. */
#include "legalize/rules/rules.h"

/* Restoring division. The dividend's bits leave `quotient` at the top as the quotient's enter at the bottom, so the
 * remainder never has more bits than have left, and doubling it cannot overflow. */
static value division_loop(builder *b, const operation *o)
{
    type_id type = o->types[0];
    uint32_t bits = type_bits(b, type);
    type_id counter = type_int(b->context, larger(type_bits(b, b->target->narrowest), log2_floor(bits) + 1));
    enum { QUOTIENT, REMAINDER, LEFT, VARIABLES };
    value now[] = {o->in[0], zero(b, type), constant(b, counter, bits)};
    block_id head = loop_begin(b, now, VARIABLES);
    value doubled = bit_or(b, shift_left(b, now[REMAINDER], 1), shift_right(b, now[QUOTIENT], bits - 1));
    value reduced = build_pair(b, OP_USUBO, TYPE_I1, doubled, o->in[1], 0);
    value is_short = b->second;
    value next[] = {bit_or(b, shift_left(b, now[QUOTIENT], 1), resize(b, bit_not(b, is_short), type, EXTEND_ZERO)),
                    choose(b, is_short, doubled, reduced), subtract(b, now[LEFT], constant(b, counter, 1))};
    loop_end(b, head, is_nonzero(b, next[LEFT]), next, VARIABLES);
    return next[o->op == OP_UDIV ? QUOTIENT : REMAINDER];
}

/* The quotient is negative if the signs differ, and the remainder has the dividend's. */
static value divide_magnitudes(builder *b, const operation *o)
{
    value x_sign = sign_mask(b, o->in[0]);
    value y_sign = sign_mask(b, o->in[1]);
    value result = binary(b, o->op == OP_SDIV ? OP_UDIV : OP_UREM, negate_where(b, x_sign, o->in[0]),
                          negate_where(b, y_sign, o->in[1]));
    return negate_where(b, o->op == OP_SDIV ? bit_xor(b, x_sign, y_sign) : x_sign, result);
}

/* Operands whose top limbs are zero are not negative, and divide without those limbs. */
static value divide_fewer_limbs(builder *b, const operation *o)
{
    if (action_for(b, o->types[0]) != ACTION_EXPAND)
        return 0;
    struct parts x = limbs(b, o->in[0], EXTEND_ANY);
    struct parts y = limbs(b, o->in[1], EXTEND_ANY);
    uint32_t count = larger(significant_limbs(b, x.at, x.count), significant_limbs(b, y.at, y.count));
    if (count == x.count)
        return 0;
    type_id narrow = type_int(b->context, (uint64_t)count * bits_of(b, x.at[0]));
    value result = binary(b, o->op == OP_UDIV || o->op == OP_SDIV ? OP_UDIV : OP_UREM,
                          resize(b, o->in[0], narrow, EXTEND_ANY), resize(b, o->in[1], narrow, EXTEND_ANY));
    return resize(b, result, o->types[0], EXTEND_ZERO);
}

value lower_division(builder *b, const operation *o)
{
    value result = divide_fewer_limbs(b, o);
    if (!result)
        result = by_instruction_or_runtime(b, o);
    if (result)
        return result;
    if (op_table[o->op].extension == EXTEND_SIGN)
        return divide_magnitudes(b, o);
    return by_generated_routine(b, o, division_loop);
}
