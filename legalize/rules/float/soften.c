/* Scalar float operations that the target cannot do: by a routine of its own, through float, or by one of ours. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

/* Float has more than twice their precision, so rounding there first changes no result. */
static value through_float(builder *b, const operation *o)
{
    type_id type = type_of(b, o->in[0]);
    value in[MOST_FIXED_OPERANDS] = {0};
    for (uint32_t i = 0; i < o->count; i++)
        in[i] = type_of(b, o->in[i]) == type ? cast(b, OP_FPEXT, TYPE_FLOAT, o->in[i]) : o->in[i];
    value result = rebuild(b, o, in, (type_id[]){TYPE_FLOAT, o->result_count > 1 ? o->types[1] : TYPE_NONE});
    return both(b, cast(b, OP_FPTRUNC, type, result), second_of(b, result));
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
    if (truth)
        return from_truth(b, o, truth, false);
    /* In one register, the definition is hardly longer than a call. */
    return bits_of(b, x) > type_bits(b, b->target->widest) ? soft_float(b, o, ROUND_NEAREST_EVEN) : 0;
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

static value by_target_routine(builder *b, const operation *o, const char *symbol)
{
    type_id type = o->types[0];
    if (o->op == OP_FREXP) /* C libraries disagree on its name for fp128 */
        return type == TYPE_FP128 ? 0 : call_frexp(b, o, symbol);
    if (o->op == OP_POWI && bits_of(b, o->in[1]) > b->target->int_bits)
        return 0;
    if (op_table[o->op].shape == SHAPE_FLOAT_SCALE)
        return call_scaling(b, o, symbol);
    return call_runtime(b, symbol, type, o->in, o->count, EXTEND_ANY);
}

/* An fma would round twice. A powi always goes there, as it does in LLVM. */
static bool suits_float(builder *b, enum op op)
{
    return op != OP_FMA && (op == OP_POWI || has(b, op, TYPE_FLOAT) || float_routine(b, op, TYPE_FLOAT));
}

value lower_float(builder *b, const operation *o)
{
    type_id type = type_of(b, o->in[0]);
    if (op_table[o->op].shape == SHAPE_FLOAT_COMPARE)
        return lower_float_compare(b, o);
    if (!op_table[o->op].routine_stem)
        return 0;
    const char *symbol = float_routine(b, o->op, type);
    value result = symbol ? by_target_routine(b, o, symbol) : 0;
    if (result)
        return result;
    return is_short_float(type) && suits_float(b, o->op) ? through_float(b, o) : soft_float(b, o, current_rounding(b));
}
