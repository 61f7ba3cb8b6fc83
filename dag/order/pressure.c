/* A second order for a block that keeps too many values alive.
 *
 * Loads are on the chain, so computing each value at its first use leaves a long sum of loads with all the loads first
 * and all the additions last. Here a node that combines two loaded values follows the latest effect that it depends on
 * instead. That is worse where a few values feed many stores, so both orders are measured and the better is kept. */
#include "dag/order/walk.h"

#include <string.h>

/* With fewer values alive on average, a block is left as it is. */
enum { COMFORTABLE_PRESSURE = 6 };

/* From each value's place to that of its last use, which is the block's end if another block uses it. */
static uint64_t total_lifetime(const lgl_function *f, struct node_span span, uint32_t *place)
{
    const struct node *nodes = f->nodes.items;
    const struct use *uses = f->uses.items;
    block_id block = nodes[span.nodes[0]].block;
    uint64_t total = 0;
    for (uint32_t at = span.count; at--;) {
        place[span.nodes[at]] = at;
        for (value v = span.nodes[at]; v; v = nodes[v].next_result) {
            uint32_t last = at;
            if (nodes[v].type == TYPE_CHAIN || nodes[v].type == TYPE_GLUE)
                continue;
            for (uint32_t use = nodes[v].first_use; use; use = uses[use].next) {
                const struct node *user = &nodes[uses[use].user];
                uint32_t used_at = user->block == block ? place[uses[use].user] : span.count;
                last = used_at > last && user->op != OP_DEBUG_VALUE ? used_at : last;
            }
            total += last - at;
        }
    }
    return total;
}

/* Raises the epoch of the node's run, which is 1 + the place of the latest effect that it depends on, or 0. Returns
 * whether the node takes two different values that depend on effects. */
static bool inherit_epoch(const struct node_walk *walk, node_id node, uint32_t *epoch)
{
    value first = 0;
    bool combines = false;
    for (uint32_t i = 0; i < node_at(walk->f, node)->operand_count; i++) {
        value v = operand(walk->f, node, i);
        uint32_t inherited = node_at(walk->f, v)->block == node_at(walk->f, node)->block ? epoch[head_of(walk, v)] : 0;
        if (inherited > epoch[head_of(walk, node)])
            epoch[head_of(walk, node)] = inherited;
        combines |= inherited && first && first != v;
        first = inherited ? v : first;
    }
    return combines;
}

/* The order in which to ask the walk for the nodes. One that stays near its users waits for the next stop. */
static const node_id *eager_requests(const struct node_walk *walk, struct node_span nodes, uint32_t *epoch)
{
    uint32_t *keys = SCRATCH(walk->f->context, uint32_t, nodes.count);
    for (uint32_t at = 0; at < nodes.count; at++) {
        bool is_effect = op_is(node_at(walk->f, nodes.nodes[at])->op, TRAIT_CHAINED);
        keys[at] = inherit_epoch(walk, nodes.nodes[at], epoch) || is_effect;
        if (is_effect)
            epoch[head_of(walk, nodes.nodes[at])] = at + 1;
    }
    for (uint32_t at = nodes.count, next_stop = nodes.count; at--;) {
        next_stop = is_stop(walk->f, nodes.nodes[at]) ? at + 1 : next_stop;
        keys[at] = keys[at] ? epoch[head_of(walk, nodes.nodes[at])] : next_stop;
    }
    return sorted_by(walk->f->context, nodes.nodes, nodes.count, keys, nodes.count + 1);
}

static void list_again(struct node_walk *walk, uint32_t start, const node_id *requests)
{
    uint32_t count = walk->count - start;
    node_walk_forget(walk, start);
    for (uint32_t i = 0; i < count; i++)
        node_walk_visit(walk, requests[i]);
}

void relieve_pressure(struct node_walk *walk, uint32_t start, uint32_t movable, uint32_t *by_node)
{
    lgl_context *context = walk->f->context;
    struct node_span block = {walk->listed + start, walk->count - start};
    struct node_span nodes = {walk->listed + movable, walk->count - movable};
    if (nodes.count < 2)
        return;
    uint64_t lazy = total_lifetime(walk->f, block, by_node);
    if (lazy <= (uint64_t)COMFORTABLE_PRESSURE * block.count)
        return;
    const node_id *before = arena_copy(context, &context->scratch, nodes.nodes, nodes.count * sizeof *nodes.nodes);
    for (uint32_t at = 0; at < block.count; at++)
        by_node[block.nodes[at]] = 0;
    list_again(walk, movable, eager_requests(walk, nodes, by_node));
    if (total_lifetime(walk->f, block, by_node) >= lazy)
        memcpy(walk->listed + movable, before, nodes.count * sizeof *before);
}
