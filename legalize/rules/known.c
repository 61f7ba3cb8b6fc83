/* What is known of a value's high bits. It is read from the nodes that make the value, a few steps back, so it needs no
 * table, and whatever a rule builds carries it on: a limb that is a constant, or the sign of another, says so itself.
 */
#include "legalize/rules/views.h"

enum { MOST_STEPS_BACK = 3 };

static NEVER_INLINE uint32_t constant_bits(const builder *b, value v)
{
    const uint64_t *words = constant_words(b->f, v);
    for (uint32_t count = word_count(bits_of(b, v)); count--;)
        if (words[count])
            return 64 * count + log2_floor(words[count]) + 1;
    return 0;
}

ALWAYS_INLINE uint32_t bits_within(const builder *b, value v, uint32_t steps);

static uint32_t recorded_bits(const builder *b, value v, uint32_t steps)
{
    enum action action = action_for(b, type_of(b, v));
    if (action != ACTION_EXPAND && action != ACTION_PROMOTE && action != ACTION_PROMOTE_LANES)
        return UINT32_MAX;
    uint32_t top = recorded_count(b, v) - 1;
    while (top && is_zero(b, recorded_part(b, v, top)))
        top--;
    value part = recorded_part(b, v, top);
    return top * bits_of(b, part) + bits_within(b, part, steps);
}

/* A shift's constant amount, or `otherwise`. */
static uint32_t amount_or(const builder *b, node_id shift, uint32_t otherwise)
{
    uint64_t amount;
    bool is_known = is_small_constant(b, operand(b->f, shift, 1), &amount) && amount < bits_of(b, shift);
    return is_known ? (uint32_t)amount : otherwise;
}

static uint32_t loaded_bits(union access access)
{
    return access.narrow ? 8 * narrow_bytes(access) : UINT32_MAX;
}

/* Of an operand and the next. Mostly nothing is known of the first, and then the second need not be read. */
static uint32_t bits_of_either(const builder *b, node_id node, uint32_t first, uint32_t steps)
{
    uint32_t bits = bits_within(b, operand(b->f, node, first), steps);
    return bits == bits_of(b, node) ? bits : larger(bits, bits_within(b, operand(b->f, node, first + 1), steps));
}

/* It may exceed the width. A `freeze` hides all: what holds unless a value is poison does not hold after it. */
static uint32_t computed_bits(const builder *b, value v, uint32_t steps)
{
#define BITS(index) bits_within(b, operand(b->f, v, index), steps)
    const struct node *node = node_at(b->f, v);
    switch (node->op) {
    case OP_ICMP:
    case OP_FCMP: return 1;
    case OP_CTPOP:
    case OP_CTLZ:
    case OP_CTTZ: return log2_floor(bits_of(b, v)) + 1;
    case OP_LOAD: return loaded_bits((union access){.detail = node->detail});
    case OP_ZEXT:
    case OP_TRUNC: return BITS(0);
    case OP_AND:
    case OP_UMIN: return smaller(BITS(0), BITS(1));
    case OP_OR:
    case OP_XOR: return bits_of_either(b, v, 0, steps);
    case OP_SELECT: return bits_of_either(b, v, 1, steps);
    case OP_ADD: return bits_of_either(b, v, 0, steps) + 1;
    case OP_MUL: return BITS(0) + BITS(1);
    case OP_UDIV: return BITS(1);
    case OP_UREM: return BITS(2);
    case OP_SHL: return BITS(0) + amount_or(b, v, bits_of(b, v));
    case OP_LSHR: return larger(BITS(0), amount_or(b, v, 0)) - amount_or(b, v, 0);
    default: return UINT32_MAX;
    }
#undef BITS
}

ALWAYS_INLINE uint32_t bits_within(const builder *b, value v, uint32_t steps)
{
    if (is_constant(b, v))
        return constant_bits(b, v);
    uint32_t most = bits_of(b, v);
    return !steps ? most
                  : smaller(most, has_record(b, v) ? recorded_bits(b, v, steps) : computed_bits(b, v, steps - 1));
}

uint32_t significant_bits(const builder *b, value v)
{
    return bits_within(b, v, MOST_STEPS_BACK);
}

/* The value whose sign an arithmetic shift keeps. */
static value sign_source(const builder *b, value v)
{
    return node_at(b->f, v)->op == OP_ASHR ? operand(b->f, v, 0) : v;
}

bool is_sign_limb(const builder *b, value limb, value below)
{
    if (is_zero(b, limb))
        return significant_bits(b, below) < bits_of(b, below);
    if (is_constant(b, limb))
        return is_all_ones(b, limb) && is_constant(b, below) && has_top_bit(b, below);
    return node_at(b->f, limb)->op == OP_ASHR && amount_or(b, limb, 0) == bits_of(b, limb) - 1 &&
           (operand(b->f, limb, 0) == below || operand(b->f, limb, 0) == sign_source(b, below));
}

void extend_limbs(builder *b, struct parts x, uint32_t live, enum extension extension)
{
    if (live >= x.count)
        return;
    value fill = extension == EXTEND_SIGN ? sign_mask(b, x.at[live - 1]) : zero(b, b->target->widest);
    for (uint32_t i = live; i < x.count; i++)
        x.at[i] = fill;
}
