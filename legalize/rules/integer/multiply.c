/* Multiplies of expanded integers, which cost only the limbs that are live, and the multiplies that need a routine. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

/* With more limbs than this in both factors, a loop takes the place of quadratic code. */
enum { MOST_INLINE_LIMBS = 8 };

void accumulate_product(builder *b, value *sum, uint32_t count, value x, value y)
{
    value none = number(b, x, 0);
    bool has_high = count > 1 && significant_bits(b, x) + significant_bits(b, y) > bits_of(b, x);
    value product[COLUMN_LIMBS] = {multiply(b, x, y), has_high ? binary(b, OP_UMULH, x, y) : none, none};
    /* A high half is never all ones, so it has room for the carry out of the low. */
    if (count == COLUMN_LIMBS && sum[1] == none && sum[2] == none) {
        count--;
    } else if (count == COLUMN_LIMBS && !has_carry_chain(b, OP_ADD)) {
        add_limbs(b, OP_ADD, product, (value[]){sum[0], none}, 2, false);
        sum[0] = product[0];
        add_limbs(b, OP_ADD, sum + 1, product + 1, 2, false);
        return;
    }
    add_limbs(b, OP_ADD, sum, product, count, false);
}

/* Each limb of the product is the sum of one column, and of what the last one carried. The two sides of a square are
 * the same nodes. */
static void multiply_columns(builder *b, struct parts product, struct parts x, struct parts y)
{
    value none = number(b, x.at[0], 0);
    value sum[COLUMN_LIMBS] = {none, none, none};
    for (uint32_t k = 0; k < product.count; k++) {
        for (uint32_t i = k < y.count ? 0 : k + 1 - y.count; i <= k && i < x.count; i++) {
            bool is_mirrored = i > k - i && i < y.count && x.at[i] == y.at[i] && x.at[k - i] == y.at[k - i];
            if (x.at[i] != none && y.at[k - i] != none)
                accumulate_product(b, sum, smaller(COLUMN_LIMBS, product.count - k), x.at[is_mirrored ? k - i : i],
                                   y.at[is_mirrored ? i : k - i]);
        }
        product.at[k] = sum[0];
        sum[0] = sum[1];
        sum[1] = sum[2];
        sum[2] = none;
    }
}

static uint32_t nonzero_limbs(const builder *b, struct parts x)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < x.count; i++)
        count += !is_zero(b, x.at[i]);
    return count;
}

/* As many low limbs of an unsigned product as `product` has. False if they need a loop, and there is no room for one.
 */
static bool multiply_limbs(builder *b, struct parts product, struct parts x, struct parts y)
{
    uint32_t in_x = nonzero_limbs(b, x);
    uint32_t in_y = nonzero_limbs(b, y);
    bool is_long = smaller(in_x, in_y) > MOST_INLINE_LIMBS;
    if ((is_long || (b->target->prefers_size && in_x + in_y > 2)) && multiply_in_memory(b, product, x, y))
        return true;
    if (!is_long)
        multiply_columns(b, product, x, y);
    return !is_long;
}

/* Drops the limbs that only extend a factor. Returns its sign as a mask if they copied that, and else zero. */
static value drop_extension(builder *b, struct parts *x)
{
    uint32_t as_unsigned = significant_limbs(b, x->at, x->count);
    uint32_t as_signed = as_unsigned < x->count ? as_unsigned : signed_limbs(b, x->at, x->count);
    x->count = smaller(as_signed, as_unsigned);
    return as_signed < as_unsigned ? x->at[as_signed] : number(b, x->at[0], 0);
}

static bool is_one_signed_limb(const builder *b, struct parts live, value sign)
{
    return live.count == 1 && is_sign_limb(b, sign, live.at[0]);
}

/* A negative factor of n limbs is 2^n limbs less than it seemed, so the other was counted that much too often. */
static void correct_for_sign(builder *b, struct parts product, uint32_t limbs, value sign, struct parts other)
{
    if (is_zero(b, sign) || limbs >= product.count)
        return;
    struct parts excess = new_parts(b, product.count - limbs);
    for (uint32_t i = 0; i < excess.count; i++)
        excess.at[i] = bit_and(b, other.at[i], sign);
    add_limbs(b, OP_SUB, product.at + limbs, excess.at, excess.count, false);
}

value multiply_in_one_step(builder *b, value x, value y)
{
    uint64_t factor;
    if (is_small_constant(b, y, &factor) && factor && !(factor & (factor - 1)))
        return shift_left(b, x, log2_floor(factor));
    for (type_id wide = TYPE_I8; wide <= TYPE_I128; wide *= 2) {
        const char *routine = target_routine(b->target, scratch_format(b->context, "__mul%s3", mode_name(wide)));
        if (type_bits(b, wide) < bits_of(b, x) || (!has(b, OP_MUL, wide) && !routine))
            continue;
        value in[] = {resize(b, x, wide, EXTEND_ANY), resize(b, y, wide, EXTEND_ANY)};
        value product =
            has(b, OP_MUL, wide) ? multiply(b, in[0], in[1]) : call_runtime(b, routine, wide, in, 2, EXTEND_ANY);
        return resize(b, product, type_of(b, x), EXTEND_ANY);
    }
    return 0;
}

value expand_multiply(builder *b, const operation *o)
{
    type_id limb = b->target->widest;
    if (!has(b, OP_MUL, limb))
        return 0;
    value short_form = b->target->prefers_size ? multiply_in_one_step(b, o->in[0], o->in[1]) : 0;
    if (short_form)
        return short_form;
    struct parts x = limbs(b, o->in[0], EXTEND_ANY);
    struct parts y = limbs(b, o->in[1], EXTEND_ANY);
    struct parts whole = new_parts(b, x.count);
    value x_sign = drop_extension(b, &x);
    value y_sign = drop_extension(b, &y);
    bool is_signed = !is_zero(b, x_sign) || !is_zero(b, y_sign);
    struct parts live = {whole.at, smaller(whole.count, x.count + y.count), EXTEND_ANY};
    if (is_signed && is_one_signed_limb(b, x, x_sign) && is_one_signed_limb(b, y, y_sign) && has(b, OP_SMULH, limb)) {
        live.at[0] = multiply(b, x.at[0], y.at[0]);
        live.at[1] = binary(b, OP_SMULH, x.at[0], y.at[0]);
    } else if (multiply_limbs(b, live, x, y)) {
        correct_for_sign(b, live, x.count, x_sign, y);
        correct_for_sign(b, live, y.count, y_sign, x);
    } else {
        return 0;
    }
    extend_limbs(b, whole, live.count, is_signed ? EXTEND_SIGN : EXTEND_ZERO);
    return from_limbs(b, o->types[0], whole);
}

/* Whether some pair of nonzero limbs has a product that starts beyond the last limb. */
static value has_product_beyond(builder *b, type_id type, struct parts x, struct parts y)
{
    value none = number(b, x.at[0], 0);
    value high_of_y = none;
    value found = none;
    for (uint32_t i = 1; i < x.count; i++) {
        high_of_y = bit_or(b, high_of_y, y.at[x.count - i]);
        found = bit_or(b, found, choose(b, x.at[i], high_of_y, none));
    }
    return flag(b, type, TEST_NE, found, none);
}

/* Without such a pair, one more limb holds the whole product, so its upper half need not be computed. */
value expand_checked_multiply(builder *b, const operation *o)
{
    struct parts x = limbs(b, o->in[0], EXTEND_ZERO);
    struct parts y = limbs(b, o->in[1], EXTEND_ZERO);
    struct parts product = new_parts(b, x.count + 1);
    if (x.count == 2 || b->target->prefers_size || !has(b, OP_MUL, b->target->widest) ||
        !multiply_limbs(b, product, x, y))
        return 0;
    uint32_t top_bits = bits_of(b, o->in[0]) % bits_of(b, x.at[0]);
    value excess = product.at[x.count];
    if (top_bits)
        excess = bit_or(b, excess, shift_right(b, product.at[x.count - 1], top_bits));
    value overflows = bit_or(b, has_product_beyond(b, o->types[1], x, y),
                             flag(b, o->types[1], TEST_NE, excess, number(b, excess, 0)));
    return both(b, from_limbs(b, o->types[0], product), overflows);
}

/* A digit of y each time round, until none is left: a limb if the target can multiply one, and else a bit. */
value product_by_bits(builder *b, const operation *o)
{
    type_id type = o->types[0];
    type_id limb = b->target->widest;
    uint32_t digit =
        o->op == OP_MUL && has(b, OP_MUL, limb) && type_bits(b, type) > type_bits(b, limb) ? type_bits(b, limb) : 1;
    enum { SUM, X, Y, VARIABLES };
    value now[] = {zero(b, type), o->in[0], o->in[1]};
    block_id head = loop_begin(b, now, VARIABLES);
    value factor = low_bits(b, now[Y], digit);
    value term = digit > 1 ? multiply(b, now[X], factor) : bit_and(b, now[X], negate(b, factor));
    value next[] = {binary(b, o->op == OP_MUL ? OP_ADD : OP_XOR, now[SUM], term), shift_left(b, now[X], digit),
                    shift_right(b, now[Y], digit)};
    loop_end(b, head, is_nonzero(b, next[Y]), next, VARIABLES);
    return next[SUM];
}

/* Routines come in whole limbs, so that nearby widths share one. */
value by_generated_routine(builder *b, const operation *o, rule *body)
{
    type_id type = o->types[0];
    if (!is_legal_type(b, type))
        type = type_int(b->context, round_up(type_bits(b, type), type_bits(b, b->target->widest)));
    value in[] = {resize(b, o->in[0], type, EXTEND_ZERO), resize(b, o->in[1], type, EXTEND_ZERO)};
    value result = call_generated(b, op_table[o->op].name, &(operation){o->op, 0, 0, 2, 1, in, &type}, body);
    return resize(b, result, o->types[0], EXTEND_ANY);
}

value lower_by_routine(builder *b, const operation *o)
{
    if (!op_table[o->op].routine_stem)
        return 0;
    value result = o->op == OP_MUL ? multiply_in_one_step(b, o->in[0], o->in[1]) : divide_by_constant(b, o);
    if (result)
        return result;
    return o->op == OP_MUL ? by_generated_routine(b, o, product_by_bits) : lower_division(b, o);
}
