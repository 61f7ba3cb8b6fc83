/* What the float operations mean, on one lane.
 *
 * Those that only look at bits (signs, comparisons, classes) are spelled in bits. Those that round are functions that
 * both sides share: uninterpreted at first, which is enough when both do the same arithmetic, and from Z3's theory of
 * floats in an exact query. The libm functions, x86_fp80 and ppc_fp128 always stay uninterpreted. */
#include "tools/prove/side.h"

enum { FLAGS_THAT_POISON = FLAG_NNAN | FLAG_NINF, ROUNDING_COST = 1 << 14 };

static bool is_float(const terms *t, type_id type)
{
    return type_at(t->context, type)->kind == KIND_FLOAT;
}

static bool is_ieee(const terms *t, type_id type)
{
    return is_float(t, type) && type != TYPE_X86_FP80 && type != TYPE_PPC_FP128;
}

static term magnitude(terms *t, term x)
{
    return bv_slice(t, x, 0, bv_width(t, x) - 1);
}

static term with_sign(terms *t, term x, term is_negative)
{
    return bv_concat(t, bv_from_bool(t, 1, is_negative), magnitude(t, x));
}

static term infinite_magnitude(terms *t, type_id type)
{
    uint32_t width = type_at(t->context, type)->bits - 1;
    return bv_ones(t, width, type_float_format(type).fraction_bits, width);
}

/* A ppc_fp128 is what its larger double is. */
static term is_nan(terms *t, type_id type, term x)
{
    if (type == TYPE_PPC_FP128)
        return is_nan(t, TYPE_DOUBLE, bv_slice(t, x, 0, 64));
    return bv_less(t, infinite_magnitude(t, type), magnitude(t, x), false);
}

static term is_infinite(terms *t, type_id type, term x)
{
    if (type == TYPE_PPC_FP128)
        return is_infinite(t, TYPE_DOUBLE, bv_slice(t, x, 0, 64));
    return term_equal(t, infinite_magnitude(t, type), magnitude(t, x));
}

static term is_signalling(terms *t, type_id type, term x)
{
    return bool_and(t, is_nan(t, type, x), bool_not(t, bv_bit(t, x, type_float_format(type).fraction_bits - 1)));
}

/* The function that both sides share for this operation and these types. `aspect` tells several apart. */
static term shared(terms *t, const struct scalar_step *s, const char *aspect, uint32_t width)
{
    const char *name =
        scratch_format(t->context, "%s %s %u %u %u", op_table[s->op].name, aspect, s->from, s->to, s->detail);
    return bv_uninterpreted(t, name, (term[]){s->x, s->y, s->z}, s->z ? 3 : s->y ? 2 : 1, width);
}

/* A matter that the operation may decide either way. A machine decides it by the operands. */
static term either_way(struct side *side, const struct scalar_step *s, const char *aspect)
{
    term decision = shared(side->t, s, aspect, 1);
    return bv_bit(side->t, side_is_original(side) ? side_choose(side, decision) : decision, 0);
}

static term some_nan(terms *t, const struct scalar_step *s)
{
    uint32_t payload = type_float_format(s->to).fraction_bits - 1;
    uint32_t fixed = s->width - 1 - payload;
    return bv_overwrite(t, shared(t, s, "NaN", s->width), payload, bv_ones(t, fixed, 0, fixed));
}

/* A NaN that an operation makes has any sign and payload. */
static term leaving_nan_open(terms *t, struct scalar_step *s, term result)
{
    if (is_ieee(t, s->to))
        s->open = term_if(t, is_nan(t, s->to, result),
                          bv_not(t, bv_ones(t, s->width, type_float_format(s->to).fraction_bits - 1, s->width - 1)),
                          bv_number(t, s->width, 0));
    return result;
}

/* As unsigned integers these are in the floats' order, with -0 below +0. */
static term order_key(terms *t, term x)
{
    return term_if(t, bv_is_negative(t, x), bv_not(t, x), with_sign(t, x, t->yes));
}

static term are_zeros(terms *t, term x, term y)
{
    return bool_and(t, bv_is_zero(t, magnitude(t, x)), bv_is_zero(t, magnitude(t, y)));
}

/* The one outcome of a comparison, as a TEST_ bit. */
static term outcome(struct side *side, type_id type, term x, term y)
{
    terms *t = side->t;
    if (!is_ieee(t, type)) {
        term index = shared(t, &(struct scalar_step){.op = OP_FCMP, .from = type, .x = x, .y = y}, "outcome", 2);
        return bv_apply(t, Z3_mk_bvshl, bv_number(t, 4, 1), bv_resize(t, index, 4, false));
    }
    term unequal = term_if(t, bv_less(t, order_key(t, x), order_key(t, y), false), bv_number(t, 4, TEST_LESS),
                           bv_number(t, 4, TEST_GREATER));
    term ordered =
        term_if(t, bool_or(t, term_equal(t, x, y), are_zeros(t, x, y)), bv_number(t, 4, TEST_EQUAL), unequal);
    return term_if(t, bool_or(t, is_nan(t, type, x), is_nan(t, type, y)), bv_number(t, 4, TEST_UNORDERED), ordered);
}

term float_test(struct side *side, type_id type, unsigned test, term x, term y)
{
    terms *t = side->t;
    return bool_not(t, bv_is_zero(t, bv_apply(t, Z3_mk_bvand, outcome(side, type, x, y), bv_number(t, 4, test))));
}

/* LLVM's classes: the two NaNs, then from negative infinity up to positive infinity. */
static term is_in_class(terms *t, const struct scalar_step *s)
{
    uint32_t fraction = type_float_format(s->from).fraction_bits;
    term size = magnitude(t, s->x);
    term is_tiny = bv_is_zero(t, bv_slice(t, size, fraction, bv_width(t, size) - fraction));
    term rising_sizes[] = {bv_is_zero(t, size), is_tiny, bool_not(t, is_infinite(t, s->from, s->x)), t->yes};
    term wanted[10];
    for (unsigned i = 0; i < COUNT_OF(wanted); i++)
        wanted[i] = s->detail >> i & 1 ? t->yes : t->no;
    term answer = t->no;
    for (unsigned i = COUNT_OF(rising_sizes); i--;)
        answer = term_if(t, rising_sizes[i], term_if(t, bv_is_negative(t, s->x), wanted[5 - i], wanted[6 + i]), answer);
    return term_if(t, is_nan(t, s->from, s->x), term_if(t, is_signalling(t, s->from, s->x), wanted[0], wanted[1]),
                   answer);
}

static term minimum_or_maximum(struct side *side, struct scalar_step *s, bool is_minimum)
{
    terms *t = side->t;
    term x_is_nan = is_nan(t, s->from, s->x);
    term y_is_nan = is_nan(t, s->from, s->y);
    term takes_x = bv_less(t, order_key(t, is_minimum ? s->x : s->y), order_key(t, is_minimum ? s->y : s->x), false);
    term gives_nan = (s->op == OP_MINIMUM || s->op == OP_MAXIMUM ? bool_or : bool_and)(t, x_is_nan, y_is_nan);
    if (s->op == OP_MINNUM || s->op == OP_MAXNUM) {
        term signals = bool_or(t, is_signalling(t, s->from, s->x), is_signalling(t, s->from, s->y));
        gives_nan = bool_or(t, gives_nan, signals);
        takes_x = term_if(t, are_zeros(t, s->x, s->y), either_way(side, s, "zeros"), takes_x);
    }
    takes_x = bool_or(t, y_is_nan, bool_and(t, bool_not(t, x_is_nan), takes_x));
    return leaving_nan_open(t, s, term_if(t, gives_nan, some_nan(t, s), term_if(t, takes_x, s->x, s->y)));
}

static term encode_in_bits(struct side *side, struct scalar_step *s)
{
    terms *t = side->t;
    if (s->op == OP_FCMP || s->op == OP_FCMP_MASK)
        return bv_resize(t, bv_from_bool(t, 1, float_test(side, s->from, s->detail, s->x, s->y)), s->width,
                         s->op == OP_FCMP_MASK);
    if (s->from == TYPE_PPC_FP128)
        return NULL;
    switch (s->op) {
    case OP_FNEG: return with_sign(t, s->x, bool_not(t, bv_is_negative(t, s->x)));
    case OP_FABS: return with_sign(t, s->x, t->no);
    case OP_COPYSIGN: return with_sign(t, s->x, bv_is_negative(t, s->y));
    default: break;
    }
    switch (is_ieee(t, s->from) ? s->op : OP_COUNT) {
    case OP_IS_FPCLASS: return bv_from_bool(t, s->width, is_in_class(t, s));
    case OP_CANONICALIZE: return leaving_nan_open(t, s, term_if(t, is_nan(t, s->from, s->x), some_nan(t, s), s->x));
    case OP_MINNUM:
    case OP_MINIMUM:
    case OP_MINIMUMNUM: return minimum_or_maximum(side, s, true);
    case OP_MAXNUM:
    case OP_MAXIMUM:
    case OP_MAXIMUMNUM: return minimum_or_maximum(side, s, false);
    default: return NULL;
    }
}

static Z3_sort float_sort(terms *t, type_id type)
{
    struct float_format format = type_float_format(type);
    return Z3_mk_fpa_sort(t->z3, format.exponent_bits, format.fraction_bits + 1);
}

static term as_float(terms *t, type_id type, term bits)
{
    return bits ? term_checked(t, Z3_mk_fpa_to_fp_bv(t->z3, bits, float_sort(t, type))) : NULL;
}

/* The result in Z3's theory, or NULL if that has no such operation. */
static term rounded_in_theory(terms *t, const struct scalar_step *s)
{
    Z3_context z3 = t->z3;
    term nearest = Z3_mk_fpa_rne(z3);
    if (s->op == OP_UITOFP || s->op == OP_SITOFP)
        return (s->op == OP_SITOFP ? Z3_mk_fpa_to_fp_signed : Z3_mk_fpa_to_fp_unsigned)(z3, nearest, s->x,
                                                                                        float_sort(t, s->to));
    if (!is_ieee(t, s->from) || op_table[s->op].shape == SHAPE_FLOAT_SCALE)
        return NULL;
    term x = as_float(t, s->from, s->x);
    term y = as_float(t, s->from, s->y);
    switch (s->op) {
    case OP_FADD: return Z3_mk_fpa_add(z3, nearest, x, y);
    case OP_FSUB: return Z3_mk_fpa_sub(z3, nearest, x, y);
    case OP_FMUL: return Z3_mk_fpa_mul(z3, nearest, x, y);
    case OP_FDIV: return Z3_mk_fpa_div(z3, nearest, x, y);
    case OP_SQRT: return Z3_mk_fpa_sqrt(z3, nearest, x);
    case OP_FLOOR: return Z3_mk_fpa_round_to_integral(z3, Z3_mk_fpa_rtn(z3), x);
    case OP_CEIL: return Z3_mk_fpa_round_to_integral(z3, Z3_mk_fpa_rtp(z3), x);
    case OP_FTRUNC: return Z3_mk_fpa_round_to_integral(z3, Z3_mk_fpa_rtz(z3), x);
    case OP_ROUND: return Z3_mk_fpa_round_to_integral(z3, Z3_mk_fpa_rna(z3), x);
    case OP_ROUNDEVEN:
    case OP_RINT:
    case OP_NEARBYINT: return Z3_mk_fpa_round_to_integral(z3, nearest, x);
    case OP_FPEXT:
    case OP_FPTRUNC: return Z3_mk_fpa_to_fp_float(z3, nearest, x, float_sort(t, s->to));
    default: return NULL;
    }
}

static term rounded(struct side *side, struct scalar_step *s)
{
    terms *t = side->t;
    term exact = is_ieee(t, s->to) ? rounded_in_theory(t, s) : NULL;
    if (s->second_width)
        s->second = shared(t, s, "second", s->second_width);
    if (!exact || !side->query->is_exact) {
        side->query->was_inexact |= exact != NULL;
        return leaving_nan_open(t, s, shared(t, s, "result", s->width));
    }
    terms_spend(t, ROUNDING_COST);
    term bits = term_checked(t, Z3_mk_fpa_to_ieee_bv(t->z3, exact));
    return leaving_nan_open(t, s, term_if(t, Z3_mk_fpa_is_nan(t->z3, exact), some_nan(t, s), bits));
}

static term fused_or_not(struct side *side, struct scalar_step *s)
{
    struct scalar_step part = *s;
    part.op = OP_FMA;
    term fused = rounded(side, &part);
    part = (struct scalar_step){.op = OP_FMUL, .x = s->x, .y = s->y, .from = s->from, .to = s->to, .width = s->width};
    part.x = rounded(side, &part);
    part.op = OP_FADD;
    part.y = s->z;
    return leaving_nan_open(side->t, s, term_if(side->t, either_way(side, s, "fused"), fused, rounded(side, &part)));
}

/* The size of a float's whole part, in one bit more than `width`; all ones if that is too few. */
static term whole_magnitude(terms *t, type_id type, term x, uint32_t width)
{
    struct float_format format = type_float_format(type);
    uint32_t bias = (1U << (format.exponent_bits - 1)) - 1;
    uint32_t wide = width + format.fraction_bits + 32;
    term exponent = bv_resize(t, bv_slice(t, x, format.fraction_bits, format.exponent_bits), 32, false);
    term power = bv_offset(t, exponent, -(uint64_t)bias);
    term significand = bv_concat(t, bv_number(t, 1, 1), bv_slice(t, x, 0, format.fraction_bits));
    term scaled = bv_apply(t, Z3_mk_bvshl, bv_resize(t, significand, wide, false), bv_resize(t, power, wide, false));
    term is_huge = bv_less(t, bv_number(t, 32, width < bias ? width : bias), power, true);
    term whole =
        term_if(t, is_huge, bv_ones(t, width + 1, 0, width + 1), bv_slice(t, scaled, format.fraction_bits, width + 1));
    return term_if(t, bv_is_negative(t, power), bv_number(t, width + 1, 0), whole);
}

static term to_integer(terms *t, struct scalar_step *s, bool is_signed, bool saturates)
{
    if (!is_ieee(t, s->from)) {
        s->poison = saturates ? t->no : bv_bit(t, shared(t, s, "poison", 1), 0);
        return shared(t, s, "result", s->width);
    }
    term is_negative = bv_is_negative(t, s->x);
    term size = bv_resize(t, whole_magnitude(t, s->from, s->x, s->width), s->width + 2, false);
    term exact = term_if(t, is_negative, bv_negate(t, size), size);
    term result = bv_slice(t, exact, 0, s->width);
    term overflows = term_differs(t, exact, bv_resize(t, result, s->width + 2, is_signed));
    if (!saturates) {
        s->poison = overflows;
        return result;
    }
    term greatest = bv_ones(t, s->width, 0, s->width - is_signed);
    result = term_if(t, overflows, term_if(t, is_negative, bv_not(t, greatest), greatest), result);
    return term_if(t, is_nan(t, s->from, s->x), bv_number(t, s->width, 0), result);
}

static term encode_strictly(struct side *side, struct scalar_step *s)
{
    term result = encode_in_bits(side, s);
    switch (result ? OP_COUNT : s->op) {
    case OP_COUNT: return result;
    case OP_FPTOUI:
    case OP_FPTOSI: return to_integer(side->t, s, s->op == OP_FPTOSI, false);
    case OP_FPTOUI_SAT:
    case OP_FPTOSI_SAT: return to_integer(side->t, s, s->op == OP_FPTOSI_SAT, true);
    case OP_FMULADD: return fused_or_not(side, s);
    default: return rounded(side, s);
    }
}

term float_breaks_promise(terms *t, unsigned flags, type_id type, term x)
{
    if (!x || !is_float(t, type))
        return t->no;
    return bool_or(t, flags & FLAG_NNAN ? is_nan(t, type, x) : t->no,
                   flags & FLAG_NINF ? is_infinite(t, type, x) : t->no);
}

term float_both_nan(terms *t, type_id type, term x, term y)
{
    return is_ieee(t, type) ? bool_and(t, is_nan(t, type, x), is_nan(t, type, y)) : t->no;
}

term float_relaxed(struct side *side, unsigned flags, term strict)
{
    flags &= FLAGS_FAST_MATH & ~FLAGS_THAT_POISON;
    if (!flags)
        return strict;
    return term_if(side->t, side_promise(side, flags, strict), strict, bv_fresh(side->t, bv_width(side->t, strict)));
}

term encode_float(struct side *side, struct scalar_step *s)
{
    terms *t = side->t;
    if (!is_float(t, s->from) && !is_float(t, s->to))
        return NULL;
    term result = encode_strictly(side, s);
    term operands[] = {s->x, op_table[s->op].shape == SHAPE_FLOAT_SCALE ? NULL : s->y, s->z};
    for (unsigned i = 0; i < COUNT_OF(operands); i++)
        s->poison = bool_or(t, s->poison, float_breaks_promise(t, s->flags, s->from, operands[i]));
    s->poison = bool_or(t, s->poison, float_breaks_promise(t, s->flags, s->to, result));
    if (s->flags & FLAG_NNEG)
        s->poison = bool_or(t, s->poison, bv_is_negative(t, s->x));
    return float_relaxed(side, s->flags, result);
}
