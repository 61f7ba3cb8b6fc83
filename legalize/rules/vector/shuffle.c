/* Shuffles: register by register where the target can, and else lane by lane. */
#include "legalize/rules/rules.h"

static value strided_shuffle(builder *b, value x, value y, uint32_t first, uint32_t count, uint32_t stride)
{
    uint64_t end = (uint64_t)type_lanes(b, type_of(b, x)) << (y != 0), lane = first;
    uint32_t *mask = SCRATCH(b->context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++, lane += stride)
        mask[i] = lane < end ? (uint32_t)lane : UNDEFINED_LANE;
    return build_shuffle(b, x, y ? y : undefined(b, type_of(b, x)), mask, count);
}

value slice_lanes(builder *b, value x, uint32_t first, uint32_t count, uint32_t stride)
{
    return strided_shuffle(b, x, 0, first, count, stride);
}

value concatenate(builder *b, value x, value y)
{
    return strided_shuffle(b, x, y, 0, 2 * type_lanes(b, type_of(b, x)), 1);
}

/* The registers of both operands, in one row. */
struct sources {
    const value *pieces[2];
    uint32_t lanes, held, held_log2;
};

/* A lane's number within its own operand. */
static uint32_t own_lane(const struct sources *s, uint32_t lane)
{
    return lane >= s->lanes ? lane - s->lanes : lane;
}

static value source_piece(const struct sources *s, uint32_t lane)
{
    return s->pieces[lane >= s->lanes][own_lane(s, lane) >> s->held_log2];
}

/* One register of the result. The first shuffle takes from two source registers, and each later one adds another. */
static value gather_piece(builder *b, const struct sources *s, type_id type, const uint32_t *wanted, uint32_t count)
{
    uint32_t *mask = SCRATCH(b->context, uint32_t, s->held);
    for (uint32_t i = 0; i < s->held; i++)
        mask[i] = UNDEFINED_LANE;
    value pair[2] = {0, 0};
    for (uint32_t first = 0; first < count; first++) {
        if (wanted[first] == UNDEFINED_LANE || mask[first] != UNDEFINED_LANE)
            continue;
        if (pair[1]) {
            pair[0] = build_shuffle(b, pair[0], pair[1], mask, s->held);
            for (uint32_t i = 0; i < count; i++)
                mask[i] = mask[i] == UNDEFINED_LANE ? mask[i] : i;
        }
        uint32_t side = pair[0] != 0;
        pair[side] = source_piece(s, wanted[first]);
        for (uint32_t i = first; i < count; i++)
            if (wanted[i] != UNDEFINED_LANE && source_piece(s, wanted[i]) == pair[side])
                mask[i] = side * s->held + (own_lane(s, wanted[i]) & (s->held - 1));
    }
    value none = undefined(b, type);
    return pair[0] ? build_shuffle(b, pair[0], pair[1] ? pair[1] : none, mask, s->held) : none;
}

static value shuffle_registers(builder *b, const operation *o, const uint32_t *mask)
{
    struct breakdown step = breakdown_of(b, o->types[0]);
    struct sources s = {{one_step_parts(b, o->in[0]).at, one_step_parts(b, o->in[1]).at},
                        type_lanes(b, type_of(b, o->in[0])),
                        type_lanes(b, step.part),
                        log2_floor(type_lanes(b, step.part))};
    struct parts pieces = new_parts(b, step.count);
    for (uint32_t i = 0; i < step.count; i++)
        pieces.at[i] = gather_piece(b, &s, step.part, mask + (size_t)i * s.held,
                                    smaller(s.held, type_lanes(b, o->types[0]) - i * s.held));
    return from_parts(b, o->types[0], pieces);
}

value lower_shuffle(builder *b, const operation *o)
{
    type_id type = o->types[0];
    type_id source = type_of(b, o->in[0]);
    const uint32_t *mask = blob_at(b->f, o->detail).bytes;
    uint32_t count = type_lanes(b, type);
    if (action_for(b, type) == ACTION_PROMOTE_LANES && action_for(b, source) == ACTION_PROMOTE_LANES) {
        type_id held = held_type(b, o->in[0]);
        value result = build_shuffle(b, in_register(b, o->in[0], held, EXTEND_ANY),
                                     in_register(b, o->in[1], held, EXTEND_ANY), mask, count);
        return from_register(b, type, result, EXTEND_ANY);
    }
    type_id piece = register_for(b, type);
    if (in_vector_registers(b, type) && register_for(b, source) == piece && has(b, OP_SHUFFLE, piece))
        return shuffle_registers(b, o, mask);
    struct parts lanes = new_parts(b, count);
    for (uint32_t i = 0, split = type_lanes(b, source); i < count; i++)
        lanes.at[i] = mask[i] == UNDEFINED_LANE ? undefined(b, type_scalar(b, type))
                                                : lane_of(b, o->in[mask[i] / split], mask[i] % split);
    return from_lanes(b, type, lanes.at);
}
