/* A depth-first walk over operands that lists each node after all that it needs, and each glued run whole. */
#ifndef DAG_ORDER_WALK_H
#define DAG_ORDER_WALK_H

#include "dag/order/order.h"

/* An open run: the member by which the walk came to it, and how far its operands have been followed. */
struct visit {
    node_id entered, member;
    uint32_t next_use, end_use;
};

enum { WALK_UNSEEN, WALK_OPEN, WALK_SCANNED, WALK_LISTED };

struct node_walk {
    lgl_function *f;
    bool stays_in_block;
    struct walk_place {
        node_id head; /* the first of its glued run, or itself */
        node_id next; /* the member that follows it there, or 0 */
        uint32_t state;
    } *places; /* by value; a later result's has only the head */
    struct visit *stack;
    node_id *listed;
    uint32_t count;
    struct node_span cycle; /* once there is one, the walk does no more */
};

/* `listed` needs room for every node. */
struct node_walk node_walk_new(lgl_function *f, node_id *listed, bool stays_in_block);
/* Lists the node, unless it is listed already. */
void node_walk_visit(struct node_walk *walk, node_id node);

/* Takes back all but the first `kept` nodes, so that they can be listed again. */
void node_walk_forget(struct node_walk *walk, uint32_t kept);

/* A call or the like that the program makes, as against a routine that a rule calls. */
bool is_stop(const lgl_function *f, node_id id);

/* Reorders the block that has just been listed from `start`, if that keeps fewer values alive. Its effects keep their
 * order, and nodes before `movable` their places. `by_node` is room to work in. */
void relieve_pressure(struct node_walk *walk, uint32_t start, uint32_t movable, uint32_t *by_node);

static inline node_id head_of(const struct node_walk *walk, value v)
{
    return walk->places[v].head;
}

static inline bool is_listed(const struct node_walk *walk, node_id node)
{
    return walk->places[node].state == WALK_LISTED;
}

#endif
