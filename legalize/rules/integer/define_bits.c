/* Definitions of the operations that count and move bits. Counts and reversals are promoted or expanded first, so
 * here their width is a register's: a power of two. */
#include "legalize/rules/rules.h"

/* Alternate runs of `run` ones and zeros, from ones at the bottom. */
static value stripes(builder *b, value x, uint32_t run)
{
    uint64_t word = run < 64 ? UINT64_MAX / (((uint64_t)1 << run) + 1) : UINT64_MAX;
    return constant_from_words(b, type_of(b, x), (uint64_t[]){word, run < 64 ? word : 0}, 2);
}

/* Neighbouring fields are added until each byte holds its own count; then the bytes are. */
static value define_ctpop(builder *b, value x)
{
    x = subtract(b, x, bit_and(b, shift_right(b, x, 1), stripes(b, x, 1)));
    x = add(b, bit_and(b, x, stripes(b, x, 2)), bit_and(b, shift_right(b, x, 2), stripes(b, x, 2)));
    x = bit_and(b, add(b, x, shift_right(b, x, 4)), stripes(b, x, 4));
    for (uint32_t distance = 8; distance < bits_of(b, x); distance *= 2)
        x = add(b, x, shift_right(b, x, distance));
    return low_bits(b, x, 8);
}

/* With the highest one smeared downwards, the zeros left are the leading ones. */
static value define_ctlz(builder *b, value x)
{
    for (uint32_t distance = 1; distance < bits_of(b, x); distance *= 2)
        x = bit_or(b, x, shift_right(b, x, distance));
    return unary(b, OP_CTPOP, bit_not(b, x));
}

static value define_cttz(builder *b, value x)
{
    value below_lowest_one = bit_and(b, bit_not(b, x), subtract(b, x, number(b, x, 1)));
    if (has(b, OP_CTLZ, type_of(b, x)) && !has(b, OP_CTPOP, type_of(b, x)))
        return subtract(b, number(b, x, bits_of(b, x)), unary(b, OP_CTLZ, below_lowest_one));
    return unary(b, OP_CTPOP, below_lowest_one);
}

/* Exchanges neighbouring fields of each width from `least` up to, but not including, `end`. */
static value swap_fields(builder *b, value x, uint32_t least, uint32_t end)
{
    for (uint32_t run = least; run < end; run *= 2) {
        value mask = stripes(b, x, run);
        x = bit_or(b, shift_left(b, bit_and(b, x, mask), run), bit_and(b, shift_right(b, x, run), mask));
    }
    return x;
}

static value amount_modulo_width(builder *b, value amount)
{
    uint32_t bits = bits_of(b, amount);
    uint64_t known;
    if (is_small_constant(b, amount, &known))
        return number(b, amount, known % bits);
    if (!(bits & (bits - 1)))
        return low_bits(b, amount, log2_floor(bits));
    /* The divisor is never zero, so this division can do without a place in the block's chain. */
    return binary(b, OP_UREM, amount, number(b, amount, bits));
}

/* The far operand moves in two steps, since one of the full width would be poison. */
static value define_funnel_shift(builder *b, const operation *o)
{
    bool is_left = o->op == OP_FSHL;
    uint32_t bits = bits_of(b, o->in[0]);
    value near = o->in[!is_left];
    value far = o->in[is_left];
    enum op towards = is_left ? OP_SHL : OP_LSHR;
    enum op away = is_left ? OP_LSHR : OP_SHL;
    if (bits == 1)
        return near;
    value amount = amount_modulo_width(b, o->in[2]);
    uint64_t known;
    if (is_small_constant(b, amount, &known))
        return known ? bit_or(b, shift_by(b, towards, near, known), shift_by(b, away, far, bits - known)) : near;
    value rest = bits & (bits - 1) ? subtract(b, number(b, amount, bits - 1), amount)
                                   : amount_modulo_width(b, bit_not(b, o->in[2]));
    return bit_or(b, binary(b, towards, near, amount), binary(b, away, shift_by(b, away, far, 1), rest));
}

/* Every `period`th bit, from bit `first`. */
static value comb(builder *b, value x, uint32_t first, uint32_t period)
{
    uint32_t count = word_count(bits_of(b, x));
    uint64_t *words = SCRATCH_ZEROED(b->context, uint64_t, count);
    for (uint32_t bit = first; bit < bits_of(b, x); bit += period)
        words[bit / 64] |= (uint64_t)1 << bit % 64;
    return constant_from_words(b, type_of(b, x), words, count);
}

/* Ordinary products of factors with holes between their bits, wide enough that no carry reaches the next one. */
static value carryless_by_products(builder *b, value x, value y)
{
    uint32_t period = 1;
    while (period << period < bits_of(b, x))
        period++;
    value result = number(b, x, 0);
    for (uint32_t place = 0; place < period; place++) {
        value sum = number(b, x, 0);
        for (uint32_t i = 0; i < period; i++) {
            value some_of_x = bit_and(b, x, comb(b, x, i, period));
            sum = bit_xor(b, sum,
                          multiply(b, some_of_x, bit_and(b, y, comb(b, y, (period + place - i) % period, period))));
        }
        result = bit_or(b, result, bit_and(b, sum, comb(b, x, place, period)));
    }
    return result;
}

static value define_carryless_product(builder *b, const operation *o)
{
    type_id limb = b->target->widest;
    bool is_short = bits_of(b, o->in[0]) <= 2 * type_bits(b, limb) && has(b, OP_MUL, limb) && !b->target->prefers_size;
    if (is_short || type_lanes(b, o->types[0]))
        return carryless_by_products(b, o->in[0], o->in[1]);
    return by_generated_routine(b, o, product_by_bits);
}

value define_bit_operation(builder *b, const operation *o)
{
    value x = o->in[0];
    uint32_t bits = bits_of(b, x);
    switch (o->op) {
    case OP_SEXT_LOW: return shift_by(b, OP_ASHR, shift_left(b, x, bits - o->detail), bits - o->detail);
    case OP_CTPOP: return define_ctpop(b, x);
    case OP_CTLZ: return define_ctlz(b, x);
    case OP_CTTZ: return define_cttz(b, x);
    case OP_BSWAP: return swap_fields(b, x, 8, bits);
    case OP_BITREVERSE: return swap_fields(b, bits > 8 ? unary(b, OP_BSWAP, x) : x, 1, 8);
    case OP_CLMUL: return define_carryless_product(b, o);
    case OP_FSHL:
    case OP_FSHR: return define_funnel_shift(b, o);
    default: return 0;
    }
}
