/* Calling a routine for a division, or finding that an earlier call has the answer. */
#include "legalize/runtime/division.h"

#include "dag/support/text.h"

/* Whether the node is that call, straight after the stores of those limbs. */
static bool is_same_division(builder *b, node_id node, const value *call, struct parts stored)
{
    if (node_at(b->f, node)->op != OP_CALL || node_at(b->f, node)->operand_count != 5 ||
        operand(b->f, node, 1) != call[0] || operand(b->f, node, 3) != call[2] || operand(b->f, node, 4) != call[3])
        return false;
    for (uint32_t i = stored.count; i--;) {
        node = node_of(b->f, operand(b->f, node, 0));
        if (node_at(b->f, node)->op != OP_STORE || operand(b->f, node, 2) != stored.at[i])
            return false;
    }
    return true;
}

/* It looks back along the chain past about as much as a few such divisions make, so the time stays linear. */
static node_id earlier_division(builder *b, const value *call, struct parts stored)
{
    enum { MOST_DIVISIONS_BETWEEN = 16 };
    node_id node = node_of(b->f, b->chain);
    for (uint32_t left = MOST_DIVISIONS_BETWEEN * 2 * stored.count; left; left--) {
        if (!op_is(node_at(b->f, node)->op, TRAIT_CHAINED))
            break;
        if (is_same_division(b, node, call, stored))
            return node;
        node = node_of(b->f, operand(b->f, node, 0));
    }
    return 0;
}

static bool goes_by_bits(builder *b, uint32_t limbs)
{
    return limbs == 1 || !has(b, OP_MUL, b->target->widest);
}

/* Where limb i of so many is: a routine that loads them as one integer needs the target's order. */
static uint32_t limb_position(builder *b, uint32_t i, uint32_t count)
{
    return b->target->big_endian && goes_by_bits(b, count) ? count - 1 - i : i;
}

struct answer {
    value array, quotient;
};

static struct answer run_division(builder *b, enum op op, struct parts x, struct parts y)
{
    bool by_bits = goes_by_bits(b, x.count);
    rule *body = by_bits ? bitwise_division : op == OP_SDIV ? signed_division : unsigned_division;
    const char *stem = op == OP_SDIV ? "sdivrem" : "udivrem";
    if (by_bits)
        stem = scratch_format(b->context, "%s.i%u", stem, x.count * type_bits(b, b->target->widest));
    struct parts stored = new_parts(b, y.count + x.count);
    for (uint32_t i = 0; i < y.count; i++)
        stored.at[limb_position(b, i, y.count)] = unary(b, OP_FREEZE, y.at[i]);
    for (uint32_t i = 0; i < x.count; i++)
        stored.at[y.count + limb_position(b, i, x.count)] = unary(b, OP_FREEZE, x.at[i]);
    value call[] = {0, zero(b, TYPE_PTR), array_offset(b, y.count), array_offset(b, x.count)};
    operation o = {op, 0, x.count, 3, 1, call + 1, (type_id[]){TYPE_PTR}};
    call[0] = address_of(b, generated_routine(b, stem, &o, body));
    node_id earlier = earlier_division(b, call, stored);
    if (earlier)
        return (struct answer){operand(b->f, earlier, 2), earlier};
    call[1] = limb_array(b, 1 + stored.count + y.count);
    for (uint32_t i = 0; i < stored.count; i++)
        write_limb(b, call[1], 0, 1 + (int32_t)i, stored.at[i]);
    return (struct answer){call[1], call_generated(b, stem, &o, body)};
}

/* Extended by operations that every target has, so that the same operand gives the same limbs again. */
static struct parts operand_limbs(builder *b, value operand, enum extension extension)
{
    struct parts x = limbs(b, operand, extension == EXTEND_ZERO ? EXTEND_ZERO : EXTEND_ANY);
    uint32_t spare = x.count * type_bits(b, b->target->widest) - bits_of(b, operand);
    if (extension == EXTEND_SIGN)
        x.at[x.count - 1] = shift_by(b, OP_ASHR, shift_left(b, x.at[x.count - 1], spare), spare);
    return x;
}

value divide_limbs(builder *b, const operation *o)
{
    enum extension extension = op_table[o->op].extension;
    struct parts x = operand_limbs(b, o->in[0], extension);
    struct parts y = operand_limbs(b, o->in[1], extension);
    if (extension == EXTEND_ZERO && !goes_by_bits(b, x.count))
        y.count = significant_limbs(b, y.at, y.count);
    if (!fits_limb_array(b, 1 + x.count + 2 * y.count))
        return 0;
    struct answer answer = run_division(b, extension == EXTEND_SIGN ? OP_SDIV : OP_UDIV, x, y);
    bool wants_quotient = o->op == OP_UDIV || o->op == OP_SDIV;
    uint32_t count = wants_quotient ? x.count : y.count;
    value array = wants_quotient ? answer.quotient : array_address(b, answer.array, 0, 1);
    for (uint32_t i = 0; i < x.count; i++)
        x.at[i] = i < count ? read_limb(b, array, 0, (int32_t)limb_position(b, i, count)) : zero(b, b->target->widest);
    x.known = EXTEND_ANY;
    return from_limbs(b, o->types[0], x);
}
