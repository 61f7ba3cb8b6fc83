/* Division by a constant: by shifts, by multiplying with a reciprocal, or digit by digit.
 *
 * The reciprocals are those of Granlund and Montgomery, "Division by Invariant Integers using Multiplication", and the
 * two-by-one step is that of Moller and Granlund, "Improved division by invariant integers". A quotient and a remainder
 * of the same operands build the same nodes, and so share them. */
#include "legalize/rules/rules.h"

/* Beyond these, the routine for a variable divisor is as fast, and much smaller. */
enum { MOST_DIGIT_LIMBS = 8, MOST_DIGIT_BITS = 512, MOST_DIGITS = 32 };
enum { NATURAL_WORDS = MOST_DIGIT_BITS / 64 + 1 };

/* A constant, while we compute with it. */
struct natural {
    uint64_t words[NATURAL_WORDS];
};

struct divisor {
    struct natural natural;
    uint32_t bits; /* up to its highest one */
};

struct division {
    value quotient, remainder;
};

static uint32_t natural_bits(const struct natural *x)
{
    for (uint32_t i = NATURAL_WORDS; i--;)
        if (x->words[i])
            return 64 * i + log2_floor(x->words[i]) + 1;
    return 0;
}

static bool natural_less(const struct natural *x, const struct natural *y, uint32_t count)
{
    while (count > 1 && x->words[count - 1] == y->words[count - 1])
        count--;
    return x->words[count - 1] < y->words[count - 1];
}

static void natural_subtract(struct natural *x, const struct natural *y, uint32_t count)
{
    bool borrow = false;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t before = x->words[i];
        x->words[i] -= y->words[i] + borrow;
        borrow = borrow ? before <= y->words[i] : before < y->words[i];
    }
}

static void natural_double(struct natural *x, uint32_t count, bool low_bit)
{
    for (uint32_t i = count; i--;)
        x->words[i] = x->words[i] << 1 | (i ? x->words[i - 1] >> 63 : low_bit);
}

/* The bits of a constant from `low` up, which must be few enough. */
static struct divisor divisor_from(const builder *b, value v, uint32_t low)
{
    struct divisor d = {{{0}}, significant_bits(b, v) - low};
    const uint64_t *words = constant_words(b->f, v);
    for (uint32_t i = 0; i < d.bits; i++)
        d.natural.words[i / 64] |= (words[(low + i) / 64] >> (low + i) % 64 & 1) << i % 64;
    return d;
}

static value natural_constant(builder *b, type_id type, const struct natural *x)
{
    return constant_from_words(b, type, x->words, NATURAL_WORDS);
}

/* 2^power over a divisor above 1. The quotient is cut to the type. */
struct reciprocal {
    value rounded_down, rounded_up; /* the second is one more, even if the division is exact */
    struct natural remainder;
};

static struct reciprocal reciprocal_of(builder *b, type_id type, const struct divisor *d, uint32_t power)
{
    struct natural quotient = {{0}};
    struct natural remainder = {{1}};
    uint32_t count = word_count(d->bits + 1);
    for (uint32_t i = 0; i < power; i++) {
        natural_double(&remainder, count, false);
        bool goes = !natural_less(&remainder, &d->natural, count);
        if (goes)
            natural_subtract(&remainder, &d->natural, count);
        natural_double(&quotient, word_count(type_bits(b, type)), goes);
    }
    value rounded_down = natural_constant(b, type, &quotient);
    for (uint32_t i = 0; i < NATURAL_WORDS && !++quotient.words[i]; i++)
        continue;
    return (struct reciprocal){rounded_down, natural_constant(b, type, &quotient), remainder};
}

/* Whether rounding up adds at most 2^bits to the product of the reciprocal and the divisor. */
static bool errs_by_at_most(const struct reciprocal *r, const struct divisor *d, uint32_t bits)
{
    struct natural error = d->natural;
    natural_subtract(&error, &r->remainder, NATURAL_WORDS);
    natural_subtract(&error, &(struct natural){{1}}, NATURAL_WORDS);
    return natural_bits(&error) <= bits;
}

/* Of a constant that is not zero. */
static uint32_t trailing_zeros(const builder *b, value v)
{
    const uint64_t *words = constant_words(b->f, v);
    uint32_t i = 0;
    while (!words[i])
        i++;
    return 64 * i + log2_floor(words[i] & -words[i]);
}

/* With a reciprocal one bit longer than the type, whose top bit is the addition of x. */
static value long_reciprocal_product(builder *b, value x, value low_bits_of_reciprocal, value halving)
{
    value high = binary(b, OP_UMULH, x, low_bits_of_reciprocal);
    return add(b, binary(b, OP_LSHR, subtract(b, x, high), halving), high);
}

/* x has at most `bits` bits, and the divisor is no power of two. The fewer, the less precise the reciprocal need be. */
static value unsigned_quotient(builder *b, value x, uint32_t bits, value y)
{
    type_id type = type_of(b, x);
    uint32_t width = type_bits(b, type);
    struct divisor d = divisor_from(b, y, 0);
    if (bits <= d.bits)
        return bits < d.bits ? zero(b, type) : resize(b, compare(b, TEST_UGE, x, y), type, EXTEND_ZERO);
    if (2 * bits < width)
        return shift_right(b, multiply(b, x, reciprocal_of(b, type, &d, bits + d.bits).rounded_up), bits + d.bits);
    uint32_t power = larger(width, smaller(bits, width - 1) + d.bits);
    struct reciprocal r = reciprocal_of(b, type, &d, power);
    if (errs_by_at_most(&r, &d, power - bits))
        return shift_right(b, binary(b, OP_UMULH, x, r.rounded_up), power - width);
    uint32_t zeros = trailing_zeros(b, y);
    if (zeros) {
        struct divisor odd = divisor_from(b, y, zeros);
        x = shift_right(b, x, zeros);
        return unsigned_quotient(b, x, bits - zeros, natural_constant(b, type, &odd.natural));
    }
    value reciprocal = reciprocal_of(b, type, &d, width + d.bits).rounded_up;
    return shift_right(b, long_reciprocal_product(b, x, reciprocal, number(b, x, 1)), d.bits - 1);
}

static struct division with_remainder(builder *b, value x, value y, value quotient)
{
    return (struct division){quotient, subtract(b, x, multiply(b, quotient, y))};
}

static struct division divide_digit(builder *b, value x, uint32_t bits, value y)
{
    return with_remainder(b, x, y, unsigned_quotient(b, x, bits, y));
}

/* The high product rounds down, so a negative quotient needs one more. */
static value signed_quotient(builder *b, value x, value magnitude)
{
    type_id type = type_of(b, x);
    struct divisor d = divisor_from(b, magnitude, 0);
    uint32_t shift = d.bits - 2;
    struct reciprocal r = reciprocal_of(b, type, &d, type_bits(b, type) + shift);
    bool is_enough = errs_by_at_most(&r, &d, shift + 1);
    if (!is_enough)
        r = reciprocal_of(b, type, &d, type_bits(b, type) + ++shift);
    value high = binary(b, OP_SMULH, x, r.rounded_up);
    return subtract(b, shift_by(b, OP_ASHR, is_enough ? high : add(b, high, x), shift), sign_mask(b, x));
}

/* A long division, from the top digit down. A digit has as many limbs as the divisor. */
struct long_division {
    type_id digit;
    value divisor;
    uint32_t shift;   /* that would bring the divisor's highest one to the top of a digit */
    value reciprocal; /* of the divisor so shifted, less its top bit */
    value wrap;       /* the remainder of 2^width, if the divisor is odd and their product fits a digit. Else 0 */
    value inverse;    /* with it: what the divisor multiplies to 1 */
    value sum;        /* and one digit with the remainder of those so far */
};

/* What it multiplies to 1, in any width up to 64. Each of Newton's steps doubles the bits that are right. */
static uint64_t inverse_of_odd(uint64_t odd)
{
    uint64_t inverse = odd;
    for (uint32_t right_bits = 3; right_bits < 64; right_bits *= 2)
        inverse *= 2 - inverse * odd;
    return inverse;
}

static struct long_division plan_long_division(builder *b, type_id digit, const struct divisor *d)
{
    uint32_t width = type_bits(b, digit);
    struct long_division plan = {digit, natural_constant(b, digit, &d->natural), width - d->bits, 0, 0, 0, 0};
    uint64_t most = low_bits_mask(width), low = d->natural.words[0];
    if (width > 64 || !(low & 1) || most % low + 1 > most / low) {
        plan.reciprocal = reciprocal_of(b, digit, d, width + d->bits).rounded_down;
        return plan;
    }
    plan.wrap = constant(b, digit, most % low + 1);
    plan.inverse = constant(b, digit, inverse_of_odd(low));
    return plan;
}

/* Two digits have the remainder of one, where each 2^width becomes `wrap`. Without it, the division is exact. A wrap of
 * 1 needs no small high digit, so the last sum serves, and a remainder alone takes only the last reduction. */
static struct division step_by_wrapping(builder *b, struct long_division *plan, value high, value low)
{
    value above = plan->wrap == number(b, low, 1) ? plan->sum : multiply(b, high, plan->wrap);
    value sum = build_pair(b, OP_UADDO, TYPE_I1, low, above, 0);
    plan->sum = add(b, sum, multiply(b, resize(b, second_of(b, sum), plan->digit, EXTEND_ZERO), plan->wrap));
    value remainder = divide_digit(b, plan->sum, bits_of(b, sum), plan->divisor).remainder;
    return (struct division){multiply(b, subtract(b, low, remainder), plan->inverse), remainder};
}

/* The estimate is at most one too high or one too low. */
static struct division step_by_reciprocal(builder *b, const struct long_division *plan, value high, value low)
{
    uint32_t width = type_bits(b, plan->digit);
    type_id pair = type_int(b->context, 2 * (uint64_t)width);
    value y = shift_left(b, plan->divisor, plan->shift);
    value one = number(b, y, 1);
    if (plan->shift)
        high = bit_or(b, shift_left(b, high, plan->shift), shift_right(b, low, width - plan->shift));
    low = shift_left(b, low, plan->shift);
    value product = multiply(b, resize(b, high, pair, EXTEND_ZERO), resize(b, plan->reciprocal, pair, EXTEND_ZERO));
    value above = shift_left(b, resize(b, add(b, high, one), pair, EXTEND_ZERO), width);
    value estimate = add(b, product, bit_or(b, above, resize(b, low, pair, EXTEND_ZERO)));
    value quotient = resize(b, shift_right(b, estimate, width), plan->digit, EXTEND_ANY);
    value remainder = subtract(b, low, multiply(b, quotient, y));
    value is_high = compare(b, TEST_ULT, resize(b, estimate, plan->digit, EXTEND_ANY), remainder);
    quotient = subtract(b, quotient, resize(b, is_high, plan->digit, EXTEND_ZERO));
    remainder = choose(b, is_high, add(b, remainder, y), remainder);
    value reduced = build_pair(b, OP_USUBO, TYPE_I1, remainder, y, 0);
    value is_right = second_of(b, reduced);
    return (struct division){add(b, quotient, resize(b, bit_not(b, is_right), plan->digit, EXTEND_ZERO)),
                             shift_right(b, choose(b, is_right, remainder, reduced), plan->shift)};
}

/* For an expanded x of at most `bits` bits. */
static struct division divide_digits(builder *b, value x, uint32_t bits, const struct divisor *d)
{
    type_id type = type_of(b, x);
    uint32_t limb_bits = type_bits(b, b->target->widest);
    uint32_t width = round_up(d->bits, limb_bits);
    uint32_t each = width / limb_bits;
    uint32_t digits = larger(1, round_up(bits, width) / width);
    struct long_division plan = plan_long_division(b, type_int(b->context, width), d);
    struct parts all = limbs_of(b, x, larger(digits * each, breakdown_of(b, type).count), EXTEND_ZERO);
    extend_limbs(b, all, digits * each, EXTEND_ZERO);
    struct division step = {0, 0};
    for (uint32_t i = digits; i--;) {
        value *place = all.at + (size_t)i * each;
        value digit = from_limbs(b, plan.digit, (struct parts){place, each, EXTEND_ANY});
        plan.sum = step.remainder ? plan.sum : digit;
        if (!step.remainder)
            step = divide_digit(b, digit, bits - i * width, plan.divisor);
        else if (plan.wrap)
            step = step_by_wrapping(b, &plan, step.remainder, digit);
        else
            step = step_by_reciprocal(b, &plan, step.remainder, digit);
        const value *found = limbs(b, step.quotient, EXTEND_ANY).at;
        for (uint32_t k = 0; k < each; k++)
            place[k] = found[k];
    }
    return (struct division){from_limbs(b, type, all), resize(b, step.remainder, type, EXTEND_ZERO)};
}

/* The divisor's trailing zeros are shifted out first, unless that gains neither a limb nor the shorter step. */
static struct division divide_expanded(builder *b, value x, value y)
{
    uint32_t limb_bits = type_bits(b, b->target->widest);
    uint32_t whole_bits = significant_bits(b, y);
    uint32_t zeros = trailing_zeros(b, y);
    uint32_t width = round_up(whole_bits - zeros, limb_bits);
    if (whole_bits <= width && (2 * (whole_bits - zeros) > width || width > 64))
        zeros = 0;
    uint32_t bits = larger(significant_bits(b, x), zeros) - zeros;
    if (width > MOST_DIGIT_BITS || width > MOST_DIGIT_LIMBS * limb_bits || bits > MOST_DIGITS * width)
        return (struct division){0, 0};
    struct divisor d = divisor_from(b, y, zeros);
    struct division result = divide_digits(b, shift_right(b, x, zeros), bits, &d);
    result.remainder = bit_or(b, shift_left(b, result.remainder, zeros), low_bits(b, x, zeros));
    return result;
}

/* Whether the reciprocal can be multiplied by, and a routine would not be better. */
static bool pays_to_multiply(const builder *b, type_id type)
{
    return type_lanes(b, type) ? type_bits(b, type) <= 64
                               : has(b, OP_MUL, b->target->widest) && !b->target->prefers_size;
}

static struct division divide_unsigned(builder *b, value x, value y)
{
    uint32_t zeros = trailing_zeros(b, y);
    if (zeros + 1 == significant_bits(b, y))
        return (struct division){shift_right(b, x, zeros), low_bits(b, x, zeros)};
    if (!pays_to_multiply(b, type_of(b, x)))
        return (struct division){0, 0};
    if (action_for(b, type_of(b, x)) == ACTION_EXPAND)
        return divide_expanded(b, x, y);
    return divide_digit(b, x, significant_bits(b, x), y);
}

static value constant_magnitude(builder *b, value y)
{
    if (!has_top_bit(b, y))
        return y;
    uint32_t count = word_count(bits_of(b, y));
    uint64_t *words = SCRATCH(b->context, uint64_t, count);
    bool carry = true;
    for (uint32_t i = 0; i < count; i++) {
        words[i] = ~constant_words(b->f, y)[i] + carry;
        carry = carry && !words[i];
    }
    return constant_from_words(b, type_of(b, y), words, count);
}

/* By a divisor's magnitude. A shift rounds down, so a negative x is first raised by all but one of the divisor. */
static struct division divide_signed(builder *b, const operation *o, value magnitude)
{
    value x = o->in[0];
    uint32_t zeros = trailing_zeros(b, magnitude);
    if (significant_bits(b, x) < bits_of(b, x))
        return divide_unsigned(b, x, magnitude);
    value sign = sign_mask(b, x);
    if (zeros + 1 == significant_bits(b, magnitude)) {
        value raised = o->flags & FLAG_EXACT ? x : add(b, x, low_bits(b, sign, zeros));
        value multiple = bit_and(b, raised, constant_ones(b, type_of(b, x), zeros, bits_of(b, x)));
        return (struct division){shift_by(b, OP_ASHR, raised, zeros), subtract(b, x, multiple)};
    }
    if (!pays_to_multiply(b, type_of(b, x)))
        return (struct division){0, 0};
    if (action_for(b, type_of(b, x)) != ACTION_EXPAND)
        return with_remainder(b, x, magnitude, signed_quotient(b, x, magnitude));
    struct division result = divide_expanded(b, negate_where(b, sign, x), magnitude);
    if (!result.quotient)
        return result;
    return (struct division){negate_where(b, sign, result.quotient), negate_where(b, sign, result.remainder)};
}

/* Multiplying by the inverse of the odd part takes the multiples, and only them, to the numbers nearest zero. A
 * rotation makes any that lacks the even part large. */
value compare_with_multiples(builder *b, unsigned test, value x, value divisor, enum extension extension)
{
    uint64_t d, most = low_bits_mask(bits_of(b, x));
    if (bits_of(b, x) > 64 || !pays_to_multiply(b, type_of(b, x)) ||
        !is_small_constant(b, extension == EXTEND_SIGN ? constant_magnitude(b, divisor) : divisor, &d) ||
        !(d & (d - 1)))
        return 0;
    uint32_t zeros = log2_floor(d & -d);
    uint64_t negative = extension == EXTEND_SIGN ? most / 2 / d : 0; /* how many multiples are */
    x = multiply(b, x, number(b, x, inverse_of_odd(d >> zeros)));
    x = add(b, x, number(b, x, negative << zeros));
    x = zeros ? build(b, OP_FSHR, type_of(b, x), 0, 0, x, x, number(b, x, zeros)) : x;
    return compare_to(b, x, test == TEST_EQ ? TEST_ULE : TEST_UGT, extension == EXTEND_SIGN ? 2 * negative : most / d);
}

/* What lanes with different divisors need, so that one formula serves them all. */
enum { LANE_RECIPROCAL, LANE_SHIFT, LANE_EXTRA, LANE_FACTS };

/* The extra is the divisor's sign, or else whether to halve: by 1 it is the only shift that could be. */
static void find_lane_facts(builder *b, value y, bool is_signed, value *facts, uint32_t stride)
{
    type_id type = type_of(b, y);
    struct divisor d = divisor_from(b, is_signed ? constant_magnitude(b, y) : y, 0);
    uint32_t length = log2_ceiling(d.natural.words[0]);
    uint32_t shift = length ? length - 1 : 0;
    uint32_t power = type_bits(b, type) + (is_signed ? shift : length);
    facts[(size_t)LANE_RECIPROCAL * stride] = length ? reciprocal_of(b, type, &d, power).rounded_up : number(b, y, 1);
    facts[(size_t)LANE_SHIFT * stride] = number(b, y, shift);
    facts[(size_t)LANE_EXTRA * stride] = is_signed ? sign_mask(b, y) : number(b, y, length != 0);
}

static value quotient_of_lanes(builder *b, value x, value y, bool is_signed)
{
    type_id type = type_of(b, x);
    uint32_t count = type_lanes(b, type);
    value *facts = new_parts(b, LANE_FACTS * count).at;
    const value *divisors = lanes_of(b, y);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_constant(b, divisors[i]) || is_zero(b, divisors[i]))
            return 0;
        find_lane_facts(b, divisors[i], is_signed, facts + i, count);
    }
    value reciprocal = from_lanes(b, type, facts + (size_t)LANE_RECIPROCAL * count);
    value shift = from_lanes(b, type, facts + (size_t)LANE_SHIFT * count);
    value extra = from_lanes(b, type, facts + (size_t)LANE_EXTRA * count);
    if (!is_signed)
        return binary(b, OP_LSHR, long_reciprocal_product(b, x, reciprocal, extra), shift);
    value rounded_down = binary(b, OP_ASHR, add(b, x, binary(b, OP_SMULH, x, reciprocal)), shift);
    return negate_where(b, extra, subtract(b, rounded_down, sign_mask(b, x)));
}

value divide_by_constant(builder *b, const operation *o)
{
    value x = o->in[0];
    value y = o->in[1];
    bool is_signed = op_table[o->op].extension == EXTEND_SIGN;
    bool wants_quotient = o->op == OP_UDIV || o->op == OP_SDIV;
    if (node_at(b->f, y)->op == OP_BUILD && pays_to_multiply(b, o->types[0])) {
        value quotient = quotient_of_lanes(b, x, y, is_signed);
        return quotient && !wants_quotient ? with_remainder(b, x, y, quotient).remainder : quotient;
    }
    if (!is_constant(b, y) || is_zero(b, y))
        return 0;
    struct division result = is_signed ? divide_signed(b, o, constant_magnitude(b, y)) : divide_unsigned(b, x, y);
    if (!wants_quotient || !result.quotient)
        return result.remainder;
    return is_signed && has_top_bit(b, y) ? negate(b, result.quotient) : result.quotient;
}
