/* The operations that regroup lanes, one lane of the result at a time. */
#include "tools/prove/side.h"

static type_id lane_type(const struct side *side, type_id type)
{
    return type_at(side->t->context, type)->scalar;
}

static struct lane converted(struct side *side, const struct step *step, struct lane x)
{
    lanes out = NULL;
    encode_lanewise(side, &(struct step){.op = regrouping_of(step->op).op,
                                         .count = 1,
                                         .result_count = 1,
                                         .in = &(lanes){&x},
                                         .in_types = &(type_id){lane_type(side, step->in_types[0])},
                                         .out_types = &(type_id){lane_type(side, step->out_types[0])},
                                         .out = &out});
    return *out;
}

/* The product of two converted lanes, or their distance. */
static struct lane pair_term(struct side *side, const struct step *step, uint32_t i)
{
    type_id type = lane_type(side, step->out_types[0]);
    struct lane x = converted(side, step, step->in[0][i]);
    struct lane y = converted(side, step, step->in[1][i]);
    if (step->op != OP_SUM_DIFFERENCES)
        return encode_binary(side, OP_MUL, 0, type, x, y);
    struct lane greater = encode_binary(side, OP_UMAX, 0, type, x, y);
    return encode_binary(side, OP_SUB, 0, type, greater, encode_binary(side, OP_UMIN, 0, type, x, y));
}

static struct lane group_sum(struct side *side, const struct step *step, uint32_t i)
{
    uint32_t group = side_lane_count(side, step->in_types[0]) / side_lane_count(side, step->out_types[0]);
    struct lane sum = pair_term(side, step, i * group);
    for (uint32_t k = i * group + 1; k < (i + 1) * group; k++)
        sum = encode_binary(side, OP_ADD, 0, lane_type(side, step->out_types[0]), sum, pair_term(side, step, k));
    return sum;
}

static struct lane packed(struct side *side, const struct step *step, uint32_t i)
{
    terms *t = side->t;
    struct regrouping r = regrouping_of(step->op);
    type_id type = lane_type(side, step->in_types[0]);
    uint32_t count = side_lane_count(side, step->in_types[0]);
    uint32_t width = side_lane_width(side, type);
    uint32_t magnitude = side_lane_width(side, step->out_types[0]) - (r.to == EXTEND_SIGN);
    struct lane x = step->in[i / count][i % count];
    if (r.to)
        x = encode_binary(side, r.from == EXTEND_SIGN ? OP_SMIN : OP_UMIN, 0, type, x,
                          lane_of_bits(t, bv_ones(t, width, 0, magnitude)));
    if (r.from == EXTEND_SIGN)
        x = encode_binary(side, OP_SMAX, 0, type, x,
                          lane_of_bits(t, bv_ones(t, width, r.to == EXTEND_SIGN ? magnitude : width, width)));
    return converted(side, step, x);
}

static struct lane folded(struct side *side, const struct step *step, struct regrouping r)
{
    uint32_t count = side_lane_count(side, step->in_types[0]);
    uint32_t width = side_lane_width(side, step->in_types[0]);
    struct lane *in = side_new_lanes(side, count);
    for (uint32_t i = 0; i < count; i++)
        in[i] = r.form == REGROUP_FOLD ? step->in[0][i] : lane_slice(side->t, step->in[0][i], width - 1, 1);
    if (r.form == REGROUP_SIGNS)
        return *lanes_regroup(side, in, count, count);
    for (uint32_t i = 1; i < count; i++)
        in[0] = r.form == REGROUP_FOLD
                    ? encode_binary(side, step->detail, 0, lane_type(side, step->in_types[0]), in[0], in[i])
                    : encode_binary(side, r.op, 0, TYPE_I1, in[0], in[i]);
    return in[0];
}

struct lane encode_regrouped_lane(struct side *side, const struct step *step, uint32_t i)
{
    struct regrouping r = regrouping_of(step->op);
    switch (r.form) {
    case REGROUP_NONE: side_cannot_model_op(side, step->op);
    case REGROUP_WIDEN: return converted(side, step, step->in[0][step->detail + i]);
    case REGROUP_PRODUCT: return pair_term(side, step, step->detail + i);
    case REGROUP_PACK: return packed(side, step, i);
    case REGROUP_DOT:
    case REGROUP_DIFFERENCES: return group_sum(side, step, i);
    default: return lane_resize(side->t, folded(side, step, r), side_lane_width(side, step->out_types[0]));
    }
}
