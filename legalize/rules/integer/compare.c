/* Scalar compares. */
#include "legalize/rules/rules.h"

/* A sum is below an operand exactly when it carried. That carry, if the limbs show such a sum; or 0. */
static value carry_out_of(builder *b, struct parts sum, struct parts addend)
{
    value top = sum.at[sum.count - 1], out = node_at(b->f, top)->next_result;
    for (uint32_t i = sum.count; i--;) {
        const struct node *step = node_at(b->f, sum.at[i]);
        if ((step->op != OP_ADD_CARRY && step->op != (i ? OP_ADDE : OP_ADDC)) ||
            (operand(b->f, sum.at[i], 0) != addend.at[i] && operand(b->f, sum.at[i], 1) != addend.at[i]))
            return 0;
        value in = step->op == OP_ADDC ? 0 : operand(b->f, sum.at[i], 2);
        if (i ? in != node_at(b->f, sum.at[i - 1])->next_result : in && !is_zero(b, in))
            return 0;
    }
    if (type_of(b, out) != TYPE_GLUE)
        return out;
    if (node_at(b->f, out)->first_use || node_at(b->f, top)->block != b->block)
        return 0;
    value nothing = number(b, top, 0);
    return build_glued(b, OP_ADDE, nothing, nothing, out);
}

static value order_by_borrow(builder *b, type_id type, bool is_signed, struct parts x, struct parts y)
{
    uint32_t top = x.count - 1;
    value carry = is_signed ? 0 : carry_out_of(b, x, y);
    if (is_signed) {
        x.at[top] = bit_xor(b, x.at[top], sign_bit(b, b->target->widest));
        y.at[top] = bit_xor(b, y.at[top], sign_bit(b, b->target->widest));
    }
    return resize(b, carry ? carry : add_limbs(b, OP_SUB, x.at, y.at, x.count, true), type, EXTEND_ZERO);
}

/* The highest limbs that differ decide. */
static value order_by_limbs(builder *b, type_id type, unsigned test, struct parts x, struct parts y)
{
    value result = flag(b, type, test & ~(unsigned)TEST_SIGNED, x.at[0], y.at[0]);
    for (uint32_t i = 1; i < x.count; i++) {
        unsigned strict = test & (i + 1 < x.count ? TEST_NE : TEST_NE | TEST_SIGNED);
        result = choose(b, flag(b, type, TEST_EQ, x.at[i], y.at[i]), result, flag(b, type, strict, x.at[i], y.at[i]));
    }
    return result;
}

static bool is_sign_test(builder *b, unsigned test, value y)
{
    return ((test == TEST_SLT || test == TEST_SGE) && is_zero(b, y)) ||
           ((test == TEST_SGT || test == TEST_SLE) && is_all_ones(b, y));
}

/* Sign extension keeps the unsigned order too, so it serves if that is what the operands have. */
static enum extension extension_to_compare(builder *b, unsigned test, value x, value y)
{
    enum extension common = known_extension(b, x) & known_extension(b, y);
    return test & TEST_SIGNED || common == EXTEND_SIGN ? EXTEND_SIGN : EXTEND_ZERO;
}

/* Drops the top limbs that cannot decide, and returns the test for the rest. */
static unsigned drop_idle_limbs(builder *b, unsigned test, struct parts *x, struct parts *y)
{
    for (; x->count > 1; y->count = --x->count) {
        uint32_t top = x->count - 1;
        if (is_sign_limb(b, x->at[top], x->at[top - 1]) && is_sign_limb(b, y->at[top], y->at[top - 1]))
            continue;
        if (x->at[top] != y->at[top])
            break;
        test &= ~(unsigned)TEST_SIGNED;
    }
    return test;
}

/* In a tree, whose halves need not wait for each other. */
static value differing_bits(builder *b, const value *x, const value *y, uint32_t count)
{
    if (count == 1)
        return bit_xor(b, x[0], y[0]);
    value low = differing_bits(b, x, y, count / 2);
    return bit_or(b, low, differing_bits(b, x + count / 2, y + count / 2, count - count / 2));
}

static value common_bits(builder *b, struct parts x)
{
    for (uint32_t i = 1; i < x.count; i++)
        x.at[0] = bit_and(b, x.at[0], x.at[i]);
    return x.at[0];
}

static value compare_limbs(builder *b, type_id type, unsigned test, value x, value y)
{
    enum extension extension = extension_to_compare(b, test, x, y);
    struct parts xs = limbs(b, x, extension);
    struct parts ys = limbs(b, y, extension);
    if (is_sign_test(b, test, y))
        return flag(b, type, test, xs.at[xs.count - 1], ys.at[ys.count - 1]);
    test = drop_idle_limbs(b, test, &xs, &ys);
    if (xs.count == 1)
        return flag(b, type, test, xs.at[0], ys.at[0]);
    if ((test == TEST_EQ || test == TEST_NE) && is_all_ones(b, ys.at[xs.count - 1]) && is_all_ones(b, y))
        return flag(b, type, test, common_bits(b, xs), ys.at[0]);
    if (test == TEST_EQ || test == TEST_NE)
        return flag(b, type, test, differing_bits(b, xs.at, ys.at, xs.count), number(b, xs.at[0], 0));
    if (!has_carry_chain(b, OP_SUB))
        return order_by_limbs(b, type, test, xs, ys);
    /* x < y is the borrow of x - y; x > y that of y - x; and the other two are their opposites. */
    unsigned strict = test & TEST_EQUAL ? test ^ (TEST_EQUAL | TEST_NE) : test;
    bool is_less = strict & TEST_LESS;
    value result = order_by_borrow(b, type, test & TEST_SIGNED, is_less ? xs : ys, is_less ? ys : xs);
    return test & TEST_EQUAL ? bit_xor(b, result, number(b, result, 1)) : result;
}

value compare_operand(builder *b, const operation *o, uint32_t index, type_id type)
{
    return in_register(b, o->in[index], type, extension_to_compare(b, o->detail, o->in[0], o->in[1]));
}

value from_truth(builder *b, const operation *o, value truth, bool is_mask)
{
    type_id type = o->types[0];
    bool wants_mask = o->op == OP_ICMP_MASK || o->op == OP_FCMP_MASK;
    if (type_bits(b, type) > 1 && wants_mask != is_mask) {
        truth = negate(b, truth);
        is_mask = wants_mask;
    }
    return from_register(b, type, truth, is_mask ? EXTEND_SIGN : type_bits(b, type) > 1 ? EXTEND_BOTH : EXTEND_ZERO);
}

value lower_compare(builder *b, const operation *o)
{
    type_id operands = type_of(b, o->in[0]);
    type_id result = register_for(b, o->types[0]);
    enum action action = action_for(b, operands);
    if (action == ACTION_EXPAND)
        return from_truth(b, o, compare_limbs(b, result, o->detail, o->in[0], o->in[1]), false);
    value x = o->in[0];
    value y = o->in[1];
    if (action == ACTION_PROMOTE) {
        x = compare_operand(b, o, 0, register_for(b, operands));
        y = compare_operand(b, o, 1, register_for(b, operands));
    }
    bool is_mask = b->target->scalar_truth == TRUTH_ALL_ONES;
    enum op op = is_float(b, operands) ? is_mask ? OP_FCMP_MASK : OP_FCMP : is_mask ? OP_ICMP_MASK : OP_ICMP;
    return from_truth(b, o, build(b, op, result, o->flags, o->detail, x, y, 0), is_mask);
}
