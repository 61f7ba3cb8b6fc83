/* Operations that change the width of lanes: by the unit's own widenings and packs, or else by shuffles. */
#include "legalize/rules/rules.h"

static type_id with_lane_bits(builder *b, value x, uint32_t bits)
{
    return integer_like(b, type_of(b, x), bits);
}

static value cast_by_registers(builder *b, enum op op, type_id type, value x)
{
    return by_registers(b, &(operation){op, 0, 0, 1, 1, &x, &type});
}

value widen_registers(builder *b, enum op op, type_id type, value x, value y)
{
    if (!registers_have(b, op, type) || !registers_have(b, op, type_of(b, x)))
        return 0;
    uint32_t given = lanes_held(b, type_of(b, x)), made = lanes_held(b, type);
    if (made > given)
        return 0;
    const value *xs = one_step_parts(b, x).at, *ys = y ? one_step_parts(b, y).at : NULL;
    struct parts result = new_parts(b, breakdown_of(b, type).count);
    for (uint32_t i = 0, first = 0; i < result.count; i++, first += made)
        result.at[i] =
            build(b, op, register_for(b, type), 0, first % given, xs[first / given], ys ? ys[first / given] : 0, 0);
    return from_parts(b, type, result);
}

/* How many lanes each operand of a pack takes, or 0 if the target lacks it. */
static uint32_t lanes_to_pack(builder *b, enum op op, type_id from, type_id to)
{
    if (!in_vector_registers(b, from) || !in_vector_registers(b, to))
        return 0;
    uint32_t lanes = smaller(lanes_held(b, from), lanes_held(b, to) / 2);
    return lanes && target_does(b, op, with_lanes(b, from, lanes), with_lanes(b, to, 2 * lanes)) ? lanes : 0;
}

static value pack_registers(builder *b, enum op op, type_id type, value x)
{
    uint32_t lanes = lanes_to_pack(b, op, type_of(b, x), type);
    if (!lanes)
        return 0;
    struct parts wide = in_pieces(b, x, lanes), narrow = new_parts(b, (wide.count + 1) / 2);
    for (uint32_t i = 0, k = 0; i < narrow.count; i++, k += 2)
        narrow.at[i] =
            build(b, op, with_lanes(b, type, 2 * lanes), 0, 0, wide.at[k], wide.at[k + (k + 1 < wide.count)], 0);
    return vector_of_pieces(b, type, narrow);
}

/* Halves the lanes again and again, or returns 0. On the way to an unsigned lane, a signed one stays signed. */
static value pack_down(builder *b, enum op op, type_id type, value x)
{
    type_id before = integer_like(b, type, 2 * (uint64_t)type_bits(b, type));
    if (!lanes_to_pack(b, op, before, type))
        return 0;
    if (type_of(b, x) != before)
        x = pack_down(b, op == OP_SUSAT_PACK ? OP_SSAT_PACK : op, before, x);
    return x ? pack_registers(b, op, type, x) : 0;
}

/* Each wide lane is `ratio` narrow ones, so a change of width is a shuffle. A sign extension fills them all with the
 * lane, and shifts. */
static value extend_by_shuffle(builder *b, enum op op, type_id type, value x)
{
    uint32_t lanes = type_lanes(b, type), ratio = type_bits(b, type) / bits_of(b, x);
    uint32_t lowest = b->target->big_endian ? ratio - 1 : 0;
    uint32_t *mask = SCRATCH(b->context, uint32_t, (size_t)lanes *ratio);
    for (uint32_t i = 0; i < lanes * ratio; i++)
        mask[i] = i / ratio + (op == OP_ZEXT && i % ratio != lowest ? lanes : 0);
    value spread = bitcast(b, build_shuffle(b, x, number(b, x, 0), mask, lanes * ratio), type);
    return op == OP_SEXT ? shift_by(b, OP_ASHR, spread, type_bits(b, type) - bits_of(b, x)) : spread;
}

/* The field of each lane that is `place` fields up from the lowest. */
static value fields_by_shuffle(builder *b, type_id type, value x, uint32_t place)
{
    uint32_t lanes = type_lanes(b, type), ratio = bits_of(b, x) / type_bits(b, type);
    x = bitcast(b, x, with_lanes(b, type, lanes * ratio));
    return slice_lanes(b, x, b->target->big_endian ? ratio - 1 - place : place, lanes, ratio);
}

static bool can_shuffle_fields(builder *b, type_id narrow, type_id wide)
{
    return target_bits(b->target, wide) / type_bits(b, narrow) <= LIMIT_LANES && registers_have(b, OP_SHUFFLE, narrow);
}

/* Several registers grow a step at a time, as the machines do it. */
static value extend_lanes(builder *b, enum op op, type_id type, value x)
{
    enum op widening = op == OP_SEXT ? OP_SEXT_LANES : OP_ZEXT_LANES;
    type_id half = integer_like(b, type, type_bits(b, type) / 2);
    if (action_for(b, type) == ACTION_SPLIT && type_bits(b, half) > bits_of(b, x) &&
        registers_have(b, widening, half) && registers_have(b, widening, type))
        return cast(b, op, type, cast(b, op, half, x));
    value result = lanes_held(b, type) == lanes_held(b, type_of(b, x)) ? cast_by_registers(b, op, type, x) : 0;
    result = result ? result : widen_registers(b, widening, type, x, 0);
    result = result ? result : cast_by_registers(b, op, type, x);
    return result || !can_shuffle_fields(b, type_of(b, x), type) ? result : extend_by_shuffle(b, op, type, x);
}

/* What x is before it is kept between these bounds, in either order; or 0. */
static value unclamped(builder *b, value x, uint64_t least, uint64_t most)
{
    value inner = made_with_constant(b, x, OP_SMAX, least);
    if (inner)
        return made_with_constant(b, inner, OP_SMIN, most);
    inner = made_with_constant(b, x, OP_SMIN, most);
    inner = inner || least ? inner : made_with_constant(b, x, OP_UMIN, most);
    return inner ? made_with_constant(b, inner, OP_SMAX, least) : 0;
}

static value truncate_clamped(builder *b, type_id type, value x)
{
    uint64_t most = low_bits_mask(type_bits(b, type));
    value inner = unclamped(b, x, ~(most >> 1) & low_bits_mask(bits_of(b, x)), most >> 1);
    if (inner)
        return pack_down(b, OP_SSAT_PACK, type, inner);
    inner = unclamped(b, x, 0, most);
    if (inner)
        return pack_down(b, OP_SUSAT_PACK, type, inner);
    inner = made_with_constant(b, x, OP_UMIN, most);
    if (!inner)
        return 0;
    value result = pack_down(b, OP_USAT_PACK, type, inner);
    bool is_positive = range_of_lanes(b, inner).as_unsigned < bits_of(b, x);
    return result || !is_positive ? result : pack_down(b, OP_SUSAT_PACK, type, inner);
}

/* Half the sum of two lanes, which needs no wider one: the bits that they share, and half of the others. */
static value average(builder *b, type_id type, value sum)
{
    value in[2], rounded = made_with_constant(b, sum, OP_ADD, 1);
    enum extension own[2];
    if (!is_made_by(b, rounded ? rounded : sum, OP_ADD, in))
        return 0;
    for (uint32_t k = 0; k < 2; k++) {
        value plain = rounded ? 0 : made_with_constant(b, in[k], OP_ADD, 1);
        rounded = rounded ? rounded : plain;
        in[k] = extended_from(b, plain ? plain : in[k], &own[k]);
        if (!in[k] || type_of(b, in[k]) != type || own[k] != own[0])
            return 0;
    }
    value half = shift_by(b, own[0] == EXTEND_SIGN ? OP_ASHR : OP_LSHR, bit_xor(b, in[0], in[1]), 1);
    return rounded ? subtract(b, bit_or(b, in[0], in[1]), half) : add(b, bit_and(b, in[0], in[1]), half);
}

/* A signed one is also worth having as an unsigned one with a correction. */
static value high_product_in(builder *b, type_id type, value x)
{
    value factors[2];
    enum extension extension = factors_of(b, x, factors);
    enum op op = extension == EXTEND_SIGN ? OP_SMULH : OP_UMULH;
    bool corrects = op == OP_SMULH && registers_have(b, OP_UMUL_LANES, type) && !registers_have(b, OP_SMUL_LANES, type);
    return extension && (corrects || registers_have(b, op, type)) ? binary(b, op, factors[0], factors[1]) : 0;
}

static value high_half(builder *b, type_id type, value x)
{
    bool is_cheap = registers_have(b, OP_TRUNC_PACK, type) || type_bits(b, type) >= 32;
    return is_cheap && can_shuffle_fields(b, type, type_of(b, x)) ? fields_by_shuffle(b, type, x, 1) : 0;
}

static value truncate_shifted(builder *b, type_id type, value x)
{
    value in[2];
    uint64_t amount;
    enum op op = is_made_by(b, x, OP_LSHR, in) ? OP_LSHR : OP_ASHR;
    if ((op == OP_ASHR && !is_made_by(b, x, op, in)) || !is_small_constant(b, in[1], &amount))
        return 0;
    if (amount == 1)
        return average(b, type, in[0]);
    uint32_t half = type_bits(b, type);
    if (2 * half != bits_of(b, x) || amount < half || amount >= bits_of(b, x))
        return 0;
    value high = high_product_in(b, type, in[0]);
    if (high)
        return shift_by(b, op, high, amount - half);
    return amount == half ? high_half(b, type, in[0]) : 0;
}

/* A pack that saturates serves for lanes that fit. Clearing the high bits first pays where several steps follow. */
static value truncate_by_packs(builder *b, type_id type, value x, unsigned flags)
{
    type_id half = with_lane_bits(b, x, bits_of(b, x) / 2);
    value result = pack_registers(b, OP_TRUNC_PACK, half, x);
    if (result)
        return resize(b, result, type, EXTEND_ANY);
    struct lane_range range = range_of_lanes(b, x);
    if (flags & FLAG_NSW || range.as_signed <= type_bits(b, type))
        result = pack_down(b, OP_SSAT_PACK, type, x);
    if (!result && (flags & FLAG_NUW || range.as_unsigned <= type_bits(b, type)))
        result = pack_down(b, OP_SUSAT_PACK, type, x);
    if (result || half == type || action_for(b, type_of(b, x)) != ACTION_SPLIT ||
        !registers_have(b, OP_SUSAT_PACK, type))
        return result;
    result = pack_down(b, OP_SUSAT_PACK, type, low_bits(b, x, type_bits(b, type)));
    return result || !in_vector_registers(b, half) ? result
                                                   : resize(b, resize(b, x, half, EXTEND_ANY), type, EXTEND_ANY);
}

static value truncate_lanes(builder *b, type_id type, value x, unsigned flags)
{
    enum extension own;
    value result = extended_from(b, x, &own);
    if (result)
        return resize(b, result, type, own);
    result = bits_of(b, x) <= 64 ? truncate_clamped(b, type, x) : 0;
    result = result ? result : truncate_shifted(b, type, x);
    if (!result && lanes_held(b, type) == lanes_held(b, type_of(b, x)))
        result = cast_by_registers(b, OP_TRUNC, type, x);
    result = result ? result : truncate_by_packs(b, type, x, flags);
    result = result ? result : cast_by_registers(b, OP_TRUNC, type, x);
    return result || !can_shuffle_fields(b, type, type_of(b, x)) ? result : fields_by_shuffle(b, type, x, 0);
}

value resize_lanes(builder *b, const operation *o)
{
    type_id type = o->types[0];
    value x = o->in[0];
    bool is_promoted = has_promoted_lanes(b, type), was_promoted = has_promoted_lanes(b, type_of(b, x));
    if (o->op == OP_TRUNC && is_promoted && type_bits(b, type) == 1)
        return from_register(b, type, was_promoted ? in_register(b, x, held_type(b, x), EXTEND_ANY) : x, EXTEND_ANY);
    if (is_promoted || was_promoted) {
        enum extension extension = op_table[o->op].extension;
        value held = in_register(b, x, is_promoted ? register_for(b, type) : type, extension);
        return from_register(b, type, held, extension == EXTEND_ZERO ? EXTEND_BOTH : extension);
    }
    if (type_bits(b, type) == 1 || bits_of(b, x) == 1)
        return by_registers(b, o);
    return o->op == OP_TRUNC ? truncate_lanes(b, type, x, o->flags) : extend_lanes(b, o->op, type, x);
}

/* The signed conversion, which is the one that units have, also serves an unsigned integer in wider lanes. */
static enum op conversion_in_wider_lanes(builder *b, enum op op, type_id real, type_id wide)
{
    enum op with_sign = op == OP_UITOFP || op == OP_SITOFP ? OP_SITOFP : OP_FPTOSI;
    return registers_have(b, with_sign, real) && registers_have(b, with_sign, wide) ? with_sign : op;
}

static bool converts_half_lanes(builder *b, type_id real, type_id half)
{
    return registers_have(b, OP_SITOFP_LANES, half) && registers_have(b, OP_SITOFP_LANES, real) &&
           lanes_held(b, real) <= lanes_held(b, half);
}

/* Flipping the top bit makes an unsigned lane a signed one that is less by a power of two. Both steps are exact, but
 * rounding downward would make 0 negative. */
static value convert_unsigned_halves(builder *b, type_id real, value x)
{
    value less = widen_registers(b, OP_SITOFP_LANES, real, bit_xor(b, x, sign_bit(b, type_of(b, x))), 0);
    return binary(b, OP_FADD, less, float_power_of_two(b, real, bits_of(b, x) - 1, false));
}

/* An integer narrower than the float converts in lanes of half the float's width, or of all of it. */
static value convert_narrow_integers(builder *b, const operation *o, type_id real, type_id integer)
{
    bool to_float = real == o->types[0], is_signed = op_table[o->op].extension == EXTEND_SIGN;
    type_id half = integer_like(b, real, type_bits(b, real) / 2), wide = integer_like(b, real, type_bits(b, real));
    enum extension extension = op_table[o->op].extension;
    value x = o->in[0];
    if (type_bits(b, integer) + !is_signed <= type_bits(b, half)) {
        if (to_float && converts_half_lanes(b, real, half))
            return widen_registers(b, OP_SITOFP_LANES, real, resize(b, x, half, extension), 0);
        if (!to_float && lanes_to_pack(b, OP_FPTOSI_PACK, real, half))
            return resize(b, pack_registers(b, OP_FPTOSI_PACK, half, x), integer, EXTEND_ANY);
    }
    if (o->op == OP_UITOFP && integer == half && !(b->f->symbol->flags & SYMBOL_STRICT) &&
        converts_half_lanes(b, real, half) &&
        type_float_format(type_scalar(b, real)).fraction_bits >= type_bits(b, half) && registers_have(b, OP_FADD, real))
        return convert_unsigned_halves(b, real, x);
    enum op op = conversion_in_wider_lanes(b, o->op, real, wide);
    if (!registers_have(b, op, real) || !registers_have(b, op, wide) || lanes_held(b, real) != lanes_held(b, wide))
        return by_registers(b, o);
    if (to_float)
        return cast(b, op, real, resize(b, x, wide, extension));
    return build(b, OP_TRUNC, integer, is_signed ? FLAG_NSW : FLAG_NUW, 0, cast(b, op, wide, x), 0, 0);
}

value convert_lanes(builder *b, const operation *o)
{
    type_id from = type_of(b, o->in[0]), to = o->types[0];
    type_id real = is_float(b, to) ? to : from, integer = is_float(b, to) ? from : to;
    if (is_integer(b, integer))
        return type_bits(b, integer) < type_bits(b, real) ? convert_narrow_integers(b, o, real, integer)
                                                          : by_registers(b, o);
    value result = by_registers(b, o);
    if (result)
        return result;
    return o->op == OP_FPEXT ? widen_registers(b, OP_FPEXT_LANES, to, o->in[0], 0)
                             : pack_registers(b, OP_FPTRUNC_PACK, to, o->in[0]);
}

/* The high half of a full product, where lanes twice as wide can hold it. 0 leaves it to its definition. */
value vector_high_product(builder *b, const operation *o)
{
    type_id type = o->types[0];
    uint32_t bits = type_bits(b, type);
    if (bits == type_bits(b, b->target->widest) && has(b, o->op, b->target->widest))
        return unroll(b, o);
    if (!in_vector_registers(b, type))
        return 0;
    type_id wide = integer_like(b, type, 2 * (uint64_t)bits);
    bool is_signed = o->op == OP_SMULH;
    enum extension extension = is_signed ? EXTEND_SIGN : EXTEND_ZERO;
    value x = o->in[0], y = o->in[1];
    value product = widen_registers(b, is_signed ? OP_SMUL_LANES : OP_UMUL_LANES, wide, x, y);
    if (!product && is_signed && registers_have(b, OP_UMUL_LANES, type) && registers_have(b, OP_UMUL_LANES, wide)) {
        value correction = bit_and(b, sign_mask(b, x), y);
        correction = add(b, correction, bit_and(b, sign_mask(b, y), x));
        return subtract(b, binary(b, OP_UMULH, x, y), correction);
    }
    if (!product && registers_have(b, OP_MUL, wide)) {
        x = resize(b, x, wide, extension);
        product = multiply(b, x, resize(b, y, wide, extension));
    }
    return product ? resize(b, shift_right(b, product, bits), type, EXTEND_ANY) : 0;
}
