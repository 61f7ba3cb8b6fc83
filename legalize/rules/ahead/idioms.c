/* The ways in which optimizers spell operations that the op table lacks, or that they have no name for. */
#include "legalize/rules/ahead/ahead.h"

static bool has_constant_operand(const builder *b, node_id node, uint64_t expected)
{
    uint64_t given;
    return node && is_small_constant(b, operand(b->f, node, 1), &given) && given == expected;
}

/* Whether x has an odd number of ones. Its halves are folded together until one limb is left to count. */
static value parity_of(builder *b, value x)
{
    uint32_t limb_bits = type_bits(b, b->target->widest);
    while (bits_of(b, x) > limb_bits) {
        type_id half = type_int(b->context, round_up((bits_of(b, x) + 1) / 2, limb_bits));
        x = bit_xor(b, resize(b, x, half, EXTEND_ANY),
                    resize(b, shift_right(b, x, type_bits(b, half)), half, EXTEND_ANY));
    }
    return resize(b, unary(b, OP_CTPOP, x), TYPE_I1, EXTEND_ANY);
}

/* A count that is only compared with 1 or 2 asks what clearing the lowest one leaves. */
static bool test_for_one_bit(builder *b, node_id test, value x)
{
    unsigned relation = node_at(b->f, test)->detail;
    bool is_exact = (relation == TEST_EQ || relation == TEST_NE) && has_constant_operand(b, test, 1);
    if (!is_exact && !((relation == TEST_ULT || relation == TEST_UGT) &&
                       has_constant_operand(b, test, relation == TEST_ULT ? 2 : 1)))
        return false;
    builder here = builder_beside(b, test);
    value less = plus(&here, x, -1);
    if (is_exact)
        return replace_by_truth(
            &here, test, compare(&here, relation == TEST_EQ ? TEST_UGT : TEST_ULE, bit_xor(&here, x, less), less));
    return replace_by_truth(&here, test,
                            compare_to(&here, bit_and(&here, x, less), relation == TEST_ULT ? TEST_EQ : TEST_NE, 0));
}

bool shorten_bit_count(builder *b, node_id count)
{
    type_id type = type_of(b, count);
    if (type_lanes(b, type) || (has(b, OP_CTPOP, register_for(b, type)) && action_for(b, type) != ACTION_EXPAND))
        return false;
    value x = operand(b->f, count, 0);
    node_id test = only_user(b, count, OP_ICMP), cut = only_user(b, count, OP_TRUNC);
    if (test)
        return test_for_one_bit(b, test, x);
    node_id lowest = cut && type_of(b, cut) == TYPE_I1 ? cut : only_user(b, cut ? cut : count, OP_AND);
    if (!lowest || action_for(b, type) != ACTION_EXPAND || (lowest != cut && !has_constant_operand(b, lowest, 1)))
        return false;
    builder here = builder_beside(b, lowest);
    return replace_by_truth(&here, lowest, parity_of(&here, x));
}

/* A division is in the chain, so it must be taken out before it can die. */
bool test_divisibility(builder *b, node_id remainder)
{
    value divisor = operand(b->f, remainder, 2);
    node_id test = is_constant(b, divisor) ? only_user(b, remainder, OP_ICMP) : 0;
    unsigned relation = node_at(b->f, test)->detail;
    if (!has_constant_operand(b, test, 0) || (relation != TEST_EQ && relation != TEST_NE))
        return false;
    builder here = builder_beside(b, test);
    value truth = compare_with_multiples(&here, relation, operand(b->f, remainder, 1), divisor,
                                         op_table[node_at(b->f, remainder)->op].extension);
    if (!truth)
        return false;
    replace_all_uses(b->f, node_at(b->f, remainder)->next_result, operand(b->f, remainder, 0));
    return replace_by_truth(&here, test, truth);
}

/* A shift up and back extends the low bits in place, and leaves most limbs as they are. */
bool find_sign_extension(builder *b, node_id shift)
{
    uint64_t amount;
    value up = operand(b->f, shift, 0);
    type_id type = type_of(b, shift);
    if (node_at(b->f, up)->op != OP_SHL || operand(b->f, up, 1) != operand(b->f, shift, 1) ||
        action_for(b, type) != ACTION_EXPAND || !is_small_constant(b, operand(b->f, up, 1), &amount) ||
        amount >= type_bits(b, type))
        return false;
    builder here = builder_beside(b, shift);
    value low = resize(&here, operand(b->f, up, 0), type_int(b->context, type_bits(b, type) - amount), EXTEND_ANY);
    replace_all_uses(b->f, shift, resize(&here, low, type, EXTEND_SIGN));
    return true;
}

/* A mask that is an integer's bits is indexed by a shift. An index out of range gives poison either way. */
bool find_bit_test(builder *b, node_id extract)
{
    value mask = operand(b->f, extract, 0);
    value bits = node_at(b->f, mask)->op == OP_BITCAST && bits_of(b, mask) == 1 ? operand(b->f, mask, 0) : 0;
    if (!bits || type_lanes(b, type_of(b, bits)) || !is_integer(b, type_of(b, bits)))
        return false;
    builder here = builder_beside(b, extract);
    value place = like(&here, bits, operand(b->f, extract, 1));
    if (b->target->big_endian)
        place = subtract(&here, number(b, bits, bits_of(b, bits) - 1), place);
    return replace_by_truth(&here, extract, resize(&here, binary(&here, OP_LSHR, bits, place), TYPE_I1, EXTEND_ANY));
}
