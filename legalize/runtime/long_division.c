/* Knuth's algorithm D, in one routine for every width. division.h says where the operands and the results are. */
#include "legalize/runtime/division.h"

static value two_limbs(builder *b, value high, value low)
{
    value wide = resize(b, low, type_int(b->context, 2 * (uint64_t)bits_of(b, low)), EXTEND_ZERO);
    return bit_or(b, shift_left(b, like(b, wide, high), bits_of(b, low)), wide);
}

value define_wide_division(builder *b, const operation *o)
{
    value dividend = two_limbs(b, o->in[0], o->in[1]);
    return resize(b, binary(b, OP_UDIV, dividend, like(b, dividend, o->in[2])), o->types[0], EXTEND_ANY);
}

static value limb_product(builder *b, value x, value y)
{
    return multiply(b, two_limbs(b, number(b, x, 0), x), two_limbs(b, number(b, y, 0), y));
}

static value upper_limb(builder *b, value x)
{
    return resize(b, shift_right(b, x, bits_of(b, x) / 2), b->target->widest, EXTEND_ANY);
}

/* (2^2n - 1) / d - 2^n, for a limb with its top bit set. With a divide, it is algorithm D on half limbs: a digit is
 * too high for as long as the product exceeds what it is taken from. */
static value reciprocal_routine(builder *b, const operation *o)
{
    value d = o->in[0];
    value rest = bit_not(b, d);
    if (!has(b, OP_UDIV, o->types[0]))
        return first_of(b, divide_by_bits(b, rest, all_ones(b, o->types[0]), d));
    uint32_t half = bits_of(b, d) / 2;
    value quotient = number(b, d, 0);
    for (uint32_t i = 0; i < 2; i++) {
        value digit = binary(b, OP_UDIV, rest, shift_right(b, d, half));
        value spare = subtract(b, rest, multiply(b, digit, shift_right(b, d, half)));
        value available = bit_or(b, shift_left(b, spare, half), constant_ones(b, o->types[0], 0, half));
        value needed = multiply(b, digit, low_bits(b, d, half));
        rest = subtract(b, available, needed);
        value is_high = compare(b, TEST_ULT, available, needed);
        WHILE (b, is_high, &is_high, &digit, &rest) {
            digit = plus(b, digit, -1);
            rest = add(b, rest, d);
            is_high = compare(b, TEST_UGE, rest, d);
        }
        quotient = add(b, shift_left(b, quotient, half), digit);
    }
    return quotient;
}

/* A limb to divide by. Unless the target divides two limbs by one, its top bit is set, and it has a reciprocal. */
struct limb_divisor {
    value limb, reciprocal;
};

static bool divides_two_limbs(const builder *b)
{
    return has(b, OP_UDIV_WIDE, b->target->widest);
}

static struct limb_divisor prepare_divisor(builder *b, value d)
{
    operation o = {OP_CALL, 0, 0, 1, 1, &d, &b->target->widest};
    return (struct limb_divisor){d, divides_two_limbs(b) ? 0 : call_generated(b, "reciprocal", &o, reciprocal_routine)};
}

/* The quotient of two limbs, of which the higher is below the divisor. By the reciprocal it is as in Möller and
 * Granlund, "Improved division by invariant integers". */
static value divide_two_limbs(builder *b, value high, value low, struct limb_divisor d)
{
    if (!d.reciprocal)
        return build(b, OP_UDIV_WIDE, type_of(b, low), 0, 0, high, low, d.limb);
    value estimate = add(b, limb_product(b, d.reciprocal, high), two_limbs(b, high, low));
    value quotient = plus(b, upper_limb(b, estimate), 1);
    value rest = subtract(b, low, multiply(b, quotient, d.limb));
    value if_high = negate(b, like(b, rest, compare(b, TEST_UGT, rest, like(b, rest, estimate))));
    rest = add(b, rest, bit_and(b, if_high, d.limb));
    return add(b, add(b, quotient, if_high), like(b, rest, compare(b, TEST_UGE, rest, d.limb)));
}

/* The operands, and their sizes without leading zeros. */
struct operands {
    value u, v, u_size, v_size;
};

static value next_offset(builder *b, value offset)
{
    return add(b, offset, array_offset(b, 1));
}

static value previous_offset(builder *b, value offset)
{
    return subtract(b, offset, array_offset(b, 1));
}

static value without_leading_zeros(builder *b, value array, value size, value least)
{
    WHILE (b, compare(b, TEST_NE, size, least), &size) {
        BREAK_IF(b, is_nonzero(b, read_limb(b, array, size, -1)));
        size = previous_offset(b, size);
    }
    return size;
}

static value funnel(builder *b, value high, value low, value shift)
{
    return is_zero(b, shift) ? high : build(b, OP_FSHL, type_of(b, high), 0, 0, high, low, shift);
}

/* The quotient takes the dividend's place. */
static value short_division(builder *b, const struct operands *s)
{
    value d = read_limb(b, s->v, 0, 0);
    value none = number(b, d, 0);
    WHEN (b,
          has(b, OP_UDIV, type_of(b, d)) && !divides_two_limbs(b) ? compare(b, TEST_EQ, s->u_size, s->v_size) : none) {
        value x = read_limb(b, s->u, 0, 0);
        value quotient = binary(b, OP_UDIV, x, d);
        write_limb(b, s->u, 0, 0, quotient);
        write_limb(b, s->v, 0, 0, subtract(b, x, multiply(b, quotient, d)));
        give(b, s->u);
    }
    value shift = divides_two_limbs(b) ? none : zeros_above(b, d);
    struct limb_divisor divisor = prepare_divisor(b, binary(b, OP_SHL, d, shift));
    value rest = none;
    value at = s->u_size;
    WHILE (b, is_nonzero(b, at), &at, &rest) {
        at = previous_offset(b, at);
        value x = read_limb(b, s->u, at, 0);
        value low = binary(b, OP_SHL, x, shift);
        value digit = divide_two_limbs(b, funnel(b, rest, x, shift), low, divisor);
        write_limb(b, s->u, at, 0, digit);
        rest = subtract(b, x, multiply(b, digit, d));
    }
    write_limb(b, s->v, 0, 0, rest);
    return s->u;
}

/* The limb at `more`, as it would be if the array were shifted left. Only estimates need that, so no array is. */
static value normalized_limb(builder *b, value array, value offset, int32_t more, value shift)
{
    value limb = read_limb(b, array, offset, more);
    return funnel(b, limb, read_limb(b, array, offset, more - 1), shift);
}

/* From three limbs of the dividend and two of the divisor. It is right or, rarely, one too high. */
static value estimate_digit(builder *b, const value u[3], struct limb_divisor first, value second)
{
    value digit = all_ones(b, type_of(b, second));
    WHEN (b, compare(b, TEST_ULT, u[0], first.limb), &digit) {
        digit = divide_two_limbs(b, u[0], u[1], first);
        value available = two_limbs(b, subtract(b, u[1], multiply(b, digit, first.limb)), u[2]);
        value needed = limb_product(b, digit, second);
        WHEN (b, compare(b, TEST_UGT, needed, available), &digit) {
            value is_far = compare(b, TEST_UGT, subtract(b, needed, available), two_limbs(b, first.limb, second));
            digit = subtract(b, plus(b, digit, -1), like(b, digit, is_far));
        }
    }
    return digit;
}

/* Takes digit * v from the window, or adds it. Returns what is still to be taken from the limb above, or added. */
static value add_multiple(builder *b, enum op op, const struct operands *s, value window, value digit)
{
    value carry = number(b, digit, 0);
    value v_end = array_address(b, s->v, s->v_size, 0);
    value window_end = array_address(b, window, s->v_size, 0);
    value at = negate(b, s->v_size);
    value is_unfinished = constant(b, TYPE_I1, 1);
    WHILE (b, is_unfinished, &at, &carry) {
        value term =
            add(b, limb_product(b, digit, read_limb(b, v_end, at, 0)), two_limbs(b, number(b, digit, 0), carry));
        value x = read_limb(b, window_end, at, 0);
        value result = binary(b, op, x, like(b, x, term));
        write_limb(b, window_end, at, 0, result);
        value wrapped = compare(b, TEST_ULT, op == OP_ADD ? result : x, like(b, x, term));
        carry = add(b, upper_limb(b, term), like(b, x, wrapped));
        at = next_offset(b, at);
        is_unfinished = is_nonzero(b, at);
    }
    return carry;
}

/* Each digit takes the place of the limb of u that it clears. `at` is their size. */
static void find_digits(builder *b, const struct operands *s, value at)
{
    write_limb(b, s->v, 0, -1, zero(b, b->target->widest));
    value shift = zeros_above(b, read_limb(b, s->v, s->v_size, -1));
    struct limb_divisor first = prepare_divisor(b, normalized_limb(b, s->v, s->v_size, -1, shift));
    value second = normalized_limb(b, s->v, s->v_size, -2, shift);
    WHILE (b, is_nonzero(b, at), &at) {
        at = previous_offset(b, at);
        value window = array_address(b, s->u, at, 0);
        value limbs[4];
        for (int32_t i = 0; i < 4; i++)
            limbs[i] = read_limb(b, window, s->v_size, -i);
        value u[] = {funnel(b, limbs[0], limbs[1], shift), funnel(b, limbs[1], limbs[2], shift),
                     funnel(b, limbs[2], limbs[3], shift)};
        value digit = estimate_digit(b, u, first, second);
        WHEN (b, compare(b, TEST_UGT, add_multiple(b, OP_SUB, s, window, digit), limbs[0]), &digit) {
            block_at(b->f, b->block)->name = "add_back"; /* tests count its runs */
            add_multiple(b, OP_ADD, s, window, number(b, digit, 1));
            digit = plus(b, digit, -1);
        }
        write_limb(b, window, s->v_size, 0, digit);
    }
}

value unsigned_division(builder *b, const operation *o)
{
    struct operands s = {.v = array_address(b, o->in[0], 0, 1)};
    s.u = array_address(b, s.v, o->in[1], 0);
    s.v_size = without_leading_zeros(b, s.v, o->in[1], array_offset(b, 1));
    s.u_size = without_leading_zeros(b, s.u, o->in[2], s.v_size);
    RETURN_IF(b, compare(b, TEST_EQ, s.v_size, array_offset(b, 1)), short_division(b, &s));
    value end = array_address(b, s.u, o->in[2], 0);
    value at = s.v_size;
    WHILE (b, is_nonzero(b, at), &at) {
        at = previous_offset(b, at);
        write_limb(b, end, at, 0, zero(b, b->target->widest));
    }
    /* If u's top limb is below v's, the first digit is the zero that is there already. */
    value u_top = read_limb(b, s.u, s.u_size, -1);
    value digits = subtract(b, s.u_size, s.v_size);
    digits = choose(b, compare(b, TEST_ULT, u_top, read_limb(b, s.v, s.v_size, -1)), digits, next_offset(b, digits));
    WHEN (b, is_nonzero(b, digits))
        find_digits(b, &s, digits);
    at = s.v_size;
    WHILE (b, is_nonzero(b, at), &at) {
        at = previous_offset(b, at);
        write_limb(b, s.v, at, 0, read_limb(b, s.u, at, 0));
    }
    return array_address(b, s.u, s.v_size, 0);
}

/* (array, size) */
static value negation_routine(builder *b, const operation *o)
{
    value borrow = zero(b, b->target->widest);
    value at = number(b, o->in[1], 0);
    WHILE (b, compare(b, TEST_NE, at, o->in[1]), &at, &borrow) {
        value x = read_limb(b, o->in[0], at, 0);
        write_limb(b, o->in[0], at, 0, subtract(b, negate(b, x), borrow));
        borrow = like(b, x, is_nonzero(b, bit_or(b, x, borrow)));
        at = next_offset(b, at);
    }
    return 0;
}

static void negate_array_if(builder *b, value sign, value array, value size)
{
    WHEN (b, is_negative(b, sign))
        call_generated(b, "negate", &(operation){OP_CALL, 0, 0, 2, 0, (value[]){array, size}, NULL}, negation_routine);
}

/* The quotient is negative if the signs differ, and the remainder has the dividend's. */
value signed_division(builder *b, const operation *o)
{
    value size = o->in[1];
    value v = array_address(b, o->in[0], 0, 1);
    value u = array_address(b, v, size, 0);
    value u_sign = read_limb(b, u, size, -1);
    value v_sign = read_limb(b, v, size, -1);
    negate_array_if(b, u_sign, u, size);
    negate_array_if(b, v_sign, v, size);
    value quotient = call_generated(b, "udivrem", o, unsigned_division);
    negate_array_if(b, bit_xor(b, u_sign, v_sign), quotient, size);
    negate_array_if(b, u_sign, v, size);
    return quotient;
}
