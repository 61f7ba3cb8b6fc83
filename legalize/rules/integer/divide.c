/* Division by a variable, where the target has no instruction for the type. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"
#include "legalize/runtime/division.h"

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

struct divider divider_for(builder *b, enum op op, type_id type)
{
    bool is_signed = op_table[op].extension == EXTEND_SIGN;
    for (type_id wide = TYPE_I8; wide <= TYPE_I128; wide *= 2) {
        if (type_bits(b, wide) < type_bits(b, type))
            continue;
        if (has(b, op, wide) || (has(b, quotient_op(op), wide) && has(b, OP_MUL, wide)))
            return (struct divider){wide, NULL, NULL};
        struct divider d = {wide, division_routine(b, op_table[op].routine_stem, wide),
                            division_routine(b, is_signed ? "divrem" : "udivrem", wide)};
        if (d.single || d.pair)
            return d;
    }
    return (struct divider){TYPE_NONE, NULL, NULL};
}

value divide_with(builder *b, const operation *o, struct divider d)
{
    enum extension extension = op_table[o->op].extension;
    value in[] = {resize(b, o->in[0], d.type, extension), resize(b, o->in[1], d.type, extension)};
    if (d.single)
        return call_runtime(b, d.single, d.type, in, 2, extension);
    if (d.pair)
        return call_runtime_for(b, d.pair, &(operation){o->op, 0, 0, 2, 2, in, (type_id[]){d.type, d.type}}, extension);
    if (has(b, o->op, d.type))
        return binary(b, o->op, in[0], in[1]);
    return subtract(b, in[0], multiply(b, binary(b, quotient_op(o->op), in[0], in[1]), in[1]));
}

static value divide_by_target(builder *b, const operation *o)
{
    struct divider d = divider_for(b, o->op, o->types[0]);
    if (!d.type)
        return 0;
    value result = divide_with(b, o, d);
    bool is_second = d.pair && !d.single && o->op != quotient_op(o->op);
    return resize(b, is_second ? second_of(b, result) : result, o->types[0], EXTEND_ANY);
}

value lower_division(builder *b, const operation *o)
{
    value result = divide_fewer_limbs(b, o);
    if (!result)
        result = divide_by_target(b, o);
    if (!result && leaves_both_results(b, o->types[0]))
        result = divide_limbs(b, o);
    if (result)
        return result;
    if (op_table[o->op].extension == EXTEND_SIGN)
        return divide_magnitudes(b, o);
    return by_generated_routine(b, o, division_loop);
}
