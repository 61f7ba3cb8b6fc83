/* Constant folding and identities. Arithmetic folds up to 64 bits; a wider constant folds limb by limb once it is
 * expanded. Floats are never folded, so that no result depends on the host. */
#include "dag/graph/fold.h"

#include <string.h>

static uint32_t width(const builder *b, type_id type)
{
    return type_at(b->context, type)->bits;
}

static int64_t as_signed(uint64_t x, uint32_t bits)
{
    uint64_t sign = (uint64_t)1 << (bits - 1);
    return (int64_t)((x ^ sign) - sign);
}

static uint64_t shift_right_signed(uint64_t x, uint32_t bits, uint64_t amount)
{
    uint64_t extended = (uint64_t)as_signed(x, bits);
    return extended >> 63 ? ~(~extended >> amount) : extended >> amount;
}

static uint64_t high_product(uint64_t x, uint64_t y, uint32_t bits)
{
    uint64_t cross = (x >> 32) * (uint32_t)y + ((uint64_t)(uint32_t)x * (uint32_t)y >> 32);
    uint64_t other = (uint32_t)x * (y >> 32) + (uint32_t)cross;
    uint64_t high = (x >> 32) * (y >> 32) + (cross >> 32) + (other >> 32);
    return bits == 64 ? high : high << (64 - bits) | x * y >> bits;
}

static value fold_arithmetic(builder *b, enum op op, type_id type, uint64_t x, uint64_t y)
{
    uint32_t bits = width(b, type);
    switch (op) {
    case OP_ADD: return constant(b, type, x + y);
    case OP_SUB: return constant(b, type, x - y);
    case OP_MUL: return constant(b, type, x * y);
    case OP_UMULH: return constant(b, type, high_product(x, y, bits));
    case OP_AND: return constant(b, type, x & y);
    case OP_OR: return constant(b, type, x | y);
    case OP_XOR: return constant(b, type, x ^ y);
    case OP_SHL: return y < bits ? constant(b, type, x << y) : undefined(b, type);
    case OP_LSHR: return y < bits ? constant(b, type, x >> y) : undefined(b, type);
    case OP_ASHR: return y < bits ? constant(b, type, shift_right_signed(x, bits, y)) : undefined(b, type);
    default: return 0;
    }
}

/* Two arithmetic shifts are one, so all the sign limbs of a value are one node. */
static void merge_sign_shifts(builder *b, struct node *fields, value *in)
{
    uint64_t last = width(b, fields->type) - 1;
    uint64_t first, second;
    if (!is_small_constant(b, operand(b->f, in[0], 1), &first) || !is_small_constant(b, in[1], &second) ||
        first > last || second > last)
        return;
    in[0] = operand(b->f, in[0], 0);
    in[1] = constant(b, fields->type, first + second < last ? first + second : last);
    fields->flags = 0;
}

/* The same look, with a wide constant read in full. */
ALWAYS_INLINE unsigned look_closely(const builder *b, const struct node *fields, const value *in)
{
    unsigned seen = look_for_folds(b, fields->op, fields->type, in, fields->operand_count);
    uint64_t small;
    if (seen & SEEN_WIDE && is_small_constant(b, in[1], &small) && small <= 1)
        return seen | (small ? SEEN_ONE : SEEN_ZERO);
    return seen & SEEN_WIDE && is_all_ones(b, in[1]) ? seen | SEEN_ALL_ONES : seen;
}

static value fold_identity(builder *b, struct node *fields, value *in, unsigned seen)
{
    enum op op = fields->op;
    if (seen & SEEN_ZERO)
        return op == OP_AND || op == OP_MUL || op == OP_UMULH ? in[1] : in[0];
    if (seen & SEEN_ALL_ONES && (op == OP_AND || op == OP_OR))
        return op == OP_AND ? in[0] : in[1];
    if (seen & SEEN_ONE && (op == OP_MUL || op == OP_UMULH))
        return op == OP_MUL ? in[0] : constant(b, fields->type, 0);
    if (seen & SEEN_SAME && (op == OP_AND || op == OP_OR))
        return in[0];
    if (seen & SEEN_SAME && (op == OP_SUB || op == OP_XOR))
        return constant(b, fields->type, 0);
    if (seen & SEEN_NESTED && op == OP_ASHR)
        merge_sign_shifts(b, fields, in);
    return 0;
}

static void exchange(value *in)
{
    value first = in[0];
    in[0] = in[1];
    in[1] = first;
}

static value fold_binary(builder *b, struct node *fields, value *in, unsigned seen)
{
    enum op op = fields->op;
    if (seen & SEEN_CONSTANT) {
        if (is_constant(b, in[1]) && width(b, fields->type) <= 64)
            return fold_arithmetic(b, op, fields->type, node_at(b->f, in[0])->bits, node_at(b->f, in[1])->bits);
        if (op_is(op, TRAIT_SHIFTS) && is_zero(b, in[0]))
            return in[0];
        if (op_is(op, TRAIT_COMMUTES) && !is_constant(b, in[1])) {
            exchange(in);
            seen = look_closely(b, fields, in);
        }
    }
    return fold_identity(b, fields, in, seen);
}

/* The outcomes that comparing the two can have. */
static unsigned possible_outcomes(const builder *b, unsigned test, value x, value y)
{
    uint32_t bits = width(b, type_of(b, x));
    if (x == y)
        return TEST_EQUAL;
    if (!is_constant(b, y) || !bits)
        return TEST_EQUAL | TEST_NE;
    if (is_constant(b, x) && bits <= 64) {
        uint64_t flip = test & TEST_SIGNED ? (uint64_t)1 << (bits - 1) : 0;
        return (node_at(b->f, x)->bits ^ flip) < (node_at(b->f, y)->bits ^ flip) ? TEST_LESS : TEST_GREATER;
    }
    return !(test & TEST_SIGNED) && is_zero(b, y) ? TEST_UGE : TEST_EQUAL | TEST_NE;
}

static value fold_compare(builder *b, struct node *fields, value *in)
{
    if (is_constant(b, in[0]) && !is_constant(b, in[1])) {
        exchange(in);
        fields->detail = test_swapped(fields->detail);
    }
    unsigned outcomes = possible_outcomes(b, fields->detail, in[0], in[1]);
    if (!(outcomes & fields->detail))
        return constant(b, fields->type, 0);
    if (outcomes & ~fields->detail)
        return 0;
    return constant_ones(b, fields->type, 0, fields->op == OP_ICMP ? 1 : width(b, fields->type));
}

/* The low `bits` of a constant, extended to `type`. */
static value extend_constant(builder *b, value x, uint32_t bits, type_id type, bool is_signed)
{
    if (bits <= 64 && width(b, type) <= 64) {
        uint64_t low = *constant_words(b->f, x) & low_bits_mask(bits);
        return constant(b, type, is_signed ? (uint64_t)as_signed(low, bits) : low);
    }
    uint32_t count = word_count(width(b, type));
    const uint64_t *source = constant_words(b->f, x);
    uint64_t fill = is_signed && source[(bits - 1) / 64] >> (bits - 1) % 64 & 1 ? UINT64_MAX : 0;
    uint64_t *words = SCRATCH(b->context, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t kept = i * 64 < bits ? low_bits_mask(bits - i * 64) : 0;
        words[i] = kept ? (source[i] & kept) | (fill & ~kept) : fill;
    }
    return constant_from_words(b, type, words, count);
}

static value fold_resize(builder *b, const struct node *fields, value x)
{
    enum op inner = node_at(b->f, x)->op;
    if (type_of(b, x) == fields->type)
        return x;
    if (inner == OP_CONST)
        return extend_constant(b, x, width(b, type_of(b, x)), fields->type, fields->op == OP_SEXT);
    if (fields->op == OP_TRUNC && (inner == OP_ZEXT || inner == OP_SEXT) &&
        type_of(b, operand(b->f, x, 0)) == fields->type)
        return operand(b->f, x, 0);
    return 0;
}

static value fold_bitcast(builder *b, type_id type, value x)
{
    const struct node *node = node_at(b->f, x);
    if (node->type == type)
        return x;
    if (node->op == OP_BITCAST && type_of(b, operand(b->f, x, 0)) == type)
        return operand(b->f, x, 0);
    if (node->op == OP_UNDEF)
        return undefined(b, type);
    if (is_zero(b, x))
        return constant(b, type, 0);
    /* The order of ppc_fp128's halves in an integer is the target's. */
    if (node->op != OP_CONST || width(b, type) != width(b, node->type) ||
        type_at(b->context, type)->scalar == TYPE_PPC_FP128 ||
        type_at(b->context, node->type)->scalar == TYPE_PPC_FP128)
        return 0;
    return extend_constant(b, x, width(b, type), type, false);
}

/* A constant offset from a constant offset is one offset, which an addressing mode can hold. */
static value fold_ptradd(builder *b, struct node *fields, value *in)
{
    type_id type = type_of(b, in[1]);
    uint32_t bits = width(b, type);
    if (!is_constant(b, in[1]) || bits > 64)
        return 0;
    value inner = node_at(b->f, in[0])->op == OP_PTRADD ? operand(b->f, in[0], 1) : 0;
    if (inner && is_constant(b, inner) && type_of(b, inner) == type) {
        uint64_t x = node_at(b->f, inner)->bits;
        uint64_t y = node_at(b->f, in[1])->bits;
        bool overflows = ((x ^ (x + y)) & (y ^ (x + y))) >> (bits - 1) & 1;
        if (!overflows) {
            fields->flags &= node_at(b->f, in[0])->flags & FLAG_INBOUNDS;
            in[0] = operand(b->f, in[0], 0);
            in[1] = constant(b, type, x + y);
        }
    }
    return is_zero(b, in[1]) ? in[0] : 0;
}

static value fold_extract(builder *b, const struct node *fields, value vector)
{
    const struct node *node = node_at(b->f, vector);
    type_id lane = type_at(b->context, node->type)->scalar;
    if (node->op == OP_UNDEF && lane == fields->type)
        return undefined(b, lane);
    if (node->op == OP_CONST)
        return width(b, lane) ? extend_constant(b, vector, width(b, lane), fields->type, false)
                              : constant(b, lane, node->bits);
    if (node->op != OP_BUILD)
        return 0;
    value x = operand(b->f, vector, fields->detail);
    if (type_of(b, x) == lane && lane == fields->type)
        return x;
    return is_constant(b, x) ? extend_constant(b, x, width(b, lane), fields->type, false) : 0;
}

value fold(builder *b, struct node *fields, value *in)
{
    unsigned seen = look_closely(b, fields, in);
    if (!seen)
        return 0;
    switch (fields->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_UMULH:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return fold_binary(b, fields, in, seen);
    case OP_ICMP:
    case OP_ICMP_MASK: return fold_compare(b, fields, in);
    case OP_SELECT: return seen & SEEN_CONSTANT && is_zero(b, in[0]) ? in[2] : in[1];
    case OP_SEXT_LOW:
        if (fields->detail == width(b, fields->type))
            return in[0];
        return seen & SEEN_CONSTANT ? extend_constant(b, in[0], fields->detail, fields->type, true) : 0;
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT: return fold_resize(b, fields, in[0]);
    case OP_BITCAST: return fold_bitcast(b, fields->type, in[0]);
    case OP_FREEZE: return seen & SEEN_CONSTANT || node_at(b->f, in[0])->op == OP_FREEZE ? in[0] : 0;
    case OP_PTRADD: return fold_ptradd(b, fields, in);
    case OP_EXTRACT: return fold_extract(b, fields, in[0]);
    default: return 0;
    }
}

value fold_build(builder *b, type_id type, const value *lanes)
{
    for (uint32_t i = 1; i < type_at(b->context, type)->lanes; i++)
        if (lanes[i] != lanes[0])
            return 0;
    if (node_at(b->f, lanes[0])->op == OP_UNDEF)
        return undefined(b, type);
    if (!is_constant(b, lanes[0]))
        return 0;
    return width(b, type) ? extend_constant(b, lanes[0], width(b, type), type, false)
                          : constant(b, type, node_at(b->f, lanes[0])->bits);
}
