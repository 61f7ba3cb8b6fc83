/* Definitions of derived float operations: some in other float operations, and some in the bits. */
#include "legalize/rules/rules.h"

enum {
    CLASS_SIGNALLING_NAN = 1 << 0,
    CLASS_QUIET_NAN = 1 << 1,
    NEGATIVE_ZERO_BIT = 5, /* the classes by rising magnitude go down from here */
    POSITIVE_ZERO_BIT = 6  /* and up from here */
};

/* ppc_fp128 has the format of its larger double, which is the low word of a constant. */
static struct float_format format_of(builder *b, type_id type)
{
    type = type_scalar(b, type);
    return type_float_format(type == TYPE_PPC_FP128 ? TYPE_DOUBLE : type);
}

static void set_field(uint64_t *words, uint32_t position, uint64_t field)
{
    words[position / 64] |= field << position % 64;
}

/* The bits of 2^(exponent - bias), as a constant of `type`, which may be the integer of the same width. */
static value with_exponent(builder *b, type_id type, struct float_format format, uint64_t exponent, bool is_negative)
{
    uint64_t words[2] = {0};
    uint32_t position = format.fraction_bits + format.stores_leading_bit;
    set_field(words, format.fraction_bits, format.stores_leading_bit);
    set_field(words, position, exponent);
    set_field(words, position + format.exponent_bits, is_negative);
    return constant_from_words(b, type, words, 2);
}

static value power_of_two(builder *b, type_id type, uint32_t exponent, bool is_negative)
{
    struct float_format format = format_of(b, type);
    uint32_t infinite = (1U << format.exponent_bits) - 1;
    return with_exponent(b, type, format, smaller(exponent + infinite / 2, infinite), is_negative);
}

static value infinity_bits(builder *b, value x)
{
    struct float_format format = format_of(b, type_of(b, x));
    return with_exponent(b, type_of(b, as_integer(b, x)), format, low_bits_mask(format.exponent_bits), false);
}

static value magnitude_bits(builder *b, value x)
{
    return low_bits(b, as_integer(b, x), bits_of(b, x) - 1);
}

static value is_nan(builder *b, value x)
{
    return compare(b, TEST_UNORDERED, x, x);
}

static value has_sign(builder *b, value x)
{
    bool is_pair = type_of(b, x) == TYPE_PPC_FP128;
    return is_negative(b, as_integer(b, is_pair ? double_double_half(b, x, 0) : x));
}

/* Among equals, which only zeros tell apart, the sign decides. */
static value extreme_of_numbers(builder *b, unsigned test, value x, value y)
{
    value sign_wins = test == TEST_LESS ? has_sign(b, x) : has_sign(b, y);
    return choose(b, bit_or(b, compare(b, test, x, y), bit_and(b, compare(b, TEST_EQUAL, x, y), sign_wins)), x, y);
}

static value extreme(builder *b, unsigned test, bool keeps_nan, value x, value y)
{
    return choose(b, is_nan(b, keeps_nan ? x : y), x, extreme_of_numbers(b, test, x, y));
}

/* Bounds that are powers of two are exact in any format, or else infinite, which is as good. */
static value define_saturating_conversion(builder *b, const operation *o)
{
    value x = o->in[0];
    type_id type = o->types[0];
    bool is_signed = o->op == OP_FPTOSI_SAT;
    uint32_t magnitude = type_bits(b, type) - is_signed;
    value result = cast(b, is_signed ? OP_FPTOSI : OP_FPTOUI, type, x);
    value is_high = compare(b, TEST_UGE, x, power_of_two(b, type_of(b, x), magnitude, false));
    result = choose(b, is_high, constant_ones(b, type, 0, magnitude), result);
    if (!is_signed)
        return choose(b, compare(b, TEST_UNORDERED | TEST_ULE, x, number(b, x, 0)), zero(b, type), result);
    value is_low = compare(b, TEST_ULE, x, power_of_two(b, type_of(b, x), magnitude, true));
    return choose(b, is_nan(b, x), zero(b, type), choose(b, is_low, sign_bit(b, type), result));
}

static value define_modf(builder *b, value x)
{
    value whole = unary(b, OP_FTRUNC, x);
    value fraction = choose(b, compare(b, TEST_EQUAL, x, whole), number(b, x, 0), binary(b, OP_FSUB, x, whole));
    return both(b, binary(b, OP_COPYSIGN, fraction, x), whole);
}

value define_float(builder *b, const operation *o)
{
    value x = o->in[0];
    switch (o->op) {
    case OP_FMULADD: return binary(b, OP_FADD, binary(b, OP_FMUL, x, o->in[1]), o->in[2]);
    case OP_CANONICALIZE: return binary(b, OP_FMUL, x, power_of_two(b, o->types[0], 0, false));
    case OP_MINNUM:
    case OP_MINIMUMNUM: return extreme(b, TEST_LESS, false, x, o->in[1]);
    case OP_MAXNUM:
    case OP_MAXIMUMNUM: return extreme(b, TEST_GREATER, false, x, o->in[1]);
    case OP_MINIMUM: return extreme(b, TEST_LESS, true, x, o->in[1]);
    case OP_MAXIMUM: return extreme(b, TEST_GREATER, true, x, o->in[1]);
    case OP_FPTOUI_SAT:
    case OP_FPTOSI_SAT: return define_saturating_conversion(b, o);
    case OP_LRINT:
    case OP_LROUND: /* out of range, these give some value and not poison */
        return unary(b, OP_FREEZE,
                     cast(b, OP_FPTOSI, o->types[0], unary(b, o->op == OP_LRINT ? OP_RINT : OP_ROUND, x)));
    case OP_MODF: return define_modf(b, x);
    case OP_SINCOS: return both(b, unary(b, OP_SIN, x), unary(b, OP_COS, x));
    default: return 0;
    }
}

static value is_between(builder *b, value x, value least, value end)
{
    return compare(b, TEST_ULT, subtract(b, x, least), subtract(b, end, least));
}

/* By rising magnitude, the bits are zero, subnormal, normal, infinite, signalling and quiet. */
static value define_is_fpclass(builder *b, const operation *o)
{
    struct float_format format = format_of(b, type_of(b, o->in[0]));
    value bits = magnitude_bits(b, o->in[0]);
    type_id type = type_of(b, bits);
    value infinite = infinity_bits(b, o->in[0]);
    value quiet = bit_or(b, infinite, constant_ones(b, type, format.fraction_bits - 1, format.fraction_bits));
    value starts[] = {zero(b, type),
                      constant(b, type, 1),
                      constant_ones(b, type, format.fraction_bits, format.fraction_bits + 1),
                      infinite,
                      add(b, infinite, constant(b, type, 1)),
                      quiet,
                      sign_bit(b, type)};
    value negative = has_sign(b, o->in[0]);
    value result = number(b, negative, 0);
    for (uint32_t i = 0; i + 1 < COUNT_OF(starts); i++) {
        uint32_t nan = i == 4 ? CLASS_SIGNALLING_NAN : CLASS_QUIET_NAN;
        bool if_negative = o->detail & (i < 4 ? 1U << (NEGATIVE_ZERO_BIT - i) : nan);
        bool if_positive = o->detail & (i < 4 ? 1U << (POSITIVE_ZERO_BIT + i) : nan);
        if (!if_negative && !if_positive)
            continue;
        value is_inside = is_between(b, bits, starts[i], starts[i + 1]);
        if (if_negative != if_positive)
            is_inside = bit_and(b, is_inside, if_negative ? negative : bit_not(b, negative));
        result = bit_or(b, result, is_inside);
    }
    return resize(b, result, o->types[0], EXTEND_ZERO);
}

/* With the sign applied to the magnitude, numbers are in the order of signed integers, and the zeros are equal. */
static value define_float_compare(builder *b, const operation *o)
{
    value keys[2];
    value is_unordered = 0;
    for (uint32_t i = 0; i < 2; i++) {
        value magnitude = magnitude_bits(b, o->in[i]);
        value nan = compare(b, TEST_UGT, magnitude, infinity_bits(b, o->in[i]));
        keys[i] = negate_where(b, sign_mask(b, as_integer(b, o->in[i])), magnitude);
        is_unordered = i ? bit_or(b, is_unordered, nan) : nan;
    }
    unsigned test = o->detail & ~(unsigned)TEST_UNORDERED;
    bool is_equality = !(test & TEST_GREATER) == !(test & TEST_LESS);
    value holds = test == 0 || test == (TEST_NE | TEST_EQUAL)
                      ? number(b, is_unordered, test != 0)
                      : compare(b, is_equality ? test : test | TEST_SIGNED, keys[0], keys[1]);
    holds = o->detail & TEST_UNORDERED ? bit_or(b, holds, is_unordered) : bit_and(b, holds, bit_not(b, is_unordered));
    return resize(b, holds, o->types[0], o->op == OP_FCMP ? EXTEND_ZERO : EXTEND_SIGN);
}

/* A subnormal is shifted until it looks normal. Zero, infinity and NaN stay as they are, with exponent 0. */
static value define_frexp(builder *b, const operation *o)
{
    value x = o->in[0];
    struct float_format format = format_of(b, type_of(b, x));
    uint64_t half_exponent = low_bits_mask(format.exponent_bits - 1) - 1;
    value magnitude = magnitude_bits(b, x);
    type_id type = type_of(b, magnitude);
    type_id counter = integer_like(b, type, 32);
    value zeros = resize(b, unary(b, OP_CTLZ, magnitude), counter, EXTEND_ZERO);
    value shift = binary(b, OP_USUB_SAT, zeros, number(b, zeros, format.exponent_bits));
    value normal = binary(b, OP_SHL, magnitude, resize(b, shift, type, EXTEND_ZERO));
    value field = resize(b, shift_right(b, normal, format.fraction_bits), counter, EXTEND_ZERO);
    value exponent = subtract(b, field, add(b, shift, number(b, shift, half_exponent)));
    value scale = bit_or(b, with_exponent(b, type, format, half_exponent, false),
                         bit_and(b, as_integer(b, x), sign_bit(b, type)));
    value fraction = bitcast(b, bit_or(b, low_bits(b, normal, format.fraction_bits), scale), o->types[0]);
    value is_ordinary = is_between(b, magnitude, constant(b, type, 1), infinity_bits(b, x));
    exponent = resize(b, choose(b, is_ordinary, exponent, zero(b, counter)), o->types[1], EXTEND_SIGN);
    return both(b, choose(b, is_ordinary, fraction, x), exponent);
}

value define_float_by_bits(builder *b, const operation *o)
{
    value x = o->in[0];
    type_id bits = integer_like(b, type_of(b, x), bits_of(b, x));
    switch (o->op) {
    case OP_FNEG: return bitcast(b, bit_xor(b, as_integer(b, x), sign_bit(b, bits)), o->types[0]);
    case OP_FABS: return bitcast(b, magnitude_bits(b, x), o->types[0]);
    case OP_COPYSIGN:
        return bitcast(b, bit_or(b, magnitude_bits(b, x), bit_and(b, as_integer(b, o->in[1]), sign_bit(b, bits))),
                       o->types[0]);
    case OP_IS_FPCLASS: return define_is_fpclass(b, o);
    case OP_FREXP: return o->types[0] == TYPE_X86_FP80 || o->types[0] == TYPE_PPC_FP128 ? 0 : define_frexp(b, o);
    case OP_FCMP:
    case OP_FCMP_MASK: return define_float_compare(b, o);
    default: return 0;
    }
}
