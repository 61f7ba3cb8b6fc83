/* The product of many limbs. Its routine takes the sizes as arguments, so one serves every width. */
#include "legalize/rules/rules.h"

/* Adds to `sum` the products of the limbs from `x` and from `y`, up to offset `last`. */
static void add_column(builder *b, value *sum, value x, value y, value last)
{
    enum { OFFSET = COLUMN_LIMBS, VARIABLES };
    value now[] = {sum[0], sum[1], sum[2], last};
    block_id head = loop_begin(b, now, VARIABLES);
    value factor = read_limb(b, x, now[OFFSET], 0);
    accumulate_product(b, now, COLUMN_LIMBS, factor, read_limb(b, y, now[OFFSET], 0));
    now[OFFSET] = subtract(b, now[OFFSET], array_offset(b, 1));
    loop_end(b, head, compare(b, TEST_SGE, now[OFFSET], array_offset(b, 0)), now, VARIABLES);
    for (uint32_t i = 0; i < COLUMN_LIMBS; i++)
        sum[i] = now[i];
}

/* (memory, the offset in x of its last limb, the same for y, the bytes of product wanted) to the next limb of the
 * carry. Memory holds x, then y from its top limb down, so that one offset runs along a column, and then the product.
 */
static value multiplication_by_columns(builder *b, const operation *o)
{
    enum { X, X_LAST, Y_LAST, SIZE };
    enum { LOW, HIGH, COLUMN, VARIABLES };
    value none = zero(b, b->target->widest);
    value y = array_address(b, o->in[X], add(b, o->in[X_LAST], o->in[Y_LAST]), 1);
    value now[] = {none, none, array_offset(b, 0)};
    block_id head = loop_begin(b, now, VARIABLES);
    value in_y = binary(b, OP_UMIN, now[COLUMN], o->in[Y_LAST]);
    value in_x = subtract(b, now[COLUMN], in_y);
    value sum[] = {now[LOW], now[HIGH], none};
    value from_x = binary(b, OP_PTRADD, o->in[X], in_x);
    value from_y = binary(b, OP_PTRADD, y, negate(b, in_y));
    add_column(b, sum, from_x, from_y, subtract(b, binary(b, OP_UMIN, now[COLUMN], o->in[X_LAST]), in_x));
    write_limb(b, y, now[COLUMN], 1, sum[0]);
    value next[] = {sum[1], sum[2], add(b, now[COLUMN], array_offset(b, 1))};
    loop_end(b, head, compare(b, TEST_NE, next[COLUMN], o->in[SIZE]), next, VARIABLES);
    return sum[1];
}

/* A column's carries must fit a limb. */
bool multiply_in_memory(builder *b, struct parts product, struct parts x, struct parts y)
{
    type_id limb = b->target->widest;
    uint32_t factors = x.count + y.count;
    uint32_t columns = smaller(product.count, factors - 1);
    if (!fits_limb_array(b, factors + columns) || log2_ceiling(smaller(x.count, y.count)) >= type_bits(b, limb))
        return false;
    value slot = limb_array(b, factors + columns);
    for (uint32_t i = 0; i < factors; i++)
        write_limb(b, slot, 0, (int32_t)i, i < x.count ? x.at[i] : y.at[factors - 1 - i]);
    value in[] = {slot, array_offset(b, x.count - 1), array_offset(b, y.count - 1), array_offset(b, columns)};
    value carry = call_generated(b, "mul.limbs", &(operation){OP_MUL, 0, 0, COUNT_OF(in), 1, in, &limb},
                                 multiplication_by_columns);
    for (uint32_t i = 0; i < product.count; i++)
        product.at[i] = i < columns ? read_limb(b, slot, 0, (int32_t)(factors + i)) : carry;
    return true;
}
