/* Rounding, in every mode: a number to a float, and a float to an integer's value. */
#include "dag/support/text.h"
#include "legalize/runtime/soft_float.h"

const char *rounding_stem(builder *b, const char *stem, enum rounding mode)
{
    static const char names[][8] = {"zero", "", "up", "down", "away", "odd", "dynamic"};
    return mode == ROUND_NEAREST_EVEN ? stem : scratch_format(b->context, "%s.%s", stem, names[mode]);
}

/* The machine's sum of two floats, as bits. It depends on the rounding mode, so the routine becomes strict. */
static value machine_sum(builder *b, value x, value y)
{
    b->f->symbol->flags |= SYMBOL_STRICT;
    return as_integer(b, binary(b, OP_FADD, bitcast(b, x, TYPE_FLOAT), bitcast(b, y, TYPE_FLOAT)));
}

/* The machine is asked to round a float between 2 and 4 that has the same sign, last bit and quarters of a last place
 * as x. It has rounded up if the last bit changes. */
static value machine_rounds_up(builder *b, value sign, value x, value mask, bool is_quiet)
{
    enum { TWO = 0x40000000, UNITS_BIT = 22, LEAST_WITH_NO_FRACTION = 0x4b000000 };
    value places[] = {plus(b, mask, 1), plus(b, shift_right(b, mask, 1), 1), shift_right(b, mask, 1)};
    value minus = shift_left(b, resize(b, sign, TYPE_I32, EXTEND_ZERO), 31);
    value probe = bit_or(b, minus, number(b, minus, TWO));
    for (uint32_t i = 0; i < COUNT_OF(places); i++)
        probe = bit_or(b, probe, shift_left(b, like(b, probe, is_nonzero(b, bit_and(b, x, places[i]))), UNITS_BIT - i));
    b->f->symbol->flags |= SYMBOL_STRICT;
    value whole = is_quiet
                      ? shift_right(b, as_integer(b, unary(b, OP_NEARBYINT, bitcast(b, probe, TYPE_FLOAT))), UNITS_BIT)
                      : machine_sum(b, probe, bit_or(b, minus, number(b, minus, LEAST_WITH_NO_FRACTION)));
    return is_nonzero(b, low_bits(b, bit_xor(b, whole, shift_right(b, probe, UNITS_BIT)), 1));
}

/* The machine adds two zeros that a compiler cannot see, since one may fold a sum that is exact. */
value soft_cancelled(builder *b, const struct soft_format *f, value either_sign, enum rounding mode)
{
    value sign = constant(b, f->counter, mode == ROUND_DOWNWARD);
    if (mode == ROUND_DYNAMIC) {
        value x = shift_left(b, resize(b, either_sign, TYPE_I32, EXTEND_ZERO), 31);
        sign = like(b, sign, is_negative(b, machine_sum(b, x, bit_xor(b, x, sign_bit(b, TYPE_I32)))));
    }
    return soft_signed(b, f, sign, zero(b, f->word));
}

/* The magnitude x, ready to have its bits under `mask` dropped. */
static value with_increment(builder *b, enum rounding mode, value sign, value x, value mask)
{
    value none = number(b, x, 0);
    value is_odd = is_nonzero(b, bit_and(b, x, plus(b, mask, 1)));
    switch (mode) {
    case ROUND_NEAREST_EVEN: return add(b, x, add(b, shift_right(b, mask, 1), like(b, x, is_odd)));
    case ROUND_NEAREST_AWAY: return add(b, x, plus(b, shift_right(b, mask, 1), 1));
    case ROUND_UPWARD: return add(b, x, choose(b, sign, none, mask));
    case ROUND_DOWNWARD: return add(b, x, choose(b, sign, mask, none));
    case ROUND_TO_ODD: return add(b, x, choose(b, is_odd, none, mask));
    case ROUND_DYNAMIC:
    case ROUND_DYNAMIC_QUIETLY:
        return add(b, x, choose(b, machine_rounds_up(b, sign, x, mask, mode != ROUND_DYNAMIC), mask, none));
    default: return x;
    }
}

/* The leading one, and any carry from rounding, add themselves to the exponent. */
value soft_pack(builder *b, const struct soft_format *f, struct soft_number n)
{
    value below_field = shift_left(b, like(b, n.significand, plus(b, n.exponent, -1)), f->fraction_bits);
    return soft_signed(b, f, n.sign, add(b, shift_right(b, n.significand, f->lead - f->fraction_bits), below_field));
}

/* What overflows rounds as a number just below the first power of two that is too large. */
static value round_here(builder *b, const struct soft_format *f, struct soft_number n, enum rounding mode)
{
    WHEN (b, compare_to(b, plus(b, n.exponent, -1), TEST_UGE, f->top_field - 1), &n.exponent, &n.significand) {
        value is_huge = compare_to(b, n.exponent, TEST_SGT, 0);
        value tiny = shift_right_sticky(b, n.significand, subtract(b, number(b, n.exponent, 1), n.exponent));
        n.significand = choose(b, is_huge, constant_ones(b, f->word, 0, f->lead + 1), tiny);
        n.exponent = choose(b, is_huge, constant(b, f->counter, f->top_field - 1), constant(b, f->counter, 1));
    }
    value dropped = constant_ones(b, f->word, 0, f->lead - f->fraction_bits);
    n.significand = with_increment(b, mode, n.sign, n.significand, dropped);
    return soft_pack(b, f, n);
}

static value rounding_routine(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    return round_here(b, &f, (struct soft_number){o->in[1], o->in[2], o->in[0]}, o->detail);
}

/* In one register it is hardly longer than a call. */
value soft_round(builder *b, const struct soft_format *f, struct soft_number n, enum rounding mode)
{
    if (is_legal_type(b, f->word))
        return round_here(b, f, n, mode);
    if (mode == ROUND_DYNAMIC)
        b->f->symbol->flags |= SYMBOL_STRICT;
    value in[] = {n.significand, n.sign, n.exponent};
    return call_generated(b, rounding_stem(b, "pack", mode), &(operation){OP_CALL, 0, mode, 3, 1, in, &f->type},
                          rounding_routine);
}

/* It goes to zero or one, as do two bits that say where it lies beside a half. */
static value round_below_one(builder *b, const struct soft_format *f, value bits, enum rounding mode)
{
    value sign = soft_sign(b, f, bits);
    value one = shift_left(b, constant(b, f->word, f->bias), f->fraction_bits);
    value half = shift_left(b, constant(b, f->word, f->bias - 1), f->fraction_bits);
    value has_half = compare_to(b, soft_field(b, f, bits), TEST_EQ, f->bias - 1);
    value has_more = compare(b, TEST_NE, soft_magnitude(b, f, bits), choose(b, has_half, half, zero(b, f->word)));
    value quarters = bit_or(b, shift_left(b, like(b, sign, has_half), 1), like(b, sign, has_more));
    value is_one = compare_to(b, with_increment(b, mode, sign, quarters, number(b, sign, 3)), TEST_UGT, 3);
    return soft_signed(b, f, sign, choose(b, is_one, one, zero(b, f->word)));
}

/* The bias is odd, so the bit above the fraction stands in for the leading one. */
value soft_round_to_integer(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    value bits = soft_bits(b, &f, o->in[0]);
    enum rounding mode = o->detail;
    if (mode == ROUND_DYNAMIC && o->op == OP_NEARBYINT)
        mode = ROUND_DYNAMIC_QUIETLY;
    value whole_bits = plus(b, soft_field(b, &f, bits), -(int64_t)f.bias);
    RETURN_IF(b, compare_to(b, whole_bits, TEST_SGE, f.fraction_bits), soft_quieted(b, &f, bits));
    RETURN_IF(b, is_negative(b, whole_bits), round_below_one(b, &f, bits, mode));
    value mask = binary(b, OP_LSHR, constant_ones(b, f.word, 0, f.fraction_bits), like(b, bits, whole_bits));
    bits = with_increment(b, mode, soft_sign(b, &f, bits), bits, mask);
    return soft_value(b, &f, bit_and(b, bits, bit_not(b, mask)));
}
