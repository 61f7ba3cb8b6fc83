/* Operations that fold a vector's lanes into one value: whole registers first, and then the halves of the last. */
#include "legalize/rules/rules.h"

#include <string.h>

static value fold_step(builder *b, enum op op, unsigned flags, value x, value y)
{
    return build(b, op, type_of(b, x), flags & FLAGS_FAST_MATH, 0, x, y, 0);
}

static value fold_tree(builder *b, enum op op, unsigned flags, value *items, uint32_t count)
{
    for (; count > 1; count = (count + 1) / 2)
        for (uint32_t i = 0, far = (count + 1) / 2; far < count; i++, far++)
            items[i] = fold_step(b, op, flags, items[i], items[far]);
    return items[0];
}

/* Folds the first `count` lanes of y into those of x, and keeps x's others, so spare lanes need no identity. */
static value fold_first_lanes(builder *b, enum op op, unsigned flags, value x, value y, uint32_t count)
{
    uint32_t lanes = type_lanes(b, type_of(b, x));
    uint32_t *mask = SCRATCH(b->context, uint32_t, lanes);
    for (uint32_t i = 0; i < lanes; i++)
        mask[i] = i < count ? i : lanes + i;
    return build_shuffle(b, fold_step(b, op, flags, x, y), x, mask, lanes);
}

value fold_registers(builder *b, enum op op, unsigned flags, value vector, uint32_t *lanes)
{
    struct parts registers = one_step_parts(b, vector);
    uint32_t count = type_lanes(b, type_of(b, vector)), held = lanes_held(b, type_of(b, vector));
    *lanes = smaller(count, held);
    if (count <= held)
        return registers.at[0];
    value last = registers.at[registers.count - 1];
    value full = fold_tree(b, op, flags, registers.at, count / held);
    return count % held ? fold_first_lanes(b, op, flags, full, last, count % held) : full;
}

/* The second `count` lanes of a register, moved down over the first. */
static value upper_lanes(builder *b, value x, uint32_t count)
{
    uint32_t held = type_lanes(b, type_of(b, x)), *mask = SCRATCH(b->context, uint32_t, held);
    for (uint32_t i = 0; i < held; i++)
        mask[i] = i < count ? count + i : UNDEFINED_LANE;
    return build_shuffle(b, x, undefined(b, type_of(b, x)), mask, held);
}

/* The lanes from `count` on become zeros for a sum, and copies of the first for a minimum or a maximum. */
static value with_idle_lanes(builder *b, enum op op, value x, uint32_t count)
{
    uint32_t held = type_lanes(b, type_of(b, x)), *mask = SCRATCH(b->context, uint32_t, held);
    for (uint32_t i = 0; i < held; i++)
        mask[i] = i < count ? i : op == OP_ADD ? held + i : 0;
    return build_shuffle(b, x, number(b, x, 0), mask, held);
}

static value reduce_in_registers(builder *b, const operation *o)
{
    enum op op = o->detail;
    type_id type = o->types[0], word = register_for(b, type);
    bool is_across = op == OP_ADD || op == OP_UMIN || op == OP_UMAX || op == OP_SMIN || op == OP_SMAX;
    uint32_t count;
    value x = fold_registers(b, op, o->flags, o->in[0], &count), odd = 0;
    if (is_across && (count > 2 || count == type_lanes(b, type_of(b, x))) && type_bits(b, word) >= type_bits(b, type) &&
        target_does(b, OP_REDUCE_ACROSS, type_of(b, x), word)) {
        x = with_idle_lanes(b, op, x, count);
        return from_register(b, type, build(b, OP_REDUCE_ACROSS, word, 0, op, x, 0, 0), EXTEND_ZERO);
    }
    for (; count > 1; count /= 2) {
        value last = count % 2 ? lane_of(b, x, count - 1) : 0;
        odd = odd && last ? fold_step(b, op, o->flags, odd, last) : odd ? odd : last;
        x = fold_step(b, op, o->flags, x, upper_lanes(b, x, count / 2));
    }
    x = lane_of(b, x, 0);
    return odd ? fold_step(b, op, o->flags, x, odd) : x;
}

/* The sum of a dot or of sum_differences on each pair of registers, whose lanes have `bits`; 0 if the target lacks it.
 */
static value sum_by_groups(builder *b, enum op op, uint32_t bits, value x, value y)
{
    type_id piece = register_for(b, type_of(b, x));
    uint32_t held = type_lanes(b, piece), groups = held * bits_of(b, x) / bits;
    if (!registers_have(b, op, type_of(b, x)) || !groups || bits <= bits_of(b, x))
        return 0;
    type_id sums = type_vector(b->context, type_int(b->context, bits), groups);
    if (!has(b, op, sums))
        return 0;
    struct parts xs = in_pieces(b, padded_lanes(b, x, number(b, x, 0), held), held);
    struct parts ys = in_pieces(b, padded_lanes(b, y, number(b, y, 0), held), held);
    for (uint32_t i = 0; i < xs.count; i++)
        xs.at[i] = build(b, op, sums, 0, 0, xs.at[i], ys.at[i], 0);
    return reduce_lanes(b, OP_ADD, fold_tree(b, OP_ADD, 0, xs.at, xs.count));
}

static value narrowest_source(builder *b, value v)
{
    enum extension extension;
    value source = extended_from(b, v, &extension);
    return source && extension == EXTEND_ZERO ? narrowest_source(b, source) : v;
}

static bool has_same_registers(builder *b, value x, value y)
{
    struct parts xs = one_step_parts(b, x), ys = one_step_parts(b, y);
    return !memcmp(xs.at, ys.at, xs.count * sizeof *xs.at);
}

/* Whether it is the greater of two vectors less the lesser, and of which. */
static bool is_distance(builder *b, value v, value between[2])
{
    value in[2], again[2];
    if (!is_made_by(b, v, OP_SUB, in) || !is_made_by(b, in[0], OP_UMAX, between) ||
        !is_made_by(b, in[1], OP_UMIN, again))
        return false;
    bool is_swapped = !has_same_registers(b, between[0], again[0]);
    return has_same_registers(b, between[0], again[is_swapped]) &&
           has_same_registers(b, between[1], again[!is_swapped]);
}

/* Unsigned lanes are their distances from zero. The sums may wrap no sooner than the lanes' own would. */
static value sum_of_distances(builder *b, value v)
{
    value in[2], x = narrowest_source(b, v), y = number(b, x, 0), sum = 0;
    if (is_distance(b, x, in)) {
        x = in[0];
        y = in[1];
    } else if (is_made_by(b, x, OP_ABS, in) && is_made_by(b, in[0], OP_SUB, in)) {
        value first = narrowest_source(b, in[0]), second = narrowest_source(b, in[1]);
        bool are_extended = first != in[0] && type_of(b, first) == type_of(b, second);
        x = are_extended ? first : x;
        y = are_extended ? second : y;
    }
    for (uint32_t bits = 64; !sum && bits >= bits_of(b, v); bits /= 2)
        sum = sum_by_groups(b, OP_SUM_DIFFERENCES, bits, x, y);
    return sum;
}

/* The same as factors_of, for a product that was small enough to be made in half the width and then extended. */
static enum extension small_factors_of(builder *b, value v, value factors[2])
{
    enum extension extension;
    value product = registers_have(b, OP_SDOT, type_of(b, v)) ? extended_from(b, v, &extension) : 0;
    if (!product || 2 * bits_of(b, product) != bits_of(b, v) || !is_made_by(b, product, OP_MUL, factors))
        return EXTEND_ANY;
    struct lane_range x = range_of_lanes(b, factors[0]), y = range_of_lanes(b, factors[1]);
    uint32_t bits = extension == EXTEND_SIGN ? x.as_signed + y.as_signed : x.as_unsigned + y.as_unsigned;
    return bits <= bits_of(b, product) ? EXTEND_SIGN : EXTEND_ANY;
}

static value sum_of_products(builder *b, value v)
{
    value in[2];
    enum extension extension = factors_of(b, v, in);
    extension = extension ? extension : small_factors_of(b, v, in);
    if (extension)
        return sum_by_groups(b, extension == EXTEND_SIGN ? OP_SDOT : OP_UDOT, bits_of(b, v), in[0], in[1]);
    bool is_split = action_for(b, type_of(b, v)) == ACTION_SPLIT;
    in[0] = is_split && registers_have(b, OP_SDOT, type_of(b, v)) ? halved_lanes(b, v, EXTEND_SIGN) : 0;
    return in[0] ? sum_by_groups(b, OP_SDOT, bits_of(b, v), in[0], number(b, in[0], 1)) : 0;
}

static value sum_in_narrower_lanes(builder *b, value v)
{
    struct lane_range range = range_of_lanes(b, v);
    uint32_t growth = log2_ceiling(type_lanes(b, type_of(b, v)));
    enum extension extension = range.as_unsigned <= range.as_signed ? EXTEND_ZERO : EXTEND_SIGN;
    value half =
        smaller(range.as_unsigned, range.as_signed) + growth <= bits_of(b, v) / 2 ? halved_lanes(b, v, extension) : 0;
    if (!half || !in_vector_registers(b, type_of(b, half)))
        return 0;
    return resize(b, reduce_lanes(b, OP_ADD, half), type_scalar(b, type_of(b, v)), extension);
}

/* 0 where there is no shorter way than adding the lanes. */
static value short_sum(builder *b, type_id type, value v)
{
    value sum = has_anywhere(b, OP_SUM_DIFFERENCES) ? sum_of_distances(b, v) : 0;
    if (sum)
        return resize(b, sum, type, EXTEND_ZERO);
    sum = action_for(b, type_of(b, v)) == ACTION_SPLIT ? sum_in_narrower_lanes(b, v) : 0;
    return sum ? sum : sum_of_products(b, v);
}

/* One after another, since a tree would need a scalar register for each lane. */
static value reduce_by_lanes(builder *b, const operation *o)
{
    value result = lane_of(b, o->in[0], 0);
    for (uint32_t i = 1; i < type_lanes(b, type_of(b, o->in[0])); i++)
        result = fold_step(b, o->detail, o->flags, result, lane_of(b, o->in[0], i));
    return result;
}

/* Promoted lanes are folded as they are held. */
static value lower_reduce(builder *b, const operation *o)
{
    value v = o->in[0];
    type_id type = type_of(b, v);
    enum op op = o->detail;
    bool is_any = op == OP_OR || op == OP_UMAX || op == OP_SMIN;
    value result = op == OP_ADD || op == OP_XOR ? 0 : test_mask(b, is_any ? OP_OR : OP_AND, v);
    if (!result && has_promoted_lanes(b, type)) {
        value held = in_register(b, v, held_type(b, v), op_table[op].extension);
        result = resize(b, reduce_lanes(b, op, held), o->types[0], EXTEND_ANY);
    }
    if (!result && op == OP_ADD && in_vector_registers(b, type) && bits_of(b, v) > 1)
        result = short_sum(b, o->types[0], v);
    if (!result && registers_have(b, OP_SHUFFLE, type) &&
        (registers_have(b, op, type) || op_table[op].shape == SHAPE_INT_BINARY))
        result = reduce_in_registers(b, o);
    return result ? result : reduce_by_lanes(b, o);
}

value lower_reduction(builder *b, const operation *o)
{
    if (o->op == OP_REDUCE)
        return lower_reduce(b, o);
    bool is_ordered = o->op == OP_REDUCE_ORDERED;
    value vector = o->in[is_ordered];
    value result = o->in[is_ordered ? 0 : 2];
    for (uint32_t i = 0; i < type_lanes(b, type_of(b, vector)); i++) {
        value lane = lane_of(b, vector, i);
        result = is_ordered ? fold_step(b, o->detail, o->flags, result, lane)
                            : choose(b, lane_of(b, o->in[1], i), lane, result);
    }
    return result;
}
