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
    value top = s.limbs.at[s.limbs.count - 1];
    if (o->op == OP_SHL) {
        s.towards = OP_SHL;
        s.away = OP_LSHR;
    }
    s.fill = o->op == OP_ASHR ? sign_mask(b, top) : number(b, top, 0);
    s.limbs.known = op_table[o->op].extension;
    return s;
}

static value *limb_at(const struct source *s, uint32_t i)
{
    return &s->limbs.at[s->op == OP_SHL ? s->limbs.count - 1 - i : i];
}

/* Whether the bits come from lower addresses. */
static bool descends(const builder *b, const struct source *s)
{
    return (s->op == OP_SHL) != b->target->big_endian;
}

/* Whether a left shift takes no bits of a limb into the zero one above it. */
static bool stays_in_limb(const builder *b, const struct source *s, uint32_t from, uint32_t within)
{
    return s->op == OP_SHL && *limb_at(s, from) == s->fill &&
           significant_bits(b, *limb_at(s, from + 1)) + within <= bits_of(b, s->fill);
}

static void shift_by_constant(builder *b, const struct source *s, uint32_t amount)
{
    uint32_t width = bits_of(b, s->fill);
    uint32_t count = s->limbs.count;
    uint32_t within = amount % width;
    for (uint32_t i = 0, from = amount / width; i < count; i++, from++) {
        if (from >= count || (within && from + 1 < count && stays_in_limb(b, s, from, within)))
            *limb_at(s, i) = s->fill;
        else if (from + 1 == count || !within)
            *limb_at(s, i) = shift_by(b, s->op, *limb_at(s, from), within);
        else
            *limb_at(s, i) = bit_or(b, shift_by(b, s->towards, *limb_at(s, from), within),
                                    shift_by(b, s->away, *limb_at(s, from + 1), width - within));
    }
}

/* Of an amount whose low bits alone count. */
static value without_idle_mask(const builder *b, value amount)
{
    uint64_t mask;
    bool is_masked = node_at(b->f, amount)->op == OP_AND && is_small_constant(b, operand(b->f, amount, 1), &mask);
    return is_masked && !(~mask & (bits_of(b, amount) - 1)) ? operand(b->f, amount, 0) : amount;
}

/* By less than a limb, which the lowest bit cannot leave. The masks come last, where a machine whose shifts mask their
 * amounts can drop them. */
static void shift_within_limbs(builder *b, const struct source *s, value amount)
{
    amount = without_idle_mask(b, amount);
    value within = bit_and(b, amount, number(b, amount, bits_of(b, amount) - 1));
    for (uint32_t i = 0; i < s->limbs.count; i++) {
        value near = *limb_at(s, i);
        value far = i + 1 < s->limbs.count ? *limb_at(s, i + 1) : 0;
        if (!far || significant_bits(b, far) <= (s->op == OP_SHL))
            *limb_at(s, i) = binary(b, far ? s->towards : s->op, near, within);
        else if (s->op == OP_SHL)
            *limb_at(s, i) = build(b, OP_FSHL, type_of(b, near), 0, 0, near, far, amount);
        else
            *limb_at(s, i) = build(b, OP_FSHR, type_of(b, near), 0, 0, far, near, amount);
    }
}

/* Stores the limbs, with padding beside them for a shift by up to `reach` whole limbs, and returns where the shifted
 * ones start: the amount is rounded down to `unit` bytes. They lie in the target's own order, so that a copy from
 * memory can take several at once. The amount is masked, and the slot sized for it, so one out of range gives poison
 * and not a wild load. */
static value shifted_address(builder *b, const struct source *s, value amount, uint32_t reach, uint64_t unit)
{
    type_id limb = type_of(b, s->fill);
    uint32_t count = s->limbs.count;
    uint64_t size = type_bits(b, limb) / 8;
    uint64_t most_bytes = (size << log2_ceiling(reach + 1)) - unit;
    uint32_t padding = reach + (unit < size);
    uint64_t total = count + (most_bytes + size - 1) / size;
    union access access = natural_access(b, limb);
    value slot = stack_slot(b, total * size, access);
    for (uint32_t turn = 0; turn < count + padding; turn++) {
        uint32_t i = descends(b, s) ? count + padding - 1 - turn : turn;
        value address = offset_address(b, slot, (descends(b, s) ? total - 1 - i : i) * size);
        store(b, address, i < count ? *limb_at(s, i) : s->fill, access);
    }
    value bytes = shift_right(b, descends(b, s) ? bit_not(b, amount) : amount, 3);
    return binary(b, OP_PTRADD, slot, bit_and(b, bytes, number(b, amount, most_bytes)));
}

static value *limb_in_memory(const builder *b, const struct source *s, uint32_t turn)
{
    return &s->limbs.at[b->target->big_endian ? s->limbs.count - 1 - turn : turn];
}

static void shift_through_memory(builder *b, const struct source *s, value amount, uint32_t reach)
{
    type_id limb = type_of(b, s->fill);
    uint64_t size = type_bits(b, limb) / 8;
    value start = shifted_address(b, s, amount, reach, size);
    for (uint32_t turn = 0; turn < s->limbs.count; turn++)
        *limb_in_memory(b, s, turn) = load(b, limb, offset_address(b, start, turn * size), natural_access(b, limb));
}

/* The whole shift, two limbs a register. Each is read twice, a byte apart: the shift by whole bytes just short of the
 * amount, and the one just beyond it. Where their bits overlap they agree. An odd limb is read again with the last. */
static void shift_in_vectors(builder *b, const struct source *s, value amount, uint32_t reach)
{
    type_id pair = type_vector(b->context, type_of(b, s->fill), 2);
    value start = shifted_address(b, s, amount, reach, 1);
    value bits = low_bits(b, amount, 3);
    value rest = subtract(b, number(b, bits, 8), bits);
    bits = from_lanes(b, pair, (value[]){bits, bits});
    rest = from_lanes(b, pair, (value[]){rest, rest});
    for (uint32_t turn = 0; turn < s->limbs.count; turn += 2) {
        uint32_t first = smaller(turn, s->limbs.count - 2);
        uint64_t offset = (uint64_t)first * type_bits(b, pair) / 8;
        value near = load(b, pair, offset_address(b, start, offset + descends(b, s)), (union access){.detail = 0});
        value far = load(b, pair, offset_address(b, start, offset + !descends(b, s)), (union access){.detail = 0});
        value whole = bit_or(b, binary(b, s->towards, near, bits), binary(b, s->away, far, rest));
        for (uint32_t lane = 0; lane < 2; lane++)
            *limb_in_memory(b, s, first + lane) = lane_of(b, whole, lane);
    }
}

/* The same by a row of selects for each bit of the index. */
static void shift_by_selects(builder *b, const struct source *s, value amount, uint32_t reach)
{
    uint32_t count = s->limbs.count;
    for (uint32_t step = 1; step <= reach; step *= 2) {
        value moves = bit_and(b, amount, number(b, amount, (uint64_t)step * bits_of(b, s->fill)));
        for (uint32_t i = 0; i < count; i++)
            *limb_at(s, i) = choose(b, moves, i + step < count ? *limb_at(s, i + step) : s->fill, *limb_at(s, i));
    }
}

/* The most whole limbs that the amount can be. */
static uint32_t reach_of(builder *b, const operation *o)
{
    uint32_t bits = type_bits(b, o->types[0]);
    uint64_t most = low_bits_mask(significant_bits(b, o->in[1]));
    return (most < bits ? (uint32_t)most : bits - 1) / type_bits(b, b->target->widest);
}

/* Leaves out the limbs at the top that will only extend the result, and returns how they do. */
static enum extension drop_idle_top(builder *b, struct source *s, uint32_t reach)
{
    uint32_t as_unsigned = significant_limbs(b, s->limbs.at, s->limbs.count);
    uint32_t as_signed = s->op == OP_LSHR ? as_unsigned : signed_limbs(b, s->limbs.at, s->limbs.count);
    s->limbs.count = smaller(s->limbs.count, smaller(as_signed, as_unsigned) + (s->op == OP_SHL ? reach + 1 : 0));
    if (as_signed < as_unsigned)
        return EXTEND_SIGN;
    s->op = s->op == OP_ASHR && is_zero(b, s->fill) ? OP_LSHR : s->op;
    return EXTEND_ZERO;
}

/* A lane must be able to shift by a whole byte. */
static bool is_shorter_in_vectors(builder *b, const struct source *s)
{
    if (!b->target->shorter_in_vectors[s->op] || s->limbs.count < 2 || b->target->widest == TYPE_I8)
        return false;
    type_id pair = type_vector(b->context, b->target->widest, 2);
    return has(b, OP_SHL, pair) && has(b, OP_LSHR, pair);
}

/* Moving whole limbs hides which are zero, so it comes second if the top ones are. One row of selects beats memory. */
static void shift_by_variable(builder *b, const struct source *s, value amount, uint32_t reach)
{
    type_id limb = b->target->widest;
    uint64_t span = ((uint64_t)reach + 1) * type_bits(b, limb);
    bool is_sparse = s->op == OP_SHL && is_zero(b, *limb_at(s, 0));
    bool uses_memory = reach > 1 && can_reserve(b, (uint64_t)s->limbs.count * type_bits(b, limb) / 8 + span / 4);
    bool fits_limb = log2_ceiling(span) <= type_bits(b, limb);
    amount = fits_limb ? in_register(b, amount, limb, EXTEND_ANY) : resize(b, amount, TYPE_I32, EXTEND_ZERO);
    amount = uses_memory ? unary(b, OP_FREEZE, amount) : amount;
    if (uses_memory && fits_limb && !is_sparse && is_shorter_in_vectors(b, s)) {
        shift_in_vectors(b, s, amount, reach);
        return;
    }
    value within = resize(b, amount, limb, EXTEND_ANY);
    if (is_sparse)
        shift_within_limbs(b, s, within);
    (uses_memory ? shift_through_memory : shift_by_selects)(b, s, amount, reach);
    if (!is_sparse)
        shift_within_limbs(b, s, within);
}

/* The smallest code: a limb at a time, and then a bit at a time. The mask bounds the time that poison takes. */
static value shifting_loops(builder *b, const operation *o)
{
    value x = o->in[0];
    value amount = low_bits(b, o->in[1], log2_ceiling(bits_of(b, x)));
    uint32_t width = type_bits(b, b->target->widest);
    for (uint32_t step = bits_of(b, x) > 2 * width ? width : 1; step; step /= width) {
        WHILE (b, compare_to(b, amount, TEST_UGE, step), &x, &amount) {
            x = shift_by(b, o->op, x, step);
            amount = plus(b, amount, -(int64_t)step);
        }
    }
    return x;
}

static value shift_by_routine(builder *b, const operation *o)
{
    uint32_t bits = round_up(type_bits(b, o->types[0]), type_bits(b, b->target->widest));
    type_id type = type_int(b->context, bits);
    type_id counter = log2_ceiling(bits) <= type_bits(b, b->target->widest) ? b->target->widest : TYPE_I32;
    value in[] = {resize(b, o->in[0], type, op_table[o->op].extension), resize(b, o->in[1], counter, EXTEND_ZERO)};
    value result = call_generated(b, op_table[o->op].name, &(operation){o->op, 0, 0, 2, 1, in, &type}, shifting_loops);
    return resize(b, result, o->types[0], EXTEND_ANY);
}

value expand_shift(builder *b, const operation *o)
{
    if (b->target->prefers_size && !is_constant(b, o->in[1]))
        return shift_by_routine(b, o);
    struct source s = source_of(b, o);
    struct parts whole = s.limbs;
    if (is_constant(b, o->in[1])) {
        uint64_t amount;
        if (!is_small_constant(b, o->in[1], &amount) || amount >= type_bits(b, o->types[0]))
            return undefined(b, o->types[0]);
        if (s.op == OP_ASHR && !is_zero(b, s.fill))
            s.limbs.count = signed_limbs(b, whole.at, whole.count);
        shift_by_constant(b, &s, (uint32_t)amount);
        extend_limbs(b, whole, s.limbs.count, EXTEND_SIGN);
        return from_limbs(b, o->types[0], whole);
    }
    uint32_t reach = reach_of(b, o);
    enum extension extension = drop_idle_top(b, &s, reach);
    shift_by_variable(b, &s, o->in[1], reach);
    extend_limbs(b, whole, s.limbs.count, extension);
    return from_limbs(b, o->types[0], whole);
}

/* One shift of both operands, side by side, of which half is kept. Other widths would need a shift to join them. */
value expand_funnel_shift(builder *b, const operation *o)
{
    type_id type = o->types[0];
    uint32_t bits = type_bits(b, type);
    if (bits & (bits - 1) || 2 * bits > LIMIT_INT_BITS || is_constant(b, o->in[2]) || b->target->prefers_size)
        return 0;
    type_id twice = type_int(b->context, 2 * (uint64_t)bits);
    value joined = bit_or(b, shift_left(b, resize(b, o->in[0], twice, EXTEND_ZERO), bits),
                          resize(b, o->in[1], twice, EXTEND_ZERO));
    value amount = resize(b, low_bits(b, o->in[2], log2_floor(bits)), twice, EXTEND_ZERO);
    value shifted = binary(b, o->op == OP_FSHL ? OP_SHL : OP_LSHR, joined, amount);
    return resize(b, shift_right(b, shifted, o->op == OP_FSHL ? bits : 0), type, EXTEND_ANY);
}
