/* Random shapes of code, for a random target. */
#ifndef TESTS_FUZZ_SHAPES_H
#define TESTS_FUZZ_SHAPES_H

#include "tests/fuzz/dice.h"

/* One of the target's integers, or none. */
static inline uint32_t random_width(const lgl_target *target, struct dice *dice)
{
    const struct type *type = type_at(target->context, target->legal[roll(dice, target->legal_count)]);
    return type->kind == KIND_INT && !type->lanes && type->bits >= 8 ? type->bits : 0;
}

/* An access to the word around some bytes is left out, since the evaluator holds each to its own bytes. */
static inline void choose_code_shape(lgl_target *target, struct dice *dice)
{
    static const uint32_t int_tests[] = {0, 1 << TEST_SLT, 1 << TEST_UGE, 1 << TEST_EQ | 1 << TEST_ULT | 1 << TEST_SGT};
    static const uint32_t float_tests[] = {0, 1 << TEST_EQ | 1 << TEST_ULT, 1 << TEST_ULT | 1 << TEST_ULE,
                                           1 << TEST_SLE | 1 << TEST_UNORDERED};
    struct code_shape *shape = &target->shape;
    shape->no_switch = roll(dice, 2);
    shape->no_select = roll(dice, 2);
    shape->block_params = roll(dice, PARAMS_IN_SLOTS + 1);
    shape->float_tests = PICK(dice, float_tests);
    shape->condition_bits = random_width(target, dice);
    shape->shift_count_bits = random_width(target, dice);
    shape->narrow_accesses = roll(dice, NARROW_FUSED + 1);
    shape->inline_memory_bytes = 16 * roll(dice, 3);
    shape->slots_in_entry = roll(dice, 2);
    if (target_lists(target, type_int(target->context, target->pointer_bits))) {
        shape->int_tests = PICK(dice, int_tests);
        shape->pointer_offset_bits = random_width(target, dice);
    }
}

#endif
