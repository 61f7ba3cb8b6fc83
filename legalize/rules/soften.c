/* Scalar float operations that the target cannot do: half and bfloat go through float, and the others call routines. */
#include "dag/text.h"
#include "legalize/rules/rule.h"

static bool is_short_float(type_id type)
{
    return type == TYPE_HALF || type == TYPE_BFLOAT;
}

static value convert_by_bits(builder *b, enum op op, type_id type, value x)
{
    return call_generated(b, op_table[op].name, &(operation){op, 0, 0, 1, 1, &x, &type}, define_conversion);
}

/* Of the doubles on either side of an inexact `high + low`, the odd one: it rounds again as the sum itself would. */
static value round_to_odd(builder *b, value high, value low)
{
    value bits = as_integer(b, high);
    value is_inexact = compare(b, TEST_NE, low, number(b, low, 0));
    value towards_zero = add(b, bits, sign_mask(b, bit_xor(b, bits, as_integer(b, low))));
    return bitcast(b, choose(b, is_inexact, bit_or(b, towards_zero, number(b, bits, 1)), bits), TYPE_DOUBLE);
}

/* The product is exact in a double. The sum may not be, so its error is found, and decides the last bit. */
static value short_fma(builder *b, const operation *o)
{
    /* Two fpext would become s390x's widening multiply, which QEMU 7 gets wrong. */
    value factor = convert_by_bits(b, OP_FPEXT, TYPE_DOUBLE, o->in[0]);
    value product = binary(b, OP_FMUL, factor, cast(b, OP_FPEXT, TYPE_DOUBLE, o->in[1]));
    value addend = cast(b, OP_FPEXT, TYPE_DOUBLE, o->in[2]);
    value sum = binary(b, OP_FADD, product, addend);
    value addend_taken = binary(b, OP_FSUB, sum, product);
    value error = binary(b, OP_FADD, binary(b, OP_FSUB, product, binary(b, OP_FSUB, sum, addend_taken)),
                         binary(b, OP_FSUB, addend, addend_taken));
    return cast(b, OP_FPTRUNC, o->types[0], round_to_odd(b, sum, error));
}

/* Float has more than twice their precision, so rounding there first changes no result. */
static value through_float(builder *b, const operation *o)
{
    type_id type = type_of(b, o->in[0]);
    value in[MOST_MERGEABLE_OPERANDS] = {0};
    for (uint32_t i = 0; i < o->count; i++)
        in[i] = type_of(b, o->in[i]) == type ? cast(b, OP_FPEXT, TYPE_FLOAT, o->in[i]) : o->in[i];
    value result = rebuild(b, o, in, (type_id[]){TYPE_FLOAT, o->result_count > 1 ? o->types[1] : TYPE_NONE});
    value second = b->second;
    return both(b, cast(b, OP_FPTRUNC, type, result), second);
}

/* libgcc has a routine for seven tests, whose result is compared with zero. */
static value compare_by_routine(builder *b, type_id result, unsigned test, value x, value y)
{
    static const struct {
        char stem[6];
        uint8_t test, outcome;
    } routines[] = {{"eq", TEST_EQUAL, TEST_EQ},       {"ne", TEST_NE | TEST_UNORDERED, TEST_NE},
                    {"lt", TEST_LESS, TEST_SLT},       {"le", TEST_LESS | TEST_EQUAL, TEST_SLE},
                    {"gt", TEST_GREATER, TEST_SGT},    {"ge", TEST_GREATER | TEST_EQUAL, TEST_SGE},
                    {"unord", TEST_UNORDERED, TEST_NE}};
    for (size_t i = 0; i < COUNT_OF(routines); i++) {
        bool is_opposite = routines[i].test == (test ^ 15);
        if (routines[i].test != test && !is_opposite)
            continue;
        const char *name = scratch_format(b->context, "__%s%s2", routines[i].stem, mode_name(type_of(b, x)));
        if (!target_routine(b->target, name))
            continue;
        value order =
            call_runtime(b, target_routine(b->target, name), type_int(b->context, b->target->compare_result_bits),
                         (value[]){x, y}, 2, EXTEND_ANY);
        return flag(b, result, routines[i].outcome ^ (is_opposite ? 7U : 0), order, number(b, order, 0));
    }
    return 0;
}

static value lower_float_compare(builder *b, const operation *o)
{
    type_id result = register_for(b, o->types[0]);
    value x = o->in[0];
    value y = o->in[1];
    if (has(b, b->target->scalar_truth == TRUTH_ONE ? OP_FCMP : OP_FCMP_MASK, type_of(b, x)) &&
        has(b, b->target->scalar_truth == TRUTH_ONE ? OP_FCMP : OP_FCMP_MASK, result))
        return lower_compare(b, o);
    value truth;
    if (o->detail == 0 || o->detail == 15)
        truth = constant(b, result, o->detail != 0);
    else
        truth = compare_by_routine(b, result, o->detail, x, y);
    if (!truth && (o->detail == TEST_NE || o->detail == (TEST_EQUAL | TEST_UNORDERED))) {
        value is_less = compare_by_routine(b, result, TEST_LESS, x, y);
        value is_greater = is_less ? compare_by_routine(b, result, TEST_GREATER, x, y) : 0;
        if (is_greater)
            truth = bit_xor(b, bit_or(b, is_less, is_greater), constant(b, result, o->detail != TEST_NE));
    }
    return truth ? from_truth(b, o, truth, false) : 0;
}

static value as_c_int(builder *b, value x)
{
    type_id type = type_int(b->context, b->target->int_bits);
    return bits_of(b, x) > type_bits(b, type) ? saturated(b, x, type, EXTEND_SIGN) : resize(b, x, type, EXTEND_SIGN);
}

/* An exponent beyond an int overflows or underflows just as the nearest int does, unless the format's range is wider
 * than that. Then the excess goes first: if that step rounds, the next leaves zero anyway. */
static value call_scaling(builder *b, const operation *o, const char *symbol)
{
    enum { WIDEST_RANGE_BITS = 17 };
    value x = o->in[0];
    value exponent = as_c_int(b, o->in[1]);
    bool has_wide_range = o->types[0] == TYPE_X86_FP80 || o->types[0] == TYPE_FP128;
    if (has_wide_range && bits_of(b, exponent) < smaller(WIDEST_RANGE_BITS, bits_of(b, o->in[1]))) {
        value excess = subtract(b, o->in[1], resize(b, exponent, type_of(b, o->in[1]), EXTEND_SIGN));
        x = call_runtime(b, symbol, o->types[0], (value[]){x, as_c_int(b, excess)}, 2, EXTEND_SIGN);
    }
    return call_runtime(b, symbol, o->types[0], (value[]){x, exponent}, 2, EXTEND_SIGN);
}

static value call_frexp(builder *b, const operation *o, const char *symbol)
{
    type_id type = type_int(b->context, b->target->int_bits);
    value slot = slot_for(b, type);
    value fraction = call_runtime(b, symbol, o->types[0], (value[]){o->in[0], slot}, 2, EXTEND_ANY);
    return both(b, fraction, resize(b, load(b, type, slot, natural_access(b, type)), o->types[1], EXTEND_SIGN));
}

value lower_float(builder *b, const operation *o)
{
    type_id type = type_of(b, o->in[0]);
    if (op_table[o->op].shape == SHAPE_FLOAT_COMPARE)
        return lower_float_compare(b, o);
    if (!op_table[o->op].routine_stem)
        return 0;
    const char *symbol = float_routine(b, o->op, type);
    if (!symbol && is_short_float(type))
        return o->op == OP_FMA ? short_fma(b, o) : through_float(b, o);
    if (o->op == OP_POWI && (!symbol || bits_of(b, o->in[1]) > b->target->int_bits))
        return binary(b, OP_POW, o->in[0], cast(b, OP_SITOFP, type, o->in[1]));
    if (!symbol)
        return 0;
    if (o->op == OP_FREXP) /* C libraries disagree on its name for fp128, so the definition does that one */
        return type == TYPE_FP128 ? 0 : call_frexp(b, o, symbol);
    if (op_table[o->op].shape == SHAPE_FLOAT_SCALE)
        return call_scaling(b, o, symbol);
    return call_runtime(b, symbol, type, o->in, o->count, EXTEND_ANY);
}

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
    if (from == TYPE_BFLOAT)
        return bitcast(b, shift_left(b, resize(b, as_integer(b, x), TYPE_I32, EXTEND_ZERO), 16), TYPE_FLOAT);
    return convert_by_bits(b, o->op, to, x);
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
    result = convert_by_bits(b, OP_FPTOSI, routine_integer(b, type_bits(b, o->types[0])), x);
    return resize(b, result, o->types[0], EXTEND_ANY);
}

/* Through float, a short float is rounded twice only if the integer has more than 24 bits; a half is infinite then. */
static value lower_from_integer(builder *b, const operation *o)
{
    value x = o->in[0];
    type_id type = o->types[0];
    if (type == TYPE_HALF || (type == TYPE_BFLOAT && bits_of(b, x) <= 24))
        return cast(b, OP_FPTRUNC, type, cast(b, o->op, TYPE_FLOAT, x));
    value result = convert_by_target(b, o, bits_of(b, x));
    if (result)
        return result;
    return convert_by_bits(b, o->op, type, resize(b, x, routine_integer(b, bits_of(b, x)), op_table[o->op].extension));
}

value lower_float_conversion(builder *b, const operation *o)
{
    switch (o->op) {
    case OP_FPEXT:
    case OP_FPTRUNC: return lower_float_resize(b, o);
    case OP_FPTOUI:
    case OP_FPTOSI: return lower_to_integer(b, o);
    case OP_UITOFP:
    case OP_SITOFP: return lower_from_integer(b, o);
    default: return 0;
    }
}
