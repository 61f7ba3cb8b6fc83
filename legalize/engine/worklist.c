/* The worklist: finding what a New node waits for and whether it needs a rule, and the loop over the Ready ones. */
#include "legalize/engine/records.h"

/* A deeper operand is analysed later, and its user waits for it. */
enum { DEEPEST_ANALYSIS = 100 };

void engine_queue(struct engine *e, node_id node, uint32_t unprocessed)
{
    set_stage(node_at(e->b.f, node), unprocessed ? STAGE_WAITING : STAGE_READY);
    if (unprocessed)
        notes_on(e, node)->unprocessed = unprocessed;
    else
        VECTOR_PUSH(e->b.context, e->worklist, node);
}

NEVER_INLINE void release_users(struct engine *e, value v)
{
    FOR_EACH_USE (e->b.f, use, v) {
        node_id user = use_at(e->b.f, use)->user;
        if (stage_of(e->b.f, user) == STAGE_WAITING && !--e->notes.items[user].unprocessed)
            engine_queue(e, user, 0);
    }
}

ALWAYS_INLINE void finish(struct engine *e, struct node *nodes, node_id node)
{
    for (value v = node; v; v = nodes[v].next_result)
        finish_value(e, nodes, v);
}

uint32_t await_value(struct engine *e, value v)
{
    node_at(e->b.f, v)->pass_state |= MARK_AWAITED * !is_processed(node_at(e->b.f, v));
    return !is_processed(node_at(e->b.f, v));
}

/* Returns how many it must wait for. */
static NEVER_INLINE uint32_t analyse_operands(struct engine *e, node_id id, uint32_t depth)
{
    uint32_t unprocessed = 0;
    for (uint32_t i = 0; i < node_at(e->b.f, id)->operand_count; i++) {
        value v = operand(e->b.f, id, i);
        if (depth >= DEEPEST_ANALYSIS)
            VECTOR_PUSH(e->b.context, e->unanalysed, v);
        else if (!is_processed(node_at(e->b.f, v)))
            engine_analyse(e, v, depth + 1);
        unprocessed += await_value(e, v);
    }
    return unprocessed;
}

/* Makes a New node Waiting or Processed, or else returns true: it is for the caller to make Ready. */
ALWAYS_INLINE bool analyse_unless_ready(struct engine *e, struct node *nodes, node_id id, uint32_t depth)
{
    unsigned common;
    bool legal = is_legal(e->b.f, e->b.target, id, &common);
    uint32_t unprocessed = common & STAGE_PROCESSED ? 0 : analyse_operands(e, id, depth);
    if (UNLIKELY(unprocessed)) {
        nodes[id].pass_state |= legal ? MARK_LEGAL : 0;
        engine_queue(e, id, unprocessed);
    } else if (legal) {
        finish(e, nodes, id);
    }
    return !legal && !unprocessed;
}

/* A `parts` node waits for nothing. Instead, its parts that may yet change go by their cells from now on. */
static void complete_record(struct engine *e, struct node *nodes, node_id id, uint32_t depth)
{
    uint32_t *entry = &e->records.items[nodes[id].pass_word];
    for (uint32_t left = *entry++ >> HEADER_COUNT_SHIFT; left; left--, entry++) {
        engine_analyse(e, *entry, depth + 1);
        if (!is_processed(&nodes[*entry]))
            *entry = cell_of(e, *entry) | ENTRY_IS_CELL;
    }
    finish(e, nodes, id);
}

void engine_analyse(struct engine *e, value v, uint32_t depth)
{
    struct node *nodes = e->b.f->nodes.items;
    node_id id = node_of(e->b.f, v);
    if (!is_unanalysed(&nodes[id]))
        return;
    if (nodes[id].op == OP_PARTS)
        complete_record(e, nodes, id, depth);
    else if (analyse_unless_ready(e, nodes, id, depth))
        engine_queue(e, id, 0);
    observe(e, nodes[id].serial > e->last_input_serial ? EVENT_MADE : EVENT_ADMIT, id, 0, 0);
}

NEVER_INLINE void analyse_the_rest(struct engine *e)
{
    for (uint32_t i = 0; i < e->unanalysed.count; i++)
        engine_analyse(e, e->unanalysed.items[i], 0);
    e->unanalysed.count = 0;
}

/* Admits the function's next node, and returns it if a rule can take it at once. They come in the order of their slots,
 * which is nearly always that of their dependence, so few have to wait. */
ALWAYS_INLINE node_id admit(struct engine *e, struct node *nodes)
{
    node_id id = e->next_input++;
    if (!is_unanalysed(&nodes[id]) || nodes[id].op >= OP_COUNT || nodes[id].serial > e->last_input_serial)
        return 0;
    bool is_ready = analyse_unless_ready(e, nodes, id, 0);
    if (is_ready)
        nodes[id].pass_state |= STAGE_READY;
    else if (UNLIKELY(e->unanalysed.count))
        analyse_the_rest(e);
    observe(e, EVENT_ADMIT, id, 0, 0);
    return is_ready ? id : 0;
}

void engine_admit_all(struct engine *e)
{
    while (e->next_input < e->input_end) {
        node_id node = admit(e, e->b.f->nodes.items);
        if (node)
            engine_queue(e, node, 0);
    }
}

/* For --order=random: admits all that is left, and takes any Ready node, or 0. The parameters still go first. */
SELDOM static node_id take_any(struct engine *e)
{
    if (e->worklist.count != 1 || e->worklist.items[0] != block_at(e->b.f, 0)->params)
        engine_admit_all(e);
    if (!e->worklist.count)
        return 0;
    node_id *chosen = &e->worklist.items[random_next(&e->options.seed) % e->worklist.count], node = *chosen;
    *chosen = VECTOR_POP(e->worklist);
    return node;
}

ALWAYS_INLINE node_id take_next(struct engine *e, struct node *nodes)
{
    while (!e->worklist.count && e->next_input < e->input_end) {
        node_id node = admit(e, nodes);
        if (node)
            return node;
    }
    return e->worklist.count ? VECTOR_POP(e->worklist) : 0;
}

/* Of what a step has queued, the nodes that it made go first, so that the old one's users mostly find their parts legal
 * already. Each kind goes by serial; the subtraction wraps the older ones round to the end. */
static NEVER_INLINE void order_queued(struct engine *e, uint32_t first)
{
    uint32_t count = e->worklist.count - first, *queued = e->worklist.items + first;
    uint64_t *keys = SCRATCH(e->b.context, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint64_t)(node_at(e->b.f, queued[i])->serial - e->serial_before_step - 1) << 32 | queued[i];
    sort_keys(keys, count);
    for (uint32_t i = 0; i < count; i++)
        queued[count - 1 - i] = (node_id)keys[i];
}

bool engine_run(struct engine *e, uint64_t most_steps)
{
    struct arena_mark mark = arena_mark(&e->b.context->scratch);
    uint64_t left = most_steps;
    for (; left; left--) {
        struct node *nodes = e->b.f->nodes.items;
        e->serial_before_step = e->b.f->last_serial;
        node_id node = UNLIKELY(e->options.order == ORDER_RANDOM) ? take_any(e) : take_next(e, nodes);
        if (!node)
            break;
        uint32_t queued = e->worklist.count;
        observe(e, EVENT_TAKE, node, 0, 0);
        if (UNLIKELY(nodes[node].pass_state & MARK_LEGAL))
            finish(e, nodes, node);
        else
            engine_rewrite(e, node);
        if (e->worklist.count > queued + 1)
            order_queued(e, queued);
        observe(e, EVENT_STEP_END, node, 0, 0);
        arena_release(e->b.context, &e->b.context->scratch, mark);
    }
    e->statistics->steps += most_steps - left;
    return !left;
}
