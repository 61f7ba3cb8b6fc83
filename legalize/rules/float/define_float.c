/* Definitions of derived float operations: some in other float operations, and some in the bits. */
#include "legalize/rules/rules.h"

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

value float_power_of_two(builder *b, type_id type, uint32_t exponent, bool is_negative)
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

static value quiet_nan(builder *b, type_id type)
{
    struct float_format format = format_of(b, type);
    return constant_ones(b, type, format.fraction_bits - 1,
                         format.fraction_bits + format.stores_leading_bit + format.exponent_bits);
}

/* Whether its bits are quicker to look at than it is to compare. */
static bool is_soft(builder *b, value x)
{
    type_id type = type_scalar(b, type_of(b, x));
    return type != TYPE_PPC_FP128 && !has(b, OP_FCMP, type) && !has(b, OP_FCMP_MASK, type);
}

static value is_nan(builder *b, value x)
{
    return is_soft(b, x) ? in_class(b, x, CLASSES_NAN) : compare(b, TEST_UNORDERED, x, x);
}

static value has_sign(builder *b, value x)
{
    bool is_pair = type_of(b, x) == TYPE_PPC_FP128;
    return is_negative(b, as_integer(b, is_pair ? double_double_half(b, x, 0) : x));
}

/* Of two numbers, whether x is the lesser or the greater, as the test says; -0 is below +0. Their bits are in that
 * order as unsigned integers, or in the reverse if either is negative. */
static value comes_first(builder *b, unsigned test, value x, value y)
{
    if (is_soft(b, x))
        return bit_xor(b, compare(b, test, as_integer(b, x), as_integer(b, y)),
                       is_negative(b, bit_or(b, as_integer(b, x), as_integer(b, y))));
    value sign_wins = test == TEST_LESS ? has_sign(b, x) : has_sign(b, y);
    return bit_or(b, compare(b, test, x, y), bit_and(b, compare(b, TEST_EQUAL, x, y), sign_wins));
}

/* A NaN wins in minimum, loses in minimumnum, and in minnum wins only if it signals. A NaN that comes out is quiet. */
static value define_extreme(builder *b, enum op op, value x, value y)
{
    unsigned test = op == OP_MINNUM || op == OP_MINIMUM || op == OP_MINIMUMNUM ? TEST_LESS : TEST_GREATER;
    value nan = quiet_nan(b, type_of(b, x));
    value takes_x = comes_first(b, test, x, y);
    if (op == OP_MINIMUM || op == OP_MAXIMUM)
        return choose(b, bit_or(b, is_nan(b, x), is_nan(b, y)), nan, choose(b, takes_x, x, y));
    takes_x = bit_or(b, is_nan(b, y), is_soft(b, x) ? bit_and(b, takes_x, bit_not(b, is_nan(b, x))) : takes_x);
    value gives_nan = bit_and(b, is_nan(b, x), is_nan(b, y));
    if (op == OP_MINNUM || op == OP_MAXNUM)
        gives_nan = bit_or(b, gives_nan,
                           bit_or(b, in_class(b, x, CLASSES_SIGNALLING_NAN), in_class(b, y, CLASSES_SIGNALLING_NAN)));
    return choose(b, gives_nan, nan, choose(b, takes_x, x, y));
}

/* A multiplication by one flushes a subnormal if the machine does. It would quiet a NaN too, but a compiler may fold
 * it away. */
static value define_canonicalize(builder *b, value x)
{
    type_id type = type_of(b, x);
    if (type == TYPE_PPC_FP128) {
        value high = unary(b, OP_CANONICALIZE, double_double_half(b, x, 0));
        return double_double(b, high, double_double_half(b, x, 1));
    }
    value quiet = bitcast(b, bit_or(b, as_integer(b, x), as_integer(b, quiet_nan(b, type))), type);
    bool has_multiply = has(b, OP_FMUL, type_scalar(b, type));
    return choose(b, is_nan(b, x), quiet,
                  has_multiply ? binary(b, OP_FMUL, x, float_power_of_two(b, type, 0, false)) : x);
}

/* Bounds that are powers of two are exact in any format, or else infinite, which is as good. */
static value define_saturating_conversion(builder *b, const operation *o)
{
    value x = o->in[0];
    type_id type = o->types[0];
    bool is_signed = o->op == OP_FPTOSI_SAT;
    uint32_t magnitude = type_bits(b, type) - is_signed;
    value result = cast(b, is_signed ? OP_FPTOSI : OP_FPTOUI, type, x);
    value is_high = compare(b, TEST_UGE, x, float_power_of_two(b, type_of(b, x), magnitude, false));
    result = choose(b, is_high, constant_ones(b, type, 0, magnitude), result);
    if (!is_signed)
        return choose(b, compare(b, TEST_UNORDERED | TEST_ULE, x, number(b, x, 0)), zero(b, type), result);
    value is_low = compare(b, TEST_ULE, x, float_power_of_two(b, type_of(b, x), magnitude, true));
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
    case OP_CANONICALIZE: return define_canonicalize(b, x);
    case OP_MINNUM:
    case OP_MAXNUM:
    case OP_MINIMUM:
    case OP_MAXIMUM:
    case OP_MINIMUMNUM:
    case OP_MAXIMUMNUM: return define_extreme(b, o->op, x, o->in[1]);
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
    if (o->detail == CLASSES_NAN)
        return resize(b, compare(b, TEST_UGT, bits, infinite), o->types[0], EXTEND_ZERO);
    value negative = has_sign(b, o->in[0]);
    value result = number(b, negative, 0);
    for (uint32_t i = 0; i + 1 < COUNT_OF(starts); i++) {
        uint32_t nan = i == 4 ? CLASSES_SIGNALLING_NAN : CLASSES_QUIET_NAN;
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
    case OP_FCMP:
    case OP_FCMP_MASK: return define_float_compare(b, o);
    default: return 0;
    }
}
