/* Finding a dot: the products of the even lanes of two vectors, plus those of the odd, in lanes twice as wide. The
 * lanes may be chosen after the multiply or before the extensions, and the second vector may be constants. */
#include "legalize/rules/ahead/ahead.h"

enum { EITHER_PARITY = 2 };

struct dot_half {
    value factors[2];     /* the second is 0 if there are weights */
    value weights;        /* in wide lanes; 0 for ones */
    bool has_all_weights; /* those of the other half too */
    enum op widening;
    uint32_t parity;
};

/* The vector of which a shuffle takes every other lane, if they are those that the half has so far; or 0. */
static value alternate_lanes_of(const builder *b, value v, struct dot_half *half)
{
    if (node_at(b->f, v)->op != OP_SHUFFLE ||
        type_lanes(b, type_of(b, operand(b->f, v, 0))) != 2 * type_lanes(b, type_of(b, v)))
        return 0;
    uint32_t parity = field_taken(b, v, 2);
    if (parity == EITHER_PARITY || (half->parity != EITHER_PARITY && half->parity != parity))
        return 0;
    half->parity = parity;
    return operand(b->f, v, 0);
}

static value dot_factor(const builder *b, value wide, struct dot_half *half)
{
    if (node_at(b->f, wide)->op != half->widening || 2 * bits_of(b, operand(b->f, wide, 0)) != bits_of(b, wide))
        return 0;
    return half->has_all_weights ? operand(b->f, wide, 0) : alternate_lanes_of(b, operand(b->f, wide, 0), half);
}

static bool find_dot_half(const builder *b, value v, struct dot_half *half)
{
    *half = (struct dot_half){.parity = EITHER_PARITY};
    value whole = alternate_lanes_of(b, v, half), product = whole ? whole : v;
    bool multiplies = node_at(b->f, product)->op == OP_MUL;
    value x = multiplies ? operand(b->f, product, 0) : product, y = multiplies ? operand(b->f, product, 1) : 0;
    half->has_all_weights = whole;
    half->widening = node_at(b->f, x)->op;
    if (half->widening != OP_SEXT && half->widening != OP_ZEXT)
        return false;
    half->factors[0] = dot_factor(b, x, half);
    half->factors[1] = y ? dot_factor(b, y, half) : 0;
    half->weights = half->factors[1] ? 0 : y;
    return half->factors[0];
}

/* As a narrow lane, if it is a constant that extends to what it was; or 0. */
static value weight_in(builder *b, const struct dot_half *half, uint32_t pair)
{
    type_id lane = type_scalar(b, type_of(b, half->factors[0]));
    if (!half->weights)
        return constant(b, lane, 1);
    value wide = lane_of(b, half->weights, half->has_all_weights ? 2 * pair + half->parity : pair);
    value narrow = resize(b, wide, lane, EXTEND_ANY);
    return is_constant(b, wide) && cast(b, half->widening, type_of(b, wide), narrow) == wide ? narrow : 0;
}

static value dot_weights(builder *b, const struct dot_half halves[2])
{
    type_id type = type_of(b, halves[0].factors[0]);
    struct parts lanes = new_parts(b, type_lanes(b, type));
    for (uint32_t i = 0; i < lanes.count; i++) {
        lanes.at[i] = weight_in(b, &halves[halves[0].parity != i % 2], i / 2);
        if (!lanes.at[i])
            return 0;
    }
    return from_lanes(b, type, lanes.at);
}

bool find_dot_product(builder *b, node_id sum)
{
    struct dot_half halves[2];
    type_id type = type_of(b, sum);
    if (!type_lanes(b, type) || !find_dot_half(b, operand(b->f, sum, 0), &halves[0]) ||
        !find_dot_half(b, operand(b->f, sum, 1), &halves[1]))
        return false;
    value x = halves[0].factors[0], y = halves[0].factors[1];
    bool is_swapped = halves[1].factors[0] != x;
    enum op op = halves[0].widening == OP_SEXT ? OP_SDOT : OP_UDOT;
    if (halves[1].factors[is_swapped] != x || halves[1].factors[!is_swapped] != y ||
        halves[0].widening != halves[1].widening || halves[0].parity == halves[1].parity ||
        !dots_by_registers(b, op, type, type_of(b, x)))
        return false;
    builder here = builder_beside(b, sum);
    y = y ? y : dot_weights(&here, halves);
    if (y)
        replace_all_uses(b->f, sum, build(&here, op, type, 0, 0, x, y, 0));
    return true;
}
