/* What a vector's registers show about its lanes. Vectorized code extends its inputs to the widest type that it has,
 * and computes there. Seeing through the extensions lets the rules compute in fewer registers, and find the unit's own
 * widening operations. */
#include "legalize/rules/rules.h"

enum { DEEPEST_RANGE = 4 };

static enum op maker_of(const builder *b, value v)
{
    return node_at(b->f, v)->op;
}

/* No parts, if they are not there to be seen. */
static struct parts visible_registers(builder *b, value v)
{
    type_id type = type_of(b, v);
    bool is_visible = in_vector_registers(b, type) && (is_legal_type(b, type) || has_record(b, v));
    return is_visible ? one_step_parts(b, v) : (struct parts){0};
}

static struct lane_range range_of_constant(builder *b, value v)
{
    uint32_t bits = bits_of(b, v);
    if (bits > 64)
        return (struct lane_range){bits, bits};
    uint64_t x = node_at(b->f, v)->bits, magnitude = has_top_bit(b, v) ? ~x & low_bits_mask(bits) : x;
    return (struct lane_range){log2_floor(x | 1) + 1, magnitude ? log2_floor(magnitude) + 2 : 1};
}

static struct lane_range range_within(struct lane_range r, uint32_t bits)
{
    return (struct lane_range){smaller(r.as_unsigned, bits), smaller(smaller(r.as_signed, r.as_unsigned + 1), bits)};
}

/* `y` is the second operand, and `ys` its range. */
static struct lane_range range_of_result(builder *b, enum op op, struct lane_range xs, value y, struct lane_range ys,
                                         uint32_t bits)
{
    struct lane_range either = {larger(xs.as_unsigned, ys.as_unsigned), larger(xs.as_signed, ys.as_signed)};
    uint64_t amount = 0;
    if (op_is(op, TRAIT_SHIFTS) && (!is_small_constant(b, y, &amount) || amount >= bits))
        return (struct lane_range){bits, bits};
    uint32_t k = (uint32_t)amount, shifted = xs.as_unsigned - smaller(k, xs.as_unsigned - 1);
    switch (op) {
    case OP_ADD: return (struct lane_range){either.as_unsigned + 1, either.as_signed + 1};
    case OP_SUB: return (struct lane_range){bits, smaller(either.as_unsigned, either.as_signed) + 1};
    case OP_MUL: return (struct lane_range){xs.as_unsigned + ys.as_unsigned, xs.as_signed + ys.as_signed};
    case OP_AND:
    case OP_UMIN: return (struct lane_range){smaller(xs.as_unsigned, ys.as_unsigned), either.as_signed};
    case OP_OR:
    case OP_XOR:
    case OP_UMAX:
    case OP_SMIN:
    case OP_SMAX: return either;
    case OP_ABS: return (struct lane_range){xs.as_signed, bits};
    case OP_SHL: return (struct lane_range){xs.as_unsigned + k, xs.as_signed + k};
    case OP_LSHR: return (struct lane_range){shifted, bits};
    case OP_ASHR:
        return (struct lane_range){xs.as_unsigned < bits ? shifted : bits, xs.as_signed - smaller(k, xs.as_signed - 1)};
    default: return (struct lane_range){bits, bits};
    }
}

static bool is_plain_arithmetic(enum op op)
{
    return (op_table[op].shape == SHAPE_INT_BINARY || op == OP_ABS) && !op_is(op, TRAIT_CHAINED);
}

static enum extension extension_by(enum op op)
{
    return op == OP_ZEXT || op == OP_ZEXT_LANES   ? EXTEND_ZERO
           : op == OP_SEXT || op == OP_SEXT_LANES ? EXTEND_SIGN
                                                  : EXTEND_ANY;
}

static struct lane_range range_of_register(builder *b, value v, uint32_t depth)
{
    enum op op = maker_of(b, v);
    uint32_t bits = bits_of(b, v);
    if (op == OP_CONST)
        return range_of_constant(b, v);
    if (op == OP_ICMP_MASK || op == OP_FCMP_MASK)
        return (struct lane_range){bits, 1};
    if (!extension_by(op) && (!depth || !is_plain_arithmetic(op)))
        return (struct lane_range){bits, bits};
    value x = operand(b->f, v, 0);
    struct lane_range xs = range_of_register(b, x, depth ? depth - !extension_by(op) : 0);
    if (extension_by(op) == EXTEND_ZERO)
        return (struct lane_range){xs.as_unsigned, xs.as_unsigned + 1};
    if (extension_by(op) == EXTEND_SIGN)
        return (struct lane_range){xs.as_unsigned < bits_of(b, x) ? xs.as_unsigned : bits, xs.as_signed};
    value y = op == OP_ABS ? x : operand(b->f, v, 1);
    return range_within(range_of_result(b, op, xs, y, y == x ? xs : range_of_register(b, y, depth - 1), bits), bits);
}

struct lane_range range_of_lanes(builder *b, value v)
{
    if (is_constant(b, v))
        return range_of_constant(b, v);
    struct parts registers = visible_registers(b, v);
    struct lane_range all = {registers.count ? 1 : bits_of(b, v), registers.count ? 1 : bits_of(b, v)};
    for (uint32_t i = 0; i < registers.count && smaller(all.as_unsigned, all.as_signed) < bits_of(b, v); i++) {
        struct lane_range one = range_of_register(b, registers.at[i], DEEPEST_RANGE);
        all = (struct lane_range){larger(all.as_unsigned, one.as_unsigned), larger(all.as_signed, one.as_signed)};
    }
    return all;
}

static bool all_made_by(builder *b, struct parts registers, enum op op)
{
    for (uint32_t i = 0; i < registers.count; i++)
        if (maker_of(b, registers.at[i]) != op)
            return false;
    return registers.count;
}

/* The vector whose registers are this operand of each of these. */
static value operand_vector(builder *b, type_id type, struct parts registers, uint32_t index)
{
    struct parts operands = new_parts(b, registers.count);
    bool is_splat = true;
    for (uint32_t i = 0; i < registers.count; i++) {
        operands.at[i] = operand(b->f, registers.at[i], index);
        is_splat = is_splat && operands.at[i] == operands.at[0] && is_constant(b, operands.at[0]);
    }
    return is_splat ? constant_from_words(b, type, constant_words(b->f, operands.at[0]), word_count(type_bits(b, type)))
                    : from_parts(b, type, operands);
}

bool is_made_by(builder *b, value v, enum op op, value in[2])
{
    struct parts registers = visible_registers(b, v);
    if (!all_made_by(b, registers, op))
        return false;
    for (uint32_t k = 0; k < node_at(b->f, registers.at[0])->operand_count; k++)
        in[k] = operand_vector(b, type_of(b, v), registers, k);
    return true;
}

value made_with_constant(builder *b, value v, enum op op, uint64_t constant)
{
    value in[2];
    uint64_t given;
    return is_made_by(b, v, op, in) && is_small_constant(b, in[1], &given) && given == constant ? in[0] : 0;
}

/* The narrower vector whose lanes these registers take in turn, as this operand; or 0. */
static value widened_operand(builder *b, type_id wide, struct parts registers, uint32_t index)
{
    type_id source = type_of(b, operand(b->f, registers.at[0], index));
    type_id type = with_lanes(b, source, type_lanes(b, wide));
    if (!in_vector_registers(b, type) || register_for(b, type) != source)
        return 0;
    struct parts sources = new_parts(b, breakdown_of(b, type).count);
    for (uint32_t i = 0, held = type_lanes(b, source), first = 0; i < registers.count;
         i++, first += lanes_held(b, wide)) {
        value x = operand(b->f, registers.at[i], index);
        if (type_of(b, x) != source || node_at(b->f, registers.at[i])->detail != first % held ||
            (first % held && x != sources.at[first / held]))
            return 0;
        sources.at[first / held] = x;
    }
    return from_parts(b, type, sources);
}

value extended_from(builder *b, value v, enum extension *extension)
{
    struct parts registers = visible_registers(b, v);
    enum op op = registers.count ? maker_of(b, registers.at[0]) : OP_UNDEF;
    *extension = extension_by(op);
    return *extension && all_made_by(b, registers, op) ? widened_operand(b, type_of(b, v), registers, 0) : 0;
}

static uint32_t needed_bits(struct lane_range range, enum extension extension)
{
    return extension == EXTEND_SIGN ? range.as_signed : range.as_unsigned;
}

value halved_lanes(builder *b, value v, enum extension extension)
{
    uint32_t half = bits_of(b, v) / 2;
    enum extension own = EXTEND_ANY;
    value source = is_constant(b, v) ? v : extended_from(b, v, &own);
    if (!source || (extension && extension != own && needed_bits(range_of_lanes(b, v), extension) > half))
        return 0;
    return resize(b, source, integer_like(b, type_of(b, v), half), own);
}

static enum extension halve_both(builder *b, const value in[2], value halves[2])
{
    for (enum extension extension = EXTEND_SIGN; extension; extension--) {
        halves[0] = halved_lanes(b, in[0], extension);
        halves[1] = halves[0] ? halved_lanes(b, in[1], extension) : 0;
        if (halves[1])
            return extension;
    }
    return EXTEND_ANY;
}

enum extension factors_of(builder *b, value v, value factors[2])
{
    value in[2];
    if (is_made_by(b, v, OP_MUL, in))
        return halve_both(b, in, factors);
    struct parts registers = visible_registers(b, v);
    bool is_signed = all_made_by(b, registers, OP_SMUL_LANES);
    if (!is_signed && !all_made_by(b, registers, OP_UMUL_LANES))
        return EXTEND_ANY;
    for (uint32_t k = 0; k < 2; k++) {
        factors[k] = widened_operand(b, type_of(b, v), registers, k);
        if (!factors[k] || 2 * bits_of(b, factors[k]) != bits_of(b, v))
            return EXTEND_ANY;
    }
    return is_signed ? EXTEND_SIGN : EXTEND_ZERO;
}

static value widening_product(builder *b, const operation *o)
{
    type_id type = o->types[0];
    for (enum extension extension = EXTEND_ZERO; extension <= EXTEND_SIGN; extension++) {
        enum op op = extension == EXTEND_SIGN ? OP_SMUL_LANES : OP_UMUL_LANES;
        value x = registers_have(b, op, type) ? halved_lanes(b, o->in[0], extension) : 0;
        value y = x ? halved_lanes(b, o->in[1], extension) : 0;
        value product = y ? widen_registers(b, op, type, x, y) : 0;
        if (product)
            return product;
    }
    return 0;
}

static value at_half_width(builder *b, const operation *o)
{
    value x = o->in[0], y = o->in[o->count - 1];
    uint32_t bits = bits_of(b, x);
    struct lane_range of_x = range_of_lanes(b, x);
    struct lane_range range = range_within(range_of_result(b, o->op, of_x, y, range_of_lanes(b, y), bits), bits);
    enum extension needed = op_table[o->op].extension & EXTEND_BOTH;
    uint64_t amount = 0;
    if (smaller(range.as_unsigned, range.as_signed) > bits / 2 ||
        !registers_have(b, o->op, integer_like(b, type_of(b, x), bits / 2)) ||
        (op_is(o->op, TRAIT_SHIFTS) && is_small_constant(b, y, &amount) && amount >= bits / 2))
        return 0;
    x = halved_lanes(b, x, needed);
    y = x ? halved_lanes(b, y, needed) : 0;
    if (!y)
        return 0;
    value result = o->count > 1 ? binary(b, o->op, x, y) : unary(b, o->op, x);
    return resize(b, result, o->types[0], range.as_unsigned <= bits / 2 ? EXTEND_ZERO : EXTEND_SIGN);
}

static bool may_be_extended(builder *b, value v)
{
    return is_constant(b, v) || (has_record(b, v) && extension_by(maker_of(b, recorded_part(b, v, 0))));
}

value in_narrower_lanes(builder *b, const operation *o)
{
    if (!may_be_extended(b, o->in[0]) || !may_be_extended(b, o->in[o->count - 1]) || !is_plain_arithmetic(o->op) ||
        bits_of(b, o->in[0]) < 16)
        return 0;
    value result = at_half_width(b, o);
    return result || o->op != OP_MUL ? result : widening_product(b, o);
}
