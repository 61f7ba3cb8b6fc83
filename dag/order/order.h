/* Orders of blocks and nodes, dominators, and what must come before what.
 *
 * A glued run counts as one node throughout: it is adjacent, and follows the operands of all its members. Results are
 * in the scratch arena, and hold until the graph changes. None of them depends on a slot's index. */
#ifndef DAG_ORDER_H
#define DAG_ORDER_H

#include "dag/graph/graph.h"

struct block_order {
    const block_id *blocks; /* all of them: the reachable ones in reverse post-order, then the others */
    const uint32_t *rank;   /* by block: its place in `blocks` */
    uint32_t count, reachable_count;
};

struct block_order order_blocks(lgl_function *f);

struct dominators {
    struct block_order order;
    const block_id *parent;       /* by block: its immediate dominator; NO_BLOCK for the entry and the unreachable */
    const uint32_t *first, *size; /* by block: the range that its subtree takes in a pre-order */
};

struct dominators dominators_of(lgl_function *f);
/* A block dominates itself. One that cannot be reached is dominated by all that precede it in the order. */
bool dominates(const struct dominators *dominators, block_id above, block_id below);

struct node_span {
    const node_id *nodes;
    uint32_t count;
};

/* Every node but the leaves, used or not, after its operands. In a block:
 *   - `entry`, `params` and `landing_pad` come first, and the terminator last;
 *   - an `invoke` or `tail_call` follows all that does not depend on it;
 *   - a `debug_value` comes as early as its operands allow, but not inside a glued run, nor ahead of one with the same
 *     variable and a lower location. The other nodes are in the same order without it;
 *   - if `locations_are_in_order`, a call or a volatile store follows all that has a lower location;
 *   - anything else is near its first use, unless following the loads that it combines keeps fewer values alive. */
struct schedule {
    struct block_order order;
    const struct node_span *in_block; /* by block */
    struct node_span all;             /* those spans, in the order of the blocks */
    const uint32_t *position;         /* by value or node: 1 + its node's place in `all`; 0 for a leaf */
};

/* Takes linear time. Fails, naming the nodes, if there is a cycle or glue that no order can keep adjacent. */
struct schedule schedule(lgl_function *f);
/* The same with no regard for how many values are alive. Text is printed in this order, because a function that is
 * made again in it has the same one. */
struct schedule schedule_by_first_use(lgl_function *f);

/* The nodes around a cycle, each needing the next, or none. Glue counts, and blocks do not. */
struct node_span find_cycle(lgl_function *f);
/* What is wrong with such nodes. `names`, by node, may be NULL or hold NULLs: a node is then named by its serial. */
const char *describe_cycle(lgl_function *f, struct node_span cycle, const char *const *names);

/* The node whose glue this one takes, and the node that takes this one's; or 0. Glue is always the last operand. */
node_id glued_before(const lgl_function *f, node_id node);
node_id glued_after(const lgl_function *f, node_id node);

enum answer { ANSWER_NO, ANSWER_YES, ANSWER_MAYBE };

/* A search costs only the steps that it takes, and leaves nothing in the scratch arena. */
struct search {
    lgl_function *f;
    const uint32_t *position; /* a schedule's, to prune by; or NULL */
    uint32_t max_steps;       /* nodes to visit before the answer is "maybe"; 0 for no limit */
    bool glue_blind;          /* a deliberate fault: glue is taken for an ordinary operand */
};

/* Whether operands and glue put `earlier` before `later` in every order. A node does not precede itself. */
enum answer is_predecessor(const struct search *search, node_id earlier, node_id later);
/* Whether no order would be left if one node did the work of both, as when a load folds into its user. */
enum answer merge_makes_cycle(const struct search *search, node_id a, node_id b);

#endif
