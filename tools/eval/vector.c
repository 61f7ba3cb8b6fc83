/* Operations that move lanes and bits about, and reductions. */
#include "tools/eval/memory.h"
#include "tools/eval/real.h"
#include "tools/eval/regroup.h"

/* An integer is cut or zero-extended on the way. */
static void move_lane(const struct datum *to, uint32_t i, const struct datum *from, uint32_t k)
{
    struct lane *lane = &to->lanes[i];
    lane_copy(lane, &from->lanes[k]);
    if (to->bits != from->bits) {
        lane->state = (uint8_t)lane_taint(lane);
        wrap(lane->bits, to->bits);
    }
}

static void poison_all(struct machine *m, const struct datum *datum)
{
    for (uint32_t i = 0; i < datum->count; i++)
        set_poison(m, &datum->lanes[i], datum->bits);
}

static void extract_or_insert(struct machine *m, const struct step *step, bool inserts)
{
    const struct lane *at = step->op == OP_EXTRACT_AT || step->op == OP_INSERT_AT ? step->in[1 + inserts].lanes : NULL;
    if (at && (at->state != LANE_EXACT || mpz_cmp_ui(at->bits, step->in[0].count) >= 0)) {
        poison_all(m, step->out);
        return;
    }
    uint32_t lane = at ? (uint32_t)mpz_get_ui(at->bits) : step->detail;
    if (inserts) {
        datum_copy(step->out, &step->in[0]);
        move_lane(step->out, lane, &step->in[1], 0);
    } else {
        move_lane(step->out, 0, &step->in[0], lane);
    }
}

static void shuffle(struct machine *m, const struct step *step)
{
    const uint32_t *mask = running_blob(m, step->detail);
    uint32_t count = step->in[0].count;
    for (uint32_t i = 0; i < step->out->count; i++) {
        if (mask[i] == UNDEFINED_LANE)
            set_poison(m, &step->out->lanes[i], step->out->bits);
        else
            move_lane(step->out, i, &step->in[mask[i] / count], mask[i] % count);
    }
}

static void reduce(struct machine *m, const struct step *step)
{
    bool is_ordered = step->op == OP_REDUCE_ORDERED;
    const struct datum *vector = &step->in[is_ordered];
    struct datum total = temporary(m, vector->scalar);
    struct datum pair[2] = {total, total};
    struct datum next = temporary(m, vector->scalar);
    struct step fold = {
        runner_of(step->detail), pair, &next, 2, 1, step->detail, .flags = step->flags & FLAGS_FAST_MATH};
    move_lane(&total, 0, &step->in[0], 0);
    for (uint32_t i = !is_ordered; i < vector->count; i++) {
        pair[1] = datum_lane(vector, i);
        fold.run(m, &fold);
        datum_copy(&total, &next);
    }
    move_lane(step->out, 0, &total, 0);
    bool rounds = step->detail == OP_FADD || step->detail == OP_FMUL;
    if (!is_ordered && rounds && vector->count > 2 && !is_exact_in_any_order(m, step->detail, vector, 1))
        leave_open(m, step->out->lanes, LANE_UNKNOWN);
    /* A signalling NaN takes with it whichever lanes it has met by then. */
    for (uint32_t i = 0; i < vector->count && (step->detail == OP_MINNUM || step->detail == OP_MAXNUM); i++)
        if (vector->lanes[i].state == LANE_SOME_NAN || real_is_signalling(vector->scalar, vector->lanes[i].bits))
            leave_open(m, step->out->lanes, LANE_UNKNOWN);
}

/* compress keeps the active lanes, and last_active the last of them. */
static void take_active(struct machine *m, const struct step *step)
{
    const struct datum *mask = &step->in[1];
    uint32_t taken = 0;
    datum_copy(step->out, &step->in[2]);
    for (uint32_t i = 0; i < mask->count; i++)
        if (mpz_sgn(mask->lanes[i].bits))
            move_lane(step->out, step->op == OP_COMPRESS ? taken++ : 0, &step->in[0], i);
    for (uint32_t i = 0; i < mask->count && step->op == OP_COMPRESS; i++)
        decide(m, &mask->lanes[i], "a mask");
    if (datum_state(mask) != LANE_EXACT)
        poison_all(m, step->out);
}

/* A float's bits in a wider integer, and back. */
static void convert_bits(struct machine *m, const struct step *step)
{
    bool is_widening = step->op == OP_TO_BITS;
    const struct datum *real = is_widening ? step->in : step->out;
    struct datum bits = temporary(m, type_int(m->context, real->bits));
    for (uint32_t i = 0; i < real->count; i++) {
        struct datum lane = datum_lane(real, i);
        if (is_widening) {
            reinterpret(m, &bits, &lane);
            move_lane(step->out, i, &bits, 0);
        } else {
            move_lane(&bits, 0, step->in, i);
            reinterpret(m, &lane, &bits);
        }
    }
}

void run_vector(struct machine *m, const struct step *step)
{
    struct pool_mark mark = m->temporaries.top;
    switch (step->op) {
    case OP_BUILD:
        for (uint32_t i = 0; i < step->in_count; i++)
            move_lane(step->out, i, &step->in[i], 0);
        break;
    case OP_EXTRACT:
    case OP_EXTRACT_AT: extract_or_insert(m, step, false); break;
    case OP_INSERT:
    case OP_INSERT_AT: extract_or_insert(m, step, true); break;
    case OP_SHUFFLE: shuffle(m, step); break;
    case OP_REDUCE:
    case OP_REDUCE_ORDERED: reduce(m, step); break;
    case OP_COMPRESS:
    case OP_LAST_ACTIVE: take_active(m, step); break;
    case OP_BITCAST: reinterpret(m, step->out, step->in); break;
    case OP_TO_BITS:
    case OP_FROM_BITS: convert_bits(m, step); break;
    default: run_regrouping(m, step);
    }
    m->temporaries.top = mark;
}
