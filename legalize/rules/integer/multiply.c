/* Multiplies of expanded integers, and the multiplies and divisions that need a routine. */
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

/* Restoring division. The dividend's bits leave `quotient` at the top as the quotient's enter at the bottom, so the
 * remainder never has more bits than have left, and doubling it cannot overflow. */
static value division_loop(builder *b, const operation *o)
{
    type_id type = o->types[0];
    uint32_t bits = type_bits(b, type);
    type_id counter = type_int(b->context, larger(type_bits(b, b->target->narrowest), log2_floor(bits) + 1));
    enum { QUOTIENT, REMAINDER, LEFT, VARIABLES };
    value now[] = {o->in[0], zero(b, type), constant(b, counter, bits)};
    block_id head = loop_begin(b, now, VARIABLES);
    value doubled = bit_or(b, shift_left(b, now[REMAINDER], 1), shift_right(b, now[QUOTIENT], bits - 1));
    value reduced = build_pair(b, OP_USUBO, TYPE_I1, doubled, o->in[1], 0);
    value is_short = b->second;
    value next[] = {bit_or(b, shift_left(b, now[QUOTIENT], 1), resize(b, bit_not(b, is_short), type, EXTEND_ZERO)),
                    choose(b, is_short, doubled, reduced), subtract(b, now[LEFT], constant(b, counter, 1))};
    loop_end(b, head, is_nonzero(b, next[LEFT]), next, VARIABLES);
    return next[o->op == OP_UDIV ? QUOTIENT : REMAINDER];
}

/* The same operation in a type at least as wide: in an instruction, or else in the routine `symbol`. */
static value in_wider_type(builder *b, const operation *o, type_id wide, const char *symbol)
{
    enum extension extension = op_table[o->op].extension;
    value in[] = {resize(b, o->in[0], wide, extension), resize(b, o->in[1], wide, extension)};
    value result = symbol ? call_runtime(b, symbol, wide, in, 2, extension) : binary(b, o->op, in[0], in[1]);
    return resize(b, result, o->types[0], EXTEND_ANY);
}

static value by_instruction_or_runtime(builder *b, const operation *o)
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

/* The quotient is negative if the signs differ, and the remainder has the dividend's. */
static value divide_magnitudes(builder *b, const operation *o)
{
    value x_sign = sign_mask(b, o->in[0]);
    value y_sign = sign_mask(b, o->in[1]);
    value result = binary(b, o->op == OP_SDIV ? OP_UDIV : OP_UREM, negate_where(b, x_sign, o->in[0]),
                          negate_where(b, y_sign, o->in[1]));
    return negate_where(b, o->op == OP_SDIV ? bit_xor(b, x_sign, y_sign) : x_sign, result);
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

/* Operands whose top limbs are zero are not negative, and divide without those limbs. */
static value divide_fewer_limbs(builder *b, const operation *o)
{
    if (o->op == OP_MUL || action_for(b, o->types[0]) != ACTION_EXPAND)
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

/* Routines come in whole limbs, so that nearby widths share one. */
static value by_generated_routine(builder *b, const operation *o)
{
    type_id type = o->types[0];
    if (!is_legal_type(b, type))
        type = type_int(b->context, round_up(type_bits(b, type), type_bits(b, b->target->widest)));
    /* A routine branches on its operands, so poison must not reach it. */
    value in[] = {unary(b, OP_FREEZE, resize(b, o->in[0], type, EXTEND_ZERO)),
                  unary(b, OP_FREEZE, resize(b, o->in[1], type, EXTEND_ZERO))};
    value result = call_generated(b, op_table[o->op].name, &(operation){o->op, 0, 0, 2, 1, in, &type},
                                  o->op == OP_MUL ? multiplication_loop : division_loop);
    return resize(b, result, o->types[0], EXTEND_ANY);
}

value lower_by_routine(builder *b, const operation *o)
{
    if (!op_table[o->op].routine_stem)
        return 0;
    value result = by_power_of_two(b, o);
    if (!result)
        result = divide_fewer_limbs(b, o);
    if (!result)
        result = by_instruction_or_runtime(b, o);
    if (result)
        return result;
    return op_table[o->op].extension == EXTEND_SIGN ? divide_magnitudes(b, o) : by_generated_routine(b, o);
}
