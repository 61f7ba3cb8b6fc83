/* Walking a scheduled function cheaply. A code generator gets two flat arrays, and needs lgl_read only for what they
 * leave out, such as an access, a name or a wide constant. A value goes by its index, as lgl_value_index gives it. */
#ifndef LGL_WALK_H
#define LGL_WALK_H

#include <legalize/schedule.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lgl_instruction {
    lgl_node node; /* for lgl_read */
    lgl_op op;
    uint32_t flags;
    uint32_t operand_count, result_count;
    const uint32_t *values; /* its operands, and then its results */
} lgl_instruction;

typedef struct lgl_value_info {
    lgl_value value;
    lgl_type type;
    uint64_t bits; /* the lowest word of a const; the detail of a test, a lane or a scale; or else 0 */
    lgl_op op;     /* of the node that gives it */
} lgl_value_info;

/* The nodes of lgl_schedule_nodes, in the same order. Both arrays last as long as the schedule; NULL is a failure. */
LGL_API const lgl_instruction *lgl_schedule_instructions(lgl_schedule *schedule, lgl_block block, size_t *count);
/* By index, up to the function's bound. Only the entries of values that the function has mean anything. */
LGL_API const lgl_value_info *lgl_schedule_values(lgl_schedule *schedule);

#ifdef __cplusplus
}
#endif

#endif
