/* The operations that regroup lanes, one lane of the result at a time. */
#include "tools/eval/regroup.h"

static struct datum computed(struct machine *m, enum op op, uint32_t detail, type_id type, struct datum x,
                             struct datum y)
{
    struct datum out = temporary(m, type);
    apply(m, op, detail, (struct datum[]){x, y}, y.lanes ? 2 : 1, out);
    return out;
}

static struct datum converted(struct machine *m, const struct step *step, struct datum x)
{
    return computed(m, regrouping_of(step->op).op, 0, step->out->scalar, x, (struct datum){0});
}

static struct datum product(struct machine *m, const struct step *step, uint32_t i)
{
    struct datum x = converted(m, step, datum_lane(&step->in[0], i));
    return computed(m, OP_MUL, 0, x.type, x, converted(m, step, datum_lane(&step->in[1], i)));
}

static struct datum distance(struct machine *m, const struct step *step, uint32_t i)
{
    struct datum x = converted(m, step, datum_lane(&step->in[0], i));
    struct datum difference = computed(m, OP_SUB, 0, x.type, x, converted(m, step, datum_lane(&step->in[1], i)));
    return computed(m, OP_ABS, 0, x.type, difference, (struct datum){0});
}

static struct datum packed(struct machine *m, const struct step *step, uint32_t i)
{
    struct regrouping r = regrouping_of(step->op);
    struct datum x = datum_lane(&step->in[i / step->in->count], i % step->in->count);
    struct datum out = converted(m, step, x);
    if (r.to) {
        mpz_set(out.lanes->bits, r.from == EXTEND_SIGN ? as_signed(m->z[0], x.lanes->bits, x.bits) : x.lanes->bits);
        saturate(out.lanes->bits, out.bits, r.to == EXTEND_SIGN);
        wrap(out.lanes->bits, out.bits);
    }
    return out;
}

static struct datum group_sum(struct machine *m, const struct step *step, uint32_t i, bool of_products)
{
    uint32_t group = step->in->count / step->out->count;
    struct datum sum = temporary(m, step->out->scalar);
    for (uint32_t k = i * group; k < (i + 1) * group; k++)
        sum = computed(m, OP_ADD, 0, sum.type, sum, (of_products ? product : distance)(m, step, k));
    return sum;
}

static struct datum signs_of(struct machine *m, const struct datum *x)
{
    return computed(m, OP_ICMP, TEST_SLT, type_like(m->context, x->type, TYPE_I1), *x, temporary(m, x->type));
}

static struct datum result_lane(struct machine *m, const struct step *step, uint32_t i)
{
    struct regrouping r = regrouping_of(step->op);
    struct datum none = {0};
    switch (r.form) {
    case REGROUP_WIDEN: return converted(m, step, datum_lane(step->in, step->detail + i));
    case REGROUP_PRODUCT: return product(m, step, step->detail + i);
    case REGROUP_PACK: return packed(m, step, i);
    case REGROUP_DOT:
    case REGROUP_DIFFERENCES: return group_sum(m, step, i, r.form == REGROUP_DOT);
    case REGROUP_SIGNS: {
        struct datum bits = computed(m, r.op, 0, type_int(m->context, step->in->count), signs_of(m, step->in), none);
        lane_worsen(bits.lanes, datum_state(step->in) == LANE_POISON ? LANE_POISON : LANE_EXACT);
        return bits;
    }
    case REGROUP_TEST: return computed(m, OP_REDUCE, r.op, TYPE_I1, signs_of(m, step->in), none);
    case REGROUP_FOLD: return computed(m, OP_REDUCE, step->detail, step->in->scalar, *step->in, none);
    default: stop_at_unknown(m, step->op);
    }
}

void run_regrouping(struct machine *m, const struct step *step)
{
    for (uint32_t i = 0; i < step->out->count; i++)
        lane_copy(&step->out->lanes[i], result_lane(m, step, i).lanes);
}
