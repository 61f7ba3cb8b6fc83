/* Counting the bits of an expanded integer. */
#include "legalize/rules/rules.h"

/* A type that can count the bits of `type`. */
static type_id counter_for(builder *b, type_id type)
{
    return log2_floor(type_bits(b, type) + 128) < type_bits(b, b->target->widest) ? b->target->widest : TYPE_I32;
}

/* Two limbs a register. Each lane keeps a count of its own for as long as a byte could. */
static value count_in_vectors(builder *b, type_id lanes, struct parts x)
{
    enum { MOST_LIMBS_AT_ONCE = 2 * (UINT8_MAX / 8) };
    type_id pair = type_vector(b->context, b->target->widest, 2);
    type_id total_type = type_int(b->context, larger(type_bits(b, lanes), smaller(32, type_bits(b, pair))));
    value total = zero(b, total_type);
    for (uint32_t first = 0; first < x.count; first += MOST_LIMBS_AT_ONCE) {
        value counts = zero(b, lanes);
        for (uint32_t i = first; i < smaller(x.count, first + MOST_LIMBS_AT_ONCE); i += 2) {
            value limbs[] = {x.at[i], x.at[i]};
            limbs[!b->target->big_endian] = i + 1 < x.count ? x.at[i + 1] : number(b, x.at[i], 0);
            counts = add(b, counts, unary(b, OP_CTPOP, bitcast(b, from_lanes(b, pair, limbs), lanes)));
        }
        counts = resize(b, counts, type_like(b->context, lanes, total_type), EXTEND_ZERO);
        total = add(b, total, build(b, OP_REDUCE, total_type, 0, OP_ADD, counts, 0, 0));
    }
    return total;
}

static value count_ones_of_limbs(builder *b, type_id counter, struct parts x)
{
    type_id limb = b->target->widest;
    if (x.count > 1 && counter == limb && b->target->shorter_in_vectors[OP_CTPOP]) {
        type_id bytes = type_vector(b->context, TYPE_I8, type_bits(b, limb) / 4);
        bool sums_bytes = has(b, OP_SUM_DIFFERENCES, bytes) || has(b, OP_REDUCE_ACROSS, bytes);
        type_id lanes = sums_bytes ? bytes : type_vector(b->context, limb, 2);
        if (has(b, OP_CTPOP, lanes))
            return resize(b, count_in_vectors(b, lanes, x), counter, EXTEND_ZERO);
    }
    value count = zero(b, counter);
    for (uint32_t i = 0; i < x.count; i++)
        if (!is_zero(b, x.at[i]))
            count = add(b, count, resize(b, unary(b, OP_CTPOP, x.at[i]), counter, EXTEND_ZERO));
    return count;
}

/* From the far end to the near one, each nonzero limb overrules those before it. Only the one that is left is counted,
 * and it is zero only if all are. `first` is the count for a one in the first bit of the nearest limb. */
static value count_zeros_of_limbs(builder *b, const operation *o, value first, struct parts x)
{
    value limb = 0;
    value before = 0;
    for (uint32_t skipped = x.count; skipped--;) {
        value nearer = x.at[o->op == OP_CTLZ ? x.count - 1 - skipped : skipped];
        value count = add(b, first, number(b, first, (uint64_t)skipped * bits_of(b, nearer)));
        before = limb ? choose(b, nearer, count, before) : count;
        limb = limb ? choose(b, nearer, nearer, limb) : nearer;
    }
    value within = build(b, o->op, type_of(b, limb), o->flags, 0, limb, 0, 0);
    return add(b, before, resize(b, within, type_of(b, first), EXTEND_ZERO));
}

/* A one just above the last bit stops the count at the width. */
static value count_trailing_zeros(builder *b, const operation *o, type_id counter)
{
    value v = o->in[0];
    struct parts x = limbs(b, v, EXTEND_ANY);
    uint32_t top_bits = bits_of(b, v) % bits_of(b, x.at[0]);
    if (top_bits)
        x.at[x.count - 1] = bit_or(b, x.at[x.count - 1], constant_ones(b, b->target->widest, top_bits, top_bits + 1));
    return count_zeros_of_limbs(b, o, zero(b, counter), x);
}

value expand_count(builder *b, const operation *o)
{
    type_id counter = counter_for(b, o->types[0]);
    if (o->op == OP_CTTZ)
        return resize(b, count_trailing_zeros(b, o, counter), o->types[0], EXTEND_ZERO);
    struct parts x = limbs(b, o->in[0], EXTEND_ZERO);
    x.count = significant_limbs(b, x.at, x.count);
    value above = constant(b, TYPE_I32, bits_of(b, o->in[0]) - x.count * bits_of(b, x.at[0]));
    value count = o->op == OP_CTPOP ? count_ones_of_limbs(b, counter, x)
                                    : count_zeros_of_limbs(b, o, resize(b, above, counter, EXTEND_SIGN), x);
    return resize(b, count, o->types[0], EXTEND_ZERO);
}
