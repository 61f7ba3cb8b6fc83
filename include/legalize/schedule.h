/* Schedules: an order in which to emit a function, and the questions that an instruction selector asks about it.
 *
 * Glue ties two nodes so that nothing comes between them, as a carry flag needs. So a glued run counts as one node: it
 * is adjacent in the order, and it follows the operands of all its members. */
#ifndef LGL_SCHEDULE_H
#define LGL_SCHEDULE_H

#include <legalize/graph.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lgl_schedule lgl_schedule;

/* Takes linear time. Returns NULL, and names the nodes, if glue makes a cycle. Once the function is changed or freed,
 * the schedule can only be freed. */
LGL_API lgl_schedule *lgl_schedule_new(lgl_function *function);
/* NULL is allowed. */
LGL_API void lgl_schedule_free(lgl_schedule *schedule);

/* The blocks, the entry first and each after those that dominate it. */
LGL_API const lgl_block *lgl_schedule_blocks(lgl_schedule *schedule, size_t *count);
/* A block's nodes, each after its operands and the terminator last. Leaves are in no block. */
LGL_API const lgl_node *lgl_schedule_nodes(lgl_schedule *schedule, lgl_block block, size_t *count);

/* MAYBE: the search ran out of steps, or failed. */
typedef enum lgl_answer { LGL_NO = 0, LGL_YES = 1, LGL_MAYBE = 2 } lgl_answer;

/* Whether `earlier` must come before `later`, through operands, effects or glue. The search visits at most `max_steps`
 * nodes, unless that is 0. */
LGL_API lgl_answer lgl_is_predecessor(lgl_schedule *schedule, lgl_node earlier, lgl_node later, size_t max_steps);
/* Whether one instruction for both nodes would make a cycle: something must come after one and before the other. */
LGL_API lgl_answer lgl_merge_makes_cycle(lgl_schedule *schedule, lgl_node a, lgl_node b, size_t max_steps);

#ifdef __cplusplus
}
#endif

#endif
