/* The operations that work lane by lane, and how poison passes through them. */
#include "tools/prove/memory.h"

enum { MOST_OPERANDS = 3, MOST_RESULTS = 2 };

static bool is_undef(terms *t, struct lane x)
{
    uint32_t width = bv_width(t, x.bits);
    return x.open && x.open == bv_ones(t, width, 0, width);
}

/* Whether an operand that can be anything lets the result be anything. */
static bool gives_undef(terms *t, enum op op, lanes in)
{
    if (op == OP_ADD || op == OP_SUB || op == OP_XOR)
        return (is_undef(t, in[0]) || is_undef(t, in[1])) && in[0].bits != in[1].bits;
    return op == OP_TRUNC && is_undef(t, in[0]);
}

/* Poison in a divisor may be zero, and in a signed dividend it may be the least value. */
static void forbid_poison_in_division(struct side *side, enum op op, lanes in)
{
    terms *t = side->t;
    side_forbid(side, in[1].poison);
    if (op == OP_SDIV || op == OP_SREM)
        side_forbid(side, bool_and(t, in[0].poison, bv_is_zero(t, bv_not(t, in[1].bits))));
}

static void compute(struct side *side, const struct step *step, lanes in, struct lane *out)
{
    terms *t = side->t;
    struct scalar_step s = {.op = step->op, .flags = step->flags, .detail = step->detail, .poison = t->no};
    s.x = in[0].bits;
    s.y = in[1].bits;
    s.z = in[2].bits;
    s.from = type_at(t->context, step->in_types[0])->scalar;
    s.to = type_at(t->context, step->out_types[0])->scalar;
    s.width = side_lane_width(side, s.to);
    s.second_width = step->result_count > 1 ? side_lane_width(side, step->out_types[1]) : 0;
    term bits = encode_float(side, &s);
    bits = bits ? bits : encode_integer(side, &s);
    if (!bits)
        side_cannot_model_op(side, step->op);
    if (op_is(step->op, TRAIT_CHAINED))
        forbid_poison_in_division(side, step->op, in);
    for (uint32_t i = 0; i < step->count; i++)
        s.poison = bool_or(t, s.poison, in[i].poison);
    if (gives_undef(t, step->op, in))
        s.open = bv_ones(t, s.width, 0, s.width);
    out[0] = (struct lane){.bits = bits, .poison = s.poison, .open = side_is_original(side) ? s.open : NULL};
    out[1] = (struct lane){.bits = s.second, .poison = s.poison};
}

static struct lane select_lane(struct side *side, const struct step *step, lanes in)
{
    terms *t = side->t;
    struct lane chosen = lane_if(t, bv_is_zero(t, in[0].bits), in[2], in[1]);
    term is_broken = float_breaks_promise(t, step->flags, type_at(t->context, step->out_types[0])->scalar, chosen.bits);
    chosen.bits = float_relaxed(side, step->flags, chosen.bits);
    return lane_poisoned_if(t, bool_or(t, in[0].poison, is_broken), chosen);
}

static struct lane freeze_lane(struct side *side, struct lane x)
{
    if (x.poison != side->t->no)
        x.bits = term_if(side->t, x.poison, side_choose(side, x.bits), x.bits);
    return (struct lane){.bits = x.bits, .poison = side->t->no, .object = x.object};
}

static void encode_lane(struct side *side, const struct step *step, lanes in, struct lane *out)
{
    terms *t = side->t;
    uint32_t width = side_lane_width(side, step->out_types[0]);
    switch (step->op) {
    case OP_SELECT: *out = select_lane(side, step, in); break;
    case OP_FREEZE: *out = freeze_lane(side, in[0]); break;
    case OP_TO_BITS:
    case OP_FROM_BITS: *out = lane_resize(t, in[0], width); break;
    case OP_PTRADD: *out = memory_ptradd(side, in[0], in[1], step->flags); break;
    case OP_PTRTOINT: *out = lane_resize(t, memory_expose(side, in[0]), width); break;
    case OP_INTTOPTR: *out = memory_resolve(side, lane_resize(t, in[0], width)); break;
    default: compute(side, step, in, out); break;
    }
}

void encode_lanewise(struct side *side, const struct step *step)
{
    uint32_t count = side_lane_count(side, step->out_types[0]);
    struct lane *results[MOST_RESULTS] = {side_new_lanes(side, count), side_new_lanes(side, count)};
    for (uint32_t lane = 0; lane < count; lane++) {
        struct lane in[MOST_OPERANDS] = {0};
        struct lane out[MOST_RESULTS] = {0};
        for (uint32_t i = 0; i < step->count; i++)
            in[i] = step->in[i][side_lane_count(side, step->in_types[i]) > 1 ? lane : 0];
        encode_lane(side, step, in, out);
        results[0][lane] = out[0];
        results[1][lane] = out[1];
    }
    for (uint32_t i = 0; i < step->result_count && i < MOST_RESULTS; i++)
        step->out[i] = results[i];
}

struct lane encode_binary(struct side *side, enum op op, unsigned flags, type_id scalar, struct lane x, struct lane y)
{
    type_id types[] = {scalar, scalar};
    struct step step = {.op = op, .flags = flags, .count = 2, .result_count = 1, .in_types = types, .out_types = types};
    struct lane out[MOST_RESULTS];
    compute(side, &step, (struct lane[MOST_OPERANDS]){x, y}, out);
    return out[0];
}
