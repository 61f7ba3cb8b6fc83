/* The operations that move lanes or fold them into one. */
#include "tools/prove/side.h"

static term is_index(terms *t, term index, uint32_t lane)
{
    uint32_t width = bv_width(t, index);
    return width < 32 && lane >> width ? t->no : term_equal(t, index, bv_number(t, width, lane));
}

static term is_set(terms *t, struct lane mask)
{
    return bool_not(t, bv_is_zero(t, mask.bits));
}

/* A lane's number: the operand at `position` if there is one, and else the detail. */
static struct lane index_of(terms *t, const struct step *step, uint32_t position)
{
    return position < step->count ? *step->in[position] : lane_of_bits(t, bv_number(t, 32, step->detail));
}

static struct lane extract(const struct side *side, const struct step *step)
{
    terms *t = side->t;
    struct lane index = index_of(t, step, 1);
    struct lane found = lane_of_poison(t, side_lane_width(side, step->in_types[0]));
    for (uint32_t i = 0; i < side_lane_count(side, step->in_types[0]); i++)
        found = lane_if(t, is_index(t, index.bits, i), step->in[0][i], found);
    return lane_poisoned_if(t, index.poison, lane_resize(t, found, side_lane_width(side, step->out_types[0])));
}

static void insert(const struct side *side, const struct step *step, struct lane *out, uint32_t count)
{
    terms *t = side->t;
    struct lane index = index_of(t, step, 2);
    struct lane x = lane_resize(t, *step->in[1], side_lane_width(side, step->out_types[0]));
    term is_in_range = t->no;
    for (uint32_t i = 0; i < count; i++)
        is_in_range = bool_or(t, is_in_range, is_index(t, index.bits, i));
    for (uint32_t i = 0; i < count; i++)
        out[i] = lane_poisoned_if(t, bool_or(t, index.poison, bool_not(t, is_in_range)),
                                  lane_if(t, is_index(t, index.bits, i), x, step->in[0][i]));
}

static struct lane shuffled_lane(const struct side *side, const struct step *step, uint32_t source)
{
    uint32_t count = side_lane_count(side, step->in_types[0]);
    if (source == UNDEFINED_LANE)
        return lane_of_poison(side->t, side_lane_width(side, step->in_types[0]));
    return step->in[source / count][source % count];
}

/* From the first lane on, which is one of the orders that an unordered reduction may take. */
static struct lane reduce(struct side *side, const struct step *step)
{
    lanes vector = step->in[step->count - 1];
    struct lane total = step->in[0][0];
    for (uint32_t i = step->op == OP_REDUCE; i < side_lane_count(side, step->in_types[step->count - 1]); i++)
        total = encode_binary(side, step->detail, step->flags, step->out_types[0], total, vector[i]);
    return total;
}

static term any_poison(terms *t, lanes in, uint32_t count)
{
    term poison = t->no;
    for (uint32_t i = 0; i < count; i++)
        poison = bool_or(t, poison, in[i].poison);
    return poison;
}

static void compress(const struct side *side, const struct step *step, struct lane *out, uint32_t count)
{
    terms *t = side->t;
    uint32_t width = 32 - (uint32_t)__builtin_clz(count);
    term next = bv_number(t, width, 0);
    term poison = any_poison(t, step->in[1], count);
    for (uint32_t i = 0; i < count; i++)
        out[i] = step->in[2][i];
    for (uint32_t i = 0; i < count; i++) {
        term is_kept = is_set(t, step->in[1][i]);
        for (uint32_t k = 0; k <= i; k++)
            out[k] = lane_if(t, bool_and(t, is_kept, is_index(t, next, k)), step->in[0][i], out[k]);
        next = bv_apply(t, Z3_mk_bvadd, next, bv_from_bool(t, width, is_kept));
    }
    for (uint32_t i = 0; i < count; i++)
        out[i] = lane_poisoned_if(t, poison, out[i]);
}

static struct lane last_active(const struct side *side, const struct step *step)
{
    terms *t = side->t;
    uint32_t count = side_lane_count(side, step->in_types[0]);
    struct lane last = *step->in[2];
    for (uint32_t i = 0; i < count; i++)
        last = lane_if(t, is_set(t, step->in[1][i]), step->in[0][i], last);
    return lane_poisoned_if(t, any_poison(t, step->in[1], count), last);
}

static lanes bitcast(const struct side *side, const struct step *step)
{
    type_id from = step->in_types[0];
    type_id to = step->out_types[0];
    lanes stored = lanes_in_memory_order(side, from, step->in[0]);
    return lanes_in_memory_order(side, to,
                                 lanes_regroup(side, stored, side_lane_count(side, from), side_lane_width(side, to)));
}

void encode_vector(struct side *side, const struct step *step)
{
    uint32_t count = side_lane_count(side, step->out_types[0]);
    struct lane *out = side_new_lanes(side, count);
    step->out[0] = out;
    switch (step->op) {
    case OP_BITCAST: step->out[0] = bitcast(side, step); break;
    case OP_BUILD:
        for (uint32_t i = 0; i < count; i++)
            out[i] = lane_resize(side->t, *step->in[i], side_lane_width(side, step->out_types[0]));
        break;
    case OP_SHUFFLE:
        for (uint32_t i = 0; i < count; i++)
            out[i] = shuffled_lane(side, step, step->mask[i]);
        break;
    case OP_EXTRACT:
    case OP_EXTRACT_AT: *out = extract(side, step); break;
    case OP_INSERT:
    case OP_INSERT_AT: insert(side, step, out, count); break;
    case OP_REDUCE:
    case OP_REDUCE_ORDERED: *out = reduce(side, step); break;
    case OP_COMPRESS: compress(side, step, out, count); break;
    case OP_LAST_ACTIVE: *out = last_active(side, step); break;
    default:
        for (uint32_t i = 0; i < count; i++)
            out[i] = encode_regrouped_lane(side, step, i);
    }
}
