/* The class rules for lanewise operations on vectors: promote the lanes, work register by register, or unroll.
 * Register by register serves both splitting and widening; spare lanes hold anything, so nothing that can trap runs on
 * them. */
#include "legalize/rules/rules.h"

/* Lane by lane, which suits any operation and any type. */
value unroll(builder *b, const operation *o)
{
    uint32_t count = type_lanes(b, o->types[0]);
    type_id types[] = {type_scalar(b, o->types[0]), o->result_count > 1 ? type_scalar(b, o->types[1]) : TYPE_NONE};
    const value *operands[MOST_FIXED_OPERANDS] = {lanes_of(b, o->in[0])};
    for (uint32_t k = 1; k < o->count; k++)
        operands[k] = lanes_of(b, o->in[k]);
    value *firsts = new_parts(b, 2 * count).at;
    value *seconds = firsts + count;
    value in[MOST_FIXED_OPERANDS] = {0};
    operation lane = {o->op, o->flags, o->detail, o->count, o->result_count, in, types};
    bool is_plain = o->result_count == 1 && is_legal_type(b, types[0]) && is_legal_type(b, type_of(b, operands[0][0]));
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < o->count; k++)
            in[k] = operands[k][i];
        firsts[i] =
            is_plain ? build(b, o->op, types[0], o->flags, o->detail, in[0], in[1], in[2]) : lower_lane(b, &lane);
        seconds[i] = types[1] ? second_of(b, firsts[i]) : 0;
        firsts[i] = types[1] ? first_of(b, firsts[i]) : firsts[i];
    }
    value first = from_lanes(b, o->types[0], firsts);
    return both(b, first, types[1] ? from_lanes(b, o->types[1], seconds) : 0);
}

/* Whether the type's registers hold as many lanes as `piece`, and the target has the operation for them. */
static bool suits(builder *b, enum op op, type_id type, type_id piece)
{
    type_id own = register_for(b, type);
    return in_vector_registers(b, type) && type_lanes(b, own) == type_lanes(b, piece) && has(b, op, own);
}

static value on_each_register(builder *b, const operation *o)
{
    type_id type = o->types[0];
    type_id piece = register_for(b, type);
    const value *operands[MOST_FIXED_OPERANDS] = {one_step_parts(b, o->in[0]).at};
    for (uint32_t k = 1; k < o->count; k++)
        operands[k] = one_step_parts(b, o->in[k]).at;
    struct parts result = new_parts(b, breakdown_of(b, type).count);
    for (uint32_t i = 0; i < result.count; i++)
        result.at[i] = build(b, o->op, piece, o->flags, o->detail, operands[0][i], operands[1] ? operands[1][i] : 0,
                             operands[2] ? operands[2][i] : 0);
    return from_parts(b, type, result);
}

/* For an operation with one result. */
static value by_registers(builder *b, const operation *o)
{
    type_id type = o->types[0];
    type_id piece = register_for(b, type);
    bool is_suited = suits(b, o->op, type, piece);
    for (uint32_t k = 0; k < o->count; k++)
        is_suited = is_suited && (type_of(b, o->in[k]) == type || suits(b, o->op, type_of(b, o->in[k]), piece));
    if (!is_suited || o->result_count > 1 ||
        (op_is(o->op, TRAIT_CHAINED) && type_lanes(b, type) % type_lanes(b, piece)))
        return 0;
    return on_each_register(b, o);
}

static bool is_promoted(builder *b, type_id type)
{
    return action_for(b, type) == ACTION_PROMOTE_LANES;
}

/* The type in whose lanes a vector is worked on. */
static type_id working_type(builder *b, value v)
{
    return is_promoted(b, type_of(b, v)) ? held_type(b, v) : type_of(b, v);
}

/* A compare gives its truth in lanes as wide as its operands', and its result is made from that. */
static value lower_vector_compare(builder *b, const operation *o)
{
    type_id operands = working_type(b, o->in[0]);
    type_id truth = integer_like(b, operands, type_bits(b, operands));
    bool is_mask = b->target->vector_truth == TRUTH_ALL_ONES;
    enum op op = is_float(b, operands) ? is_mask ? OP_FCMP_MASK : OP_FCMP : is_mask ? OP_ICMP_MASK : OP_ICMP;
    value in[] = {o->in[0], o->in[1]};
    for (uint32_t k = 0; k < 2 && is_integer(b, operands); k++)
        in[k] = compare_operand(b, o, k, operands);
    value result = by_registers(b, &(operation){op, o->flags, o->detail, 2, 1, in, &truth});
    return result ? from_truth(b, o, result, is_mask) : 0;
}

static value lower_vector_select(builder *b, const operation *o)
{
    type_id type = working_type(b, o->in[1]);
    type_id truth = integer_like(b, type, type_bits(b, type));
    value condition = o->in[0];
    bool has_select = has(b, OP_SELECT, register_for(b, type)) && has(b, OP_SELECT, register_for(b, truth));
    if (!in_vector_registers(b, type) || !in_vector_registers(b, truth))
        return 0;
    if (bits_of(b, condition) > 1 && (type_of(b, condition) != truth || !has_select))
        condition = is_nonzero(b, condition);
    bool wants_mask = !has_select || b->target->vector_truth == TRUTH_ALL_ONES;
    value in[] = {in_register(b, condition, truth, wants_mask ? EXTEND_SIGN : EXTEND_ZERO), o->in[1], o->in[2]};
    for (uint32_t k = 1; k < 3 && type != o->types[0]; k++)
        in[k] = in_register(b, in[k], type, EXTEND_ANY);
    value result = has_select ? by_registers(b, &(operation){OP_SELECT, o->flags, 0, 3, 1, in, &type})
                              : select_by_mask(b, in[0], in[1], in[2]);
    return result && type != o->types[0] ? from_register(b, o->types[0], result, EXTEND_ANY) : result;
}

/* Each wide lane is `ratio` narrow ones, so a change of width is a shuffle. A sign extension fills them all with the
 * lane, and shifts. */
static value resize_by_shuffle(builder *b, const operation *o)
{
    value x = o->in[0];
    type_id narrow = o->op == OP_TRUNC ? o->types[0] : type_of(b, x);
    type_id wide = o->op == OP_TRUNC ? type_of(b, x) : o->types[0];
    uint32_t lanes = type_lanes(b, wide);
    uint32_t ratio = type_bits(b, wide) / type_bits(b, narrow);
    uint32_t lowest = b->target->big_endian ? ratio - 1 : 0;
    if (lanes * ratio > LIMIT_LANES || !has(b, OP_SHUFFLE, register_for(b, narrow)))
        return 0;
    uint32_t *mask = SCRATCH(b->context, uint32_t, (size_t)lanes *ratio);
    if (o->op == OP_TRUNC) {
        x = bitcast(b, x, type_vector(b->context, type_scalar(b, narrow), (uint64_t)lanes * ratio));
        for (uint32_t i = 0; i < lanes; i++)
            mask[i] = i * ratio + lowest;
        return build_shuffle(b, x, undefined(b, type_of(b, x)), mask, lanes);
    }
    for (uint32_t i = 0; i < lanes * ratio; i++)
        mask[i] = i / ratio + (o->op == OP_ZEXT && i % ratio != lowest ? lanes : 0);
    value spread = bitcast(b, build_shuffle(b, x, zero(b, narrow), mask, lanes * ratio), wide);
    return o->op == OP_SEXT ? shift_by(b, OP_ASHR, spread, type_bits(b, wide) - type_bits(b, narrow)) : spread;
}

static value lower_vector_resize(builder *b, const operation *o)
{
    type_id type = o->types[0];
    value x = o->in[0];
    if (o->op == OP_TRUNC && type_bits(b, type) == 1) {
        value held = in_register(b, x, working_type(b, x), EXTEND_ANY);
        return from_register(b, type, held, EXTEND_ANY);
    }
    if (is_promoted(b, type) || is_promoted(b, type_of(b, x))) {
        enum extension extension = op_table[o->op].extension;
        value held = in_register(b, x, is_promoted(b, type) ? register_for(b, type) : type, extension);
        return from_register(b, type, held, extension == EXTEND_ZERO ? EXTEND_BOTH : extension);
    }
    value result = by_registers(b, o);
    return result ? result : resize_by_shuffle(b, o);
}

/* An integer narrower than the float converts in lanes of the float's width. */
static value lower_vector_conversion(builder *b, const operation *o)
{
    bool to_float = is_float(b, o->types[0]);
    type_id real = to_float ? o->types[0] : type_of(b, o->in[0]);
    type_id integer = to_float ? type_of(b, o->in[0]) : o->types[0];
    type_id wide = integer_like(b, real, type_bits(b, real));
    if (type_bits(b, integer) >= type_bits(b, real) || !suits(b, o->op, real, register_for(b, wide)) ||
        !suits(b, o->op, wide, register_for(b, real)))
        return by_registers(b, o);
    if (to_float)
        return cast(b, o->op, real, resize(b, o->in[0], wide, op_table[o->op].extension));
    return resize(b, cast(b, o->op, wide, o->in[0]), integer, EXTEND_ANY);
}

static bool has_scalarized_type(builder *b, const operation *o)
{
    for (uint32_t k = 0; k < o->count; k++)
        if (action_for(b, type_of(b, o->in[k])) == ACTION_SCALARIZE)
            return true;
    return action_for(b, o->types[0]) == ACTION_SCALARIZE;
}

value lower_lanewise(builder *b, const operation *o)
{
    if (o->op == OP_SELECT && !type_lanes(b, type_of(b, o->in[0])))
        return lower_select(b, o);
    if (o->op == OP_FREEZE && !is_legal_type(b, o->types[0]))
        return lower_freeze(b, o);
    if (op_is(o->op, TRAIT_BASE) && op_table[o->op].shape == SHAPE_INT_BINARY &&
        suits(b, o->op, o->types[0], register_for(b, o->types[0])))
        return on_each_register(b, o);
    if (has_scalarized_type(b, o))
        return 0;
    switch (o->op) {
    case OP_ICMP:
    case OP_ICMP_MASK:
    case OP_FCMP:
    case OP_FCMP_MASK: return lower_vector_compare(b, o);
    case OP_SELECT: return lower_vector_select(b, o);
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT: return lower_vector_resize(b, o);
    case OP_FPTOUI:
    case OP_FPTOSI:
    case OP_UITOFP:
    case OP_SITOFP: return lower_vector_conversion(b, o);
    default: break;
    }
    value result = is_promoted(b, o->types[0]) ? promote(b, o) : by_registers(b, o);
    if (result)
        return result;
    bool is_real = is_float(b, type_of(b, o->in[0]));
    result = is_real ? define_float(b, o) : define_integer(b, o);
    if (result)
        return result;
    return is_real ? define_float_by_bits(b, o) : define_bit_operation(b, o);
}
