/* What the integer operations mean, on one lane. Most say it the plain way: work in a type so wide that nothing
 * overflows, then see whether the answer fits. */
#include "tools/prove/side.h"

/* Uninterpreted divisions are all made this wide, so that one equals the same division of its extended operands. */
enum { COMMON_DIVISION_BITS = 256 };

static void poison_if(terms *t, struct scalar_step *s, unsigned flag, term condition)
{
    if (s->flags & flag)
        s->poison = bool_or(t, s->poison, condition);
}

static term least(terms *t, uint32_t width, bool is_signed)
{
    return bv_ones(t, width, width - is_signed, width);
}

static term greatest(terms *t, uint32_t width, bool is_signed)
{
    return bv_ones(t, width, 0, width - is_signed);
}

static term does_not_fit(terms *t, term exact, uint32_t width, bool is_signed)
{
    return term_differs(t, exact, bv_resize(t, bv_slice(t, exact, 0, width), bv_width(t, exact), is_signed));
}

/* `exact` is signed, whichever the result is. */
static term saturate(terms *t, term exact, uint32_t width, bool is_signed)
{
    term bound = term_if(t, bv_is_negative(t, exact), least(t, width, is_signed), greatest(t, width, is_signed));
    return term_if(t, does_not_fit(t, exact, width, is_signed), bound, bv_slice(t, exact, 0, width));
}

static term apply(terms *t, binary_maker *make, term x, term y)
{
    uint64_t width = bv_width(t, x);
    terms_spend(t, make == Z3_mk_bvmul ? width * width : width);
    return bv_apply(t, make, x, y);
}

/* The operation on the step's operands, with `extra` more bits. */
static term widened(terms *t, const struct scalar_step *s, binary_maker *make, uint32_t extra, bool is_signed)
{
    uint32_t width = bv_width(t, s->x) + extra;
    return apply(t, make, bv_resize(t, s->x, width, is_signed), bv_resize(t, s->y, width, is_signed));
}

static term overflows(terms *t, const struct scalar_step *s, binary_maker *make, bool is_signed)
{
    return does_not_fit(t, widened(t, s, make, make == Z3_mk_bvmul ? s->width : 1, is_signed), s->width, is_signed);
}

static term wrapping(terms *t, struct scalar_step *s, binary_maker *make)
{
    if (s->flags & FLAG_NUW)
        poison_if(t, s, FLAG_NUW, overflows(t, s, make, false));
    if (s->flags & FLAG_NSW)
        poison_if(t, s, FLAG_NSW, overflows(t, s, make, true));
    return apply(t, make, s->x, s->y);
}

static term with_overflow(terms *t, struct scalar_step *s, binary_maker *make, bool is_signed)
{
    s->second = bv_from_bool(t, s->second_width, overflows(t, s, make, is_signed));
    return apply(t, make, s->x, s->y);
}

static term with_carry(terms *t, struct scalar_step *s, binary_maker *make)
{
    term exact = widened(t, s, make, 1, false);
    if (s->z) {
        /* A flag is 0 or 1, and nothing says what another value does. */
        s->poison = does_not_fit(t, s->z, 1, false);
        exact = bv_apply(t, make, exact, bv_resize(t, bv_slice(t, s->z, 0, 1), s->width + 1, false));
    }
    s->second = bv_resize(t, bv_slice(t, exact, s->width, 1), s->second_width, false);
    return bv_slice(t, exact, 0, s->width);
}

static term shift(terms *t, struct scalar_step *s, binary_maker *make)
{
    uint32_t wide = s->width + bv_width(t, s->y); /* the count may have another type */
    s->poison = bv_less(t, bv_number(t, wide, s->width - 1), bv_resize(t, s->y, wide, false), false);
    s->y = bv_resize(t, s->y, s->width, false);
    term shifted = apply(t, make, s->x, s->y);
    poison_if(t, s, FLAG_NUW, term_differs(t, s->x, bv_apply(t, Z3_mk_bvlshr, shifted, s->y)));
    poison_if(t, s, FLAG_NSW, term_differs(t, s->x, bv_apply(t, Z3_mk_bvashr, shifted, s->y)));
    poison_if(t, s, FLAG_EXACT, term_differs(t, s->x, bv_apply(t, Z3_mk_bvshl, shifted, s->y)));
    return shifted;
}

static term saturating_shift(terms *t, struct scalar_step *s, bool is_signed)
{
    uint32_t wide = 2 * s->width;
    s->poison = bv_less(t, bv_number(t, s->width, s->width - 1), s->y, false);
    term exact = apply(t, Z3_mk_bvshl, bv_resize(t, s->x, wide, is_signed), bv_resize(t, s->y, wide, false));
    return saturate(t, exact, s->width, is_signed);
}

static term divide(struct side *side, term x, term y, bool is_signed, bool wants_remainder)
{
    static binary_maker *const makers[2][2] = {{Z3_mk_bvudiv, Z3_mk_bvurem}, {Z3_mk_bvsdiv, Z3_mk_bvsrem}};
    static const char *const names[2][2] = {{"udiv", "urem"}, {"sdiv", "srem"}};
    terms *t = side->t;
    uint32_t width = bv_width(t, x);
    uint64_t number;
    if (side->query->is_exact || (bv_is_number(t, x, &number) && bv_is_number(t, y, &number))) {
        terms_spend(t, (uint64_t)width * width);
        return bv_apply(t, makers[is_signed][wants_remainder], x, y);
    }
    side->query->was_inexact = true;
    uint32_t common = width > COMMON_DIVISION_BITS ? width : COMMON_DIVISION_BITS;
    term operands[] = {bv_resize(t, x, common, is_signed), bv_resize(t, y, common, is_signed)};
    return bv_slice(t, bv_uninterpreted(t, names[is_signed][wants_remainder], operands, 2, common), 0, width);
}

static term wide_division(struct side *side, struct scalar_step *s)
{
    terms *t = side->t;
    side_forbid(side, bool_not(t, bv_less(t, s->x, s->z, false)));
    term dividend = bv_concat(t, s->x, s->y);
    return bv_slice(t, divide(side, dividend, bv_resize(t, s->z, 2 * s->width, false), false, false), 0, s->width);
}

static term division(struct side *side, struct scalar_step *s, bool is_signed, bool wants_remainder)
{
    terms *t = side->t;
    side_forbid(side, bv_is_zero(t, s->y));
    if (is_signed)
        side_forbid(side, bool_and(t, term_equal(t, s->x, least(t, s->width, true)), bv_is_zero(t, bv_not(t, s->y))));
    if (s->flags & FLAG_EXACT)
        s->poison = bool_not(t, bv_is_zero(t, divide(side, s->x, s->y, is_signed, true)));
    return divide(side, s->x, s->y, is_signed, wants_remainder);
}

static term funnel_shift(terms *t, const struct scalar_step *s, bool is_left)
{
    term amount = bv_apply(t, Z3_mk_bvurem, s->z, bv_number(t, s->width, s->width));
    term shifted = apply(t, is_left ? Z3_mk_bvshl : Z3_mk_bvlshr, bv_concat(t, s->x, s->y),
                         bv_resize(t, amount, 2 * s->width, false));
    return bv_slice(t, shifted, is_left ? s->width : 0, s->width);
}

static term fixed_point_product(terms *t, struct scalar_step *s, bool is_signed, bool saturates)
{
    term product = bv_resize(t, widened(t, s, Z3_mk_bvmul, s->width, is_signed), 2 * s->width + 1, is_signed);
    term exact = bv_slice(t, product, s->detail, 2 * s->width + 1 - s->detail);
    /* LLVM leaves overflow undefined. This node has no chain and may run ahead of its guard, so it is only poison. */
    s->poison = saturates ? t->no : does_not_fit(t, exact, s->width, is_signed);
    return saturate(t, exact, s->width, is_signed);
}

static term fixed_point_quotient(struct side *side, const struct scalar_step *s, bool is_signed, bool saturates)
{
    terms *t = side->t;
    uint32_t wide = s->width + s->detail + 1;
    term x = bv_concat(t, bv_resize(t, s->x, s->width + 1, is_signed), s->detail ? bv_number(t, s->detail, 0) : NULL);
    term y = bv_resize(t, s->y, wide, is_signed);
    side_forbid(side, bv_is_zero(t, y));
    term exact = divide(side, x, y, is_signed, false);
    if (is_signed) {
        term rounded_up = bool_and(t, bool_not(t, bv_is_zero(t, divide(side, x, y, true, true))),
                                   bv_is_negative(t, bv_apply(t, Z3_mk_bvxor, x, y)));
        exact = bv_apply(t, Z3_mk_bvsub, exact, bv_from_bool(t, wide, rounded_up));
    }
    if (saturates)
        return saturate(t, exact, s->width, is_signed);
    side_forbid(side, does_not_fit(t, exact, s->width, is_signed));
    return bv_slice(t, exact, 0, s->width);
}

/* Halves are added in as few bits as hold the sum, which the solver finds far easier than one long row. */
static term count_ones(terms *t, term x)
{
    uint32_t width = bv_width(t, x);
    if (width == 1)
        return x;
    term low = count_ones(t, bv_slice(t, x, 0, (width + 1) / 2));
    term high = count_ones(t, bv_slice(t, x, (width + 1) / 2, width / 2));
    uint32_t sum_width = bv_width(t, low) + 1;
    return bv_apply(t, Z3_mk_bvadd, bv_resize(t, low, sum_width, false), bv_resize(t, high, sum_width, false));
}

static term count_zeros(terms *t, struct scalar_step *s, bool is_leading)
{
    uint32_t count_width = s->width < 32 ? s->width : 32;
    term count = bv_number(t, count_width, s->width);
    for (uint32_t zeros = s->width; zeros--;)
        count = term_if(t, bv_bit(t, s->x, is_leading ? s->width - 1 - zeros : zeros), bv_number(t, count_width, zeros),
                        count);
    poison_if(t, s, FLAG_EDGE_POISON, bv_is_zero(t, s->x));
    return bv_resize(t, count, s->width, false);
}

static term reverse(terms *t, term x, uint32_t unit)
{
    term reversed = NULL;
    for (uint32_t low = 0; low < bv_width(t, x); low += unit)
        reversed = bv_concat(t, reversed, bv_slice(t, x, low, unit));
    return reversed;
}

static term carryless_product(terms *t, const struct scalar_step *s)
{
    term none = bv_number(t, s->width, 0);
    term product = none;
    for (uint32_t bit = 0; bit < s->width; bit++) {
        term row = bv_apply(t, Z3_mk_bvshl, s->x, bv_number(t, s->width, bit));
        product = bv_apply(t, Z3_mk_bvxor, product, term_if(t, bv_bit(t, s->y, bit), row, none));
    }
    return product;
}

static term integer_test(terms *t, unsigned test, term x, term y)
{
    bool is_signed = test & TEST_SIGNED;
    switch (test & ~(unsigned)TEST_SIGNED) {
    case TEST_EQ: return term_equal(t, x, y);
    case TEST_NE: return term_differs(t, x, y);
    case TEST_ULT: return bv_less(t, x, y, is_signed);
    case TEST_UGT: return bv_less(t, y, x, is_signed);
    case TEST_UGE: return bool_not(t, bv_less(t, x, y, is_signed));
    default: return bool_not(t, bv_less(t, y, x, is_signed));
    }
}

static term first_if(terms *t, const struct scalar_step *s, unsigned test)
{
    return term_if(t, integer_test(t, test, s->x, s->y), s->x, s->y);
}

static term three_way(terms *t, const struct scalar_step *s, bool is_signed)
{
    return term_if(t, bv_less(t, s->x, s->y, is_signed), bv_ones(t, s->width, 0, s->width),
                   bv_from_bool(t, s->width, term_differs(t, s->x, s->y)));
}

static term encode_arithmetic(struct side *side, struct scalar_step *s)
{
    terms *t = side->t;
    switch (s->op) {
    case OP_ADD: return wrapping(t, s, Z3_mk_bvadd);
    case OP_SUB: return wrapping(t, s, Z3_mk_bvsub);
    case OP_MUL: return wrapping(t, s, Z3_mk_bvmul);
    case OP_UMULH:
    case OP_SMULH: return bv_slice(t, widened(t, s, Z3_mk_bvmul, s->width, s->op == OP_SMULH), s->width, s->width);
    case OP_UDIV:
    case OP_SDIV: return division(side, s, s->op == OP_SDIV, false);
    case OP_UDIV_WIDE: return wide_division(side, s);
    case OP_UREM:
    case OP_SREM: return division(side, s, s->op == OP_SREM, true);
    case OP_UADDO:
    case OP_SADDO: return with_overflow(t, s, Z3_mk_bvadd, s->op == OP_SADDO);
    case OP_USUBO:
    case OP_SSUBO: return with_overflow(t, s, Z3_mk_bvsub, s->op == OP_SSUBO);
    case OP_UMULO:
    case OP_SMULO: return with_overflow(t, s, Z3_mk_bvmul, s->op == OP_SMULO);
    case OP_ADD_CARRY:
    case OP_ADDC:
    case OP_ADDE: return with_carry(t, s, Z3_mk_bvadd);
    case OP_SUB_BORROW:
    case OP_SUBC:
    case OP_SUBE: return with_carry(t, s, Z3_mk_bvsub);
    case OP_UADD_SAT: return saturate(t, widened(t, s, Z3_mk_bvadd, 2, false), s->width, false);
    case OP_SADD_SAT: return saturate(t, widened(t, s, Z3_mk_bvadd, 1, true), s->width, true);
    case OP_USUB_SAT: return saturate(t, widened(t, s, Z3_mk_bvsub, 1, false), s->width, false);
    case OP_SSUB_SAT: return saturate(t, widened(t, s, Z3_mk_bvsub, 1, true), s->width, true);
    case OP_UMUL_FIX:
    case OP_SMUL_FIX: return fixed_point_product(t, s, s->op == OP_SMUL_FIX, false);
    case OP_UMUL_FIX_SAT:
    case OP_SMUL_FIX_SAT: return fixed_point_product(t, s, s->op == OP_SMUL_FIX_SAT, true);
    case OP_UDIV_FIX:
    case OP_SDIV_FIX: return fixed_point_quotient(side, s, s->op == OP_SDIV_FIX, false);
    case OP_UDIV_FIX_SAT:
    case OP_SDIV_FIX_SAT: return fixed_point_quotient(side, s, s->op == OP_SDIV_FIX_SAT, true);
    case OP_ABS:
        poison_if(t, s, FLAG_EDGE_POISON, term_equal(t, s->x, least(t, s->width, true)));
        return term_if(t, bv_is_negative(t, s->x), bv_negate(t, s->x), s->x);
    default: return NULL;
    }
}

static term encode_bits(terms *t, struct scalar_step *s)
{
    switch (s->op) {
    case OP_AND: return apply(t, Z3_mk_bvand, s->x, s->y);
    case OP_XOR: return apply(t, Z3_mk_bvxor, s->x, s->y);
    case OP_OR:
        poison_if(t, s, FLAG_DISJOINT, bool_not(t, bv_is_zero(t, bv_apply(t, Z3_mk_bvand, s->x, s->y))));
        return apply(t, Z3_mk_bvor, s->x, s->y);
    case OP_SHL: return shift(t, s, Z3_mk_bvshl);
    case OP_LSHR: return shift(t, s, Z3_mk_bvlshr);
    case OP_ASHR: return shift(t, s, Z3_mk_bvashr);
    case OP_USHL_SAT:
    case OP_SSHL_SAT: return saturating_shift(t, s, s->op == OP_SSHL_SAT);
    case OP_FSHL:
    case OP_FSHR: return funnel_shift(t, s, s->op == OP_FSHL);
    case OP_CTPOP: return bv_resize(t, count_ones(t, s->x), s->width, false);
    case OP_CTLZ:
    case OP_CTTZ: return count_zeros(t, s, s->op == OP_CTLZ);
    case OP_CLMUL: return carryless_product(t, s);
    case OP_BSWAP: return reverse(t, s->x, 8);
    case OP_BITREVERSE: return reverse(t, s->x, 1);
    case OP_SEXT_LOW: return bv_resize(t, bv_slice(t, s->x, 0, s->detail), s->width, true);
    case OP_SEXT: return bv_resize(t, s->x, s->width, true);
    case OP_ZEXT: poison_if(t, s, FLAG_NNEG, bv_is_negative(t, s->x)); return bv_resize(t, s->x, s->width, false);
    case OP_TRUNC:
        poison_if(t, s, FLAG_NUW, does_not_fit(t, s->x, s->width, false));
        poison_if(t, s, FLAG_NSW, does_not_fit(t, s->x, s->width, true));
        return bv_slice(t, s->x, 0, s->width);
    default: return NULL;
    }
}

static term encode_comparison(terms *t, const struct scalar_step *s)
{
    switch (s->op) {
    case OP_ICMP:
    case OP_ICMP_MASK:
        return bv_resize(t, bv_from_bool(t, 1, integer_test(t, s->detail, s->x, s->y)), s->width,
                         s->op == OP_ICMP_MASK);
    case OP_UMIN: return first_if(t, s, TEST_ULT);
    case OP_UMAX: return first_if(t, s, TEST_UGT);
    case OP_SMIN: return first_if(t, s, TEST_SLT);
    case OP_SMAX: return first_if(t, s, TEST_SGT);
    case OP_UCMP:
    case OP_SCMP: return three_way(t, s, s->op == OP_SCMP);
    default: return NULL;
    }
}

term encode_integer(struct side *side, struct scalar_step *s)
{
    term result = encode_arithmetic(side, s);
    result = result ? result : encode_bits(side->t, s);
    return result ? result : encode_comparison(side->t, s);
}
