/* The worklist: finding what a New node waits for and whether it needs a rule, and the loop that takes the Ready ones.
 *
 * Analysis goes from a user to its operands. It gives a fresh serial, in that order, to each node that a rule made and
 * that is more than an operand of that step's others. So the output does not depend on the order in which the rule made
 * them, which C leaves to the compiler. */
#include "legalize/engine/records.h"

/* A deeper operand is analysed later, and its user waits for it. */
enum { DEEPEST_ANALYSIS = 100 };

ALWAYS_INLINE void wait_or_queue(struct engine *e, node_id id, uint32_t unprocessed)
{
    set_stage(node_at(e->b.f, id), unprocessed ? STAGE_WAITING : STAGE_READY);
    if (unprocessed)
        notes_on(e, id)->unprocessed = unprocessed;
    else
        VECTOR_PUSH(e->b.context, e->worklist, id);
}

void engine_classify(struct engine *e, node_id node)
{
    bool was_pending = is_pending(e->b.f, node);
    node_at(e->b.f, node)->pass_state &= (uint8_t)~MARK_PENDING;
    wait_or_queue(e, node, notes_on(e, node)->unprocessed);
    observe(e, EVENT_ANALYSED, node, was_pending, 0);
}

NEVER_INLINE void release_users(struct engine *e, value v)
{
    FOR_EACH_USE (e->b.f, use, v) {
        node_id user = use_at(e->b.f, use)->user;
        if (stage_of(e->b.f, user) == STAGE_WAITING && !--e->notes.items[user].unprocessed)
            wait_or_queue(e, user, 0);
    }
}

/* Analyses the node's New operands, and counts those that it must wait for. */
static NEVER_INLINE uint32_t await_operands(struct engine *e, node_id id, uint32_t depth)
{
    const lgl_function *f = e->b.f;
    uint32_t unprocessed = 0;
    for (uint32_t i = 0; i < node_at(f, id)->operand_count; i++) {
        value v = operand(f, id, i);
        if (is_processed(node_at(f, v)))
            continue;
        if (is_unanalysed(node_at(f, node_of(f, v))) && depth < DEEPEST_ANALYSIS)
            analyse_made(e, node_of(f, v), depth + 1);
        else if (is_unanalysed(node_at(f, node_of(f, v))))
            VECTOR_PUSH(f->context, e->unanalysed, node_of(f, v));
        if (!is_processed(node_at(f, v))) {
            node_at(f, v)->pass_state |= MARK_AWAITED;
            unprocessed++;
        }
    }
    return unprocessed;
}

/* Returns how many operands it must wait for, and marks it if it is legal. */
ALWAYS_INLINE uint32_t survey(struct engine *e, struct node *node, node_id id, uint32_t depth)
{
    unsigned common;
    if (is_legal(e->b.f, e->b.target, id, &common))
        node->pass_state |= MARK_LEGAL;
    return common & STAGE_PROCESSED ? 0 : await_operands(e, id, depth);
}

void engine_survey(struct engine *e, node_id node)
{
    uint32_t unprocessed = survey(e, node_at(e->b.f, node), node, 0);
    notes_on(e, node)->unprocessed = unprocessed;
}

/* A leaf, or a node that needs no rule and has nothing to wait for, skips the worklist. */
ALWAYS_INLINE void analyse(struct engine *e, struct node *nodes, node_id id, uint32_t depth)
{
    uint32_t unprocessed = nodes[id].block == NO_BLOCK ? 0 : survey(e, &nodes[id], id, depth);
    if (!unprocessed && (nodes[id].pass_state & MARK_LEGAL || nodes[id].block == NO_BLOCK))
        engine_finish(e, nodes, id);
    else
        wait_or_queue(e, id, unprocessed);
}

static NEVER_INLINE void analyse_operand(struct engine *e, node_id id, uint32_t depth)
{
    struct node *nodes = e->b.f->nodes.items;
    analyse(e, nodes, id, depth);
    renumber(e, &nodes[id]);
    observe(e, EVENT_ANALYSED, id, 0, 0);
}

/* From the first part that is not Processed. Those that may yet change go by their cells. */
static NEVER_INLINE void analyse_other_parts(struct engine *e, node_id id, uint32_t depth, uint32_t *entry)
{
    struct node *nodes = e->b.f->nodes.items;
    uint32_t *header = &e->records.items[nodes[id].pass_word];
    for (const uint32_t *last = header + (*header >> HEADER_COUNT_SHIFT); entry <= last; entry++) {
        nodes[*entry].pass_state |= MARK_HELD;
        analyse_named(e, nodes, *entry, depth + 1);
        if (UNLIKELY(!is_processed(&nodes[*entry]))) {
            *entry = cell_of(e, *entry) | ENTRY_IS_CELL;
            *header |= HEADER_HAS_CELLS;
        }
    }
    engine_finish(e, nodes, id);
}

/* A `parts` node that a rule made waits for nothing. Analysis completes its record. */
void analyse_made(struct engine *e, node_id id, uint32_t depth)
{
    struct node *nodes = e->b.f->nodes.items;
    if (nodes[id].op != OP_PARTS) {
        analyse_operand(e, id, depth);
        return;
    }
    uint32_t *entry = &e->records.items[nodes[id].pass_word];
    for (const uint32_t *last = entry + (*entry >> HEADER_COUNT_SHIFT); entry++ < last;) {
        if (!is_processed(&nodes[*entry]) || nodes[id].pass_state & MARK_AWAITED) {
            analyse_other_parts(e, id, depth, entry);
            return;
        }
        nodes[*entry].pass_state |= MARK_HELD;
        analyse_named(e, nodes, *entry, depth);
    }
    set_stage(&nodes[id], STAGE_PROCESSED);
}

NEVER_INLINE void analyse_the_rest(struct engine *e)
{
    for (uint32_t i = 0; i < e->unanalysed.count; i++)
        if (is_unanalysed(node_at(e->b.f, e->unanalysed.items[i])))
            analyse_made(e, e->unanalysed.items[i], 0);
    e->unanalysed.count = 0;
}

/* They come in the order of their slots, which is nearly always that of their dependence, so few have to wait. */
ALWAYS_INLINE void admit(struct engine *e, uint32_t queued)
{
    struct node *nodes = e->b.f->nodes.items;
    e->serial_before_step = e->b.f->last_serial;
    node_id id = e->next_input;
    for (; id < e->input_end && e->worklist.count < queued; id++) {
        if (!is_unanalysed(&nodes[id]) || nodes[id].op >= OP_COUNT || nodes[id].serial > e->last_input_serial)
            continue;
        analyse(e, nodes, id, 0);
        observe(e, EVENT_ANALYSED, id, 0, 0);
    }
    e->next_input = id;
    if (UNLIKELY(e->unanalysed.count))
        analyse_the_rest(e);
}

void engine_admit(struct engine *e, uint32_t queued)
{
    admit(e, queued);
}

/* For --order=random: admits all that is left, and puts any Ready node on top. The parameters still go first. */
SELDOM static void shuffle_worklist(struct engine *e)
{
    if (e->worklist.count == 1 && e->worklist.items[0] == block_at(e->b.f, 0)->params)
        return;
    engine_admit(e, UINT32_MAX);
    if (!e->worklist.count)
        return;
    node_id *top = &e->worklist.items[e->worklist.count - 1];
    node_id *chosen = &e->worklist.items[random_next(&e->order_seed) % e->worklist.count];
    node_id node = *top;
    *top = *chosen;
    *chosen = node;
}

/* Of what a step has queued, the nodes that it made go first, so that the old one's users mostly find their parts legal
 * already. The order is by serial, since that of use lists depends on the order in which a rule built things. */
static NEVER_INLINE void order_queued(struct engine *e, uint32_t first)
{
    uint32_t count = e->worklist.count - first;
    uint64_t *keys = SCRATCH(e->b.context, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        node_id node = e->worklist.items[first + i];
        keys[i] = (uint64_t)(node_at(e->b.f, node)->serial - e->serial_before_step - 1) << 32 | node;
    }
    sort_keys(keys, count);
    for (uint32_t i = 0; i < count; i++)
        e->worklist.items[e->worklist.count - 1 - i] = (node_id)keys[i];
}

bool engine_run(struct engine *e, uint64_t most_steps)
{
    lgl_context *context = e->b.context;
    struct arena_mark mark = arena_mark(&context->scratch);
    uint64_t steps = 0;
    for (; steps < most_steps; steps++) {
        if (UNLIKELY(e->options.order == ORDER_RANDOM))
            shuffle_worklist(e);
        if (!e->worklist.count)
            admit(e, 1);
        if (!e->worklist.count)
            break;
        node_id node = VECTOR_POP(e->worklist);
        uint32_t queued = e->worklist.count;
        e->serial_before_step = e->b.f->last_serial;
        observe(e, EVENT_TAKE, node, 0, 0);
        if (node_at(e->b.f, node)->pass_state & MARK_LEGAL)
            engine_finish(e, e->b.f->nodes.items, node);
        else
            engine_rewrite(e, node);
        if (e->worklist.count > queued + 1)
            order_queued(e, queued);
        observe(e, EVENT_STEP_END, node, 0, 0);
        arena_release(context, &context->scratch, mark);
    }
    e->statistics->steps += steps;
    return steps == most_steps;
}
