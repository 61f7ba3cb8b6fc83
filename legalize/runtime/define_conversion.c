/* Conversions in integer arithmetic, for any float format and any width: the bodies of generated routines.
 *
 * Each source is unpacked into an exact number, and each destination packed from one, so nothing rounds twice. */
#include "legalize/rules/rules.h"

/* significand * 2^exponent, unless it is special: infinite, or a NaN. */
struct number {
    value is_negative, significand, exponent;
    value is_special, is_nan; /* 0 for what came from an integer */
    value payload;            /* a NaN's fraction */
};

static value exponent_constant(builder *b, int64_t x)
{
    return constant(b, TYPE_I32, (uint64_t)x);
}

static int64_t bias_of(struct float_format format)
{
    return (int64_t)low_bits_mask(format.exponent_bits - 1);
}

static value cut(builder *b, value x, uint32_t bits)
{
    return resize(b, x, type_int(b->context, bits), EXTEND_ZERO);
}

/* The amount is an i32, and is held within the width. */
static value shift(builder *b, enum op op, value x, value amount)
{
    amount = binary(b, OP_UMIN, amount, exponent_constant(b, bits_of(b, x) - 1));
    return binary(b, op, x, resize(b, amount, type_of(b, x), EXTEND_ZERO));
}

static value negate_if(builder *b, value condition, value x)
{
    return negate_where(b, resize(b, condition, type_of(b, x), EXTEND_SIGN), x);
}

static struct number unpack_integer(builder *b, value x, bool is_signed)
{
    value negative = is_signed ? is_negative(b, x) : zero(b, TYPE_I1);
    return (struct number){negative, negate_if(b, negative, x), exponent_constant(b, 0), 0, 0, 0};
}

static struct number unpack_float(builder *b, value x)
{
    struct float_format format = type_float_format(type_of(b, x));
    value bits = as_integer(b, x);
    value fraction = cut(b, bits, format.fraction_bits);
    value field = shift_right(b, bits, format.fraction_bits + format.stores_leading_bit);
    field = low_bits(b, cut(b, field, 32), format.exponent_bits);
    value is_normal = is_nonzero(b, field);
    value significand = cut(b, format.stores_leading_bit ? bits : fraction, format.fraction_bits + 1);
    if (!format.stores_leading_bit)
        significand =
            bit_or(b, significand, shift_left(b, cut(b, is_normal, format.fraction_bits + 1), format.fraction_bits));
    value exponent = subtract(b, choose(b, is_normal, field, exponent_constant(b, 1)),
                              exponent_constant(b, bias_of(format) + format.fraction_bits));
    value is_special = compare(b, TEST_EQ, field, constant_ones(b, TYPE_I32, 0, format.exponent_bits));
    return (struct number){is_negative(b, bits),
                           significand,
                           exponent,
                           is_special,
                           bit_and(b, is_special, is_nonzero(b, fraction)),
                           fraction};
}

/* The smaller double is lined up below the larger; whatever falls off the end only sets the last bit. */
static struct number unpack_double_double(builder *b, value x)
{
    enum { WIDTH = 128, ROOM = 72 };
    struct number n = unpack_float(b, double_double_half(b, x, 0));
    struct number low = unpack_float(b, double_double_half(b, x, 1));
    value tail = shift_left(b, cut(b, low.significand, WIDTH), ROOM);
    value distance = subtract(b, n.exponent, low.exponent);
    value aligned = shift(b, OP_LSHR, tail, distance);
    aligned = bit_or(b, aligned, cut(b, compare(b, TEST_NE, shift(b, OP_SHL, aligned, distance), tail), WIDTH));
    n.significand = add(b, shift_left(b, cut(b, n.significand, WIDTH), ROOM),
                        negate_if(b, bit_xor(b, n.is_negative, low.is_negative), aligned));
    n.exponent = subtract(b, n.exponent, exponent_constant(b, ROOM));
    return n;
}

/* The top `kept` bits of x in an integer of `width`; the last of them also says whether any below were set. */
static value top_bits(builder *b, value x, uint32_t kept, uint32_t width)
{
    if (bits_of(b, x) <= kept)
        return shift_left(b, cut(b, x, width), kept - bits_of(b, x));
    uint32_t dropped = bits_of(b, x) - kept;
    return bit_or(b, cut(b, shift_right(b, x, dropped), width), cut(b, is_nonzero(b, cut(b, x, dropped)), width));
}

/* To nearest, ties to even. The top two bits of x are clear, so nothing overflows. */
static value round_off(builder *b, value x, value dropped)
{
    value one = number(b, x, 1);
    value below_half = subtract(b, shift_right(b, shift(b, OP_SHL, one, dropped), 1), one);
    value is_odd = bit_and(b, shift(b, OP_LSHR, x, dropped), one);
    return shift(b, OP_LSHR, add(b, add(b, x, below_half), is_odd), dropped);
}

/* Exponent and fraction together. The leading bit, and any carry from rounding, add themselves to the exponent. */
static value pack_magnitude(builder *b, struct number n, struct float_format format, value infinite)
{
    uint32_t width = bits_of(b, infinite);
    value zeros = resize(b, unary(b, OP_CTLZ, n.significand), TYPE_I32, EXTEND_ZERO);
    value normalized = top_bits(b, shift(b, OP_SHL, n.significand, zeros), width - 2, width);
    value below_field =
        add(b, subtract(b, n.exponent, zeros), exponent_constant(b, bits_of(b, n.significand) - 2 + bias_of(format)));
    value clamped = binary(b, OP_SMAX, below_field, exponent_constant(b, 0));
    value dropped = add(b, subtract(b, clamped, below_field), exponent_constant(b, width - 3 - format.fraction_bits));
    value finite =
        add(b, round_off(b, normalized, dropped), shift_left(b, cut(b, clamped, width), format.fraction_bits));
    value is_huge = compare(b, TEST_SGE, below_field, exponent_constant(b, 2 * bias_of(format)));
    return choose(b, is_nonzero(b, n.significand), choose(b, is_huge, infinite, finite), number(b, finite, 0));
}

static value pack_special(builder *b, struct number n, struct float_format format, value infinite)
{
    value payload = top_bits(b, n.payload, format.fraction_bits, bits_of(b, infinite));
    value quiet = constant_ones(b, type_of(b, infinite), format.fraction_bits - 1, format.fraction_bits);
    return bit_or(b, infinite, choose(b, n.is_nan, bit_or(b, payload, quiet), number(b, infinite, 0)));
}

static value with_leading_bit(builder *b, value magnitude, struct float_format format)
{
    value field = shift_right(b, magnitude, format.fraction_bits);
    value top = bit_or(b, shift_left(b, field, 1), resize(b, is_nonzero(b, field), type_of(b, field), EXTEND_ZERO));
    return bit_or(b, shift_left(b, top, format.fraction_bits), low_bits(b, magnitude, format.fraction_bits));
}

static value pack_float(builder *b, struct number n, type_id type)
{
    struct float_format format = type_float_format(type);
    uint32_t bits = type_bits(b, type);
    value infinite = constant_ones(b, type_int(b->context, round_up(bits, 32)), format.fraction_bits,
                                   format.fraction_bits + format.exponent_bits);
    value magnitude = pack_magnitude(b, n, format, infinite);
    if (n.is_special)
        magnitude = choose(b, n.is_special, pack_special(b, n, format, infinite), magnitude);
    if (format.stores_leading_bit)
        magnitude = with_leading_bit(b, magnitude, format);
    return bitcast(b, bit_or(b, cut(b, magnitude, bits), shift_left(b, cut(b, n.is_negative, bits), bits - 1)), type);
}

/* The nearest double, and then the nearest to what that left over. */
static value pack_double_double(builder *b, struct number n)
{
    value high = pack_float(b, n, TYPE_DOUBLE);
    struct number taken = unpack_float(b, high);
    uint32_t width = larger(bits_of(b, n.significand), 64) + 2;
    value distance = subtract(b, taken.exponent, n.exponent);
    value left =
        subtract(b, cut(b, n.significand, width), shift(b, OP_SHL, cut(b, taken.significand, width), distance));
    struct number rest = unpack_integer(b, left, true);
    rest.is_negative = bit_xor(b, rest.is_negative, n.is_negative);
    rest.exponent = n.exponent;
    value is_whole = bit_or(b, bit_or(b, taken.is_special, is_negative(b, distance)), bit_not(b, is_nonzero(b, left)));
    return double_double(b, high, choose(b, is_whole, zero(b, TYPE_DOUBLE), pack_float(b, rest, TYPE_DOUBLE)));
}

/* Towards zero, and modulo the width, which serves signed and unsigned alike. */
static value pack_integer(builder *b, struct number n, type_id type)
{
    value fraction = shift(b, OP_LSHR, cut(b, n.significand, bits_of(b, n.significand) + 1), negate(b, n.exponent));
    value whole = shift(b, OP_SHL, resize(b, n.significand, type, EXTEND_ZERO), n.exponent);
    value magnitude = choose(b, is_negative(b, n.exponent), resize(b, fraction, type, EXTEND_ZERO), whole);
    return negate_if(b, n.is_negative, magnitude);
}

static value has_fraction(builder *b, struct number n)
{
    value x = cut(b, n.significand, bits_of(b, n.significand) + 1);
    value places = negate(b, n.exponent);
    value is_cut = compare(b, TEST_NE, shift(b, OP_SHL, shift(b, OP_LSHR, x, places), places), x);
    return bit_and(b, is_negative(b, n.exponent), is_cut);
}

/* If the larger double is whole, a fraction of the other sign in the smaller takes the sum one nearer to zero. */
static value double_double_to_integer(builder *b, value x, type_id type)
{
    struct number high = unpack_float(b, double_double_half(b, x, 0));
    struct number low = unpack_float(b, double_double_half(b, x, 1));
    type_id wide = type_int(b->context, type_bits(b, type) + 64);
    value falls_short = bit_and(b, bit_and(b, bit_not(b, has_fraction(b, high)), has_fraction(b, low)),
                                bit_xor(b, high.is_negative, low.is_negative));
    value sum = add(b, pack_integer(b, high, wide), pack_integer(b, low, wide));
    sum = add(b, sum, negate_if(b, low.is_negative, resize(b, falls_short, wide, EXTEND_ZERO)));
    return resize(b, sum, type, EXTEND_ANY);
}

value define_conversion(builder *b, const operation *o)
{
    value x = o->in[0];
    type_id type = o->types[0];
    bool is_pair = type_of(b, x) == TYPE_PPC_FP128;
    if (is_integer(b, type))
        return is_pair ? double_double_to_integer(b, x, type) : pack_integer(b, unpack_float(b, x), type);
    struct number n = is_pair                      ? unpack_double_double(b, x)
                      : is_float(b, type_of(b, x)) ? unpack_float(b, x)
                                                   : unpack_integer(b, x, o->op == OP_SITOFP);
    return type == TYPE_PPC_FP128 ? pack_double_double(b, n) : pack_float(b, n, type);
}
