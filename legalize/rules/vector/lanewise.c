/* The class rules for lanewise operations on vectors: promote the lanes, work register by register, or unroll. */
#include "legalize/rules/rules.h"

/* Lanes of legal types are only built, over those of the first operand. */
static value build_lanes(builder *b, const operation *o, type_id type, value *const *operands)
{
    value *x = operands[0], *y = operands[1], *z = operands[2];
    node_head head = head_with(o->op, o->flags, type);
    for (uint32_t i = 0, count = type_lanes(b, o->types[0]); i < count; i++)
        x[i] = build_headed(b, head, o->detail, x[i], y ? y[i] : 0, z ? z[i] : 0);
    return from_lanes(b, o->types[0], x);
}

/* Lane by lane, which suits any operation and any type. */
value unroll(builder *b, const operation *o)
{
    uint32_t count = type_lanes(b, o->types[0]);
    type_id types[] = {type_scalar(b, o->types[0]), o->result_count > 1 ? type_scalar(b, o->types[1]) : TYPE_NONE};
    value *operands[MOST_FIXED_OPERANDS] = {lanes_of(b, o->in[0])}, *firsts = operands[0];
    for (uint32_t k = 1; k < o->count; k++)
        operands[k] = lanes_of(b, o->in[k]);
    if (!types[1] && o->count <= 3 && is_legal_type(b, types[0]) && is_legal_type(b, type_of(b, firsts[0])))
        return build_lanes(b, o, types[0], operands);
    value *seconds = types[1] ? new_parts(b, count).at : NULL;
    value in[MOST_FIXED_OPERANDS] = {0};
    operation lane = {o->op, o->flags, o->detail, o->count, o->result_count, in, types};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < o->count; k++)
            in[k] = operands[k][i];
        firsts[i] = lower_lane(b, &lane);
        if (seconds) {
            seconds[i] = second_of(b, firsts[i]);
            firsts[i] = first_of(b, firsts[i]);
        }
    }
    value first = from_lanes(b, o->types[0], firsts);
    return both(b, first, seconds ? from_lanes(b, o->types[1], seconds) : 0);
}

/* The type in whose lanes a vector is worked on. */
static type_id working_type(builder *b, value v)
{
    return has_promoted_lanes(b, type_of(b, v)) ? held_type(b, v) : type_of(b, v);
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
    value result =
        type_bits(b, o->types[0]) == 1 ? by_registers(b, &(operation){op, o->flags, o->detail, 2, 1, in, o->types}) : 0;
    if (result)
        return result;
    result = by_registers(b, &(operation){op, o->flags, o->detail, 2, 1, in, &truth});
    if (result && type_bits(b, truth) == 1)
        return resize(b, result, o->types[0], o->op == OP_ICMP_MASK ? EXTEND_SIGN : EXTEND_ZERO);
    return result ? from_truth(b, o, result, is_mask) : 0;
}

/* The condition becomes a mask as wide as the lanes, unless the target has registers for masks. */
static value select_in_registers(builder *b, unsigned flags, value condition, value x, value y)
{
    type_id type = type_of(b, x), truth = integer_like(b, type, type_bits(b, type));
    value in[] = {condition, x, y};
    operation select = {OP_SELECT, flags, 0, 3, 1, in, &type};
    value result = bits_of(b, condition) == 1 ? by_registers(b, &select) : 0;
    if (result || !in_vector_registers(b, truth))
        return result;
    bool has_select = registers_have(b, OP_SELECT, type) && registers_have(b, OP_SELECT, truth);
    if (bits_of(b, condition) > 1 && (type_of(b, condition) != truth || !has_select))
        condition = is_nonzero(b, condition);
    bool wants_mask = !has_select || b->target->vector_truth == TRUTH_ALL_ONES;
    in[0] = in_register(b, condition, truth, wants_mask ? EXTEND_SIGN : EXTEND_ZERO);
    return has_select ? by_registers(b, &select) : select_by_mask(b, in[0], x, y);
}

static value lower_vector_select(builder *b, const operation *o)
{
    value x = o->in[1], y = o->in[2];
    if (!has_promoted_lanes(b, o->types[0]))
        return in_vector_registers(b, o->types[0]) ? select_in_registers(b, o->flags, o->in[0], x, y) : 0;
    type_id held = held_type(b, has_record(b, x) ? x : y);
    enum extension known = shared_extension(b, x, y);
    x = in_register(b, x, held, known);
    value result = select_in_registers(b, 0, o->in[0], x, in_register(b, y, held, known));
    return result ? from_register(b, o->types[0], result, known) : 0;
}

/* Whether the divisors are constants shows only in each register. */
static value divide_lanes(builder *b, const operation *o)
{
    type_id type = o->types[0];
    value result = op_table[o->op].routine_stem ? divide_by_constant(b, o) : 0;
    bool fills_registers = action_for(b, type) == ACTION_SPLIT && type_lanes(b, type) % lanes_held(b, type) == 0;
    return result || !fills_registers ? result : on_each_register(b, o);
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
    value result = action_for(b, o->types[0]) == ACTION_SPLIT ? in_narrower_lanes(b, o) : 0;
    if (result)
        return result;
    if (op_table[o->op].shape == SHAPE_INT_BINARY && !op_is(o->op, TRAIT_CHAINED) &&
        registers_have(b, o->op, o->types[0]))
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
    case OP_SEXT: return resize_lanes(b, o);
    case OP_FPEXT:
    case OP_FPTRUNC:
    case OP_FPTOUI:
    case OP_FPTOSI:
    case OP_UITOFP:
    case OP_SITOFP: return convert_lanes(b, o);
    default: break;
    }
    result = has_promoted_lanes(b, o->types[0]) ? promote(b, o) : by_registers(b, o);
    if (!result && op_table[o->op].shape == SHAPE_INT_BINARY && op_is(o->op, TRAIT_CHAINED))
        result = divide_lanes(b, o);
    if (!result && (o->op == OP_UMULH || o->op == OP_SMULH))
        result = vector_high_product(b, o);
    if (result)
        return result;
    bool is_real = is_float(b, type_of(b, o->in[0]));
    result = is_real ? define_float(b, o) : define_integer(b, o);
    /* The definitions by bits take a lane for at least a byte, which one in a mask register is not. */
    if (result || (type_bits(b, o->types[0]) == 1 && !is_real && in_vector_registers(b, o->types[0])))
        return result;
    return is_real ? define_float_by_bits(b, o) : define_bit_operation(b, o);
}
