/* Taking floats apart, in integer arithmetic. */
#include "legalize/runtime/soft_float.h"

/* The narrowest register that holds so many bits, or else whole limbs. */
static type_id registers_holding(builder *b, uint32_t bits)
{
    type_id type = type_int(b->context, bits);
    if (bits > type_bits(b, b->target->widest))
        return type_int(b->context, round_up(bits, type_bits(b, b->target->widest)));
    return is_legal_type(b, type) ? type : register_for(b, type);
}

struct soft_format soft_format_of(builder *b, type_id type)
{
    struct float_format format = type_float_format(type);
    type_id word = registers_holding(b, type_bits(b, type));
    uint32_t top_field = (1U << format.exponent_bits) - 1;
    return (struct soft_format){.type = type,
                                .word = word,
                                .counter = registers_holding(b, format.exponent_bits + 3 > 16 ? 32 : 16),
                                .width = type_bits(b, word),
                                .fraction_bits = format.fraction_bits,
                                .exponent_bits = format.exponent_bits,
                                .lead = type_bits(b, word) - 2,
                                .bias = top_field / 2,
                                .top_field = top_field};
}

value soft_bits(builder *b, const struct soft_format *f, value x)
{
    value bits = resize(b, as_integer(b, x), f->word, EXTEND_ZERO);
    if (!type_float_format(f->type).stores_leading_bit)
        return bits;
    value above = shift_right(b, bits, f->fraction_bits + 1);
    return bit_or(b, shift_left(b, above, f->fraction_bits), low_bits(b, bits, f->fraction_bits));
}

value soft_value(builder *b, const struct soft_format *f, value bits)
{
    if (type_float_format(f->type).stores_leading_bit) {
        value above = shift_left(b, shift_right(b, bits, f->fraction_bits), 1);
        above = bit_or(b, above, like(b, above, is_nonzero(b, soft_field(b, f, bits))));
        bits = bit_or(b, shift_left(b, above, f->fraction_bits), low_bits(b, bits, f->fraction_bits));
    }
    return bitcast(b, resize(b, bits, type_int(b->context, type_bits(b, f->type)), EXTEND_ANY), f->type);
}

value soft_sign(builder *b, const struct soft_format *f, value bits)
{
    return resize(b, shift_right(b, bits, f->fraction_bits + f->exponent_bits), f->counter, EXTEND_ZERO);
}

value soft_field(builder *b, const struct soft_format *f, value bits)
{
    return low_bits(b, resize(b, shift_right(b, bits, f->fraction_bits), f->counter, EXTEND_ZERO), f->exponent_bits);
}

value soft_magnitude(builder *b, const struct soft_format *f, value bits)
{
    return low_bits(b, bits, f->fraction_bits + f->exponent_bits);
}

value soft_signed(builder *b, const struct soft_format *f, value sign, value magnitude)
{
    value sign_in_place = shift_left(b, like(b, magnitude, sign), f->fraction_bits + f->exponent_bits);
    return soft_value(b, f, bit_or(b, magnitude, sign_in_place));
}

value soft_infinity(builder *b, const struct soft_format *f)
{
    return constant_ones(b, f->word, f->fraction_bits, f->fraction_bits + f->exponent_bits);
}

value soft_nan(builder *b, const struct soft_format *f)
{
    return constant_ones(b, f->word, f->fraction_bits - 1, f->fraction_bits + f->exponent_bits);
}

value soft_is_zero(builder *b, const struct soft_format *f, value bits)
{
    return compare_to(b, soft_magnitude(b, f, bits), TEST_EQ, 0);
}

value soft_is_special(builder *b, const struct soft_format *f, value bits)
{
    return compare_to(b, soft_field(b, f, bits), TEST_EQ, f->top_field);
}

value soft_is_nan(builder *b, const struct soft_format *f, value bits)
{
    return bit_and(b, soft_is_special(b, f, bits), is_nonzero(b, low_bits(b, bits, f->fraction_bits)));
}

value soft_is_unusual(builder *b, const struct soft_format *f, value bits)
{
    return compare_to(b, plus(b, soft_field(b, f, bits), -1), TEST_UGE, f->top_field - 1);
}

value soft_quieted(builder *b, const struct soft_format *f, value bits)
{
    value quiet = shift_left(b, like(b, bits, soft_is_nan(b, f, bits)), f->fraction_bits - 1);
    return soft_value(b, f, bit_or(b, bits, quiet));
}

void soft_normalize(builder *b, struct soft_number *n, uint32_t step)
{
    uint32_t below = bits_of(b, n->significand) - 1 - step;
    WHILE (b, compare_to(b, shift_right(b, n->significand, below), TEST_EQ, 0), &n->significand, &n->exponent) {
        n->significand = shift_left(b, n->significand, step);
        n->exponent = plus(b, n->exponent, -(int64_t)step);
    }
}

struct soft_number soft_unpack(builder *b, const struct soft_format *f, value bits)
{
    value fraction = low_bits(b, shift_left(b, bits, f->lead - f->fraction_bits), f->lead);
    struct soft_number n = {soft_sign(b, f, bits), soft_field(b, f, bits), fraction};
    WHEN (b, compare_to(b, n.exponent, TEST_EQ, 0), &n.exponent, &n.significand) {
        n.exponent = constant(b, f->counter, 1);
        soft_normalize(b, &n, 1);
    }
    n.significand = bit_or(b, n.significand, constant_ones(b, f->word, f->lead, f->lead + 1));
    return n;
}

value shift_slightly(builder *b, enum op op, value x, value amount)
{
    type_id limb = is_legal_type(b, type_of(b, x)) ? type_of(b, x) : b->target->widest;
    amount = low_bits(b, resize(b, amount, limb, EXTEND_ZERO), log2_floor(type_bits(b, limb)));
    return binary(b, op, x, like(b, x, amount));
}

value shift_right_sticky(builder *b, value x, value amount)
{
    type_id limb = is_legal_type(b, type_of(b, x)) ? type_of(b, x) : b->target->widest;
    amount = binary(b, OP_UMIN, amount, number(b, amount, bits_of(b, x) - 1));
    if (limb != type_of(b, x)) {
        WHILE (b, compare_to(b, amount, TEST_UGE, type_bits(b, limb)), &x, &amount) {
            value is_lost = is_nonzero(b, resize(b, x, limb, EXTEND_ANY));
            x = bit_or(b, shift_right(b, x, type_bits(b, limb)), like(b, x, is_lost));
            amount = plus(b, amount, -(int64_t)type_bits(b, limb));
        }
    }
    value doubled = shift_left(b, resize(b, x, limb, EXTEND_ANY), 1);
    value lost = shift_slightly(b, OP_SHL, doubled, bit_not(b, amount));
    return bit_or(b, shift_slightly(b, OP_LSHR, x, amount), like(b, x, is_nonzero(b, lost)));
}

value resize_sticky(builder *b, value x, type_id type)
{
    if (bits_of(b, x) <= type_bits(b, type))
        return shift_left(b, resize(b, x, type, EXTEND_ZERO), type_bits(b, type) - bits_of(b, x));
    uint32_t dropped = bits_of(b, x) - type_bits(b, type);
    value kept = resize(b, shift_right(b, x, dropped), type, EXTEND_ANY);
    return bit_or(b, kept, like(b, kept, is_nonzero(b, low_bits(b, x, dropped))));
}
