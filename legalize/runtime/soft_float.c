/* Which routine does a float operation, and the routines that are not arithmetic. */
#include "legalize/runtime/soft_float.h"

#include "dag/support/text.h"

/* Returns the outcome, as its bit in a test. */
static value soft_compare(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, type_of(b, o->in[0]));
    type_id type = o->types[0];
    value x = soft_bits(b, &f, o->in[0]);
    value y = soft_bits(b, &f, o->in[1]);
    for (uint32_t i = 0; i < 2; i++)
        WHEN (b, soft_is_special(b, &f, i ? y : x))
            RETURN_IF(b, soft_is_nan(b, &f, i ? y : x), constant(b, type, TEST_UNORDERED));
    RETURN_IF(b, compare(b, TEST_EQ, x, y), constant(b, type, TEST_EQUAL));
    value either = bit_or(b, x, y);
    RETURN_IF(b, soft_is_zero(b, &f, either), constant(b, type, TEST_EQUAL));
    /* The bits are in the order of the numbers, or in the reverse if either is negative. */
    value is_less = bit_xor(b, resize(b, soft_sign(b, &f, either), type, EXTEND_ZERO), flag(b, type, TEST_ULT, x, y));
    return binary(b, OP_SHL, constant(b, type, TEST_GREATER), is_less);
}

static value compare_by_outcome(builder *b, const operation *o)
{
    value outcome =
        call_generated(b, "fcmp", &(operation){OP_FCMP, 0, 0, 2, 1, o->in, &b->target->narrowest}, soft_compare);
    value is_true = is_nonzero(b, bit_and(b, outcome, number(b, outcome, o->detail)));
    return resize(b, is_true, o->types[0], o->op == OP_FCMP ? EXTEND_ZERO : EXTEND_SIGN);
}

static value is_zero_or_special(builder *b, const struct soft_format *f, value bits)
{
    return bit_or(b, soft_is_zero(b, f, bits), soft_is_special(b, f, bits));
}

static value soft_scale(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    value x = soft_bits(b, &f, o->in[0]);
    RETURN_IF(b, is_zero_or_special(b, &f, x), soft_quieted(b, &f, x));
    struct soft_number n = soft_unpack(b, &f, x);
    value amount = saturated(b, o->in[1], type_int(b->context, f.exponent_bits + 2), EXTEND_SIGN);
    n.exponent = add(b, n.exponent, resize(b, amount, f.counter, EXTEND_SIGN));
    return soft_round(b, &f, n, o->detail);
}

static value soft_split(builder *b, const operation *o)
{
    struct soft_format f = soft_format_of(b, o->types[0]);
    value x = soft_bits(b, &f, o->in[0]);
    RETURN_IF(b, is_zero_or_special(b, &f, x), both(b, soft_quieted(b, &f, x), zero(b, o->types[1])));
    struct soft_number n = soft_unpack(b, &f, x);
    value exponent = resize(b, plus(b, n.exponent, 1 - (int64_t)f.bias), o->types[1], EXTEND_SIGN);
    n.exponent = constant(b, f.counter, f.bias - 1);
    return both(b, soft_pack(b, &f, n), exponent);
}

/* Repeated squaring, in the order of libgcc and compiler-rt. */
static value soft_power(builder *b, const operation *o)
{
    value x = o->in[0];
    value one = float_power_of_two(b, o->types[0], 0, false);
    value left = unary(b, OP_ABS, o->in[1]);
    value power = choose(b, low_bits(b, left, 1), x, one);
    WHILE (b, compare_to(b, left, TEST_UGT, 1), &left, &x, &power) {
        left = shift_right(b, left, 1);
        x = binary(b, OP_FMUL, x, x);
        WHEN (b, low_bits(b, left, 1), &power)
            power = binary(b, OP_FMUL, power, x);
    }
    RETURN_IF(b, is_negative(b, o->in[1]), binary(b, OP_FDIV, one, power));
    return power;
}

enum { AS_ASKED = -1 };

static const struct soft_routine {
    rule *body;
    enum op op;
    int mode; /* an `enum rounding` that is the operation's own */
} soft_routines[] = {{soft_add, OP_FADD, AS_ASKED},
                     {soft_multiply, OP_FMUL, AS_ASKED},
                     {soft_divide, OP_FDIV, AS_ASKED},
                     {soft_square_root, OP_SQRT, AS_ASKED},
                     {soft_multiply_add, OP_FMA, AS_ASKED},
                     {soft_scale, OP_LDEXP, AS_ASKED},
                     {soft_remainder, OP_FREM, ROUND_NEAREST_EVEN},
                     {soft_split, OP_FREXP, ROUND_NEAREST_EVEN},
                     {soft_power, OP_POWI, ROUND_NEAREST_EVEN},
                     {soft_round_to_integer, OP_RINT, AS_ASKED},
                     {soft_round_to_integer, OP_NEARBYINT, AS_ASKED},
                     {soft_round_to_integer, OP_ROUNDEVEN, ROUND_NEAREST_EVEN},
                     {soft_round_to_integer, OP_ROUND, ROUND_NEAREST_AWAY},
                     {soft_round_to_integer, OP_FLOOR, ROUND_DOWNWARD},
                     {soft_round_to_integer, OP_CEIL, ROUND_UPWARD},
                     {soft_round_to_integer, OP_FTRUNC, ROUND_TOWARD_ZERO}};

/* A routine's exponent is an i32, but for a powi whose own is wider. */
static value call_soft_routine(builder *b, const operation *o, const struct soft_routine *routine, enum rounding mode)
{
    type_id types[] = {o->types[0], TYPE_I32};
    value in[MOST_FIXED_OPERANDS] = {0};
    for (uint32_t i = 0; i < o->count; i++)
        in[i] = o->in[i];
    const char *stem = rounding_stem(b, op_table[o->op].name, routine->mode == AS_ASKED ? mode : ROUND_NEAREST_EVEN);
    if (op_table[o->op].shape == SHAPE_FLOAT_SCALE && bits_of(b, in[1]) <= 32)
        in[1] = resize(b, in[1], TYPE_I32, EXTEND_SIGN);
    else if (o->op == OP_LDEXP)
        in[1] = saturated(b, in[1], TYPE_I32, EXTEND_SIGN);
    else if (o->op == OP_POWI)
        stem = scratch_format(b->context, "powi.i%u", bits_of(b, in[1]));
    uint32_t detail = routine->mode == AS_ASKED ? mode : (uint32_t)routine->mode;
    rule *body = types[0] == TYPE_PPC_FP128 && o->op != OP_POWI ? soft_pair_operation : routine->body;
    value result = call_generated(b, stem, &(operation){o->op, 0, detail, o->count, o->result_count, in, types}, body);
    return o->result_count > 1 ? both(b, result, resize(b, second_of(b, result), o->types[1], EXTEND_SIGN)) : result;
}

value soft_float(builder *b, const operation *o, enum rounding mode)
{
    if (op_table[o->op].shape == SHAPE_FLOAT_COMPARE)
        return compare_by_outcome(b, o);
    if (o->op == OP_NEARBYINT && mode == ROUND_DYNAMIC && !has(b, o->op, TYPE_FLOAT) &&
        !float_routine(b, o->op, TYPE_FLOAT))
        refuse(b, o,
               "the function is strict, and only nearbyint on float tells the rounding mode without raising "
               "inexact; list that operation, or nearbyintf among the routines");
    if (o->op == OP_FSUB) {
        value in[] = {o->in[0], unary(b, OP_FNEG, o->in[1])};
        return call_soft_routine(b, &(operation){OP_FADD, 0, 0, 2, 1, in, o->types}, soft_routines, mode);
    }
    for (size_t i = 0; i < COUNT_OF(soft_routines); i++)
        if (soft_routines[i].op == o->op)
            return call_soft_routine(b, o, &soft_routines[i], mode);
    return 0;
}
