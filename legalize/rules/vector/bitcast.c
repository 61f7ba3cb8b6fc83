/* Bitcasts. Both sides are seen as a string of bits, in which the first lane is the most significant on a big-endian
 * target and the least on a little-endian one. */
#include "legalize/rules/rules.h"

/* Bits in integers of one type, the least significant first. */
struct bit_string {
    value *chunks;
    type_id type;
    uint32_t width;
    uint32_t run; /* if not 0, so many bits lie in each chunk, and the rest of it is spare */
};

static uint32_t lanes_or_one(builder *b, type_id type)
{
    return larger(1, type_lanes(b, type));
}

static value *lanes_or_whole(builder *b, value x)
{
    return type_lanes(b, type_of(b, x)) ? lanes_of(b, x) : arena_copy(b->context, &b->context->scratch, &x, sizeof x);
}

/* Where a lane's lowest bit is. */
static uint64_t lane_position(builder *b, const struct bit_string *s, type_id type, uint32_t lane)
{
    uint64_t bit = (uint64_t)type_bits(b, type) * (b->target->big_endian ? lanes_or_one(b, type) - 1 - lane : lane);
    return s->run ? bit / s->run * s->width + bit % s->run : bit;
}

static struct parts chunks_of(builder *b, const struct bit_string *s, value x, enum extension extension)
{
    if (bits_of(b, x) > s->width)
        return limbs(b, x, extension);
    struct parts one = new_parts(b, 1);
    one.at[0] = in_register(b, x, s->type, extension);
    return one;
}

static void merge_chunk(builder *b, value *chunk, value bits)
{
    *chunk = *chunk ? bit_or(b, *chunk, bits) : bits;
}

static void deposit(builder *b, const struct bit_string *s, uint64_t position, value x)
{
    uint32_t shift = (uint32_t)(position % s->width);
    bool ends_chunk = (position + bits_of(b, x)) % s->width == s->run;
    struct parts pieces = chunks_of(b, s, x, ends_chunk ? EXTEND_ANY : EXTEND_ZERO);
    value *chunks = s->chunks + position / s->width;
    for (uint32_t i = 0; i < pieces.count; i++) {
        merge_chunk(b, &chunks[i], shift_left(b, pieces.at[i], shift));
        if (shift && shift + bits_of(b, x) > (i + 1) * s->width)
            merge_chunk(b, &chunks[i + 1], shift_right(b, pieces.at[i], s->width - shift));
    }
}

static value withdraw(builder *b, const struct bit_string *s, uint64_t position, type_id type)
{
    uint32_t shift = (uint32_t)(position % s->width);
    uint32_t bits = type_bits(b, type);
    const value *chunks = s->chunks + position / s->width;
    struct parts pieces = new_parts(b, round_up(bits, s->width) / s->width);
    for (uint32_t i = 0; i < pieces.count; i++) {
        bool is_empty = shift && significant_bits(b, chunks[i]) <= shift;
        pieces.at[i] = is_empty ? zero(b, s->type) : shift_right(b, chunks[i], shift);
        if (shift && shift + bits > (i + 1) * s->width)
            merge_chunk(b, &pieces.at[i], shift_left(b, chunks[i + 1], s->width - shift));
    }
    pieces.known = shift + bits == s->width ? EXTEND_ZERO : EXTEND_ANY;
    return from_limbs(b, type, pieces);
}

/* A mask gives the bits of a whole register at once. */
static void deposit_groups(builder *b, const struct bit_string *s, struct parts groups, uint32_t count)
{
    for (uint32_t i = 0, group = bits_of(b, groups.at[0]); i < groups.count; i++) {
        uint32_t first = i * group, used = smaller(group, count - first);
        value bits = shift_right(b, groups.at[i], b->target->big_endian ? group - used : 0);
        deposit(b, s, b->target->big_endian ? count - first - used : first,
                resize(b, bits, type_int(b->context, used), EXTEND_ANY));
    }
}

/* The wider lanes' width, if they are promoted and each is a whole number of the narrower. Each then gets a chunk to
 * itself: packing two in one, only to take them apart again, would cost more. A mask's bits come packed already. */
static uint32_t run_of(builder *b, type_id from, type_id to)
{
    uint32_t wider = larger(type_bits(b, from), type_bits(b, to));
    bool divides = wider % smaller(type_bits(b, from), type_bits(b, to)) == 0;
    bool has_lanes = lanes_or_one(b, from) > 1 && lanes_or_one(b, to) > 1 && type_bits(b, from) > 1;
    return has_lanes && divides && wider < type_bits(b, register_for(b, type_int(b->context, wider))) ? wider : 0;
}

static value through_bit_string(builder *b, value x, type_id to, bool freezes)
{
    type_id from = type_of(b, x);
    struct parts groups = bits_of_mask(b, x);
    uint32_t given = groups.count ? smaller(bits_of(b, groups.at[0]), lanes_or_one(b, from)) : type_bits(b, from);
    type_id chunk = register_for(b, type_int(b->context, larger(given, type_bits(b, to))));
    struct bit_string s = {NULL, chunk, type_bits(b, chunk), run_of(b, from, to)};
    s.chunks =
        SCRATCH_ZEROED(b->context, value, (size_t)(target_bits(b->target, from) / (s.run ? s.run : s.width)) + 1);
    if (groups.count)
        deposit_groups(b, &s, groups, lanes_or_one(b, from));
    const value *sources = groups.count ? NULL : lanes_or_whole(b, freezes ? unary(b, OP_FREEZE, x) : x);
    for (uint32_t i = 0; sources && i < lanes_or_one(b, from); i++)
        deposit(b, &s, lane_position(b, &s, from, i), as_integer(b, sources[i]));
    struct parts lanes = new_parts(b, lanes_or_one(b, to));
    type_id lane = type_int(b->context, type_bits(b, to));
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.at[i] = bitcast(b, withdraw(b, &s, lane_position(b, &s, to, i), lane), type_scalar(b, to));
    return type_lanes(b, to) ? from_lanes(b, to, lanes.at) : lanes.at[0];
}

static value float_to_integer(builder *b, value x, type_id type)
{
    type_id held = register_for(b, type);
    if (action_for(b, type_of(b, x)) == ACTION_SOFTEN)
        return one_step_part(b, x, 0);
    if (action_for(b, type_of(b, x)) == ACTION_PAIR)
        return bitcast(b, from_lanes(b, type_vector(b->context, TYPE_DOUBLE, 2), one_step_parts(b, x).at), type);
    if (action_for(b, type) == ACTION_PROMOTE && target_does(b, OP_TO_BITS, type_of(b, x), held))
        return from_register(b, type, cast(b, OP_TO_BITS, held, x), EXTEND_ZERO);
    return through_memory(b, x, type);
}

static value integer_to_float(builder *b, value x, type_id type)
{
    type_id held = register_for(b, type_of(b, x));
    if (action_for(b, type) == ACTION_SOFTEN)
        return record_parts(b, type, &x, 1, EXTEND_ANY);
    if (action_for(b, type) == ACTION_PAIR)
        return record_parts(b, type, lanes_of(b, bitcast(b, x, type_vector(b->context, TYPE_DOUBLE, 2))), 2,
                            EXTEND_ANY);
    if (action_for(b, type_of(b, x)) == ACTION_PROMOTE && target_does(b, OP_FROM_BITS, held, type))
        return cast(b, OP_FROM_BITS, type, in_register(b, x, held, EXTEND_ANY));
    return through_memory(b, x, type);
}

static bool have_like_registers(builder *b, type_id x, type_id y)
{
    if (!in_vector_registers(b, x) || !in_vector_registers(b, y))
        return false;
    x = register_for(b, x);
    y = register_for(b, y);
    return target_bits(b->target, x) == target_bits(b->target, y) && target_does(b, OP_BITCAST, x, y);
}

/* Vector registers trade with scalars a limb at a time, not a small lane at a time. */
static type_id limb_vector(builder *b, type_id type)
{
    uint64_t bits = target_bits(b->target, type);
    uint32_t limb = smaller(type_bits(b, b->target->widest), 64);
    if (bits % limb || bits == limb || type_bits(b, type) >= limb)
        return TYPE_NONE;
    type_id view = type_vector(b->context, type_int(b->context, limb), bits / limb);
    return have_like_registers(b, type, view) ? view : TYPE_NONE;
}

/* The register of a short vector, as lanes that are each a whole scalar of its size; or TYPE_NONE. */
static type_id scalar_view(builder *b, type_id vector, type_id scalar)
{
    if (action_for(b, vector) != ACTION_WIDEN || type_lanes(b, scalar) || breakdown_of(b, vector).count > 1)
        return TYPE_NONE;
    type_id held = register_for(b, vector);
    type_id view = type_vector(b->context, scalar, target_bits(b->target, held) / type_bits(b, scalar));
    bool is_view = target_bits(b->target, view) == target_bits(b->target, held) && is_legal_type(b, view);
    return is_view && target_does(b, OP_BITCAST, held, view) ? view : TYPE_NONE;
}

/* A short vector and a scalar trade through the first lane of that view. 0 if there is none. */
static value through_first_lane(builder *b, value x, type_id to)
{
    type_id view = scalar_view(b, type_of(b, x), to);
    if (view)
        return lane_of(b, bitcast(b, one_step_part(b, x, 0), view), 0);
    view = scalar_view(b, to, type_of(b, x));
    if (!view)
        return 0;
    value held = bitcast(b, build(b, OP_INSERT, view, 0, 0, undefined(b, view), x, 0), register_for(b, to));
    return record_parts(b, to, &held, 1, EXTEND_ANY);
}

/* Whether each chunk of the bit string is within one lane on one side or the other. */
static bool fills_chunks(builder *b, type_id x, type_id y)
{
    uint32_t wider = larger(type_bits(b, x), type_bits(b, y));
    return run_of(b, x, y) || wider % type_bits(b, register_for(b, type_int(b->context, wider))) == 0;
}

static value lower_vector_bitcast(builder *b, value x, type_id to)
{
    type_id from = type_of(b, x);
    if (have_like_registers(b, from, to)) {
        struct parts parts = one_step_parts(b, x);
        for (uint32_t i = 0; i < parts.count; i++)
            parts.at[i] = bitcast(b, parts.at[i], register_for(b, to));
        return from_parts(b, to, parts);
    }
    value mask = !type_lanes(b, from) && is_integer(b, from) ? mask_from_bits(b, x, to) : 0;
    value result = mask ? mask : through_first_lane(b, x, to);
    if (result)
        return result;
    if (lanes_or_one(b, from) == lanes_or_one(b, to)) {
        value *lanes = lanes_or_whole(b, x);
        for (uint32_t i = 0; i < lanes_or_one(b, to); i++)
            lanes[i] = bitcast(b, lanes[i], type_scalar(b, to));
        return type_lanes(b, to) ? from_lanes(b, to, lanes) : lanes[0];
    }
    type_id view = limb_vector(b, from) ? limb_vector(b, from) : limb_vector(b, to);
    bool takes_view = view && view != from && view != to;
    /* Lanes are packed on the way, and one that is poison must not spoil the others. */
    if (lanes_or_one(b, from) > 1 && lanes_or_one(b, to) > 1 &&
        (!fills_chunks(b, from, to) || (takes_view && type_bits(b, view) > type_bits(b, to))))
        x = unary(b, OP_FREEZE, x);
    return takes_view ? bitcast(b, bitcast(b, x, view), to) : through_bit_string(b, x, to, false);
}

value packed_bits(builder *b, value x)
{
    type_id type = type_int(b->context, target_bits(b->target, type_of(b, x)));
    return has_promoted_lanes(b, type_of(b, x)) ? through_bit_string(b, x, type, true)
                                                : bitcast(b, unary(b, OP_FREEZE, x), type);
}

value lower_bitcast(builder *b, const operation *o)
{
    value x = o->in[0];
    type_id type = o->types[0];
    if (o->op == OP_TO_BITS)
        return resize(b, as_integer(b, x), type, EXTEND_ZERO);
    if (o->op == OP_FROM_BITS)
        return bitcast(b, resize(b, x, integer_like(b, type, type_bits(b, type)), EXTEND_ANY), type);
    if (type_of(b, x) == type)
        return x;
    if (type_lanes(b, type) || type_lanes(b, type_of(b, x)))
        return lower_vector_bitcast(b, x, type);
    if (is_integer(b, type))
        return float_to_integer(b, x, type);
    return is_float(b, type_of(b, x)) ? bitcast(b, as_integer(b, x), type) : integer_to_float(b, x, type);
}
