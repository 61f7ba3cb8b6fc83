/* The shape of code that a target takes, beyond its types and operations. All zeros asks for nothing.
 * legalize/rules/shape/ has the rules. */
#ifndef TARGETS_CODE_SHAPE_H
#define TARGETS_CODE_SHAPE_H

#include <legalize/context.h>

#include <string.h>

enum block_params { PARAMS_ON_EDGES, PARAMS_AS_COPIES, PARAMS_IN_SLOTS };
enum narrow_accesses { NARROW_AS_NEEDED, NARROW_FUSED, NARROW_NEVER };

struct code_shape {
    uint32_t one_result, no_switch, no_select;
    uint32_t block_params;
    uint32_t int_tests, float_tests; /* bit n is set if it has test n; 0 for all */
    uint32_t condition_bits, shift_count_bits, pointer_offset_bits;
    uint32_t narrow_accesses;
    uint32_t inline_memory_bytes;
    uint32_t no_lifetimes;
    uint32_t va_list_bytes;
    uint32_t slots_in_entry, slot_align;
};

static inline bool asks_for_shape(const struct code_shape *shape)
{
    return memcmp(shape, &(const struct code_shape){0}, sizeof *shape) != 0;
}

/* The last step of finishing a target: refuses a shape that cannot be had, and adjusts `has`. */
void finish_code_shape(lgl_target *target);

#endif
