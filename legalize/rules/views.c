/* Views of values, and values from views. */
#include "legalize/rules/views.h"

static bool is_leaf(const builder *b, value v)
{
    return is_constant(b, v) || node_at(b->f, v)->op == OP_UNDEF;
}

/* A limb, which may start anywhere in a word but spans whole words if it is wider than one. */
static value constant_limb(builder *b, value v, type_id limb, uint32_t index)
{
    uint32_t first = index * type_bits(b, limb);
    uint32_t left = word_count(bits_of(b, v)) - first / 64;
    const uint64_t *words = constant_words(b->f, v) + first / 64;
    return type_bits(b, limb) > 64 ? constant_from_words(b, limb, words, left)
                                   : constant(b, limb, *words >> first % 64);
}

bool has_top_bit(const builder *b, value constant)
{
    uint32_t top = bits_of(b, constant) - 1;
    return constant_words(b->f, constant)[top / 64] >> top % 64 & 1;
}

static enum extension constant_extension(const builder *b, value v)
{
    return !bits_of(b, v) || !has_top_bit(b, v) ? EXTEND_BOTH : EXTEND_ZERO;
}

static struct parts leaf_parts(builder *b, value leaf)
{
    struct breakdown step = breakdown_of(b, type_of(b, leaf));
    struct parts parts = new_parts(b, step.count);
    bool is_divided = step.action == ACTION_EXPAND || step.action == ACTION_PAIR;
    for (uint32_t i = 0; i < step.count; i++) {
        if (i && !(is_divided && is_constant(b, leaf)))
            parts.at[i] = parts.at[0];
        else if (!is_constant(b, leaf))
            parts.at[i] = undefined(b, step.part);
        else if (is_divided)
            parts.at[i] = constant_limb(b, leaf, step.part, i);
        else
            parts.at[i] =
                constant_from_words(b, step.part, constant_words(b->f, leaf), larger(1, word_count(bits_of(b, leaf))));
    }
    if (is_constant(b, leaf))
        parts.known = constant_extension(b, leaf);
    return parts;
}

/* Builds in the value's own block, so that CSE shares the result among all the blocks that use it. */
static builder beside(const builder *b, value v)
{
    builder home = *b;
    if (node_at(b->f, v)->block != NO_BLOCK)
        home.block = node_at(b->f, v)->block;
    return home;
}

static value unresolved_part(builder *b, value v, uint32_t index)
{
    return build(b, OP_PART, register_for(b, type_of(b, v)), 0, index, v, 0, 0);
}

value one_step_part(builder *b, value v, uint32_t index)
{
    if (!has_record(b, v))
        return is_leaf(b, v) || is_legal_type(b, type_of(b, v)) ? one_step_parts(b, v).at[index]
                                                                : unresolved_part(b, v, index);
    value part = recorded_part(b, v, index);
    type_id usual = register_for(b, type_of(b, v));
    if (type_of(b, part) == usual)
        return part;
    builder home = beside(b, part);
    return resize(&home, part, usual, recorded_extension(b, v) & EXTEND_SIGN);
}

static struct parts unrecorded_parts(builder *b, value v)
{
    struct breakdown step = breakdown_of(b, type_of(b, v));
    if (step.action != ACTION_LEGAL && is_leaf(b, v))
        return leaf_parts(b, v);
    struct parts parts = new_parts(b, step.count);
    for (uint32_t i = 0; i < step.count; i++)
        parts.at[i] = step.action == ACTION_LEGAL ? v : unresolved_part(b, v, i);
    return parts;
}

static NEVER_INLINE struct parts any_parts(builder *b, value v)
{
    if (!has_record(b, v))
        return unrecorded_parts(b, v);
    struct parts parts = new_parts(b, recorded_count(b, v));
    parts.known = recorded_extension(b, v);
    for (uint32_t i = 0; i < parts.count; i++)
        parts.at[i] = recorded_part(b, v, i);
    if (parts.count == 1 && bits_of(b, v) == 1)
        parts.at[0] = one_step_part(b, v, 0);
    return parts;
}

/* The common case calls nothing, and so saves no registers. */
struct parts one_step_parts(builder *b, value v)
{
    if (UNLIKELY(!has_record(b, v)))
        return any_parts(b, v);
    uint32_t count = recorded_count(b, v), all = 0;
    if (UNLIKELY(!arena_has_room(&b->context->scratch, count * sizeof(value)) || (count == 1 && bits_of(b, v) == 1)))
        return any_parts(b, v);
    const uint32_t *entries = record_of(b, v) + 1;
    struct parts parts = {arena_take(&b->context->scratch, count * sizeof(value)), count, recorded_extension(b, v)};
    for (uint32_t i = 0; i < count; i++)
        all |= parts.at[i] = entries[i];
    return UNLIKELY(all & ENTRY_IS_CELL) ? any_parts(b, v) : parts;
}

value from_parts(builder *b, type_id type, struct parts parts)
{
    return is_legal_type(b, type) ? parts.at[0] : record_parts(b, type, parts.at, parts.count, parts.known);
}

/* Makes the bits above the low `bits` hold an extension. */
static value extend_low(builder *b, value held, uint32_t bits, enum extension known, enum extension extension)
{
    if (bits >= bits_of(b, held) || !extension || known & extension)
        return held;
    if (node_at(b->f, held)->op == OP_UNDEF)
        return number(b, held, 0);
    builder home = beside(b, held);
    if (extension == EXTEND_ZERO)
        return low_bits(&home, held, bits);
    if (bits == 1 && known & EXTEND_ZERO)
        return negate(&home, held);
    return build(&home, OP_SEXT_LOW, type_of(b, held), 0, bits, held, 0, 0);
}

value convert_to_register(builder *b, value v, type_id type, enum extension extension)
{
    enum action action = action_for(b, type_of(b, v));
    if (is_constant(b, v) || (action != ACTION_PROMOTE && action != ACTION_PROMOTE_LANES && action != ACTION_EXPAND))
        return resize(b, v, type, extension);
    bool is_recorded = has_record(b, v);
    value held = is_recorded ? recorded_part(b, v, 0) : one_step_part(b, v, 0);
    enum extension known = is_recorded ? recorded_extension(b, v) : EXTEND_ANY;
    if (type_of(b, held) == type)
        return extend_low(b, held, bits_of(b, v), known, extension);
    builder home = beside(b, held);
    if (bits_of(b, held) > type_bits(b, type))
        return extend_low(b, resize(&home, held, type, EXTEND_ANY), bits_of(b, v), known, extension);
    return resize(&home, extend_low(b, held, bits_of(b, v), known, extension), type, extension ? extension : known);
}

value from_register(builder *b, type_id type, value held, enum extension known)
{
    struct breakdown step = breakdown_of(b, type);
    if (step.action == ACTION_PROMOTE && type_of(b, held) == step.part)
        return record_parts(b, type, &held, 1, known);
    if (step.action != ACTION_PROMOTE && step.action != ACTION_PROMOTE_LANES)
        return resize(b, held, type, known & EXTEND_SIGN);
    if (step.action == ACTION_PROMOTE || type_bits(b, type) > 1 || !in_vector_registers(b, type_of(b, held)))
        held = resize(b, held, step.part, known & EXTEND_SIGN);
    return record_parts(b, type, &held, 1, known);
}

struct parts limbs_of(builder *b, value v, uint32_t count, enum extension extension)
{
    type_id limb = b->target->widest;
    struct parts result = new_parts(b, count);
    uint32_t own = 1;
    if (action_for(b, type_of(b, v)) == ACTION_EXPAND) {
        bool is_cut = count < breakdown_of(b, type_of(b, v)).count;
        struct parts parts = limbs(b, v, is_cut ? EXTEND_ANY : extension);
        own = smaller(parts.count, count);
        result.known = is_cut ? EXTEND_ANY : parts.known;
        for (uint32_t i = 0; i < own; i++)
            result.at[i] = parts.at[i];
    } else {
        result.at[0] = in_register(b, v, limb, extension);
        result.known = extension;
    }
    if (own == count)
        return result;
    extend_limbs(b, result, own, extension);
    result.known = extension;
    return result;
}

struct parts limbs(builder *b, value v, enum extension extension)
{
    struct breakdown step = breakdown_of(b, type_of(b, v));
    if (step.action != ACTION_EXPAND)
        return limbs_of(b, v, 1, extension);
    struct parts parts = one_step_parts(b, v);
    if (extension) {
        uint32_t last = parts.count - 1;
        uint32_t last_bits = bits_of(b, v) - last * type_bits(b, step.part);
        parts.at[last] = extend_low(b, parts.at[last], last_bits, parts.known, extension);
        parts.known = extension;
    }
    return parts;
}

value from_limbs(builder *b, type_id type, struct parts limbs)
{
    struct breakdown step = breakdown_of(b, type);
    if (step.action == ACTION_EXPAND)
        return record_parts(b, type, limbs.at, step.count, limbs.known);
    return from_register(b, type, limbs.at[0], limbs.known);
}

value condition_of(builder *b, value v)
{
    type_id type = type_of(b, v);
    if (action_for(b, type) == ACTION_EXPAND)
        v = is_nonzero(b, v);
    bool wants_mask = b->target->scalar_truth == TRUTH_ALL_ONES;
    return in_register(b, v, register_for(b, type_of(b, v)), wants_mask ? EXTEND_SIGN : EXTEND_ZERO);
}

value lane_of(builder *b, value vector, uint32_t lane)
{
    if (action_for(b, type_of(b, vector)) == ACTION_SCALARIZE && has_record(b, vector))
        return recorded_part(b, vector, lane);
    return build(b, OP_EXTRACT, type_scalar(b, type_of(b, vector)), 0, lane, vector, 0, 0);
}

value *lanes_of(builder *b, value vector)
{
    if (action_for(b, type_of(b, vector)) == ACTION_SCALARIZE)
        return one_step_parts(b, vector).at;
    struct parts lanes = new_parts(b, type_lanes(b, type_of(b, vector)));
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.at[i] = lane_of(b, vector, i);
    return lanes.at;
}

value from_lanes(builder *b, type_id type, const value *lanes)
{
    uint32_t count = type_lanes(b, type);
    if (action_for(b, type) == ACTION_SCALARIZE)
        return record_parts(b, type, lanes, count, EXTEND_ANY);
    return build_operation(b, &(struct operation){OP_BUILD, 0, 0, count, 1, lanes, &type}, NULL);
}
