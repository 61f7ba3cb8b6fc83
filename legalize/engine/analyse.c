/* The forward moves: finding what a New node waits for and whether it needs a rule, and making a node Processed.
 *
 * Analysis goes from a user to its operands. It gives a fresh serial, in that order, to each node that a rule made and
 * that is more than an operand of that step's others. So the output does not depend on the order in which the rule made
 * them, which C leaves to the compiler. */
#include "legalize/engine/records.h"

/* A deeper operand is analysed later, and its user waits for it. */
enum { DEEPEST_ANALYSIS = 100 };

static void analyse_operand(struct engine *e, node_id id, uint32_t depth);
static void analyse_parts(struct engine *e, node_id id, uint32_t depth);

ALWAYS_INLINE void wait_or_queue(struct engine *e, node_id id)
{
    struct node *node = node_at(e->b.f, id);
    if (!node->pass_words[WORD_UNPROCESSED])
        VECTOR_PUSH(e->b.context, e->worklist, id);
    set_stage(node, node->pass_words[WORD_UNPROCESSED] ? STAGE_WAITING : STAGE_READY);
}

void engine_classify(struct engine *e, node_id node)
{
    bool was_pending = is_pending(e->b.f, node);
    node_at(e->b.f, node)->pass_state &= (uint8_t)~MARK_PENDING;
    wait_or_queue(e, node);
    observe(e, EVENT_ANALYSED, node, was_pending, 0);
}

static NEVER_INLINE void release_users(struct engine *e, value v)
{
    FOR_EACH_USE (e->b.f, use, v) {
        node_id user = use_at(e->b.f, use)->user;
        if (stage_of(e->b.f, user) == STAGE_WAITING && !--node_at(e->b.f, user)->pass_words[WORD_UNPROCESSED])
            wait_or_queue(e, user);
    }
}

ALWAYS_INLINE void finish(struct engine *e, struct node *nodes, value v)
{
    do {
        nodes[v].pass_state |= STAGE_PROCESSED;
        if (UNLIKELY(nodes[v].pass_state & MARK_AWAITED))
            release_users(e, v);
        v = nodes[v].next_result;
    } while (v);
}

void engine_finish(struct engine *e, node_id node)
{
    finish(e, e->b.f->nodes.items, node);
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
            analyse_operand(e, node_of(f, v), depth + 1);
        else if (is_unanalysed(node_at(f, node_of(f, v))))
            VECTOR_PUSH(f->context, e->unanalysed, node_of(f, v));
        if (!is_processed(node_at(f, v))) {
            node_at(f, v)->pass_state |= MARK_AWAITED;
            unprocessed++;
        }
    }
    return unprocessed;
}

/* Counts the operands to wait for, and returns whether the node is legal. */
ALWAYS_INLINE bool survey(struct engine *e, node_id id, uint32_t depth, uint32_t *unprocessed)
{
    unsigned common;
    bool legal = is_legal(e->b.f, e->b.target, id, &common);
    *unprocessed = (common & STAGE_MASK) == STAGE_PROCESSED ? 0 : await_operands(e, id, depth);
    return legal;
}

void engine_survey(struct engine *e, node_id node)
{
    if (survey(e, node, 0, &node_at(e->b.f, node)->pass_words[WORD_UNPROCESSED]))
        node_at(e->b.f, node)->pass_state |= MARK_LEGAL;
}

ALWAYS_INLINE void renumber(struct engine *e, struct node *nodes, value v)
{
    do {
        nodes[v].serial = ++e->b.f->last_serial;
        v = nodes[v].next_result;
    } while (v);
}

/* A node that needs no rule and has nothing to wait for skips the worklist. */
ALWAYS_INLINE void analyse(struct engine *e, struct node *nodes, node_id id, uint32_t depth)
{
    uint32_t unprocessed = 0;
    bool legal = nodes[id].block == NO_BLOCK || survey(e, id, depth, &unprocessed);
    if (legal && !unprocessed) {
        finish(e, nodes, id);
        return;
    }
    nodes[id].pass_state |= legal ? MARK_LEGAL : 0;
    nodes[id].pass_words[WORD_UNPROCESSED] = unprocessed;
    wait_or_queue(e, id);
}

/* A value that the rule's answer names. If it was born Processed, it only needs its serial, once. */
ALWAYS_INLINE void analyse_named(struct engine *e, struct node *nodes, value v, uint32_t depth)
{
    if (is_processed(&nodes[v])) {
        uint32_t serial = nodes[v].serial;
        if (serial > e->serial_before_step && serial <= e->last_born_serial && serial > e->last_fixed_serial &&
            nodes[v].block != NO_BLOCK)
            renumber(e, nodes, node_of(e->b.f, v));
    } else if (nodes[v].pass_state & MARK_PARTS) {
        analyse_parts(e, v, depth);
    } else if (is_unanalysed(&nodes[node_of(e->b.f, v)])) {
        analyse_operand(e, node_of(e->b.f, v), depth);
    }
}

/* Completes the record of a `parts` node that a rule made. Those parts that may yet change go by their cells. */
static void analyse_parts(struct engine *e, node_id id, uint32_t depth)
{
    struct node *nodes = e->b.f->nodes.items;
    uint32_t *header = &e->records.items[nodes[id].pass_words[WORD_RECORD]];
    for (uint32_t *entry = header + 1, *end = entry + (*header >> HEADER_COUNT_SHIFT); entry < end; entry++) {
        struct node *part = &nodes[*entry];
        part->pass_state |= MARK_HELD;
        analyse_named(e, nodes, *entry, depth + 1);
        if (UNLIKELY(!is_processed(part))) {
            *entry = cell_of(e, *entry) | ENTRY_IS_CELL;
            *header |= HEADER_HAS_CELLS;
        }
    }
    finish(e, nodes, id);
    if (nodes[id].serial > e->last_fixed_serial)
        nodes[id].serial = ++e->b.f->last_serial;
    observe(e, EVENT_ANALYSED, id, 0, 0);
}

static void analyse_operand(struct engine *e, node_id id, uint32_t depth)
{
    struct node *nodes = e->b.f->nodes.items;
    if (nodes[id].op == OP_PARTS) {
        analyse_parts(e, id, depth);
        return;
    }
    analyse(e, nodes, id, depth);
    if (nodes[id].serial > e->last_fixed_serial)
        renumber(e, nodes, id);
    observe(e, EVENT_ANALYSED, id, 0, 0);
}

static NEVER_INLINE void analyse_the_rest(struct engine *e)
{
    for (uint32_t i = 0; i < e->unanalysed.count; i++)
        if (is_unanalysed(node_at(e->b.f, e->unanalysed.items[i])))
            analyse_operand(e, e->unanalysed.items[i], 0);
    e->unanalysed.count = 0;
}

void engine_analyse(struct engine *e, const value *values, uint32_t count)
{
    e->last_born_serial = e->b.f->last_serial;
    for (uint32_t i = 0; i < count; i++)
        analyse_named(e, e->b.f->nodes.items, values[i], 0);
    if (UNLIKELY(e->unanalysed.count))
        analyse_the_rest(e);
}

/* They come in the order of their slots, which is nearly always that of their dependence, so few have to wait. */
void engine_admit(struct engine *e, uint32_t queued)
{
    struct node *nodes = e->b.f->nodes.items;
    e->serial_before_step = e->b.f->last_serial;
    while (e->next_input < e->input_end && e->worklist.count < queued) {
        node_id id = e->next_input++;
        if (nodes[id].op >= OP_COUNT || !is_unanalysed(&nodes[id]) || nodes[id].serial > e->last_input_serial)
            continue;
        analyse(e, nodes, id, 0);
        observe(e, EVENT_ANALYSED, id, 0, 0);
    }
    if (UNLIKELY(e->unanalysed.count))
        analyse_the_rest(e);
}
