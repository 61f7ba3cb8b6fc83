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

value padded_lanes(builder *b, value x, value fill, uint32_t unit)
{
    uint32_t lanes = type_lanes(b, type_of(b, x)), count = round_up(lanes, unit);
    uint32_t *mask = SCRATCH(b->context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = smaller(i, lanes);
    return build_shuffle(b, x, fill, mask, count);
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

/* Adds to the mask the wanted lanes that `piece` has, numbered from `base`. */
static void take_from_piece(const struct sources *s, value piece, uint32_t base, const uint32_t *wanted, uint32_t *mask,
                            uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (wanted[i] != UNDEFINED_LANE && source_piece(s, wanted[i]) == piece)
            mask[i] = base + (own_lane(s, wanted[i]) & (s->held - 1));
}

static uint32_t *empty_mask(builder *b, uint32_t lanes)
{
    uint32_t *mask = SCRATCH(b->context, uint32_t, lanes);
    for (uint32_t i = 0; i < lanes; i++)
        mask[i] = UNDEFINED_LANE;
    return mask;
}

/* One register of the result. The first shuffle takes from two source registers, and each later one adds another,
 * which must first get the result's length. */
static value gather_piece(builder *b, const struct sources *s, type_id type, const uint32_t *wanted, uint32_t count)
{
    uint32_t lanes = type_lanes(b, type), *mask = empty_mask(b, lanes);
    value pair[2] = {0, 0};
    for (uint32_t first = 0; first < count; first++) {
        if (wanted[first] == UNDEFINED_LANE || mask[first] != UNDEFINED_LANE)
            continue;
        value next = source_piece(s, wanted[first]);
        bool is_later = pair[1];
        if (is_later) {
            pair[0] = build_shuffle(b, pair[0], pair[1], mask, lanes);
            for (uint32_t i = 0; i < count; i++)
                mask[i] = mask[i] == UNDEFINED_LANE ? mask[i] : i;
        }
        uint32_t side = pair[0] != 0, *own = is_later && lanes != s->held ? empty_mask(b, lanes) : mask;
        take_from_piece(s, next, own == mask ? side * s->held : 0, wanted + first, own + first, count - first);
        pair[side] = own == mask ? next : build_shuffle(b, next, undefined(b, type_of(b, next)), own, lanes);
        for (uint32_t i = first; own != mask && i < count; i++)
            mask[i] = own[i] == UNDEFINED_LANE ? mask[i] : lanes + i;
    }
    if (!pair[0])
        return undefined(b, type);
    return build_shuffle(b, pair[0], pair[1] ? pair[1] : undefined(b, type_of(b, pair[0])), mask, lanes);
}

/* The lanes of `wanted` that come from the first two registers, or else from the others. Returns how many registers
 * those others are, up to two. */
static uint32_t split_by_source(const struct sources *s, const uint32_t *wanted, uint32_t count, uint32_t *halves[2])
{
    value seen[4] = {0};
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (wanted[i] == UNDEFINED_LANE)
            continue;
        uint32_t k = 0;
        while (k < found && seen[k] != source_piece(s, wanted[i]))
            k++;
        if (k == found && found < COUNT_OF(seen))
            seen[found++] = source_piece(s, wanted[i]);
        halves[k > 1][i] = wanted[i];
    }
    return found > 2 ? found - 2 : 0;
}

/* From four registers or more, two are gathered apart from the rest, as a transpose by interleaving would. */
static value gather_in_pairs(builder *b, const struct sources *s, type_id type, const uint32_t *wanted, uint32_t count)
{
    uint32_t lanes = type_lanes(b, type), *halves[] = {empty_mask(b, lanes), empty_mask(b, lanes)};
    if (split_by_source(s, wanted, count, halves) < 2)
        return gather_piece(b, s, type, wanted, count);
    value first = gather_piece(b, s, type, halves[0], count), rest = gather_piece(b, s, type, halves[1], count);
    for (uint32_t i = 0; i < count; i++)
        halves[0][i] = halves[0][i] != UNDEFINED_LANE ? i : halves[1][i] != UNDEFINED_LANE ? lanes + i : UNDEFINED_LANE;
    return build_shuffle(b, first, rest, halves[0], lanes);
}

static value shuffle_registers(builder *b, const operation *o, const uint32_t *mask)
{
    struct breakdown step = breakdown_of(b, o->types[0]);
    uint32_t held = lanes_held(b, type_of(b, o->in[0])), made = type_lanes(b, step.part);
    struct sources s = {{one_step_parts(b, o->in[0]).at, one_step_parts(b, o->in[1]).at},
                        type_lanes(b, type_of(b, o->in[0])),
                        held,
                        log2_floor(held)};
    struct parts pieces = new_parts(b, step.count);
    for (uint32_t i = 0; i < step.count; i++)
        pieces.at[i] = (s.lanes > held ? gather_in_pairs : gather_piece)(
            b, &s, step.part, mask + (size_t)i * made, smaller(made, type_lanes(b, o->types[0]) - i * made));
    return from_parts(b, o->types[0], pieces);
}

/* A mask stays as wide as it is held, and as well known. */
static value shuffle_promoted(builder *b, const operation *o, const uint32_t *mask)
{
    value x = o->in[0], y = o->in[1];
    type_id held = held_type(b, has_record(b, x) ? x : y);
    enum extension known = shared_extension(b, x, y);
    x = in_register(b, x, held, known);
    value result = build_shuffle(b, x, in_register(b, y, held, known), mask, type_lanes(b, o->types[0]));
    return from_register(b, o->types[0], result, known);
}

value lower_shuffle(builder *b, const operation *o)
{
    type_id type = o->types[0];
    type_id source = type_of(b, o->in[0]);
    const uint32_t *mask = blob_at(b->f, o->detail).bytes;
    uint32_t count = type_lanes(b, type);
    if (has_promoted_lanes(b, type) && has_promoted_lanes(b, source))
        return shuffle_promoted(b, o, mask);
    if (registers_have(b, OP_SHUFFLE, type) && registers_have(b, OP_SHUFFLE, source))
        return shuffle_registers(b, o, mask);
    struct parts lanes = new_parts(b, count);
    for (uint32_t i = 0, split = type_lanes(b, source); i < count; i++)
        lanes.at[i] = mask[i] == UNDEFINED_LANE ? undefined(b, type_scalar(b, type))
                                                : lane_of(b, o->in[mask[i] / split], mask[i] % split);
    return from_lanes(b, type, lanes.at);
}
