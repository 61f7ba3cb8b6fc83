/* Definitions of derived integer arithmetic: high products, overflow, saturation, fixed point, order. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

static value widened(builder *b, value x, uint32_t extra, enum extension extension)
{
    return resize(b, x, integer_like(b, type_of(b, x), (uint64_t)bits_of(b, x) + extra), extension);
}

static value full_product(builder *b, value x, value y, enum extension extension)
{
    return multiply(b, widened(b, x, bits_of(b, x), extension), widened(b, y, bits_of(b, y), extension));
}

/* Four products of halves, none of which can overflow. */
static value high_product_by_halves(builder *b, value x, value y)
{
    uint32_t half = bits_of(b, x) / 2;
    value x_low = low_bits(b, x, half);
    value y_low = low_bits(b, y, half);
    value x_high = shift_right(b, x, half);
    value y_high = shift_right(b, y, half);
    value first = add(b, multiply(b, x_high, y_low), shift_right(b, multiply(b, x_low, y_low), half));
    value second = add(b, multiply(b, x_low, y_high), low_bits(b, first, half));
    return add(b, add(b, multiply(b, x_high, y_high), shift_right(b, first, half)), shift_right(b, second, half));
}

/* A signed high product is the unsigned one, less each factor whose partner is negative. */
static value sign_correction(builder *b, value x, value y)
{
    return add(b, bit_and(b, sign_mask(b, x), y), bit_and(b, sign_mask(b, y), x));
}

/* Doubling the width is no help to a limb, whose double would ask for this very operation. */
static value define_high_product(builder *b, enum op op, value x, value y)
{
    type_id type = type_of(b, x);
    uint32_t bits = type_bits(b, type);
    if (type_scalar(b, type) != b->target->widest && !(type_lanes(b, type) && is_legal_type(b, type))) {
        value product = full_product(b, x, y, op == OP_SMULH ? EXTEND_SIGN : EXTEND_ZERO);
        return resize(b, shift_right(b, product, bits), type, EXTEND_ANY);
    }
    if (b->target->prefers_size && !type_lanes(b, type)) {
        enum extension extension = op == OP_SMULH ? EXTEND_SIGN : EXTEND_ZERO;
        value wide_x = widened(b, x, bits, extension);
        value product = multiply_in_one_step(b, wide_x, widened(b, y, bits, extension));
        if (product)
            return resize(b, shift_right(b, product, bits), type, EXTEND_ANY);
    }
    if (op == OP_SMULH)
        return subtract(b, binary(b, OP_UMULH, x, y), sign_correction(b, x, y));
    if (has(b, OP_SMULH, type))
        return add(b, binary(b, OP_SMULH, x, y), sign_correction(b, x, y));
    return high_product_by_halves(b, x, y);
}

static value define_overflow(builder *b, const operation *o, value x, value y)
{
    type_id type = o->types[1];
    value none = number(b, x, 0);
    value result;
    if (!is_legal_type(b, type) && !type_lanes(b, type) && target_does(b, o->op, o->types[0], b->target->narrowest)) {
        result = build_pair(b, o->op, b->target->narrowest, x, y, 0);
        return both(b, result, from_register(b, type, second_of(b, result), EXTEND_ZERO));
    }
    switch (o->op) {
    case OP_UADDO: result = add(b, x, y); return both(b, result, flag(b, type, TEST_ULT, result, x));
    case OP_USUBO: return both(b, subtract(b, x, y), flag(b, type, TEST_ULT, x, y));
    case OP_SADDO:
        result = add(b, x, y);
        return both(b, result, flag(b, type, TEST_SLT, bit_and(b, bit_xor(b, result, x), bit_xor(b, result, y)), none));
    case OP_SSUBO:
        result = subtract(b, x, y);
        return both(b, result, flag(b, type, TEST_SLT, bit_and(b, bit_xor(b, x, y), bit_xor(b, x, result)), none));
    default: break;
    }
    value high;
    if (is_legal_type(b, o->types[0])) {
        result = multiply(b, x, y);
        high = binary(b, o->op == OP_SMULO ? OP_SMULH : OP_UMULH, x, y);
    } else {
        value product = full_product(b, x, y, o->op == OP_SMULO ? EXTEND_SIGN : EXTEND_ZERO);
        result = resize(b, product, o->types[0], EXTEND_ANY);
        high = resize(b, shift_right(b, product, bits_of(b, x)), o->types[0], EXTEND_ANY);
    }
    return both(b, result, flag(b, type, TEST_NE, high, o->op == OP_SMULO ? sign_mask(b, result) : none));
}

static value define_carry(builder *b, const operation *o)
{
    enum op op = o->op == OP_ADD_CARRY ? OP_UADDO : OP_USUBO;
    value plain = build_pair(b, op, o->types[1], o->in[0], o->in[1], 0);
    value whole = build_pair(b, op, o->types[1], plain, resize(b, o->in[2], o->types[0], EXTEND_ZERO), 0);
    return both(b, whole, bit_or(b, second_of(b, plain), second_of(b, whole)));
}

/* The signed limit on x's side of zero. */
static value limit_towards(builder *b, value x)
{
    return bit_xor(b, sign_mask(b, x), greatest_signed(b, type_of(b, x)));
}

/* A signed sum or difference overflows only on the side of its first operand. */
static value define_signed_saturation(builder *b, enum op checked, value x, value y)
{
    value result = build_pair(b, checked, integer_like(b, type_of(b, x), 1), x, y, 0);
    return choose(b, second_of(b, result), limit_towards(b, x), result);
}

/* A shift lost bits if shifting back does not restore them. */
static value define_saturating_shift(builder *b, enum op back, value x, value amount)
{
    value shifted = binary(b, OP_SHL, x, amount);
    value limit = back == OP_ASHR ? limit_towards(b, x) : all_ones(b, type_of(b, x));
    return choose(b, compare(b, TEST_NE, binary(b, back, shifted, amount), x), limit, shifted);
}

value saturated(builder *b, value wide, type_id type, enum extension extension)
{
    if (extension == EXTEND_ZERO) {
        wide = binary(b, OP_UMIN, wide, resize(b, all_ones(b, type), type_of(b, wide), EXTEND_ZERO));
    } else {
        wide = binary(b, OP_SMIN, wide, resize(b, greatest_signed(b, type), type_of(b, wide), EXTEND_SIGN));
        wide = binary(b, OP_SMAX, wide, resize(b, sign_bit(b, type), type_of(b, wide), EXTEND_SIGN));
    }
    return resize(b, wide, type, EXTEND_ANY);
}

static value narrowed(builder *b, value wide, type_id type, enum extension extension, bool saturates)
{
    return saturates ? saturated(b, wide, type, extension) : resize(b, wide, type, EXTEND_ANY);
}

static value define_fixed_product(builder *b, const operation *o, enum extension extension, bool saturates)
{
    value product = full_product(b, o->in[0], o->in[1], extension);
    value scaled = shift_by(b, extension == EXTEND_SIGN ? OP_ASHR : OP_LSHR, product, o->detail);
    return narrowed(b, scaled, o->types[0], extension, saturates);
}

/* One more bit keeps the least value over -1 from overflowing. An inexact negative quotient is one too high. */
static value define_fixed_quotient(builder *b, const operation *o, enum extension extension, bool saturates)
{
    value x = shift_left(b, widened(b, o->in[0], o->detail + 1, extension), o->detail);
    value y = widened(b, o->in[1], o->detail + 1, extension);
    value quotient = binary(b, extension == EXTEND_SIGN ? OP_SDIV : OP_UDIV, x, y);
    if (extension == EXTEND_SIGN) {
        value is_inexact = compare(b, TEST_NE, multiply(b, quotient, y), x);
        quotient = add(b, quotient, choose(b, is_inexact, sign_mask(b, bit_xor(b, x, y)), number(b, x, 0)));
    }
    return narrowed(b, quotient, o->types[0], extension, saturates);
}

static value define_three_way(builder *b, type_id type, unsigned sign, value x, value y)
{
    return subtract(b, flag(b, type, sign | TEST_GREATER, x, y), flag(b, type, sign | TEST_LESS, x, y));
}

/* The bits beyond the operands' own that a definition computes in. */
static uint32_t extra_bits(const operation *o, uint32_t bits)
{
    switch (o->op) {
    case OP_UMULH:
    case OP_SMULH:
    case OP_UMULO:
    case OP_SMULO:
    case OP_UMUL_FIX:
    case OP_SMUL_FIX:
    case OP_UMUL_FIX_SAT:
    case OP_SMUL_FIX_SAT: return bits;
    case OP_UDIV_FIX:
    case OP_SDIV_FIX:
    case OP_UDIV_FIX_SAT:
    case OP_SDIV_FIX_SAT: return o->detail + 1;
    default: return 0;
    }
}

static NEVER_INLINE void require_room(builder *b, const operation *o, uint32_t bits)
{
    if (bits + extra_bits(o, bits) > LIMIT_INT_BITS)
        refuse(b, o,
               scratch_format(b->context, "its exact result needs %u more bits, and integers have at most %d",
                              extra_bits(o, bits), LIMIT_INT_BITS));
}

value define_integer(builder *b, const operation *o)
{
    value x = o->in[0];
    value y = o->count > 1 ? o->in[1] : 0;
    if (bits_of(b, x) >= LIMIT_INT_BITS / 2)
        require_room(b, o, bits_of(b, x));
    if (op_table[o->op].shape == SHAPE_OVERFLOW)
        return define_overflow(b, o, x, y);
    switch (o->op) {
    case OP_UMULH:
    case OP_SMULH: return define_high_product(b, o->op, x, y);
    case OP_ADD_CARRY:
    case OP_SUB_BORROW: return define_carry(b, o);
    case OP_ABS: return negate_where(b, sign_mask(b, x), x);
    case OP_UMIN: return choose(b, compare(b, TEST_ULT, x, y), x, y);
    case OP_UMAX: return choose(b, compare(b, TEST_UGT, x, y), x, y);
    case OP_SMIN: return choose(b, compare(b, TEST_SLT, x, y), x, y);
    case OP_SMAX: return choose(b, compare(b, TEST_SGT, x, y), x, y);
    case OP_UCMP: return define_three_way(b, o->types[0], 0, x, y);
    case OP_SCMP: return define_three_way(b, o->types[0], TEST_SIGNED, x, y);
    case OP_UADD_SAT: return add(b, binary(b, OP_UMIN, x, bit_not(b, y)), y);
    case OP_USUB_SAT: return subtract(b, binary(b, OP_UMAX, x, y), y);
    case OP_SADD_SAT: return define_signed_saturation(b, OP_SADDO, x, y);
    case OP_SSUB_SAT: return define_signed_saturation(b, OP_SSUBO, x, y);
    case OP_USHL_SAT: return define_saturating_shift(b, OP_LSHR, x, y);
    case OP_SSHL_SAT: return define_saturating_shift(b, OP_ASHR, x, y);
    case OP_UMUL_FIX: return define_fixed_product(b, o, EXTEND_ZERO, false);
    case OP_SMUL_FIX: return define_fixed_product(b, o, EXTEND_SIGN, false);
    case OP_UMUL_FIX_SAT: return define_fixed_product(b, o, EXTEND_ZERO, true);
    case OP_SMUL_FIX_SAT: return define_fixed_product(b, o, EXTEND_SIGN, true);
    case OP_UDIV_FIX: return define_fixed_quotient(b, o, EXTEND_ZERO, false);
    case OP_SDIV_FIX: return define_fixed_quotient(b, o, EXTEND_SIGN, false);
    case OP_UDIV_FIX_SAT: return define_fixed_quotient(b, o, EXTEND_ZERO, true);
    case OP_SDIV_FIX_SAT: return define_fixed_quotient(b, o, EXTEND_SIGN, true);
    default: return 0;
    }
}
