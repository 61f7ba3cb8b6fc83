/* The function's own nodes, as the engine takes them in. */
#ifndef LEGALIZE_INPUT_H
#define LEGALIZE_INPUT_H

#include "legalize/engine/engine.h"

/* Makes every node of the function await admission. The target must have learnt all types. */
void engine_begin(struct engine *e);
/* Analyses all that are left, so that the worklist alone decides their order. */
void engine_admit_all(struct engine *e);
/* Admits this node and the next ones for as long as they are legal. Returns the first that is not, or 0. */
node_id engine_admit_legal(struct engine *e, node_id id);

/* The next node to admit, or 0. */
ALWAYS_INLINE node_id next_input(struct engine *e)
{
    while (e->admitted < e->input_count) {
        node_id id = e->input ? e->input[e->admitted] : e->admitted;
        e->admitted++;
        if (node_at(e->b.f, id)->op < OP_COUNT && !is_admitted(node_at(e->b.f, id)))
            return id;
    }
    return 0;
}

/* The next node that needs a rule, which is then Ready; or 0. The worklist must be empty. */
ALWAYS_INLINE node_id next_illegal_input(struct engine *e)
{
    lgl_function *f = e->b.f;
    node_id id = next_input(e);
    if (node_at(f, id)->block == NO_BLOCK || e->b.target->breakdowns.items[value_type(f, id)].action == ACTION_LEGAL)
        id = engine_admit_legal(e, id);
    if (id)
        node_at(f, id)->state = STATE_UNMERGED | STAGE_READY;
    return id;
}

#endif
