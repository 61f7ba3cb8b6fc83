/* The operations that only choose or copy parts: select and freeze. */
#include "legalize/rules/rules.h"

/* A pointer never becomes an integer, so the choice is made by where it is read from. */
static value select_pointer(builder *b, value condition, value x, value y)
{
    enum { STRIDE_LOG2 = 3 };
    union access access = natural_access(b, TYPE_PTR);
    value slot = stack_slot(b, 2 << STRIDE_LOG2, access);
    store(b, slot, y, access);
    store(b, offset_address(b, slot, 1 << STRIDE_LOG2), x, access);
    value index = flag(b, b->target->offset_type, TEST_NE, unary(b, OP_FREEZE, condition), number(b, condition, 0));
    return load(b, type_of(b, x), binary(b, OP_PTRADD, slot, shift_left(b, index, STRIDE_LOG2)), access);
}

/* The arms are frozen because a select hides poison in the one that it leaves, and masks do not. */
value select_by_mask(builder *b, value mask, value x, value y)
{
    value first = unary(b, OP_FREEZE, as_integer(b, x));
    value second = unary(b, OP_FREEZE, as_integer(b, y));
    return bitcast(b, bit_or(b, bit_and(b, first, mask), bit_and(b, second, bit_not(b, mask))), type_of(b, x));
}

static value define_select(builder *b, value condition, value x, value y)
{
    type_id type = type_of(b, x);
    if (!type_bits(b, type))
        return select_pointer(b, condition, x, y);
    value mask = build(b, OP_ICMP_MASK, type_int(b->context, type_bits(b, type)), 0, TEST_NE, condition,
                       number(b, condition, 0), 0);
    if (!type_lanes(b, type))
        return select_by_mask(b, mask, x, y);
    struct parts lanes = new_parts(b, type_lanes(b, type));
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.at[i] = mask;
    return select_by_mask(b, from_lanes(b, integer_like(b, type, type_bits(b, type)), lanes.at), x, y);
}

/* An arm's parts; a constant's are extended like the other arm's. */
static struct parts arm_parts(builder *b, value arm, value other)
{
    struct parts parts = one_step_parts(b, arm);
    if (is_constant(b, arm) && known_extension(b, other) == EXTEND_SIGN && parts.known == EXTEND_ZERO &&
        action_for(b, type_of(b, arm)) == ACTION_PROMOTE) {
        parts.at[0] = in_register(b, arm, type_of(b, parts.at[0]), EXTEND_SIGN);
        parts.known = EXTEND_SIGN;
    }
    return parts;
}

/* For a scalar condition, and arms of any type. */
value lower_select(builder *b, const operation *o)
{
    value condition = condition_of(b, o->in[0]);
    if (is_legal_type(b, o->types[0]) && condition == o->in[0])
        return define_select(b, condition, o->in[1], o->in[2]);
    struct parts x = arm_parts(b, o->in[1], o->in[2]);
    struct parts y = arm_parts(b, o->in[2], o->in[1]);
    uint32_t live = action_for(b, o->types[0]) == ACTION_EXPAND ? live_limbs_of_both(b, x, y) : x.count;
    for (uint32_t i = 0; i < live; i++)
        x.at[i] = choose(b, condition, x.at[i], y.at[i]);
    extend_limbs(b, x, live, EXTEND_SIGN);
    x.known &= y.known;
    return from_parts(b, o->types[0], x);
}

/* What is known of poison's spare bits is not true once it is frozen. */
value lower_freeze(builder *b, const operation *o)
{
    struct parts parts = one_step_parts(b, o->in[0]);
    uint32_t live = action_for(b, o->types[0]) == ACTION_EXPAND ? live_limbs_of_both(b, parts, parts) : parts.count;
    for (uint32_t i = 0; i < live; i++)
        parts.at[i] = unary(b, OP_FREEZE, parts.at[i]);
    extend_limbs(b, parts, live, EXTEND_SIGN);
    parts.known = EXTEND_ANY;
    return from_parts(b, o->types[0], parts);
}
