/* Promotion: an integer, or each lane of a vector, works in a wider one. The op table says how the operands must be
 * extended for that; the few operations that see the width itself have rules of their own. */
#include "legalize/rules/rules.h"

/* A constant can have either extension. A small negative number fits an immediate; a mask should clear high bits. */
static enum extension extension_for_constant(builder *b, const operation *o, value other)
{
    bool is_logic = o->op == OP_OR || o->op == OP_XOR;
    if (o->op == OP_AND || o->flags & FLAG_NUW || (is_logic && known_extension(b, other) == EXTEND_ZERO))
        return EXTEND_ZERO;
    return EXTEND_SIGN;
}

/* A register, and what its spare bits hold. */
struct held {
    value v;
    enum extension known;
};

static NEVER_INLINE struct held convert_operand(builder *b, const operation *o, uint32_t i, type_id wide,
                                                enum extension extension)
{
    value v = o->in[i];
    if (!is_constant(b, v))
        return (struct held){convert_to_register(b, v, wide, extension), extension ? extension : known_extension(b, v)};
    if (!has_top_bit(b, v))
        return (struct held){bits_of(b, v) <= 64 ? constant(b, wide, node_at(b->f, v)->bits)
                                                 : resize(b, v, wide, EXTEND_ZERO),
                             EXTEND_BOTH};
    extension = extension ? extension : extension_for_constant(b, o, o->in[!i]);
    return (struct held){resize(b, v, wide, extension), extension};
}

ALWAYS_INLINE struct held promoted_operand(builder *b, const operation *o, uint32_t i, type_id wide,
                                           enum extension extension)
{
    value v = o->in[i];
    if (has_record(b, v) && !(record_of(b, v)[1] & ENTRY_IS_CELL)) {
        struct held held = {record_of(b, v)[1], recorded_extension(b, v)};
        if (!(extension & ~held.known) && type_of(b, held.v) == wide)
            return (struct held){held.v, extension ? extension : held.known};
    }
    return convert_operand(b, o, i, wide, extension);
}

static value promote_by_table(builder *b, const operation *o, type_id wide)
{
    enum extension used = op_table[o->op].extension;
    struct held x = promoted_operand(b, o, 0, wide, used);
    struct held y = {0, EXTEND_ANY};
    if (o->count > 1)
        y = promoted_operand(b, o, 1, wide, op_is(o->op, TRAIT_SHIFTS) ? EXTEND_ZERO : used);
    enum extension known = result_extension(o->op, o->flags, used, x.known, y.known);
    return record_parts(b, o->types[0], &(value){y.v ? binary(b, o->op, x.v, y.v) : unary(b, o->op, x.v)}, 1, known);
}

static NEVER_INLINE value promote_by_width(builder *b, const operation *o, type_id wide)
{
    type_id type = o->types[0];
    uint32_t bits = type_bits(b, type);
    uint32_t spare = type_bits(b, wide) - bits;
    value x;
    switch (o->op) {
    case OP_CTLZ:
        x = unary(b, OP_CTLZ, in_register(b, o->in[0], wide, EXTEND_ZERO));
        return from_register(b, type, subtract(b, x, number(b, x, spare)), EXTEND_ZERO);
    case OP_CTTZ:
        x = bit_or(b, in_register(b, o->in[0], wide, EXTEND_ANY), constant_ones(b, wide, bits, bits + 1));
        return from_register(b, type, build(b, OP_CTTZ, wide, FLAG_EDGE_POISON, 0, x, 0, 0), EXTEND_ZERO);
    case OP_BSWAP:
    case OP_BITREVERSE:
        x = unary(b, o->op, in_register(b, o->in[0], wide, EXTEND_ANY));
        return from_register(b, type, shift_right(b, x, spare), EXTEND_ZERO);
    case OP_SEXT_LOW:
        x = in_register(b, o->in[0], wide, EXTEND_ANY);
        return from_register(b, type, build(b, OP_SEXT_LOW, wide, 0, o->detail, x, 0, 0), EXTEND_SIGN);
    default: return 0;
    }
}

value promote(builder *b, const operation *o)
{
    if (op_table[o->op].shape > SHAPE_INT_BINARY)
        return 0;
    type_id wide = register_for(b, o->types[0]);
    if (action_for(b, o->types[0]) != ACTION_PROMOTE)
        wide = held_type(b, o->in[is_constant(b, o->in[0]) && o->count > 1]);
    return op_table[o->op].extension == EXTEND_NONE ? promote_by_width(b, o, wide) : promote_by_table(b, o, wide);
}

value lower_resize(builder *b, const operation *o)
{
    type_id type = o->types[0];
    value x = o->in[0];
    enum extension extension = op_table[o->op].extension;
    /* A zero extension leaves the new sign bit clear, so it is a sign extension too. */
    enum extension known = extension == EXTEND_ZERO ? EXTEND_BOTH : extension;
    struct breakdown step = breakdown_of(b, type);
    if (step.action == ACTION_EXPAND) {
        struct parts parts = limbs_of(b, x, step.count, extension);
        return record_parts(b, type, parts.at, parts.count, known);
    }
    return from_register(b, type, in_register(b, x, step.part, extension), known);
}
