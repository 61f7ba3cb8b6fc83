/* A depth-first walk over operands that lists each node after all that it needs, and each glued run whole. */
#ifndef DAG_ORDER_WALK_H
#define DAG_ORDER_WALK_H

#include "dag/order.h"

/* An open run: the member by which the walk came to it, and how far its operands have been followed. */
struct visit {
    node_id entered, member;
    uint32_t next_operand;
};

struct node_walk {
    lgl_function *f;
    bool stays_in_block;
    node_id *head;  /* by node: the first of its glued run, or itself */
    uint8_t *state; /* by node */
    VECTOR(struct visit) stack;
    node_id *listed;
    uint32_t count;
    struct node_span cycle; /* once there is one, the walk does no more */
};

/* `listed` needs room for every node. */
struct node_walk node_walk_new(lgl_function *f, node_id *listed, bool stays_in_block);
/* Lists the node, unless it is listed already. */
void node_walk_visit(struct node_walk *walk, node_id node);

/* The member that follows this one in its glued run, or 0. */
static inline node_id next_member(const struct node_walk *walk, node_id member)
{
    node_id next = glued_after(walk->f, member);
    return next && walk->head[next] == walk->head[member] && walk->head[next] != next ? next : 0;
}

#endif
