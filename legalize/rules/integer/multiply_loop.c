/* The product of many limbs. Its routine takes the sizes as arguments, so one serves every width. */
#include "legalize/rules/rules.h"

/* How many products a column takes at a time. With two, the last may be of a spare limb that is zero. Machines
 * with narrower limbs have too few registers for that. */
static uint32_t products_a_turn(const builder *b)
{
    return b->target->prefers_size || b->target->widest < TYPE_I64 ? 1 : 2;
}

/* Adds to `sum` the products of the limbs from `x` and from `y`, up to offset `last`. The second of a turn counts its
 * carries apart, or a code generator would hold the first one's in a register to add both at once. */
static void add_column(builder *b, value *sum, value x, value y, value last)
{
    enum { OFFSET = COLUMN_LIMBS, OTHER_CARRIES };
    uint32_t turn = products_a_turn(b), variables = OTHER_CARRIES + turn - 1;
    value now[] = {sum[0], sum[1], sum[2], last, sum[2]};
    block_id head = loop_begin(b, now, variables);
    for (int32_t i = 0; i < (int32_t)turn; i++) {
        value *carries = &now[i ? OTHER_CARRIES : 2], part[] = {now[0], now[1], *carries};
        value factor = read_limb(b, x, now[OFFSET], -i);
        accumulate_product(b, part, COLUMN_LIMBS, factor, read_limb(b, y, now[OFFSET], -i));
        now[0] = part[0];
        now[1] = part[1];
        *carries = part[2];
    }
    now[OFFSET] = subtract(b, now[OFFSET], array_offset(b, turn));
    loop_end(b, head, compare(b, TEST_SGE, now[OFFSET], array_offset(b, 0)), now, variables);
    sum[0] = now[0];
    sum[1] = now[1];
    sum[2] = add(b, now[2], now[OTHER_CARRIES]);
}

/* (memory, the offset in x of its last limb, the same for y, the bytes of product wanted) to the next limb of the
 * carry. Memory holds x, then y from its top limb down, so that one offset runs along a column, and then the product.
 * Any spare limbs come before x and before y. */
static value multiplication_by_columns(builder *b, const operation *o)
{
    enum { X, X_LAST, Y_LAST, SIZE };
    enum { LOW, HIGH, COLUMN, VARIABLES };
    value none = zero(b, b->target->widest);
    value y = array_address(b, o->in[X], add(b, o->in[X_LAST], o->in[Y_LAST]), (int32_t)products_a_turn(b));
    value now[] = {none, none, array_offset(b, 0)};
    block_id head = loop_begin(b, now, VARIABLES);
    value in_y = binary(b, OP_UMIN, now[COLUMN], o->in[Y_LAST]);
    value in_x = subtract(b, now[COLUMN], in_y);
    value sum[] = {now[LOW], now[HIGH], none};
    value x_limb = binary(b, OP_PTRADD, o->in[X], in_x);
    value y_limb = binary(b, OP_PTRADD, y, negate(b, in_y));
    add_column(b, sum, x_limb, y_limb, subtract(b, binary(b, OP_UMIN, now[COLUMN], o->in[X_LAST]), in_x));
    write_limb(b, y, now[COLUMN], 1, sum[0]);
    value next[] = {sum[1], sum[2], add(b, now[COLUMN], array_offset(b, 1))};
    loop_end(b, head, compare(b, TEST_NE, next[COLUMN], o->in[SIZE]), next, VARIABLES);
    return sum[1];
}

/* A column's carries must fit a limb. */
bool multiply_in_memory(builder *b, struct parts product, struct parts x, struct parts y)
{
    type_id limb = b->target->widest;
    uint32_t spare = products_a_turn(b) - 1;
    uint32_t factors = x.count + y.count + 2 * spare;
    uint32_t columns = smaller(product.count, x.count + y.count - 1);
    if (!fits_limb_array(b, factors + columns) || log2_ceiling(smaller(x.count, y.count)) >= type_bits(b, limb))
        return false;
    value slot = limb_array(b, factors + columns);
    for (uint32_t i = 0; i < factors; i++) {
        uint32_t in_x = i - spare, in_y = factors - 1 - i;
        write_limb(b, slot, 0, (int32_t)i, in_x < x.count ? x.at[in_x] : in_y < y.count ? y.at[in_y] : zero(b, limb));
    }
    value in[] = {array_address(b, slot, 0, (int32_t)spare), array_offset(b, x.count - 1), array_offset(b, y.count - 1),
                  array_offset(b, columns)};
    value carry = call_generated(b, "mul.limbs", &(operation){OP_MUL, 0, 0, COUNT_OF(in), 1, in, &limb},
                                 multiplication_by_columns);
    for (uint32_t i = 0; i < product.count; i++)
        product.at[i] = i < columns ? read_limb(b, slot, 0, (int32_t)(factors + i)) : carry;
    return true;
}
