/* Correctly rounded arithmetic in integers. Each routine turns its unusual operands away, works on significands, and
 * rounds once. A NaN that it makes has no payload. */
#include "legalize/runtime/soft_float.h"

enum { LONG_STEP = 8 };

/* After a subtraction, which seldom cancels more than a few bits. */
static void normalize_sum(builder *b, struct soft_number *n)
{
    soft_normalize(b, n, LONG_STEP);
    soft_normalize(b, n, 1);
}

/* One place lower than a normalized number, to leave room for a carry. A subnormal stays as it is. */
static struct soft_number unpack_addend(builder *b, const struct soft_format *f, value bits)
{
    value field = soft_field(b, f, bits);
    value is_normal = like(b, field, is_nonzero(b, field));
    value fraction = low_bits(b, shift_left(b, bits, f->lead - 1 - f->fraction_bits), f->lead - 1);
    return (struct soft_number){soft_sign(b, f, bits), subtract(b, plus(b, field, 2), is_normal),
                                bit_or(b, fraction, shift_left(b, like(b, bits, is_normal), f->lead - 1))};
}

value soft_add(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    value x = soft_bits(b, &f, o->in[0]);
    value y = soft_bits(b, &f, o->in[1]);
    WHEN (b, compare(b, TEST_ULT, soft_magnitude(b, &f, x), soft_magnitude(b, &f, y)), &x, &y) {
        value lesser = x;
        x = y;
        y = lesser;
    }
    value is_difference = soft_sign(b, &f, bit_xor(b, x, y));
    WHEN (b, soft_is_special(b, &f, x)) {
        value is_opposed = bit_and(b, is_nonzero(b, is_difference), soft_is_special(b, &f, y));
        RETURN_IF(b, bit_or(b, is_opposed, soft_is_nan(b, &f, x)), soft_value(b, &f, soft_nan(b, &f)));
        give(b, soft_value(b, &f, x));
    }
    struct soft_number n = unpack_addend(b, &f, x);
    struct soft_number m = unpack_addend(b, &f, y);
    value aligned = shift_right_sticky(b, m.significand, subtract(b, n.exponent, m.exponent));
    WHEN (b, is_difference, &aligned)
        aligned = negate(b, aligned);
    n.significand = add(b, n.significand, aligned);
    RETURN_IF(b, compare_to(b, n.significand, TEST_EQ, 0),
              choose(b, is_difference, soft_cancelled(b, &f, n.sign, o->detail), soft_value(b, &f, x)));
    normalize_sum(b, &n);
    return soft_round(b, &f, n, o->detail);
}

/* Returns from a product or a quotient that is zero, infinite or a NaN. Dividing by y is multiplying by a number that
 * is infinite if y is zero, and the reverse. */
static void turn_away_factors(builder *b, const struct soft_format *f, value x, value y, bool divides)
{
    WHEN (b, bit_or(b, soft_is_unusual(b, f, x), soft_is_unusual(b, f, y))) {
        value has_zero = bit_or(b, soft_is_zero(b, f, x), (divides ? soft_is_special : soft_is_zero)(b, f, y));
        value has_special = bit_or(b, soft_is_special(b, f, x), (divides ? soft_is_zero : soft_is_special)(b, f, y));
        value has_nan = bit_or(b, soft_is_nan(b, f, x), soft_is_nan(b, f, y));
        WHEN (b, bit_or(b, has_zero, has_special)) {
            value magnitude = choose(b, has_zero, zero(b, f->word), soft_infinity(b, f));
            magnitude = choose(b, bit_or(b, has_nan, bit_and(b, has_zero, has_special)), soft_nan(b, f), magnitude);
            give(b, soft_signed(b, f, soft_sign(b, f, bit_xor(b, x, y)), magnitude));
        }
    }
}

/* In two words, with its leading one at the third or fourth bit from the top. */
static struct soft_number exact_product(builder *b, const struct soft_format *f, value x, value y)
{
    struct soft_number n = soft_unpack(b, f, x);
    struct soft_number m = soft_unpack(b, f, y);
    type_id wide = type_int(b->context, 2 * (uint64_t)f->width);
    return (struct soft_number){
        bit_xor(b, n.sign, m.sign), plus(b, add(b, n.exponent, m.exponent), 2 - (int64_t)f->bias),
        multiply(b, resize(b, n.significand, wide, EXTEND_ZERO), resize(b, m.significand, wide, EXTEND_ZERO))};
}

value soft_multiply(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    value x = soft_bits(b, &f, o->in[0]);
    value y = soft_bits(b, &f, o->in[1]);
    turn_away_factors(b, &f, x, y, false);
    struct soft_number n = exact_product(b, &f, x, y);
    n.significand = resize_sticky(b, n.significand, f.word);
    soft_normalize(b, &n, 1);
    return soft_round(b, &f, n, o->detail);
}

/* The one with the lesser exponent is lined up below the other. */
static struct soft_number exact_sum(builder *b, struct soft_number n, struct soft_number m)
{
    WHEN (b, compare(b, TEST_SLT, n.exponent, m.exponent), &n.sign, &n.exponent, &n.significand, &m.sign, &m.exponent,
          &m.significand) {
        struct soft_number lesser = n;
        n = m;
        m = lesser;
    }
    value aligned = shift_right_sticky(b, m.significand, subtract(b, n.exponent, m.exponent));
    WHEN (b, bit_xor(b, n.sign, m.sign), &aligned)
        aligned = negate(b, aligned);
    n.significand = add(b, n.significand, aligned);
    WHEN (b, is_negative(b, n.significand), &n.significand, &n.sign) {
        n.significand = negate(b, n.significand);
        n.sign = m.sign;
    }
    return n;
}

/* Returns from an fma whose product is zero or not finite, or whose addend is not finite. */
static void turn_away_terms(builder *b, const struct soft_format *f, const value *in, enum rounding mode)
{
    value product_sign = soft_sign(b, f, bit_xor(b, in[0], in[1]));
    value is_opposed = is_nonzero(b, bit_xor(b, product_sign, soft_sign(b, f, in[2])));
    value has_zero = bit_or(b, soft_is_zero(b, f, in[0]), soft_is_zero(b, f, in[1]));
    WHEN (b, bit_or(b, soft_is_special(b, f, in[0]), soft_is_special(b, f, in[1]))) {
        value is_invalid = bit_or(b, has_zero, bit_and(b, is_opposed, soft_is_special(b, f, in[2])));
        for (uint32_t i = 0; i < 3; i++)
            is_invalid = bit_or(b, is_invalid, soft_is_nan(b, f, in[i]));
        give(b, soft_signed(b, f, product_sign, choose(b, is_invalid, soft_nan(b, f), soft_infinity(b, f))));
    }
    WHEN (b, bit_or(b, has_zero, soft_is_special(b, f, in[2]))) {
        RETURN_IF(b, bit_and(b, is_opposed, soft_is_zero(b, f, in[2])), soft_cancelled(b, f, product_sign, mode));
        give(b, soft_quieted(b, f, in[2]));
    }
}

value soft_multiply_add(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    value in[] = {soft_bits(b, &f, o->in[0]), soft_bits(b, &f, o->in[1]), soft_bits(b, &f, o->in[2])};
    turn_away_terms(b, &f, in, o->detail);
    struct soft_number n = exact_product(b, &f, in[0], in[1]);
    WHEN (b, bit_not(b, soft_is_zero(b, &f, in[2])), &n.sign, &n.exponent, &n.significand) {
        struct soft_number m = soft_unpack(b, &f, in[2]);
        m.significand = shift_left(b, like(b, n.significand, m.significand), f.width - 1);
        m.exponent = plus(b, m.exponent, 1);
        n = exact_sum(b, n, m);
        RETURN_IF(b, compare_to(b, n.significand, TEST_EQ, 0), soft_cancelled(b, &f, n.sign, o->detail));
    }
    normalize_sum(b, &n);
    n.significand = resize_sticky(b, n.significand, f.word);
    return soft_round(b, &f, n, o->detail);
}

static type_id digit_type(builder *b, const struct soft_format *f)
{
    return is_legal_type(b, f->word) ? f->word : b->target->widest;
}

/* How many bits of a quotient one of the target's divides can find, to within one. */
static uint32_t digit_bits(builder *b, const struct soft_format *f)
{
    type_id type = digit_type(b, f);
    return has(b, OP_UDIV, type) && has(b, OP_MUL, type) ? type_bits(b, type) / 2 - 2 : 1;
}

/* Takes the divisor from the remainder if it goes, and returns whether it did. */
static value reduce_once(builder *b, value *remainder, value divisor)
{
    value difference = subtract(b, *remainder, divisor);
    value goes = bit_not(b, is_negative(b, difference));
    *remainder = choose(b, goes, difference, *remainder);
    return goes;
}

/* One digit of a long division. The remainder is below twice the divisor, before and after. The digit is never too
 * high, since the divisor is rounded up; if it is low, the next makes up for it. */
static value next_digit(builder *b, const struct soft_format *f, value *remainder, value divisor, uint32_t bits)
{
    if (bits == 1) {
        value digit = shift_left(b, like(b, divisor, reduce_once(b, remainder, divisor)), 1);
        *remainder = shift_left(b, *remainder, 1);
        return digit;
    }
    type_id type = digit_type(b, f);
    uint32_t below = f->width - type_bits(b, type);
    value top = resize(b, shift_right(b, *remainder, below), type, EXTEND_ANY);
    value unit = plus(b, resize(b, shift_right(b, divisor, below + bits), type, EXTEND_ANY), 1);
    value digit = like(b, divisor, binary(b, OP_UDIV, top, unit));
    *remainder = subtract(b, shift_left(b, *remainder, bits), multiply(b, digit, divisor));
    return digit;
}

value soft_divide(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    value x = soft_bits(b, &f, o->in[0]);
    value y = soft_bits(b, &f, o->in[1]);
    turn_away_factors(b, &f, x, y, true);
    struct soft_number n = soft_unpack(b, &f, x);
    struct soft_number m = soft_unpack(b, &f, y);
    uint32_t wanted = f.fraction_bits + 2;
    uint32_t steps = (wanted + digit_bits(b, &f) - 1) / digit_bits(b, &f);
    uint32_t bits = (wanted + steps - 1) / steps;
    value remainder = n.significand;
    value quotient = zero(b, f.word);
    value left = constant(b, f.counter, steps);
    WHILE (b, is_nonzero(b, left), &left, &quotient, &remainder) {
        quotient = add(b, shift_left(b, quotient, bits), next_digit(b, &f, &remainder, m.significand, bits));
        left = plus(b, left, -1);
    }
    quotient = add(b, quotient, like(b, quotient, reduce_once(b, &remainder, m.significand)));
    n.sign = bit_xor(b, n.sign, m.sign);
    n.exponent = plus(b, subtract(b, n.exponent, m.exponent), f.bias);
    n.significand =
        bit_or(b, shift_left(b, quotient, f.lead - steps * bits), like(b, quotient, is_nonzero(b, remainder)));
    soft_normalize(b, &n, 1);
    return soft_round(b, &f, n, o->detail);
}

/* Long division for as many bits as the exponents differ by. The result is exact. */
value soft_remainder(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    value x = soft_bits(b, &f, o->in[0]);
    value y = soft_bits(b, &f, o->in[1]);
    value is_invalid = bit_or(b, soft_is_special(b, &f, x), bit_or(b, soft_is_zero(b, &f, y), soft_is_nan(b, &f, y)));
    RETURN_IF(b, is_invalid, soft_value(b, &f, soft_nan(b, &f)));
    RETURN_IF(b, compare(b, TEST_ULT, soft_magnitude(b, &f, x), soft_magnitude(b, &f, y)), o->in[0]);
    struct soft_number n = soft_unpack(b, &f, x);
    struct soft_number m = soft_unpack(b, &f, y);
    value left = subtract(b, n.exponent, m.exponent);
    for (uint32_t bits = digit_bits(b, &f); bits; bits = bits > 1) {
        WHILE (b, compare_to(b, left, TEST_UGE, bits), &left, &n.significand) {
            next_digit(b, &f, &n.significand, m.significand, bits);
            left = plus(b, left, -(int64_t)bits);
        }
    }
    reduce_once(b, &n.significand, m.significand);
    RETURN_IF(b, compare_to(b, n.significand, TEST_EQ, 0), soft_signed(b, &f, n.sign, zero(b, f.word)));
    n.exponent = m.exponent;
    soft_normalize(b, &n, 1);
    return soft_round(b, &f, n, ROUND_NEAREST_EVEN);
}

/* A bit at a time. `rest` is the number less the square of the root, over the bit that is being tried. */
value soft_square_root(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    value x = soft_bits(b, &f, o->in[0]);
    RETURN_IF(b, soft_is_zero(b, &f, x), o->in[0]);
    RETURN_IF(b, soft_sign(b, &f, x), soft_value(b, &f, soft_nan(b, &f)));
    RETURN_IF(b, soft_is_special(b, &f, x), soft_quieted(b, &f, x));
    struct soft_number n = soft_unpack(b, &f, x);
    uint32_t point = f.fraction_bits + 1;
    value twice = plus(b, n.exponent, f.bias);
    value rest = shift_right(b, n.significand, f.lead - point);
    rest = choose(b, low_bits(b, twice, 1), shift_left(b, rest, 1), rest);
    value root = zero(b, f.word);
    value bit = constant_ones(b, f.word, point, point + 1);
    WHILE (b, is_nonzero(b, bit), &bit, &root, &rest) {
        value goes = reduce_once(b, &rest, bit_or(b, shift_left(b, root, 1), bit));
        root = choose(b, goes, bit_or(b, root, bit), root);
        rest = shift_left(b, rest, 1);
        bit = shift_right(b, bit, 1);
    }
    n.exponent = shift_right(b, twice, 1);
    n.significand = bit_or(b, shift_left(b, root, f.lead - point), like(b, root, is_nonzero(b, rest)));
    return soft_round(b, &f, n, o->detail);
}
