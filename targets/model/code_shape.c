/* Checking a target's shape of code, and the operations that follow from it. */
#include "dag/support/text.h"
#include "targets/model/target.h"

enum { MOST_INLINE_BYTES = 1024, LARGEST_SLOT_ALIGN = 1 << 16, EVERY_FLOAT_TEST = 0xffff };
enum {
    EVERY_INT_ORDER = 1 << TEST_UGT | 1 << TEST_UGE | 1 << TEST_ULT | 1 << TEST_ULE | 1 << TEST_SGT | 1 << TEST_SGE |
                      1 << TEST_SLT | 1 << TEST_SLE
};

/* The type's bit in `has`; 0 if no width is stated. */
static uint32_t mask_of_width(const lgl_target *target, uint32_t bits, const char *field)
{
    uint32_t mask = bits && bits <= 128 ? target_legal_mask(target, type_int(target->context, bits)) : 0;
    if (bits && !mask)
        target_refuse(target,
                      scratch_format(target->context, "%s is %u, but no legal integer has that width", field, bits));
    return mask;
}

static void check_code_shape(const lgl_target *target, const struct code_shape *shape)
{
    if (shape->int_tests & ~(uint32_t)(EVERY_INT_ORDER | 1 << TEST_EQ | 1 << TEST_NE) ||
        shape->float_tests > EVERY_FLOAT_TEST)
        target_refuse(target, "IntTests or FloatTests names a test that does not exist");
    if (shape->int_tests && !(shape->int_tests & EVERY_INT_ORDER))
        target_refuse(target, "IntTests needs at least one order, such as ult");
    if (shape->block_params > PARAMS_IN_SLOTS || shape->narrow_accesses > NARROW_NEVER)
        target_refuse(target, "BlockParams or NarrowAccesses is none of its choices");
    if (shape->inline_memory_bytes > MOST_INLINE_BYTES)
        target_refuse(target, "InlineMemoryBytes is at most 1024");
    if (shape->slot_align & (shape->slot_align - 1) || shape->slot_align > LARGEST_SLOT_ALIGN)
        target_refuse(target, "SlotAlign must be a power of two up to 65536");
    mask_of_width(target, shape->shift_count_bits, "ShiftCountBits");
}

static bool gives_two_values(enum op op)
{
    enum shape shape = op_table[op].shape;
    return shape == SHAPE_OVERFLOW || shape == SHAPE_CARRY || shape == SHAPE_FREXP || shape == SHAPE_FLOAT_PAIR;
}

void finish_code_shape(lgl_target *target)
{
    const struct code_shape *shape = &target->shape;
    if (!asks_for_shape(shape))
        return;
    check_code_shape(target, shape);
    for (enum op op = 0; shape->one_result && op < OP_COUNT; op++)
        if (gives_two_values(op))
            target->has[op] = 0;
    /* What it lacks on the type of every condition, it lacks altogether. */
    uint32_t condition = mask_of_width(target, shape->condition_bits, "ConditionBits");
    const enum op conditional[] = {OP_SELECT, OP_FCMP, OP_FCMP_MASK};
    for (size_t i = 0; i < COUNT_OF(conditional); i++)
        if (condition & ~target->has[conditional[i]])
            target->has[conditional[i]] = 0;
    if (shape->narrow_accesses == NARROW_FUSED)
        target->has[OP_LOAD_SIGNED] = target->has[OP_LOAD];
    if (shape->no_select)
        target->has[OP_SELECT] = 0;
    target->has[OP_PTRADD] |= mask_of_width(target, shape->pointer_offset_bits, "PointerOffsetBits");
}
