/* Conversions in integer arithmetic, for any format and any width. Each rounds once. */
#include "legalize/runtime/soft_float.h"

/* A wider integer is passed in memory, to one routine for all widths. */
enum { MOST_LIMBS_BY_VALUE = 4 };

/* A NaN keeps what fits of its payload. */
static value convert_special(builder *b, const struct soft_format *from, const struct soft_format *to, value bits)
{
    value payload = resize_sticky(b, shift_left(b, bits, from->width - from->fraction_bits), to->word);
    value nan = bit_or(b, shift_right(b, payload, to->width - to->fraction_bits), soft_nan(b, to));
    value magnitude = choose(b, soft_is_nan(b, from, bits), nan, soft_infinity(b, to));
    return soft_signed(b, to, soft_sign(b, from, bits), magnitude);
}

static value soft_resize(builder *b, const operation *o)
{
    struct soft_format from = soft_format_of(b, type_of(b, o->in[0]));
    struct soft_format to = soft_format_of(b, o->types[0]);
    value bits = soft_bits(b, &from, o->in[0]);
    WHEN (b, soft_is_unusual(b, &from, bits)) {
        value nothing = zero(b, to.word);
        RETURN_IF(b, soft_is_zero(b, &from, bits), soft_signed(b, &to, soft_sign(b, &from, bits), nothing));
        RETURN_IF(b, soft_is_special(b, &from, bits), convert_special(b, &from, &to, bits));
    }
    struct soft_number n = soft_unpack(b, &from, bits);
    n.sign = resize(b, n.sign, to.counter, EXTEND_ZERO);
    n.exponent = plus(b, resize(b, n.exponent, to.counter, EXTEND_SIGN), (int64_t)to.bias - from.bias);
    n.significand = resize_sticky(b, n.significand, to.word);
    bool is_exact = to.exponent_bits > from.exponent_bits && to.fraction_bits >= from.fraction_bits;
    return is_exact ? soft_pack(b, &to, n) : soft_round(b, &to, n, o->detail);
}

static value top_limb(builder *b, value x)
{
    if (is_legal_type(b, type_of(b, x)))
        return x;
    return resize(b, shift_right(b, x, bits_of(b, x) - type_bits(b, b->target->widest)), b->target->widest, EXTEND_ANY);
}

/* x * 2^scale. The scale is an i32. */
static value scaled_integer_to_float(builder *b, const operation *o, value x, value scale)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    value sign = zero(b, f.counter);
    WHEN (b, o->op == OP_SITOFP ? is_negative(b, x) : sign, &x, &sign) {
        x = negate(b, x);
        sign = constant(b, f.counter, 1);
    }
    RETURN_IF(b, compare_to(b, x, TEST_EQ, 0), zero(b, f.type));
    value exponent = plus(b, scale, (int64_t)f.bias + bits_of(b, x) - 1);
    uint32_t limb_bits = bits_of(b, top_limb(b, x));
    if (limb_bits < bits_of(b, x)) {
        WHILE (b, compare_to(b, top_limb(b, x), TEST_EQ, 0), &x, &exponent) {
            x = shift_left(b, x, limb_bits);
            exponent = plus(b, exponent, -(int64_t)limb_bits);
        }
    }
    value zeros = zeros_above(b, top_limb(b, x));
    exponent = subtract(b, exponent, like(b, exponent, zeros));
    if (type_bits(b, f.counter) < 32)
        exponent = binary(b, OP_UMIN, exponent, number(b, exponent, f.top_field));
    value top = resize_sticky(b, shift_slightly(b, OP_SHL, x, zeros), f.word);
    struct soft_number n = {sign, resize(b, exponent, f.counter, EXTEND_ZERO),
                            bit_or(b, shift_right(b, top, 1), low_bits(b, top, 1))};
    return soft_round(b, &f, n, o->detail);
}

static value soft_from_integer(builder *b, const operation *o)
{
    return scaled_integer_to_float(b, o, o->in[0], zero(b, TYPE_I32));
}

/* Enough that all but the top one hold the float's bits and two more. */
static uint32_t window_limbs(builder *b, type_id type)
{
    uint32_t limb_bits = type_bits(b, b->target->widest);
    return 1 + round_up(type_float_format(type).fraction_bits + 3, limb_bits) / limb_bits;
}

/* Whether the limb at that place does more than extend the one below it. */
static value limb_matters(builder *b, enum op op, value array, value offset, int32_t more)
{
    value limb = read_limb(b, array, offset, more);
    value extension = op == OP_SITOFP ? sign_mask(b, read_limb(b, array, offset, more - 1)) : number(b, limb, 0);
    return compare(b, TEST_NE, limb, extension);
}

/* (array, the offset of its top window). The window slides down to the first limb that matters, and those below it
 * only set its last bit. That rounds to odd, in two's complement too. */
static value limbs_to_float(builder *b, const operation *o)
{
    int32_t count = (int32_t)window_limbs(b, o->types[0]);
    value array = o->in[0];
    value start = o->in[1];
    WHILE (b, is_nonzero(b, start), &start) {
        BREAK_IF(b, limb_matters(b, o->op, array, start, count - 1));
        start = subtract(b, start, array_offset(b, 1));
    }
    value rest = zero(b, b->target->widest);
    value below = start;
    WHILE (b, is_nonzero(b, below), &below, &rest) {
        below = subtract(b, below, array_offset(b, 1));
        rest = read_limb(b, array, below, 0);
        BREAK_IF(b, rest);
    }
    type_id type = type_int(b->context, (uint64_t)count * bits_of(b, rest));
    value window = resize(b, is_nonzero(b, rest), type, EXTEND_ZERO);
    for (int32_t i = 0; i < count; i++) {
        value limb = like(b, window, read_limb(b, array, start, i));
        window = bit_or(b, window, shift_left(b, limb, (uint64_t)i * bits_of(b, rest)));
    }
    return scaled_integer_to_float(b, o, window, shift_left(b, resize(b, start, TYPE_I32, EXTEND_ZERO), 3));
}

/* A float of at least one, as whole * 2^excess. */
struct integral {
    value sign, whole, excess;
};

/* Returns from the routine, with `nothing`, if the float is below one. */
static struct integral integral_part(builder *b, const struct soft_format *f, value x, value nothing)
{
    value bits = soft_bits(b, f, x);
    value field = soft_field(b, f, bits);
    RETURN_IF(b, compare_to(b, field, TEST_ULT, f->bias), nothing);
    value leading_one = constant_ones(b, f->word, f->fraction_bits, f->fraction_bits + 1);
    return (struct integral){soft_sign(b, f, bits), bit_or(b, low_bits(b, bits, f->fraction_bits), leading_one),
                             plus(b, field, -(int64_t)(f->bias + f->fraction_bits))};
}

static value without_fraction(builder *b, struct integral n)
{
    return binary(b, OP_LSHR, n.whole, like(b, n.whole, negate(b, n.excess)));
}

/* Towards zero. It serves signed and unsigned alike, and gives poison for nothing that fits. */
static value soft_to_integer(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, type_of(b, o->in[0]));
    type_id type = o->types[0];
    struct integral n = integral_part(b, &f, o->in[0], zero(b, type));
    if (type_bits(b, type) > f.fraction_bits + 1) {
        WHEN (b, compare_to(b, n.excess, TEST_SGT, 0)) {
            value wide = resize(b, negate_if(b, n.sign, n.whole), type, EXTEND_SIGN);
            give(b, binary(b, OP_SHL, wide, like(b, wide, n.excess)));
        }
    }
    return resize(b, negate_if(b, n.sign, without_fraction(b, n)), type, EXTEND_SIGN);
}

/* (x, an array of zeros, its size). The array has room for a window beyond its end. */
static value soft_to_limbs(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, type_of(b, o->in[0]));
    type_id limb = b->target->widest;
    int32_t count = (int32_t)window_limbs(b, f.type);
    struct integral n = integral_part(b, &f, o->in[0], 0);
    WHEN (b, is_negative(b, n.excess), &n.whole, &n.excess) {
        n.whole = without_fraction(b, n);
        n.excess = zero(b, f.counter);
    }
    type_id type = type_int(b->context, (uint64_t)count * type_bits(b, limb));
    value window = shift_slightly(b, OP_SHL, resize(b, negate_if(b, n.sign, n.whole), type, EXTEND_SIGN), n.excess);
    value bytes = resize(b, shift_right(b, n.excess, 3), TYPE_I32, EXTEND_ZERO);
    RETURN_IF(b, compare(b, TEST_UGE, bytes, like(b, bytes, o->in[2])), 0);
    value at = bit_and(b, like(b, o->in[2], bytes), negate(b, array_offset(b, 1)));
    for (int32_t i = 0; i < count; i++) {
        value rest = shift_right(b, window, (uint64_t)i * type_bits(b, limb));
        write_limb(b, o->in[1], at, i, resize(b, rest, limb, EXTEND_ANY));
    }
    RETURN_IF(b, compare_to(b, n.sign, TEST_EQ, 0), 0);
    WHILE (b, compare(b, TEST_NE, at, o->in[2]), &at) {
        write_limb(b, o->in[1], at, count, all_ones(b, limb));
        at = add(b, at, array_offset(b, 1));
    }
    return 0;
}

/* How many limbs of the integer go through memory: all, or none. Only a rule can see them. */
static uint32_t limbs_in_memory(builder *b, type_id integer, type_id real)
{
    uint32_t window = window_limbs(b, real);
    uint32_t count = type_bits(b, integer) / type_bits(b, b->target->widest);
    return b->engine && count > larger(window, MOST_LIMBS_BY_VALUE) && fits_limb_array(b, count + window) ? count : 0;
}

static value convert_from_limbs(builder *b, const operation *o, const char *stem, uint32_t count)
{
    struct parts x = limbs(b, o->in[0], EXTEND_ANY);
    value in[] = {limb_array(b, count), array_offset(b, count - window_limbs(b, o->types[0]))};
    for (uint32_t i = 0; i < count; i++)
        write_limb(b, in[0], 0, (int32_t)i, unary(b, OP_FREEZE, x.at[i]));
    return call_generated(b, stem, &(operation){o->op, 0, o->detail, 2, 1, in, o->types}, limbs_to_float);
}

static value convert_to_limbs(builder *b, const operation *o, uint32_t count)
{
    value array = limb_array(b, count + window_limbs(b, type_of(b, o->in[0])));
    for (uint32_t i = 0; i < count; i++)
        write_limb(b, array, 0, (int32_t)i, zero(b, b->target->widest));
    value in[] = {o->in[0], array, array_offset(b, count)};
    call_generated(b, "fptosi.limbs", &(operation){o->op, 0, 0, 3, 0, in, NULL}, soft_to_limbs);
    struct parts result = new_parts(b, count);
    for (uint32_t i = 0; i < count; i++)
        result.at[i] = read_limb(b, array, 0, (int32_t)i);
    return from_limbs(b, o->types[0], result);
}

value soft_convert(builder *b, enum op op, type_id type, value x, enum rounding mode)
{
    operation o = {op, 0, mode, 1, 1, &x, &type};
    const char *stem = rounding_stem(b, op_table[op].name, op == OP_FPTOSI ? ROUND_NEAREST_EVEN : mode);
    if (type == TYPE_PPC_FP128 || type_of(b, x) == TYPE_PPC_FP128)
        return call_generated(b, stem, &o, soft_pair_conversion);
    if (is_float(b, type) && is_float(b, type_of(b, x)))
        return call_generated(b, stem, &o, soft_resize);
    if (is_float(b, type)) {
        uint32_t count = limbs_in_memory(b, type_of(b, x), type);
        return count ? convert_from_limbs(b, &o, stem, count) : call_generated(b, stem, &o, soft_from_integer);
    }
    uint32_t count = limbs_in_memory(b, type, type_of(b, x));
    return count ? convert_to_limbs(b, &o, count) : call_generated(b, stem, &o, soft_to_integer);
}
