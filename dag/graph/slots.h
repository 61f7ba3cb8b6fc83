/* Slots, use lists and the CSE table: the primitives under making, replacing and deleting nodes. */
#ifndef DAG_SLOTS_H
#define DAG_SLOTS_H

#include "dag/graph/graph.h"

static inline void use_link(lgl_function *f, uint32_t id, value v)
{
    struct use *use = use_at(f, id);
    uint32_t head = node_at(f, v)->first_use;
    use->value = v;
    use->previous = 0;
    use->next = head;
    use_at(f, head)->previous = id; /* use 0 is a dummy that takes these writes */
    node_at(f, v)->first_use = id;
}

static inline void use_unlink(lgl_function *f, uint32_t id)
{
    const struct use *use = use_at(f, id);
    use_at(f, use->next)->previous = use->previous;
    *(use->previous ? &use_at(f, use->previous)->next : &node_at(f, use->value)->first_use) = use->next;
}

void cse_rebuild(lgl_function *f);

static inline void cse_restore(lgl_function *f)
{
    if (UNLIKELY(f->cse_dropped))
        cse_rebuild(f);
}

void cse_remove(lgl_function *f, node_id node);
/* Puts a node in the table, unless it has a twin there; then returns the twin. */
node_id cse_insert(lgl_function *f, node_id id);
/* The same for one that has not just left it, and so needs room. `is_done`: it is known to be legal, and its
 * operands done. */
node_id cse_admit(lgl_function *f, node_id id, bool is_done);

/* Deletes a node that is out of the CSE table, and tells the listeners. */
void node_destroy(lgl_function *f, node_id node, node_id twin);

#endif
