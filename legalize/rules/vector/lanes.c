/* Operations that move single lanes: build, extract, insert and compress. */
#include "legalize/rules/rules.h"

/* A scalar as a legal vector takes it. */
static value lane_in_register(builder *b, value x, type_id vector)
{
    type_id lane = type_scalar(b, vector);
    return is_integer(b, lane) ? in_register(b, x, register_for(b, lane), EXTEND_ANY) : x;
}

/* A scalar as exactly the vector's lane. */
static value lane_exactly(builder *b, value x, type_id vector)
{
    return resize(b, x, type_scalar(b, vector), EXTEND_ANY);
}

/* A vector unit may have lanes that no scalar register holds. */
static bool has_scalar_lanes(builder *b, type_id vector)
{
    enum action action = action_for(b, type_scalar(b, vector));
    return action == ACTION_LEGAL || action == ACTION_PROMOTE;
}

/* Such a register as integers that scalar registers do hold, each within one lane; or TYPE_NONE. */
static type_id limb_view(builder *b, type_id vector)
{
    for (uint32_t bits = smaller(type_bits(b, vector), type_bits(b, b->target->widest)); bits >= 8; bits /= 2) {
        type_id view = type_vector(b->context, type_int(b->context, bits), target_bits(b->target, vector) / bits);
        if (target_does(b, OP_BITCAST, vector, view))
            return view;
    }
    return TYPE_NONE;
}

/* The lane of the view that has the kth least significant part of a lane. */
static uint32_t limb_lane(builder *b, uint32_t lane, uint32_t ratio, uint32_t k)
{
    return lane * ratio + (b->target->big_endian ? ratio - 1 - k : k);
}

/* The address of a lane in a copy of the vector. An index out of range gives poison, so any lane will do for it. */
static value lane_address(builder *b, value slot, type_id vector, value index)
{
    index = unary(b, OP_FREEZE, in_register(b, index, b->target->offset_type, EXTEND_ZERO));
    uint32_t last = type_lanes(b, vector) - 1;
    index = binary(b, last & (last + 1) ? OP_UMIN : OP_AND, index, number(b, index, last));
    return binary(b, OP_PTRADD, slot, shift_left(b, index, log2_floor(type_bits(b, vector) / 8)));
}

/* Gives a lane, or if x is not 0, the vector with x in that lane. */
static value lane_through_memory(builder *b, value vector, value index, value x)
{
    type_id type = type_of(b, vector), lane = type_scalar(b, type);
    union access whole = natural_access(b, register_for(b, type)), one = access_at(whole, type_bits(b, lane) / 8);
    value slot = stack_slot(b, target_bits(b->target, type) / 8, whole);
    store(b, slot, vector, whole);
    value address = lane_address(b, slot, type, index);
    if (!x)
        return load(b, lane, address, one);
    store(b, address, lane_exactly(b, x, type), one);
    return load(b, type, slot, whole);
}

static value extract_from_register(builder *b, value vector, uint32_t index)
{
    type_id type = type_of(b, vector), lane = type_scalar(b, type);
    if (has_scalar_lanes(b, type))
        return from_register(b, lane, build(b, OP_EXTRACT, register_for(b, lane), 0, index, vector, 0, 0), EXTEND_ZERO);
    type_id view = limb_view(b, type), bits = type_int(b->context, type_bits(b, type));
    if (!view)
        return lane_through_memory(b, vector, constant(b, TYPE_I32, index), 0);
    value x = zero(b, bits);
    for (uint32_t k = 0, ratio = type_bits(b, type) / type_bits(b, view); k < ratio; k++) {
        value limb = resize(b, lane_of(b, bitcast(b, vector, view), limb_lane(b, index, ratio, k)), bits, EXTEND_ZERO);
        x = bit_or(b, x, shift_left(b, limb, (uint64_t)k * type_bits(b, view)));
    }
    return bitcast(b, x, lane);
}

static value insert_into_register(builder *b, value vector, value x, uint32_t index)
{
    type_id type = type_of(b, vector);
    if (has_scalar_lanes(b, type))
        return build(b, OP_INSERT, type, 0, index, vector, lane_in_register(b, x, type), 0);
    type_id view = limb_view(b, type);
    if (!view)
        return lane_through_memory(b, vector, constant(b, TYPE_I32, index), x);
    vector = bitcast(b, vector, view);
    for (uint32_t k = 0, ratio = type_bits(b, type) / type_bits(b, view); k < ratio; k++) {
        value limb = shift_right(b, as_integer(b, x), (uint64_t)k * type_bits(b, view));
        vector = insert_into_register(b, vector, limb, limb_lane(b, index, ratio, k));
    }
    return bitcast(b, vector, type);
}

static value build_register(builder *b, type_id type, const value *lanes, uint32_t count)
{
    struct parts all = new_parts(b, type_lanes(b, type));
    if (!has_scalar_lanes(b, type)) {
        value vector = undefined(b, type);
        for (uint32_t i = 0; i < smaller(count, all.count); i++)
            vector = insert_into_register(b, vector, lanes[i], i);
        return vector;
    }
    for (uint32_t i = 0; i < all.count; i++)
        all.at[i] = i < count ? lane_in_register(b, lanes[i], type) : undefined(b, type_of(b, all.at[0]));
    return from_lanes(b, type, all.at);
}

static value lower_build(builder *b, const operation *o)
{
    type_id type = o->types[0];
    struct breakdown step = breakdown_of(b, type);
    if (in_vector_registers(b, type)) {
        struct parts pieces = new_parts(b, step.count);
        for (uint32_t i = 0, held = type_lanes(b, step.part); i < step.count; i++)
            pieces.at[i] = build_register(b, step.part, o->in + (size_t)i * held, o->count - i * held);
        return from_parts(b, type, pieces);
    }
    type_id built = step.action == ACTION_PROMOTE_LANES ? step.part : type;
    struct parts lanes = new_parts(b, o->count);
    bool is_extended = true;
    for (uint32_t i = 0; i < o->count; i++) {
        is_extended = is_extended && type_of(b, o->in[i]) == type_scalar(b, type) && is_constant(b, o->in[i]);
        lanes.at[i] = lane_exactly(b, o->in[i], built);
    }
    value result = from_lanes(b, built, lanes.at);
    return built == type ? result : from_register(b, type, result, is_extended ? EXTEND_ZERO : EXTEND_ANY);
}

static value extract_lane(builder *b, value vector, uint32_t index)
{
    type_id type = type_of(b, vector);
    type_id lane = type_scalar(b, type);
    struct breakdown step = breakdown_of(b, type);
    if (step.action == ACTION_SCALARIZE)
        return one_step_part(b, vector, index);
    if (step.action == ACTION_PROMOTE_LANES)
        return resize(b, lane_of(b, in_register(b, vector, held_type(b, vector), EXTEND_ANY), index), lane, EXTEND_ANY);
    uint32_t held = type_lanes(b, step.part);
    return extract_from_register(b, one_step_part(b, vector, index / held), index % held);
}

static value lower_insert(builder *b, value vector, value x, uint32_t index)
{
    type_id type = type_of(b, vector);
    struct breakdown step = breakdown_of(b, type);
    struct parts parts = one_step_parts(b, vector);
    uint32_t held = type_lanes(b, step.part);
    if (step.action == ACTION_SCALARIZE)
        parts.at[index] = lane_exactly(b, x, type);
    else if (step.action == ACTION_PROMOTE_LANES)
        parts.at[0] = build(b, OP_INSERT, step.part, 0, index, parts.at[0], lane_exactly(b, x, step.part), 0);
    else
        parts.at[index / held] = insert_into_register(b, parts.at[index / held], x, index % held);
    parts.known = EXTEND_ANY;
    return from_parts(b, type, parts);
}

/* A lane number may be too large for the index's type, and then never matches. */
static value names_lane(builder *b, value index, uint32_t lane)
{
    return lane > low_bits_mask(bits_of(b, index)) ? zero(b, TYPE_I1)
                                                   : compare(b, TEST_EQ, index, number(b, index, lane));
}

/* An index out of range gives poison, so it may be cut to a register. */
static value index_in_register(builder *b, value index)
{
    return in_register(b, index, b->target->offset_type, EXTEND_ZERO);
}

static bool has_indexed(builder *b, enum op op, type_id vector)
{
    return has_scalar_lanes(b, vector) && target_does(b, op, vector, b->target->offset_type) &&
           has(b, op, register_for(b, type_scalar(b, vector)));
}

/* A copy costs a store for each register, where choosing among the lanes costs several instructions for each lane. */
static bool is_indexed_in_memory(builder *b, type_id vector)
{
    return in_vector_registers(b, vector) && type_bits(b, vector) >= 8 && type_lanes(b, vector) > 2 &&
           can_reserve(b, target_bits(b->target, vector) / 8);
}

static value lower_extract_at(builder *b, value vector, value index)
{
    type_id type = type_of(b, vector);
    type_id lane = type_scalar(b, type);
    if (has_indexed(b, OP_EXTRACT_AT, type)) {
        value x = build(b, OP_EXTRACT_AT, register_for(b, lane), 0, 0, vector, index_in_register(b, index), 0);
        return from_register(b, lane, x, EXTEND_ZERO);
    }
    if (is_indexed_in_memory(b, type))
        return lane_through_memory(b, vector, index, 0);
    const value *lanes = lanes_of(b, vector);
    value result = lanes[0];
    for (uint32_t i = 1; i < type_lanes(b, type); i++)
        result = choose(b, names_lane(b, index, i), lanes[i], result);
    return result;
}

static value lower_insert_at(builder *b, value vector, value x, value index)
{
    type_id type = type_of(b, vector);
    if (has_indexed(b, OP_INSERT_AT, type)) {
        value lane = lane_in_register(b, x, type);
        return build(b, OP_INSERT_AT, type, 0, 0, vector, lane, index_in_register(b, index));
    }
    if (is_indexed_in_memory(b, type))
        return lane_through_memory(b, vector, index, x);
    value *lanes = lanes_of(b, vector);
    for (uint32_t i = 0; i < type_lanes(b, type); i++)
        lanes[i] = choose(b, names_lane(b, index, i), lane_exactly(b, x, type), lanes[i]);
    return from_lanes(b, type, lanes);
}

/* In a slot that starts out as the other lanes, each active lane goes to the next place, and any other past the end. */
static value lower_compress(builder *b, const operation *o)
{
    type_id type = o->types[0];
    type_id lane = type_scalar(b, type);
    uint32_t count = type_lanes(b, type);
    union access access = natural_access(b, lane);
    uint64_t stride = round_up((uint32_t)target_bits(b->target, lane), 8U << access.align_log2) / 8;
    value slot = stack_slot(b, (count + 1) * stride, access);
    value *lanes = lanes_of(b, o->in[2]);
    for (uint32_t i = 0; i < count; i++)
        store(b, offset_address(b, slot, i * stride), lanes[i], access);
    value next = slot;
    for (uint32_t i = 0; i < count; i++) {
        value is_active = unary(b, OP_FREEZE, lane_of(b, o->in[1], i));
        store(b, choose(b, is_active, next, offset_address(b, slot, count * stride)), lane_of(b, o->in[0], i), access);
        next = choose(b, is_active, offset_address(b, next, stride), next);
    }
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = load(b, lane, offset_address(b, slot, i * stride), access);
    return from_lanes(b, type, lanes);
}

value lower_lanes(builder *b, const operation *o)
{
    switch (o->op) {
    case OP_BUILD: return lower_build(b, o);
    case OP_EXTRACT: return resize(b, extract_lane(b, o->in[0], o->detail), o->types[0], EXTEND_ZERO);
    case OP_INSERT: return lower_insert(b, o->in[0], o->in[1], o->detail);
    case OP_EXTRACT_AT: return resize(b, lower_extract_at(b, o->in[0], o->in[1]), o->types[0], EXTEND_ZERO);
    case OP_INSERT_AT: return lower_insert_at(b, o->in[0], o->in[1], o->in[2]);
    case OP_COMPRESS: return lower_compress(b, o);
    default: return define_regrouping(b, o);
    }
}
