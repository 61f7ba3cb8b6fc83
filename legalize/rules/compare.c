/* Scalar compares, and the operations that only choose or copy parts: select and freeze. */
#include "legalize/rules/rule.h"

static value order_by_borrow(builder *b, type_id type, bool is_signed, struct parts x, struct parts y)
{
    uint32_t top = x.count - 1;
    if (is_signed) {
        x.at[top] = bit_xor(b, x.at[top], sign_bit(b, b->target->widest));
        y.at[top] = bit_xor(b, y.at[top], sign_bit(b, b->target->widest));
    }
    return resize(b, add_limbs(b, OP_SUB, x.at, y.at, x.count, true), type, EXTEND_ZERO);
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
    if (test == TEST_EQ || test == TEST_NE) {
        value difference = bit_xor(b, xs.at[0], ys.at[0]);
        for (uint32_t i = 1; i < xs.count; i++)
            difference = bit_or(b, difference, bit_xor(b, xs.at[i], ys.at[i]));
        return flag(b, type, test, difference, number(b, difference, 0));
    }
    if (!has(b, OP_SUBE, b->target->widest) && !has(b, OP_SUB_BORROW, b->target->widest))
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

/* A pointer never becomes an integer, so the choice is made by where it is read from. */
static value select_pointer(builder *b, value condition, value x, value y)
{
    enum { STRIDE_LOG2 = 3 };
    union access access = natural_access(b, TYPE_PTR);
    value slot = stack_slot(b, 2 << STRIDE_LOG2, access);
    store(b, slot, y, access);
    store(b, offset_address(b, slot, 1 << STRIDE_LOG2), x, access);
    value index = flag(b, b->target->offset_type, TEST_NE, unary(b, OP_FREEZE, condition), number(b, condition, 0));
    return load(b, type_of(b, x), binary(b, OP_PTRADD, slot, shift_left(b, index, STRIDE_LOG2)), access);
}

/* The arms are frozen because a select hides poison in the one that it leaves, and masks do not. */
value select_by_mask(builder *b, value mask, value x, value y)
{
    value first = unary(b, OP_FREEZE, as_integer(b, x));
    value second = unary(b, OP_FREEZE, as_integer(b, y));
    return bitcast(b, bit_or(b, bit_and(b, first, mask), bit_and(b, second, bit_not(b, mask))), type_of(b, x));
}

static value define_select(builder *b, value condition, value x, value y)
{
    type_id type = type_of(b, x);
    if (!type_bits(b, type))
        return select_pointer(b, condition, x, y);
    value mask = build(b, OP_ICMP_MASK, type_int(b->context, type_bits(b, type)), 0, TEST_NE, condition,
                       number(b, condition, 0), 0);
    if (!type_lanes(b, type))
        return select_by_mask(b, mask, x, y);
    struct parts lanes = new_parts(b, type_lanes(b, type));
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.at[i] = mask;
    return select_by_mask(b, from_lanes(b, integer_like(b, type, type_bits(b, type)), lanes.at), x, y);
}

/* An arm's parts; a constant's are extended like the other arm's. */
static struct parts arm_parts(builder *b, value arm, value other)
{
    struct parts parts = one_step_parts(b, arm);
    if (is_constant(b, arm) && known_extension(b, other) == EXTEND_SIGN && parts.known == EXTEND_ZERO &&
        action_for(b, type_of(b, arm)) == ACTION_PROMOTE) {
        parts.at[0] = in_register(b, arm, type_of(b, parts.at[0]), EXTEND_SIGN);
        parts.known = EXTEND_SIGN;
    }
    return parts;
}

/* For a scalar condition, and arms of any type. */
value lower_select(builder *b, const operation *o)
{
    value condition = condition_of(b, o->in[0]);
    if (is_legal_type(b, o->types[0]) && condition == o->in[0])
        return define_select(b, condition, o->in[1], o->in[2]);
    struct parts x = arm_parts(b, o->in[1], o->in[2]);
    struct parts y = arm_parts(b, o->in[2], o->in[1]);
    for (uint32_t i = 0; i < x.count; i++)
        x.at[i] = choose(b, condition, x.at[i], y.at[i]);
    x.known &= y.known;
    return from_parts(b, o->types[0], x);
}

/* What is known of poison's spare bits is not true once it is frozen. */
value lower_freeze(builder *b, const operation *o)
{
    struct parts parts = one_step_parts(b, o->in[0]);
    for (uint32_t i = 0; i < parts.count; i++)
        parts.at[i] = unary(b, OP_FREEZE, parts.at[i]);
    parts.known = EXTEND_ANY;
    return from_parts(b, o->types[0], parts);
}
