/* Shifts of expanded integers. The code is linear in the number of limbs, whatever the amount. */
#include "legalize/rules/rules.h"

/* Limbs as a shift sees them: numbered in the direction that the bits come from, and padded beyond the end. */
struct source {
    struct parts limbs;
    enum op op, towards, away; /* the shift; its logical form; and the opposite direction */
    value fill;
};

static struct source source_of(builder *b, const operation *o)
{
    struct source s = {limbs(b, o->in[0], op_table[o->op].extension), o->op, OP_LSHR, OP_SHL, 0};
    if (o->op == OP_SHL) {
        s.towards = OP_SHL;
        s.away = OP_LSHR;
    }
    s.fill = o->op == OP_ASHR ? sign_mask(b, s.limbs.at[s.limbs.count - 1]) : zero(b, b->target->widest);
    s.limbs.known = op_table[o->op].extension;
    return s;
}

static value *limb_at(const struct source *s, uint32_t i)
{
    return &s->limbs.at[s->op == OP_SHL ? s->limbs.count - 1 - i : i];
}

static void shift_by_constant(builder *b, const struct source *s, uint32_t amount)
{
    uint32_t width = bits_of(b, s->fill);
    uint32_t count = s->limbs.count;
    uint32_t within = amount % width;
    for (uint32_t i = 0, from = amount / width; i < count; i++, from++) {
        if (from >= count)
            *limb_at(s, i) = s->fill;
        else if (from + 1 == count || !within)
            *limb_at(s, i) = shift_by(b, s->op, *limb_at(s, from), within);
        else
            *limb_at(s, i) = bit_or(b, shift_by(b, s->towards, *limb_at(s, from), within),
                                    shift_by(b, s->away, *limb_at(s, from + 1), width - within));
    }
}

/* By less than a limb. The neighbour moves in two steps, since one of the full width would be poison. The
 * masks come last, where a machine whose shifts mask their amounts can drop them. */
static void shift_within_limbs(builder *b, const struct source *s, value amount)
{
    uint32_t last = s->limbs.count - 1;
    value top = number(b, amount, bits_of(b, amount) - 1);
    value within = bit_and(b, amount, top);
    value rest = bit_and(b, bit_not(b, amount), top);
    for (uint32_t i = 0; i < last; i++)
        *limb_at(s, i) = bit_or(b, binary(b, s->towards, *limb_at(s, i), within),
                                binary(b, s->away, shift_by(b, s->away, *limb_at(s, i + 1), 1), rest));
    *limb_at(s, last) = binary(b, s->op, *limb_at(s, last), within);
}

static void shift_pair(builder *b, const struct source *s, value amount)
{
    value is_long = bit_and(b, amount, number(b, amount, bits_of(b, amount)));
    shift_within_limbs(b, s, amount);
    *limb_at(s, 0) = choose(b, is_long, *limb_at(s, 1), *limb_at(s, 0));
    *limb_at(s, 1) = choose(b, is_long, s->fill, *limb_at(s, 1));
}

/* By whole limbs: they are stored, with padding after them, and read back from further on. The index is masked, and
 * the slot sized for it, so an amount out of range gives poison and not a wild load. */
static void shift_through_memory(builder *b, const struct source *s, value amount)
{
    type_id limb = type_of(b, s->fill);
    uint32_t count = s->limbs.count;
    uint32_t size = type_bits(b, limb) / 8;
    uint32_t index_bits = log2_ceiling(count);
    union access access = natural_access(b, limb);
    value slot = stack_slot(b, (count + ((uint64_t)1 << index_bits) - 1) * size, access);
    for (uint32_t i = 0; i + 1 < 2 * count; i++)
        store(b, offset_address(b, slot, (uint64_t)i * size), i < count ? *limb_at(s, i) : s->fill, access);
    value bytes = bit_and(b, shift_right(b, amount, 3), number(b, amount, low_bits_mask(index_bits) * size));
    value start = binary(b, OP_PTRADD, slot, bytes);
    for (uint32_t i = 0; i < count; i++)
        *limb_at(s, i) = load(b, limb, offset_address(b, start, (uint64_t)i * size), access);
}

/* The same where no slot can be that large: a row of selects for each bit of the index. */
static void shift_by_selects(builder *b, const struct source *s, value amount)
{
    uint32_t count = s->limbs.count;
    for (uint32_t step = 1; step < count; step *= 2) {
        value moves = is_nonzero(b, bit_and(b, amount, number(b, amount, (uint64_t)step * bits_of(b, s->fill))));
        for (uint32_t i = 0; i < count; i++)
            *limb_at(s, i) = choose(b, moves, i + step < count ? *limb_at(s, i + step) : s->fill, *limb_at(s, i));
    }
}

static bool is_known_amount(builder *b, value amount, uint64_t *known)
{
    if (is_constant(b, amount)) {
        *known = UINT64_MAX;
        is_small_constant(b, amount, known);
        return true;
    }
    return false;
}

/* Whether a mask has cleared every bit that could make it a limb or more. */
static bool is_short_amount(builder *b, value amount)
{
    uint64_t mask = UINT64_MAX;
    is_small_constant(b, node_at(b->f, amount)->op == OP_AND ? operand(b->f, amount, 1) : amount, &mask);
    return mask < bits_of(b, amount);
}

value expand_shift(builder *b, const operation *o)
{
    type_id limb = b->target->widest;
    uint32_t bits = type_bits(b, o->types[0]);
    uint64_t known;
    struct source s = source_of(b, o);
    if (is_known_amount(b, o->in[1], &known)) {
        if (known >= bits)
            return undefined(b, o->types[0]);
        shift_by_constant(b, &s, (uint32_t)known);
        return from_limbs(b, o->types[0], s.limbs);
    }
    value amount = in_register(b, o->in[1], limb, EXTEND_ANY);
    bool fits_limb = log2_ceiling(bits) <= type_bits(b, limb);
    if (fits_limb && is_short_amount(b, amount)) {
        shift_within_limbs(b, &s, amount);
    } else if (s.limbs.count == 2) {
        shift_pair(b, &s, amount);
    } else {
        value whole = unary(b, OP_FREEZE, fits_limb ? amount : resize(b, o->in[1], TYPE_I32, EXTEND_ZERO));
        (can_reserve(b, 3 * (uint64_t)bits / 8) ? shift_through_memory : shift_by_selects)(b, &s, whole);
        shift_within_limbs(b, &s, resize(b, whole, limb, EXTEND_ZERO));
    }
    return from_limbs(b, o->types[0], s.limbs);
}
