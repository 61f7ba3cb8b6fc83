/* The schedule: an order for the nodes of each block.
 *
 * The effects come first, along the terminator's chain, and each draws in the values that it needs. Then come the
 * values that only other blocks need, and the terminator's own operands. Debug values are put in at the very end, so
 * they cannot move anything else.
 *
 * A value does not sink below a call that followed it in the source, where a debugger may stop and ask for it. That is
 * so with or without debug information, which must not change the code. */
#include "dag/debug/debug.h"
#include "dag/order/walk.h"
#include "dag/text/format.h"

#include <string.h>

struct scheduler {
    lgl_function *f;
    struct node_walk walk;
    bool *follows_call;     /* by the head of a run: it depends on its block's invoke or tail call; NULL at first */
    uint32_t *prologue_end; /* by block: the position of the last node that must come first */
    uint32_t *position;     /* by node; room to work in until all blocks are listed */
    bool has_unwinding;     /* there may be a landing pad, an invoke or a tail call */
    bool has_effects;       /* without any, there is no second order to try */
    bool minds_pressure;
};

/* The node that gives an operand, if it is in the user's block; or 0. */
static node_id local_operand(const lgl_function *f, node_id user, uint32_t index)
{
    node_id node = node_of(f, operand(f, user, index));
    return node_at(f, node)->block == node_at(f, user)->block ? node : 0;
}

/* Whether code in its block, beyond the run itself, uses a glued run or a lone node. */
ALWAYS_INLINE bool is_needed_in_block(const struct scheduler *s, node_id head)
{
    const lgl_function *f = s->f;
    for (node_id member = head; member; member = s->walk.places[member].next)
        for (value v = member; v; v = node_at(f, v)->next_result)
            FOR_EACH_USE (f, use, v) {
                const struct node *user = node_at(f, use_at(f, use)->user);
                if (user->block == node_at(f, head)->block && user->op != OP_DEBUG_VALUE &&
                    head_of(&s->walk, use_at(f, use)->user) != head)
                    return true;
            }
    return false;
}

static node_id find_op(const lgl_function *f, struct node_span nodes, enum op op, enum op other_op)
{
    for (uint32_t i = 0; i < nodes.count; i++)
        if (node_at(f, nodes.nodes[i])->op == op || node_at(f, nodes.nodes[i])->op == other_op)
            return nodes.nodes[i];
    return 0;
}

static void visit_if_any(struct scheduler *s, node_id node)
{
    if (node)
        node_walk_visit(&s->walk, node);
}

/* Moves the call, and all that depends on it, behind the rest of the block that has just been listed. */
static void put_call_last(struct scheduler *s, node_id call, block_id block)
{
    struct node_walk *walk = &s->walk;
    uint32_t start = s->prologue_end[block];
    if (!s->follows_call)
        s->follows_call = SCRATCH_ZEROED(s->f->context, bool, s->f->nodes.count);
    s->follows_call[call] = true;
    for (uint32_t at = start; at < walk->count; at++)
        for (uint32_t i = 0; i < node_at(s->f, walk->listed[at])->operand_count; i++)
            if (s->follows_call[head_of(walk, local_operand(s->f, walk->listed[at], i))])
                s->follows_call[head_of(walk, walk->listed[at])] = true;
    node_id *late = SCRATCH(s->f->context, node_id, walk->count - start);
    uint32_t late_count = 0, kept = start;
    for (uint32_t at = start; at < walk->count; at++) {
        node_id node = walk->listed[at];
        bool is_late = s->follows_call[head_of(walk, node)] || node == block_at(s->f, block)->terminator;
        *(is_late ? &late[late_count++] : &walk->listed[kept++]) = node;
    }
    memcpy(walk->listed + kept, late, late_count * sizeof *late);
}

static bool calls_routine(const lgl_function *f, node_id call)
{
    const struct node *callee = node_at(f, operand(f, call, 1));
    return callee->op == OP_ADDRESS &&
           symbol_at(f->module, callee->detail)->flags & (SYMBOL_RUNTIME | SYMBOL_GENERATED);
}

bool is_stop(const lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    bool is_volatile_store = node->op == OP_STORE && (union access){.detail = node->detail}.is_volatile;
    if (!f->locations_are_in_order || !(node->op == OP_CALL || node->op == OP_FOREIGN || is_volatile_store))
        return false;
    return (node->op != OP_CALL || !calls_routine(f, id)) &&
           value_is_needed(f, result_at(f, id, result_count(f, id) - 1));
}

/* Each stop comes after the nodes with an earlier location, and before the others. */
static struct node_span sorted_around_stops(lgl_function *f, struct node_span nodes)
{
    uint32_t *stops_up_to = SCRATCH_ZEROED(f->context, uint32_t, f->location_count + 1);
    for (uint32_t i = 0; i < nodes.count; i++)
        stops_up_to[node_at(f, nodes.nodes[i])->location] |= is_stop(f, nodes.nodes[i]);
    for (uint32_t location = 1; location <= f->location_count; location++)
        stops_up_to[location] += stops_up_to[location - 1];
    uint32_t *keys = SCRATCH(f->context, uint32_t, nodes.count);
    for (uint32_t i = 0; i < nodes.count; i++)
        keys[i] = 2 * stops_up_to[node_at(f, nodes.nodes[i])->location] - is_stop(f, nodes.nodes[i]);
    return (struct node_span){
        sorted_by(f->context, nodes.nodes, nodes.count, keys, 2 * stops_up_to[f->location_count] + 1), nodes.count};
}

/* Such a user draws the node in, so the order in which the two were made counts for nothing. */
static bool has_user_before(const struct scheduler *s, node_id id, node_id stop)
{
    const lgl_function *f = s->f;
    FOR_EACH_RESULT (f, v, id)
        FOR_EACH_USE (f, use, v) {
            const struct node *user = node_at(f, use_at(f, use)->user);
            if (user->location < node_at(f, stop)->location && user->block == node_at(f, id)->block &&
                user->op != OP_DEBUG_VALUE && !op_is(user->op, TRAIT_TERMINATOR) && !is_stop(f, use_at(f, use)->user))
                return true;
        }
    return false;
}

static void visit_through_stops(struct scheduler *s, const struct block *block, struct node_span nodes)
{
    for (uint32_t i = 0, done = 0; i < nodes.count; i++) {
        if (!is_stop(s->f, nodes.nodes[i]))
            continue;
        for (uint32_t k = 0; k < node_at(s->f, nodes.nodes[i])->operand_count; k++)
            visit_if_any(s, local_operand(s->f, nodes.nodes[i], k));
        for (; done <= i; done++)
            if (nodes.nodes[done] != block->terminator && !is_listed(&s->walk, nodes.nodes[done]) &&
                (done == i || !has_user_before(s, nodes.nodes[done], nodes.nodes[i])))
                node_walk_visit(&s->walk, nodes.nodes[done]);
    }
}

/* Lists what nothing in the block needs, the oldest first. */
static void visit_loose_ends(struct scheduler *s, const struct block *block, struct node_span nodes)
{
    VECTOR(uint64_t) ends = {0};
    for (uint32_t i = 0; i < nodes.count; i++) {
        node_id node = nodes.nodes[i];
        if (!is_listed(&s->walk, node) && head_of(&s->walk, node) == node && !is_needed_in_block(s, node) &&
            node != block->terminator)
            SCRATCH_PUSH(s->f->context, ends, (uint64_t)node_at(s->f, node)->serial << 32 | node);
    }
    if (ends.count > 1 && !s->f->locations_are_in_order) /* or else they are in order already */
        sort_keys(ends.items, ends.count);
    for (uint32_t i = 0; i < ends.count; i++)
        node_walk_visit(&s->walk, (node_id)ends.items[i]);
}

/* A block that leads nowhere seldom has loose ends, so its terminator is tried alone first. */
static void visit_the_rest(struct scheduler *s, const struct block *block, struct node_span nodes, uint32_t start)
{
    uint32_t listed = s->walk.count;
    if (!block->successor_count)
        visit_if_any(s, block->terminator);
    if (s->walk.count - start == nodes.count)
        return;
    node_walk_forget(&s->walk, listed);
    visit_loose_ends(s, block, nodes);
    visit_if_any(s, block->terminator);
    /* Only a cycle can have kept a node from being listed by now. */
    for (uint32_t i = 0; s->walk.count - start < nodes.count && i < nodes.count; i++)
        node_walk_visit(&s->walk, nodes.nodes[i]);
}

/* `nodes` are the block's; if it may have stops, they are by serial between those. */
static void order_block(struct scheduler *s, block_id id, struct node_span nodes)
{
    lgl_function *f = s->f;
    const struct block *block = block_at(f, id);
    uint32_t start = s->walk.count;
    visit_if_any(s, block->entry);
    visit_if_any(s, block->params);
    if (s->has_unwinding)
        visit_if_any(s, find_op(f, nodes, OP_LANDING_PAD, OP_LANDING_PAD));
    s->prologue_end[id] = s->walk.count;
    if (f->locations_are_in_order)
        visit_through_stops(s, block, nodes);
    if (block->terminator)
        visit_if_any(s, local_operand(f, block->terminator, 0));
    visit_the_rest(s, block, nodes, start);
    if (s->walk.cycle.count)
        fail(f->context, LGL_ERROR_INVALID, "%s: %s", describe_place(f, id), describe_cycle(f, s->walk.cycle, NULL));
    if (s->minds_pressure && s->has_effects)
        relieve_pressure(&s->walk, start, s->prologue_end[id], s->position);
    node_id call = s->has_unwinding ? find_op(f, nodes, OP_INVOKE, OP_TAIL_CALL) : 0;
    if (call)
        put_call_last(s, call, id);
}

static void order_all_blocks(struct scheduler *s, const struct block_order *order, struct node_span nodes)
{
    lgl_function *f = s->f;
    if (order->count == 1) {
        order_block(s, 0, nodes);
        return;
    }
    uint32_t *ranks = SCRATCH(f->context, uint32_t, nodes.count);
    for (uint32_t i = 0; i < nodes.count; i++)
        ranks[i] = order->rank[node_at(f, nodes.nodes[i])->block];
    const node_id *sorted = sorted_by(f->context, nodes.nodes, nodes.count, ranks, order->count);
    uint32_t end = 0;
    for (uint32_t rank = 0; rank < order->count; rank++) {
        uint32_t start = end;
        while (end < nodes.count && node_at(f, sorted[end])->block == order->blocks[rank])
            end++;
        order_block(s, order->blocks[rank], (struct node_span){sorted + start, end - start});
    }
}

static uint32_t later_of(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* For each debug value, which come by rising location: the position of the node that it is to follow. */
static const uint32_t *debug_anchors(const struct scheduler *s, struct node_span debug)
{
    lgl_function *f = s->f;
    for (uint32_t at = s->walk.count; at--;) {
        node_id next = s->walk.places[s->walk.listed[at]].next;
        s->position[s->walk.listed[at]] = next ? s->position[next] : at + 1;
    }
    uint32_t *anchors = SCRATCH(f->context, uint32_t, debug.count);
    struct numbering variables = {.index.arena = &f->context->scratch}; /* apart for each block */
    uint32_t *latest = SCRATCH_ZEROED(f->context, uint32_t, debug.count);
    for (uint32_t i = 0; i < debug.count; i++) {
        node_id node = debug.nodes[i], chain = local_operand(f, node, 0);
        uint32_t ready = later_of(s->position[chain], s->position[local_operand(f, node, 1)]);
        block_id block = node_at(f, node)->block;
        uint64_t key = (uint64_t)block << 32 | debug_use_at(f, node_at(f, node)->detail).variable;
        uint32_t number = numbering_add(f->context, &variables, key);
        anchors[i] = latest[number] = later_of(later_of(ready, s->prologue_end[block]), latest[number]);
    }
    return anchors;
}

static void insert_debug_values(struct scheduler *s, struct node_span debug)
{
    lgl_function *f = s->f;
    uint32_t *locations = SCRATCH(f->context, uint32_t, debug.count);
    for (uint32_t i = 0; i < debug.count; i++)
        locations[i] = node_at(f, debug.nodes[i])->location;
    debug.nodes = sorted_by(f->context, debug.nodes, debug.count, locations, f->location_count + 1);
    const uint32_t *anchors = debug_anchors(s, debug);
    for (uint32_t i = 0; i < debug.count; i++)
        s->position[debug.nodes[i]] = anchors[i];
    debug.nodes = sorted_by(f->context, debug.nodes, debug.count, anchors, s->walk.count + 1);
    /* Merging from the back needs no second array. */
    node_id *listed = s->walk.listed;
    uint32_t plain = s->walk.count;
    s->walk.count += debug.count;
    for (uint32_t left = debug.count; left;) {
        node_id *place = &listed[plain + left - 1];
        *place = s->position[debug.nodes[left - 1]] >= plain ? debug.nodes[--left] : listed[--plain];
    }
}

/* Keeps those of all the nodes that are neither leaves nor debug values, and notes what kinds there are. */
static struct node_span pick_code(struct scheduler *s, node_id *nodes, id_list *debug)
{
    const struct node *slots = s->f->nodes.items;
    node_id *kept = nodes;
    for (const node_id *next = nodes, *end = nodes + s->f->node_count; next != end; next++) {
        enum op op = slots[*next].op;
        if (op == OP_DEBUG_VALUE) {
            SCRATCH_PUSH(s->f->context, *debug, *next);
        } else if (slots[*next].block != NO_BLOCK) {
            *kept++ = *next;
            if (op_is(op, TRAIT_CHAINED)) {
                s->has_unwinding |= op == OP_LANDING_PAD || op == OP_INVOKE || op == OP_TAIL_CALL;
                s->has_effects |= !op_is(op, TRAIT_TERMINATOR);
            }
        }
    }
    return (struct node_span){nodes, (uint32_t)(kept - nodes)};
}

static uint32_t list_nodes(lgl_function *f, const struct block_order *order, node_id *listed, uint32_t *position,
                           bool minds_pressure)
{
    lgl_context *context = f->context;
    struct scheduler s = {.f = f,
                          .walk = node_walk_new(f, listed, true),
                          .prologue_end = SCRATCH(context, uint32_t, order->count),
                          .minds_pressure = minds_pressure};
    s.position = position;
    node_id *nodes = f->locations_are_in_order || f->has_debug_values ? nodes_by_serial(f) : nodes_by_slot(f);
    id_list debug = {0};
    struct node_span code = pick_code(&s, nodes, &debug);
    order_all_blocks(&s, order, f->locations_are_in_order ? sorted_around_stops(f, code) : code);
    if (debug.count)
        insert_debug_values(&s, (struct node_span){debug.items, debug.count});
    return s.walk.count;
}

static struct schedule make_schedule(lgl_function *f, bool minds_pressure)
{
    lgl_context *context = f->context;
    struct block_order order = order_blocks(f);
    struct node_span *in_block = SCRATCH(context, struct node_span, order.count);
    node_id *listed = SCRATCH(context, node_id, f->node_count);
    uint32_t *position = SCRATCH_ZEROED(context, uint32_t, f->nodes.count);
    struct arena_mark mark = arena_mark(&context->scratch);
    uint32_t count = list_nodes(f, &order, listed, position, minds_pressure);
    arena_release(context, &context->scratch, mark);
    for (uint32_t at = 0; at < count; at++)
        for (value v = listed[at]; v; v = node_at(f, v)->next_result)
            position[v] = at + 1;
    for (uint32_t rank = order.count, end = count; rank--;) { /* a block starts with its entry */
        uint32_t start = position[block_at(f, order.blocks[rank])->entry] - 1;
        in_block[order.blocks[rank]] = (struct node_span){listed + start, end - start};
        end = start;
    }
    return (struct schedule){order, in_block, {listed, count}, position};
}

struct schedule schedule(lgl_function *f)
{
    return make_schedule(f, true);
}

struct schedule schedule_by_first_use(lgl_function *f)
{
    return make_schedule(f, false);
}
