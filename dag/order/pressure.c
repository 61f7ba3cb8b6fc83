/* A second order for a block that keeps too many values alive.
 *
 * Loads are on the chain, so computing each value at its first use leaves a long sum of loads with all the loads first
 * and all the additions last. Here a node that combines two loaded values follows the latest effect that it depends on
 * instead. That is worse where a few values feed many stores, so both orders are measured and the better is kept. */
#include "dag/order/walk.h"

#include <string.h>

/* With fewer values alive on average, a block is left as it is. */
enum { COMFORTABLE_PRESSURE = 6 };

static bool is_data(const lgl_function *f, value v)
{
    return value_type(f, v) != TYPE_CHAIN && value_type(f, v) != TYPE_GLUE;
}

/* `place` is by node, and `end` is the place of any use in another block. */
static uint32_t last_use(const lgl_function *f, value v, const uint32_t *place, uint32_t end)
{
    uint32_t last = place[node_of(f, v)];
    FOR_EACH_USE (f, use, v) {
        const struct node *user = node_at(f, use_at(f, use)->user);
        uint32_t at = user->block == node_at(f, v)->block ? place[use_at(f, use)->user] : end;
        last = user->op != OP_DEBUG_VALUE && at > last ? at : last;
    }
    return last;
}

static uint64_t total_lifetime(const lgl_function *f, struct node_span nodes, uint32_t *place)
{
    uint64_t total = 0;
    for (uint32_t at = 0; at < nodes.count; at++)
        place[nodes.nodes[at]] = at;
    for (uint32_t at = 0; at < nodes.count; at++)
        FOR_EACH_RESULT (f, v, nodes.nodes[at])
            total += is_data(f, v) ? last_use(f, v, place, nodes.count) - at : 0;
    for (uint32_t at = 0; at < nodes.count; at++)
        place[nodes.nodes[at]] = 0;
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
        uint32_t inherited = epoch[walk->head[node_of(walk->f, v)]];
        if (inherited > epoch[walk->head[node]])
            epoch[walk->head[node]] = inherited;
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
            epoch[walk->head[nodes.nodes[at]]] = at + 1;
    }
    for (uint32_t at = nodes.count, next_stop = nodes.count; at--;) {
        next_stop = is_stop(walk->f, nodes.nodes[at]) ? at + 1 : next_stop;
        keys[at] = keys[at] ? epoch[walk->head[nodes.nodes[at]]] : next_stop;
    }
    for (uint32_t at = 0; at < nodes.count; at++)
        epoch[nodes.nodes[at]] = 0;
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
    uint64_t lazy = total_lifetime(walk->f, block, by_node);
    if (lazy <= (uint64_t)COMFORTABLE_PRESSURE * block.count)
        return;
    const node_id *before = arena_copy(context, &context->scratch, nodes.nodes, nodes.count * sizeof *nodes.nodes);
    list_again(walk, movable, eager_requests(walk, nodes, by_node));
    if (total_lifetime(walk->f, block, by_node) >= lazy)
        memcpy(walk->listed + movable, before, nodes.count * sizeof *before);
}
