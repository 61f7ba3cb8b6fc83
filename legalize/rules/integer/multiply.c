/* Multiplies of expanded integers, and the multiplies that need a routine. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

/* With more limbs than this in both factors, a loop takes the place of quadratic code. */
enum { MOST_INLINE_LIMBS = 8 };

static uint32_t nonzero_limbs(builder *b, struct parts x)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < x.count; i++)
        count += !is_zero(b, x.at[i]);
    return count;
}

/* Schoolbook: for each limb of y, a row of low halves and a row of high halves are added in. */
static struct parts multiply_limbs(builder *b, struct parts x, struct parts y)
{
    uint32_t count = x.count;
    struct parts sum = new_parts(b, count);
    value *row = new_parts(b, count).at;
    for (uint32_t i = 0; i < count; i++)
        sum.at[i] = zero(b, b->target->widest);
    for (uint32_t j = 0; j < count; j++) {
        for (uint32_t high = 0; high < 2 && j + high < count && !is_zero(b, y.at[j]); high++) {
            uint32_t length = count - j - high;
            for (uint32_t i = 0; i < length; i++)
                row[i] = binary(b, high ? OP_UMULH : OP_MUL, x.at[i], y.at[j]);
            add_limbs(b, OP_ADD, sum.at + j + high, row, length, false);
        }
    }
    return sum;
}

value expand_multiply(builder *b, const operation *o)
{
    type_id limb = b->target->widest;
    struct parts x = limbs(b, o->in[0], EXTEND_ANY);
    struct parts y = limbs(b, o->in[1], EXTEND_ANY);
    uint32_t x_limbs = nonzero_limbs(b, x);
    uint32_t y_limbs = nonzero_limbs(b, y);
    if (!has(b, OP_MUL, limb) || smaller(x_limbs, y_limbs) > MOST_INLINE_LIMBS)
        return 0;
    if (x.count == 2 && has(b, OP_SMULH, limb) && is_sign_limb(b, x.at[1], x.at[0]) &&
        is_sign_limb(b, y.at[1], y.at[0])) {
        value product[] = {multiply(b, x.at[0], y.at[0]), binary(b, OP_SMULH, x.at[0], y.at[0])};
        return from_limbs(b, o->types[0], (struct parts){product, 2, EXTEND_ANY});
    }
    return from_limbs(b, o->types[0], x_limbs < y_limbs ? multiply_limbs(b, y, x) : multiply_limbs(b, x, y));
}

/* A digit of y each time round, until none is left: a limb if the target can multiply one, and else a bit. */
static value multiplication_loop(builder *b, const operation *o)
{
    type_id type = o->types[0];
    type_id limb = b->target->widest;
    uint32_t digit = has(b, OP_MUL, limb) && type_bits(b, type) > type_bits(b, limb) ? type_bits(b, limb) : 1;
    enum { SUM, X, Y, VARIABLES };
    value now[] = {zero(b, type), o->in[0], o->in[1]};
    block_id head = loop_begin(b, now, VARIABLES);
    value factor = low_bits(b, now[Y], digit);
    value term = digit > 1 ? multiply(b, now[X], factor) : bit_and(b, now[X], negate(b, factor));
    value next[] = {add(b, now[SUM], term), shift_left(b, now[X], digit), shift_right(b, now[Y], digit)};
    loop_end(b, head, is_nonzero(b, next[Y]), next, VARIABLES);
    return next[SUM];
}

/* The same operation in a type at least as wide: in an instruction, or else in the routine `symbol`. */
static value in_wider_type(builder *b, const operation *o, type_id wide, const char *symbol)
{
    enum extension extension = op_table[o->op].extension;
    value in[] = {resize(b, o->in[0], wide, extension), resize(b, o->in[1], wide, extension)};
    value result = symbol ? call_runtime(b, symbol, wide, in, 2, extension) : binary(b, o->op, in[0], in[1]);
    return resize(b, result, o->types[0], EXTEND_ANY);
}

value by_instruction_or_runtime(builder *b, const operation *o)
{
    uint32_t bits = type_bits(b, o->types[0]);
    for (type_id wide = TYPE_I8; wide <= TYPE_I128; wide *= 2) {
        if (type_bits(b, wide) < bits)
            continue;
        const char *name = scratch_format(b->context, "__%s%s3", op_table[o->op].routine_stem, mode_name(wide));
        if (has(b, o->op, wide) || target_routine(b->target, name))
            return in_wider_type(b, o, wide, has(b, o->op, wide) ? NULL : target_routine(b->target, name));
    }
    return 0;
}

static value by_power_of_two(builder *b, const operation *o)
{
    uint64_t y;
    if (!is_small_constant(b, o->in[1], &y) || !y || y & (y - 1))
        return 0;
    switch (o->op) {
    case OP_MUL: return shift_left(b, o->in[0], log2_floor(y));
    case OP_UDIV: return shift_right(b, o->in[0], log2_floor(y));
    case OP_UREM: return low_bits(b, o->in[0], log2_floor(y));
    default: return 0;
    }
}

/* Routines come in whole limbs, so that nearby widths share one. */
value by_generated_routine(builder *b, const operation *o, rule *body)
{
    type_id type = o->types[0];
    if (!is_legal_type(b, type))
        type = type_int(b->context, round_up(type_bits(b, type), type_bits(b, b->target->widest)));
    /* A routine branches on its operands, so poison must not reach it. */
    value in[] = {unary(b, OP_FREEZE, resize(b, o->in[0], type, EXTEND_ZERO)),
                  unary(b, OP_FREEZE, resize(b, o->in[1], type, EXTEND_ZERO))};
    value result = call_generated(b, op_table[o->op].name, &(operation){o->op, 0, 0, 2, 1, in, &type}, body);
    return resize(b, result, o->types[0], EXTEND_ANY);
}

value lower_by_routine(builder *b, const operation *o)
{
    if (!op_table[o->op].routine_stem)
        return 0;
    value result = by_power_of_two(b, o);
    if (result)
        return result;
    if (o->op != OP_MUL)
        return lower_division(b, o);
    result = by_instruction_or_runtime(b, o);
    return result ? result : by_generated_routine(b, o, multiplication_loop);
}
