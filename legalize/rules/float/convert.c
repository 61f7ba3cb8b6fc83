/* Scalar conversions to and from floats: by an instruction on a wider type, a routine of the target's, or one of ours.
 */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

static const char *conversion_routine(builder *b, enum op op, type_id from, type_id to)
{
    bool is_resize = op == OP_FPEXT || op == OP_FPTRUNC;
    return target_routine(b->target, scratch_format(b->context, "__%s%s%s%s", op_table[op].routine_stem,
                                                    mode_name(from), mode_name(to), is_resize ? "2" : ""));
}

static value lower_float_resize(builder *b, const operation *o)
{
    value x = o->in[0];
    type_id from = type_of(b, x);
    type_id to = o->types[0];
    const char *symbol = conversion_routine(b, o->op, from, to);
    if (symbol)
        return call_runtime(b, symbol, to, &x, 1, EXTEND_ANY);
    if (is_short_float(from) && to != TYPE_FLOAT)
        return cast(b, OP_FPEXT, to, cast(b, OP_FPEXT, TYPE_FLOAT, x));
    /* A shift leaves a signalling NaN as it is, which only a strict function forbids. */
    if (from == TYPE_BFLOAT && !(b->f->symbol->flags & SYMBOL_STRICT))
        return bitcast(b, shift_left(b, resize(b, as_integer(b, x), TYPE_I32, EXTEND_ZERO), 16), TYPE_FLOAT);
    return soft_convert(b, o->op, to, x, o->op == OP_FPEXT ? ROUND_NEAREST_EVEN : current_rounding(b));
}

/* Converts through an integer of type `wide`, with an instruction or a routine if the target has either. */
static value convert_through(builder *b, const operation *o, enum op op, type_id wide)
{
    bool to_float = is_float(b, o->types[0]);
    type_id from = to_float ? wide : type_of(b, o->in[0]);
    type_id to = to_float ? o->types[0] : wide;
    const char *symbol = conversion_routine(b, op, from, to);
    /* RISC-V wants even an unsigned int sign-extended, so a routine for less than a register is passed over. */
    bool is_unsafe = op == OP_UITOFP && type_bits(b, wide) < type_bits(b, b->target->widest);
    if (!target_does(b, op, from, to) && (!symbol || is_unsafe))
        return 0;
    value x = to_float ? resize(b, o->in[0], wide, op_table[o->op].extension) : o->in[0];
    x = target_does(b, op, from, to) ? cast(b, op, to, x) : call_runtime(b, symbol, to, &x, 1, EXTEND_SIGN);
    return to_float ? x : resize(b, x, o->types[0], EXTEND_ANY);
}

/* An unsigned integer converts as a signed one in any wider type. */
static value convert_by_target(builder *b, const operation *o, uint32_t bits)
{
    enum op signed_op = is_float(b, o->types[0]) ? OP_SITOFP : OP_FPTOSI;
    value result = 0;
    for (type_id wide = TYPE_I8; wide <= TYPE_I128 && !result; wide *= 2) {
        if (type_bits(b, wide) > bits)
            result = convert_through(b, o, signed_op, wide);
        if (type_bits(b, wide) >= bits && !result)
            result = convert_through(b, o, o->op, wide);
    }
    return result;
}

/* Routines come in whole words, so that nearby widths share one. */
static type_id routine_integer(builder *b, uint32_t bits)
{
    return type_int(b->context, round_up(bits, larger(32, type_bits(b, b->target->widest))));
}

static value lower_to_integer(builder *b, const operation *o)
{
    value x = o->in[0];
    if (is_short_float(type_of(b, x)))
        return cast(b, o->op, o->types[0], cast(b, OP_FPEXT, TYPE_FLOAT, x));
    value result = convert_by_target(b, o, type_bits(b, o->types[0]));
    if (result)
        return result;
    result = soft_convert(b, OP_FPTOSI, routine_integer(b, type_bits(b, o->types[0])), x, ROUND_TOWARD_ZERO);
    return resize(b, result, o->types[0], EXTEND_ANY);
}

static bool sums_limbs(builder *b, type_id type, uint32_t exact_bits)
{
    return is_legal_type(b, type) && type_float_format(type).fraction_bits >= exact_bits - 1 && has(b, OP_FMUL, type) &&
           has(b, OP_FADD, type) && target_does(b, OP_SITOFP, b->target->widest, type) &&
           target_does(b, OP_UITOFP, b->target->widest, type);
}

/* Each of two limbs converts exactly, and only their sum rounds. An x87 would put that rounding off, but there the sum
 * is exact too. */
static value convert_two_limbs(builder *b, const operation *o)
{
    uint32_t limb_bits = type_bits(b, b->target->widest);
    uint32_t bits = bits_of(b, o->in[0]);
    type_id type = o->types[0];
    if (bits <= limb_bits || bits > 2 * limb_bits || type == TYPE_PPC_FP128 || is_short_float(type))
        return 0;
    if (type != TYPE_FP128 && sums_limbs(b, TYPE_X86_FP80, bits))
        type = TYPE_X86_FP80;
    else if (!sums_limbs(b, type, limb_bits))
        return 0;
    struct parts x = limbs(b, o->in[0], op_table[o->op].extension);
    value high = binary(b, OP_FMUL, cast(b, o->op, type, x.at[1]), float_power_of_two(b, type, limb_bits, false));
    value sum = binary(b, OP_FADD, high, cast(b, OP_UITOFP, type, x.at[0]));
    return type == o->types[0] ? sum : cast(b, OP_FPTRUNC, o->types[0], sum);
}

/* Through float, a short float is rounded twice only if the integer has more than 24 bits; a half is infinite then. */
static value lower_from_integer(builder *b, const operation *o)
{
    value x = o->in[0];
    type_id type = o->types[0];
    if (type == TYPE_HALF || (type == TYPE_BFLOAT && bits_of(b, x) <= 24))
        return cast(b, OP_FPTRUNC, type, cast(b, o->op, TYPE_FLOAT, x));
    value result = convert_two_limbs(b, o);
    if (!result)
        result = convert_by_target(b, o, bits_of(b, x));
    if (result)
        return result;
    x = resize(b, x, routine_integer(b, bits_of(b, x)), op_table[o->op].extension);
    return soft_convert(b, o->op, type, x, current_rounding(b));
}

value lower_float_conversion(builder *b, const operation *o)
{
    switch (o->op) {
    case OP_FPEXT:
    case OP_FPTRUNC: return lower_float_resize(b, o);
    case OP_FPTRUNC_ROUND: return soft_convert(b, OP_FPTRUNC, o->types[0], o->in[0], o->detail);
    case OP_FPTOUI:
    case OP_FPTOSI: return lower_to_integer(b, o);
    case OP_UITOFP:
    case OP_SITOFP: return lower_from_integer(b, o);
    default: return 0;
    }
}
