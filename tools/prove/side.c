/* A side's choices and undefined behaviour, and moving lanes about. */
#include "tools/prove/side.h"

void side_cannot_model(const struct side *side, const char *what)
{
    fail(side->t->context, LGL_ERROR_UNSUPPORTED, "the prover has no model of %s", what);
}

void side_cannot_model_op(const struct side *side, enum op op)
{
    side_cannot_model(side, scratch_format(side->t->context, "'%s'", op_table[op].name));
}

bool side_is_original(const struct side *side)
{
    return side == &side->query->original;
}

void side_forbid(struct side *side, term condition)
{
    side->undefined = bool_or(side->t, side->undefined, bool_and(side->t, side->reach, condition));
}

term query_with_guesses(const struct query *query, term x)
{
    terms_spend(query->t, query->choices.count / 64);
    return term_checked(
        query->t, Z3_substitute(query->t->z3, x, query->choices.count, query->choices.items, query->guesses.items));
}

term side_choose(struct side *side, term guess)
{
    term choice = bv_fresh(side->t, bv_width(side->t, guess));
    if (side_is_original(side)) {
        guess = query_with_guesses(side->query, guess);
        SCRATCH_PUSH(side->t->context, side->query->choices, choice);
        SCRATCH_PUSH(side->t->context, side->query->guesses, guess);
    }
    return choice;
}

term side_promise(struct side *side, unsigned flags, term subject)
{
    terms *t = side->t;
    struct query *query = side->query;
    if (side_is_original(side)) {
        SCRATCH_PUSH(t->context, query->promises, (struct promise){flags, subject});
        return t->yes;
    }
    term repeats = t->no;
    for (uint32_t i = 0; i < query->promises.count && repeats != t->yes; i++) {
        struct promise made = query->promises.items[i];
        if (!(flags & ~made.flags) && bv_width(t, made.subject) == bv_width(t, subject))
            repeats = bool_or(t, repeats, term_equal(t, made.subject, subject));
    }
    return repeats;
}

uint32_t side_lane_count(const struct side *side, type_id type)
{
    uint32_t count = type_at(side->t->context, type)->lanes;
    return count ? count : 1;
}

uint32_t side_lane_width(const struct side *side, type_id type)
{
    return type == TYPE_GLUE ? 1 : (uint32_t)target_bits(side->query->target, type_at(side->t->context, type)->scalar);
}

struct lane *side_new_lanes(const struct side *side, uint32_t count)
{
    terms_spend(side->t, count);
    return SCRATCH(side->t->context, struct lane, count);
}

struct lane lane_of_bits(terms *t, term bits)
{
    return (struct lane){.bits = bits, .poison = t->no};
}

struct lane lane_of_undef(struct side *side, uint32_t width)
{
    struct lane lane = lane_of_bits(side->t, side_choose(side, bv_number(side->t, width, 0)));
    lane.open = side_is_original(side) ? bv_ones(side->t, width, 0, width) : NULL;
    return lane;
}

struct lane lane_of_poison(terms *t, uint32_t width)
{
    return (struct lane){.bits = bv_number(t, width, 0), .poison = t->yes};
}

term lane_object(terms *t, struct lane x)
{
    return x.object ? x.object : bv_number(t, OBJECT_NUMBER_BITS, 0);
}

static term open_bits(terms *t, struct lane x)
{
    return x.open ? x.open : bv_number(t, bv_width(t, x.bits), 0);
}

struct lane lane_if(terms *t, term condition, struct lane x, struct lane y)
{
    if (condition == t->yes || condition == t->no)
        return condition == t->yes ? x : y;
    return (struct lane){.bits = term_if(t, condition, x.bits, y.bits),
                         .poison = term_if(t, condition, x.poison, y.poison),
                         .open = x.open || y.open ? term_if(t, condition, open_bits(t, x), open_bits(t, y)) : NULL,
                         .object =
                             x.object || y.object ? term_if(t, condition, lane_object(t, x), lane_object(t, y)) : NULL};
}

struct lane lane_poisoned_if(terms *t, term condition, struct lane x)
{
    x.poison = bool_or(t, x.poison, condition);
    return x;
}

struct lane lane_slice(terms *t, struct lane x, uint32_t low, uint32_t width)
{
    return (struct lane){.bits = bv_slice(t, x.bits, low, width),
                         .poison = x.poison,
                         .open = x.open ? bv_slice(t, x.open, low, width) : NULL};
}

struct lane lane_concat(terms *t, struct lane high, struct lane low)
{
    return (struct lane){.bits = bv_concat(t, high.bits, low.bits),
                         .poison = bool_or(t, high.poison, low.poison),
                         .open = high.open || low.open ? bv_concat(t, open_bits(t, high), open_bits(t, low)) : NULL};
}

struct lane lane_resize(terms *t, struct lane x, uint32_t width)
{
    uint32_t old = bv_width(t, x.bits);
    if (width <= old)
        return width == old ? x : lane_slice(t, x, 0, width);
    return lane_concat(t, lane_of_bits(t, bv_number(t, width - old, 0)), x);
}

lanes lanes_regroup(const struct side *side, lanes in, uint32_t count, uint32_t width)
{
    terms *t = side->t;
    bool big_endian = side->query->target->big_endian;
    uint32_t old = bv_width(t, in[0].bits);
    uint64_t total = (uint64_t)count * old;
    terms_spend(t, total / width);
    struct lane *out = side_new_lanes(side, (uint32_t)(total / width));
    for (uint64_t at = 0; at < total;) {
        uint32_t taken = (uint32_t)(at % old);
        uint32_t filled = (uint32_t)(at % width);
        uint32_t length = old - taken < width - filled ? old - taken : width - filled;
        struct lane piece = lane_slice(t, in[at / old], big_endian ? old - taken - length : taken, length);
        struct lane *lane = &out[at / width];
        *lane = !filled ? piece : big_endian ? lane_concat(t, *lane, piece) : lane_concat(t, piece, *lane);
        at += length;
    }
    return out;
}

lanes lanes_in_memory_order(const struct side *side, type_id type, lanes in)
{
    terms *t = side->t;
    if (type_at(t->context, type)->scalar != TYPE_PPC_FP128 || !side->query->target->big_endian)
        return in;
    struct lane *out = side_new_lanes(side, side_lane_count(side, type));
    for (uint32_t i = 0; i < side_lane_count(side, type); i++)
        out[i] = lane_concat(t, lane_slice(t, in[i], 0, 64), lane_slice(t, in[i], 64, 64));
    return out;
}
