/* memcpy, memmove and memset, for a target with no C library. They move the widest unit that the alignment allows,
 * and the odd bytes at the end. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

enum { MOST_INLINE_UNITS = 4 };

static uint32_t bulk_unit(builder *b, const operation *o)
{
    union access access = {.detail = o->detail};
    uint32_t align = o->op == OP_MEMSET ? access.align_log2 : smaller(access.align_log2, access.source_align_log2);
    return 1U << smaller(align, log2_floor(bytes_in_limb(b)));
}

static union access unit_access(const operation *o, uint32_t unit)
{
    union access access = {.detail = 0};
    access.align_log2 = log2_floor(unit) & 63;
    access.is_volatile = ((union access){.detail = o->detail}).is_volatile;
    return access;
}

static value unit_at(builder *b, const operation *o, value offset, uint32_t unit)
{
    type_id type = type_int(b->context, 8 * (uint64_t)unit);
    union access access = unit_access(o, unit);
    access.has_lanes = unit > 1;
    if (o->op != OP_MEMSET)
        return load(b, type, binary(b, OP_PTRADD, o->in[1], offset), access);
    value bytes = resize(b, low_bits(b, o->in[1], 8), type, EXTEND_ZERO);
    for (uint32_t bits = 8; bits < 8 * unit; bits *= 2)
        bytes = bit_or(b, bytes, shift_left(b, bytes, bits));
    return bytes;
}

static void put_unit(builder *b, const operation *o, value offset, uint32_t unit, value x)
{
    store(b, binary(b, OP_PTRADD, o->in[0], offset), x, unit_access(o, unit));
}

/* From one offset to another, upwards or downwards. */
static void move_units(builder *b, const operation *o, value from, value to, int64_t step)
{
    uint32_t unit = (uint32_t)(step < 0 ? -step : step);
    WHILE (b, compare(b, TEST_NE, from, to), &from) {
        value next = plus(b, from, step);
        value offset = step < 0 ? next : from;
        put_unit(b, o, offset, unit, unit_at(b, o, offset, unit));
        from = next;
    }
}

static value bulk_routine(builder *b, const operation *o)
{
    uint32_t unit = bulk_unit(b, o);
    value size = o->in[2];
    value none = number(b, size, 0);
    value whole = bit_and(b, size, bit_not(b, number(b, size, unit - 1)));
    if (o->op == OP_MEMMOVE) {
        type_id type = type_of(b, size);
        WHEN (b, compare(b, TEST_UGT, cast(b, OP_PTRTOINT, type, o->in[0]), cast(b, OP_PTRTOINT, type, o->in[1]))) {
            move_units(b, o, size, whole, -1);
            move_units(b, o, whole, none, -(int64_t)unit);
            give(b, 0);
        }
    }
    move_units(b, o, none, whole, unit);
    move_units(b, o, whole, size, 1);
    return 0;
}

/* All is read before any is written, which serves memmove too. */
static bool moves_inline(builder *b, const operation *o, uint32_t unit)
{
    uint64_t size;
    if (!is_small_constant(b, o->in[2], &size) || size % unit || size / unit > MOST_INLINE_UNITS)
        return false;
    value units[MOST_INLINE_UNITS];
    for (uint64_t i = 0; i < size / unit; i++)
        units[i] = unit_at(b, o, number(b, o->in[2], i * unit), unit);
    for (uint64_t i = 0; i < size / unit; i++)
        put_unit(b, o, number(b, o->in[2], i * unit), unit, units[i]);
    return true;
}

void generate_bulk_access(builder *b, const operation *o)
{
    value in[] = {o->in[0], o->in[1], resize(b, o->in[2], address_type(b), EXTEND_ZERO)};
    if (o->op == OP_MEMSET)
        in[1] = resize(b, in[1], b->target->narrowest, EXTEND_ZERO);
    operation bulk = {o->op, 0, o->detail, 3, 0, in, NULL};
    uint32_t unit = bulk_unit(b, o);
    if (moves_inline(b, &bulk, unit))
        return;
    struct text stem = {.context = b->context};
    text_format(&stem, "%s.align%u%s", op_table[o->op].name, unit, unit_access(o, unit).is_volatile ? ".volatile" : "");
    for (uint32_t i = 0; i < 2; i++)
        if (!bits_of(b, in[i]) && type_of(b, in[i]) != TYPE_PTR)
            text_format(&stem, ".%s%u", i ? "from" : "to", type_at(b->context, type_of(b, in[i]))->space);
    call_generated(b, text_string(&stem), &bulk, bulk_routine);
}
