/* Masks to and from integers, and tests of all their lanes. A mask is held in lanes of all ones or zeros. */
#include "legalize/rules/rules.h"

/* 0 if its lanes are in no vector registers. */
static value held_mask(builder *b, value mask)
{
    if (bits_of(b, mask) != 1 || !has_promoted_lanes(b, type_of(b, mask)))
        return 0;
    return in_register(b, mask, held_type(b, mask), EXTEND_SIGN);
}

/* The place of a lane's bit among `count`, as a bitcast has it. */
static uint32_t bit_place(builder *b, uint32_t lane, uint32_t count)
{
    return b->target->big_endian ? count - 1 - lane : lane;
}

/* Each lane has the one bit that stands for it among `count`, modulo the lane's width. */
static value lane_weights(builder *b, type_id type, uint32_t count)
{
    struct parts lanes = new_parts(b, type_lanes(b, type));
    for (uint32_t i = 0; i < lanes.count; i++) {
        uint32_t place = bit_place(b, i, count) % type_bits(b, type);
        lanes.at[i] = constant_ones(b, type_scalar(b, type), place, place + 1);
    }
    return from_lanes(b, type, lanes.at);
}

/* With more lanes than a lane has bits, those whose bits belong together are first made neighbours in a wider one. */
static value sum_of_weights(builder *b, value mask)
{
    type_id type = type_of(b, mask);
    uint32_t lanes = type_lanes(b, type), bits = type_bits(b, type);
    value weights = bit_and(b, mask, lane_weights(b, type, lanes));
    if (lanes > bits) {
        uint32_t *order = SCRATCH(b->context, uint32_t, lanes), groups = lanes / bits;
        for (uint32_t i = 0; i < lanes; i++)
            order[i] = i % groups * bits + i / groups;
        weights = bitcast(b, build_shuffle(b, weights, undefined(b, type), order, lanes),
                          type_vector(b->context, type_int(b->context, lanes), bits));
    }
    return reduce_lanes(b, OP_ADD, weights);
}

/* The legal integer that an operation from a vector to a scalar gives, or TYPE_NONE. */
static type_id scalar_result_of(builder *b, enum op op, type_id vector, uint32_t least_bits)
{
    for (type_id type = TYPE_I8; type <= TYPE_I128 && has(b, op, vector); type *= 2)
        if (type >= least_bits && has(b, op, type))
            return type;
    return TYPE_NONE;
}

/* Halving the lanes is cheaper than taking the bits of twice as many registers. */
static value in_fewest_registers(builder *b, value held)
{
    type_id type = type_of(b, held);
    while (action_for(b, type) == ACTION_SPLIT && type_bits(b, type) > 8 &&
           in_vector_registers(b, integer_like(b, type, type_bits(b, type) / 2)))
        type = integer_like(b, type, type_bits(b, type) / 2);
    return resize(b, held, type, EXTEND_ANY);
}

struct parts bits_of_mask(builder *b, value mask)
{
    value held = held_mask(b, mask);
    if (!held)
        return (struct parts){0};
    held = in_fewest_registers(b, held);
    type_id piece = register_for(b, type_of(b, held));
    uint32_t lanes = type_lanes(b, piece);
    type_id word = scalar_result_of(b, OP_SIGN_BITS, piece, lanes);
    bool can_sum =
        has(b, OP_SHUFFLE, piece) && has(b, OP_AND, piece) && lanes > 2 && lanes <= TYPE_I128 &&
        (lanes <= type_bits(b, piece) || is_legal_type(b, type_vector(b->context, lanes, type_bits(b, piece))));
    if (!word && !can_sum)
        return (struct parts){0};
    struct parts groups = one_step_parts(b, held);
    for (uint32_t i = 0; i < groups.count; i++) {
        value x = unary(b, OP_FREEZE, groups.at[i]);
        groups.at[i] = resize(b, word ? cast(b, OP_SIGN_BITS, word, x) : sum_of_weights(b, x),
                              type_int(b->context, lanes), EXTEND_ZERO);
    }
    return groups;
}

/* Each lane gets the bits around its own, and tests that one. With few lanes, they are as wide as fills a register. */
value mask_from_bits(builder *b, value bits, type_id type)
{
    uint32_t count = type_lanes(b, type);
    if (type_bits(b, type) != 1 || !has_promoted_lanes(b, type) || count <= 2)
        return 0;
    type_id held = register_for(b, type);
    for (type_id wider; type_bits(b, held) < 32; held = wider) {
        wider = integer_like(b, type, 2 * (uint64_t)type_bits(b, held));
        if (!in_vector_registers(b, wider) || breakdown_of(b, wider).count > 1)
            break;
    }
    if (!registers_have(b, OP_SHUFFLE, held) || !registers_have(b, OP_AND, held))
        return 0;
    uint32_t width = type_bits(b, held), chunks = round_up(count, width) / width;
    bits = resize(b, bits, type_int(b->context, (uint64_t)chunks * width), EXTEND_ZERO);
    bits = bitcast(b, bits, with_lanes(b, held, chunks));
    uint32_t *sources = SCRATCH(b->context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        sources[i] = bit_place(b, bit_place(b, i, count) / width, chunks);
    value spread = build_shuffle(b, bits, undefined(b, type_of(b, bits)), sources, count);
    value weights = lane_weights(b, held, count);
    return compare(b, TEST_EQ, bit_and(b, spread, weights), weights);
}

value test_mask(builder *b, enum op op, value mask)
{
    value held = held_mask(b, mask);
    if (!held || !registers_have(b, op, type_of(b, held)) || !registers_have(b, OP_SHUFFLE, type_of(b, held)))
        return 0;
    uint32_t lanes;
    value all = fold_registers(b, op, 0, held, &lanes);
    type_id type = type_of(b, all);
    value neutral = op == OP_AND ? all_ones(b, type) : zero(b, type);
    if (lanes < type_lanes(b, type)) {
        uint32_t *sources = SCRATCH(b->context, uint32_t, type_lanes(b, type));
        for (uint32_t i = 0; i < type_lanes(b, type); i++)
            sources[i] = i < lanes ? i : type_lanes(b, type) + i;
        all = build_shuffle(b, all, neutral, sources, type_lanes(b, type));
    }
    enum op test = op == OP_AND ? OP_ALL : OP_ANY;
    type_id word = scalar_result_of(b, test, type, 1);
    if (word)
        return from_register(b, TYPE_I1, cast(b, test, word, all), EXTEND_ZERO);
    value whole = bitcast(b, all, type_int(b->context, target_bits(b->target, type)));
    return op == OP_AND ? compare(b, TEST_EQ, whole, all_ones(b, type_of(b, whole))) : is_nonzero(b, whole);
}
