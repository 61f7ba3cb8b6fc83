/* Toy and random targets, made through the target model's own functions. */
#include "tests/fuzz/machines.h"

#include "tests/fuzz/shapes.h"

static const struct float_mode {
    type_id type;
    const char *letters, *suffix;
} float_modes[] = {{TYPE_FLOAT, "sf", "f"},
                   {TYPE_DOUBLE, "df", ""},
                   {TYPE_FP128, "tf", "f128"},
                   {TYPE_X86_FP80, "xf", "f64x"},
                   {TYPE_PPC_FP128, "if", "ibm128"}};

enum { USUAL_FLOATS = 3 };

#define ADD_ROUTINE(target, ...) target_add_routine(target, scratch_format((target)->context, __VA_ARGS__), NULL)

static void add_float_arithmetic(lgl_target *target, uint32_t mode_count)
{
    static const char *const comparisons[] = {"eq", "ne", "lt", "le", "gt", "ge", "unord"};
    for (const struct float_mode *mode = float_modes; mode < float_modes + mode_count; mode++) {
        for (enum op op = 0; op < OP_COUNT; op++)
            if (op_is(op, TRAIT_LIBM))
                ADD_ROUTINE(target, "%s%s", op_table[op].routine_stem, mode->suffix);
        for (const enum op *op = (const enum op[]){OP_FADD, OP_FSUB, OP_FMUL, OP_FDIV, OP_COUNT}; *op != OP_COUNT; op++)
            ADD_ROUTINE(target, "__%s%s3", op_table[*op].routine_stem, mode->letters);
        for (size_t i = 0; i < COUNT_OF(comparisons); i++)
            ADD_ROUTINE(target, "__%s%s2", comparisons[i], mode->letters);
        ADD_ROUTINE(target, "__powi%s2", mode->letters);
    }
}

static void add_integer_routines(lgl_target *target, const char *letters)
{
    static const enum op arithmetic[] = {OP_MUL, OP_UDIV, OP_SDIV, OP_UREM, OP_SREM};
    for (size_t i = 0; i < COUNT_OF(arithmetic); i++)
        ADD_ROUTINE(target, "__%s%s3", op_table[arithmetic[i]].routine_stem, letters);
    for (const struct float_mode *mode = float_modes; mode < float_modes + USUAL_FLOATS; mode++) {
        ADD_ROUTINE(target, "__fix%s%s", mode->letters, letters);
        ADD_ROUTINE(target, "__fixuns%s%s", mode->letters, letters);
        ADD_ROUTINE(target, "__float%s%s", letters, mode->letters);
        ADD_ROUTINE(target, "__floatun%s%s", letters, mode->letters);
    }
}

static void make_i8_only(lgl_target *target)
{
    target_add_legal(target, TYPE_I8);
    target->pointer_bits = target->int_bits = 16;
    target->carry = CARRY_VALUE;
    target->atomic_bits = 8;
    add_float_arithmetic(target, USUAL_FLOATS);
}

static void make_i16_big_endian(lgl_target *target)
{
    target_add_legal(target, TYPE_I16);
    target->big_endian = true;
    target->pointer_bits = target->int_bits = target->atomic_bits = 16;
    target->carry = CARRY_GLUE;
    add_float_arithmetic(target, COUNT_OF(float_modes));
    add_integer_routines(target, "si");
}

static void make_one_vector(lgl_target *target)
{
    target_add_legal(target, TYPE_I32);
    target_add_legal(target, type_vector(target->context, TYPE_I16, 4));
    target->vector_truth = TRUTH_ONE;
    target->atomic_bits = 32;
    add_float_arithmetic(target, 1);
}

static void make_base_only(lgl_target *target)
{
    target_add_legal(target, TYPE_I32);
    for (enum op op = 0; op < OP_COUNT; op++)
        if (!op_is(op, TRAIT_BASE))
            target_add_lack(target, op, TYPE_NONE);
}

static void make_all_ones_truth(lgl_target *target)
{
    static const type_id types[] = {TYPE_I16, TYPE_I64, TYPE_FLOAT, TYPE_DOUBLE};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        target_add_legal(target, types[i]);
    target->pointer_bits = target->atomic_bits = 64;
    target->scalar_truth = TRUTH_ALL_ONES;
    target->carry = CARRY_VALUE;
    add_float_arithmetic(target, COUNT_OF(float_modes));
}

static const struct toy {
    const char *name;
    void (*make)(lgl_target *target);
} toys[] = {{"i8-only", make_i8_only},
            {"i16-big-endian", make_i16_big_endian},
            {"one-vector", make_one_vector},
            {"base-only", make_base_only},
            {"all-ones-truth", make_all_ones_truth}};

uint32_t test_target_count(void)
{
    uint32_t count = 0;
    while (target_builtin_name(count))
        count++;
    return count + COUNT_OF(toys);
}

lgl_target *test_target(lgl_context *context, uint32_t index)
{
    if (index >= COUNT_OF(toys))
        return target_builtin(context, target_builtin_name(index - COUNT_OF(toys)));
    lgl_target *target = target_new(context, toys[index].name);
    toys[index].make(target);
    target_finish(target);
    return target;
}

/* Returns the widest integer. */
static type_id add_random_types(lgl_target *target, struct dice *dice)
{
    static const type_id widests[] = {TYPE_I8, TYPE_I16, TYPE_I32, TYPE_I32, TYPE_I64, TYPE_I64, TYPE_I128};
    type_id widest = PICK(dice, widests);
    uint32_t vector_bits = one_in(dice, 2) ? 32U << roll(dice, 4) : 0;
    for (type_id type = TYPE_I8; type <= widest; type *= 2) {
        if (type == widest || one_in(dice, 2))
            target_add_legal(target, type);
        if (vector_bits > type && !one_in(dice, 3))
            target_add_legal(target, type_vector(target->context, type, vector_bits / type));
    }
    for (type_id type = TYPE_HALF; type <= TYPE_FP128; type++) {
        uint32_t bits = type_at(target->context, type)->bits;
        if (!one_in(dice, type == TYPE_FLOAT || type == TYPE_DOUBLE ? 2 : 6))
            continue;
        target_add_legal(target, type);
        if (vector_bits > bits && type != TYPE_X86_FP80 && !one_in(dice, 3))
            target_add_legal(target, type_vector(target->context, type, vector_bits / bits));
    }
    return widest;
}

static void add_random_lacks(lgl_target *target, struct dice *dice)
{
    static const uint32_t odds[] = {1, 2, 4, 30, 30};
    uint32_t n = PICK(dice, odds);
    struct dice own = {.seed = roll(dice, UINT32_MAX)};
    for (enum op op = 0; op < OP_COUNT; op++) {
        type_id type = one_in(&own, 2) ? target->legal[roll(&own, target->legal_count)] : TYPE_NONE;
        bool is_optional = !op_is(op, TRAIT_BASE) ||
                           (op_table[op].op_class == CLASS_LANEWISE && type_at(target->context, type)->lanes);
        if (is_optional && one_in(&own, n))
            target_add_lack(target, op, type);
    }
}

static void add_random_convention(lgl_target *target, struct dice *dice, type_id widest)
{
    target->indirect_argument_bits = one_in(dice, 3) ? widest << roll(dice, 2) : 0;
    target->indirect_result_bits = one_in(dice, 3) ? widest << roll(dice, 2) : 0;
    target->pairs = roll(dice, PAIRS_ALIGN_128 + 1);
    target->integer_registers = 2 * roll(dice, 4);
    target->float_registers = 2 * roll(dice, 4);
    struct carrier carrier = {TYPE_HALF, target->legal[roll(dice, target->legal_count)], roll(dice, FILL_HIGH + 1)};
    if (carrier.carrier == TYPE_FLOAT || carrier.carrier == TYPE_DOUBLE)
        VECTOR_PUSH(target->context, target->carriers, carrier);
}

lgl_target *random_target(lgl_context *context, struct dice *dice)
{
    static const char *const integer_modes[] = {"qi", "hi", "si", "di", "ti"};
    if (one_in(dice, 3))
        return test_target(context, roll(dice, test_target_count()));
    lgl_target *target = target_new(context, "random");
    type_id widest = add_random_types(target, dice);
    target->big_endian = one_in(dice, 2);
    target->pointer_bits = 16U << roll(dice, 3);
    target->int_bits = 16U << roll(dice, 2);
    target->compare_result_bits = 8U << roll(dice, 4);
    target->atomic_bits = one_in(dice, 4) ? 0 : widest;
    target->max_align = 1U << roll(dice, 5);
    target->carry = roll(dice, CARRY_GLUE + 1);
    target->scalar_truth = one_in(dice, 4) ? TRUTH_ALL_ONES : TRUTH_ONE;
    target->vector_truth = one_in(dice, 4) ? TRUTH_ONE : TRUTH_ALL_ONES;
    add_random_lacks(target, dice);
    add_random_convention(target, dice, widest);
    add_float_arithmetic(target, roll(dice, COUNT_OF(float_modes) + 1));
    for (size_t i = 0; i < COUNT_OF(integer_modes); i++)
        if (one_in(dice, 2))
            add_integer_routines(target, integer_modes[i]);
    if (one_in(dice, 4))
        choose_code_shape(target, dice);
    target_finish(target);
    return target;
}

static bool has_libm_function(lgl_target *target, enum op op, const struct float_mode *mode)
{
    const char *name = scratch_format(target->context, "%s%s", op_table[op].routine_stem, mode->suffix);
    return target_has(target, op, mode->type) || target_routine(target, name);
}

/* All float arithmetic is generated if need be, but for these. */
static bool is_transcendental(enum op op)
{
    static const enum op ops[] = {OP_SIN,  OP_COS, OP_TAN,  OP_ASIN,  OP_ACOS, OP_ATAN, OP_ATAN2, OP_SINH, OP_COSH,
                                  OP_TANH, OP_EXP, OP_EXP2, OP_EXP10, OP_LOG,  OP_LOG2, OP_LOG10, OP_POW};
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        if (ops[i] == op)
            return true;
    return false;
}

bool may_refuse(lgl_target *target, enum op op, type_id type)
{
    type_id scalar = type_at(target->context, type)->scalar;
    const struct float_mode *mode = float_modes; /* half and bfloat are computed in float */
    for (size_t i = 0; i < COUNT_OF(float_modes); i++)
        if (float_modes[i].type == scalar)
            mode = &float_modes[i];
    if (op == OP_SINCOS)
        return !has_libm_function(target, OP_SIN, mode) || !has_libm_function(target, OP_COS, mode);
    return is_transcendental(op) && !has_libm_function(target, op, mode);
}
