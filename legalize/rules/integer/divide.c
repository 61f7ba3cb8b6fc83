/* Division by a variable, where the target has no instruction for the type. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

/* The quotient is negative if the signs differ, and the remainder has the dividend's. */
static value divide_magnitudes(builder *b, const operation *o)
{
    value x_sign = sign_mask(b, o->in[0]);
    value y_sign = sign_mask(b, o->in[1]);
    value result = binary(b, o->op == OP_SDIV ? OP_UDIV : OP_UREM, negate_where(b, x_sign, o->in[0]),
                          negate_where(b, y_sign, o->in[1]));
    return negate_where(b, o->op == OP_SDIV ? bit_xor(b, x_sign, y_sign) : x_sign, result);
}

/* Operands whose top limbs are zero are not negative, and divide without those limbs. */
static value divide_fewer_limbs(builder *b, const operation *o)
{
    if (action_for(b, o->types[0]) != ACTION_EXPAND)
        return 0;
    struct parts x = limbs(b, o->in[0], EXTEND_ANY);
    struct parts y = limbs(b, o->in[1], EXTEND_ANY);
    uint32_t count = larger(significant_limbs(b, x.at, x.count), significant_limbs(b, y.at, y.count));
    if (count == x.count)
        return 0;
    type_id narrow = type_int(b->context, (uint64_t)count * bits_of(b, x.at[0]));
    value result = binary(b, o->op == OP_UDIV || o->op == OP_SDIV ? OP_UDIV : OP_UREM,
                          resize(b, o->in[0], narrow, EXTEND_ANY), resize(b, o->in[1], narrow, EXTEND_ANY));
    return resize(b, result, o->types[0], EXTEND_ZERO);
}

static const char *division_routine(builder *b, const char *stem, type_id type)
{
    return target_routine(b->target, scratch_format(b->context, "__%s%s3", stem, mode_name(type)));
}

/* By what the target has for that type, if anything. A routine may give the quotient and the remainder together. */
static value divide_in(builder *b, const operation *o, type_id wide)
{
    enum extension extension = op_table[o->op].extension;
    enum op quotient_op = extension == EXTEND_SIGN ? OP_SDIV : OP_UDIV;
    bool has_quotient = has(b, quotient_op, wide) && has(b, OP_MUL, wide);
    const char *single = division_routine(b, op_table[o->op].routine_stem, wide);
    const char *pair = division_routine(b, extension == EXTEND_SIGN ? "divrem" : "udivrem", wide);
    if (!has(b, o->op, wide) && !has_quotient && !single && !pair)
        return 0;
    value in[] = {resize(b, o->in[0], wide, extension), resize(b, o->in[1], wide, extension)};
    if (has(b, o->op, wide))
        return binary(b, o->op, in[0], in[1]);
    if (has_quotient)
        return subtract(b, in[0], multiply(b, binary(b, quotient_op, in[0], in[1]), in[1]));
    if (single)
        return call_runtime(b, single, wide, in, 2, extension);
    value results = call_runtime_for(b, pair, &(operation){o->op, 0, 0, 2, 2, in, (type_id[]){wide, wide}}, extension);
    return o->op == quotient_op ? results : second_of(b, results);
}

static value divide_by_target(builder *b, const operation *o)
{
    for (type_id wide = TYPE_I8; wide <= TYPE_I128; wide *= 2) {
        value result = type_bits(b, wide) >= type_bits(b, o->types[0]) ? divide_in(b, o, wide) : 0;
        if (result)
            return resize(b, result, o->types[0], EXTEND_ANY);
    }
    return 0;
}

value lower_division(builder *b, const operation *o)
{
    value result = divide_fewer_limbs(b, o);
    if (!result)
        result = divide_by_target(b, o);
    bool has_no_divide = o->types[0] == b->target->widest && !has(b, OP_UDIV, o->types[0]);
    if (!result && (action_for(b, o->types[0]) == ACTION_EXPAND || has_no_divide))
        result = divide_limbs(b, o);
    if (result)
        return result;
    if (op_table[o->op].extension == EXTEND_SIGN)
        return divide_magnitudes(b, o);
    return by_generated_routine(b, o, division_loop);
}
