/* Division a bit at a time, which is small and needs no multiply. */
#include "legalize/runtime/division.h"

/* Restoring division. The dividend's bits leave `quotient` at the top as the quotient's enter at the bottom. */
value divide_by_bits(builder *b, value high, value low, value divisor)
{
    value remainder = high;
    value quotient = low;
    uint32_t bits = bits_of(b, divisor);
    bool may_overflow = !is_zero(b, remainder); /* else it never has more bits than have entered it */
    value left =
        constant(b, type_int(b->context, larger(type_bits(b, b->target->narrowest), log2_floor(bits) + 1)), bits);
    WHILE (b, is_nonzero(b, left), &left, &quotient, &remainder) {
        value doubled = bit_or(b, shift_left(b, remainder, 1), shift_right(b, quotient, bits - 1));
        value reduced = build_pair(b, OP_USUBO, TYPE_I1, doubled, divisor, 0);
        value goes = bit_not(b, second_of(b, reduced));
        if (may_overflow)
            goes = bit_or(b, goes, is_negative(b, remainder));
        quotient = bit_or(b, shift_left(b, quotient, 1), like(b, quotient, goes));
        remainder = choose(b, goes, reduced, doubled);
        left = plus(b, left, -1);
    }
    return both(b, quotient, remainder);
}

value division_loop(builder *b, const operation *o)
{
    value results = divide_by_bits(b, zero(b, o->types[0]), o->in[0], o->in[1]);
    return o->op == OP_UDIV ? first_of(b, results) : second_of(b, results);
}

/* For one limb, or with no multiply, a routine for each width holds the operands in registers. The detail is their
 * number of limbs. */
value bitwise_division(builder *b, const operation *o)
{
    type_id type = type_int(b->context, (uint64_t)o->detail * type_bits(b, b->target->widest));
    union access access = natural_access(b, b->target->widest);
    value v = array_address(b, o->in[0], 0, 1);
    value u = array_address(b, v, 0, (int32_t)o->detail);
    value x = load(b, type, u, access);
    value y = load(b, type, v, access);
    value x_sign = o->op == OP_SDIV ? sign_mask(b, x) : zero(b, type);
    value y_sign = o->op == OP_SDIV ? sign_mask(b, y) : zero(b, type);
    x = negate_where(b, x_sign, x);
    y = negate_where(b, y_sign, y);
    value results = divide_by_bits(b, zero(b, type), x, y);
    store(b, u, negate_where(b, bit_xor(b, x_sign, y_sign), first_of(b, results)), access);
    store(b, v, negate_where(b, x_sign, second_of(b, results)), access);
    return u;
}
