/* The forward moves: finding what a New node waits for and whether it needs a rule, and making a node Processed.
 *
 * Analysis goes from a user to its operands. It gives each node that a rule made a fresh serial, in that order, so
 * nothing that follows depends on the order in which the rule made them. C leaves that to the compiler. */
#include "legalize/engine/records.h"

/* A deeper operand is analysed later, and its user waits for it. */
enum { DEEPEST_ANALYSIS = 100 };

static void analyse_operand(struct engine *e, node_id id, uint32_t depth);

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

/* For an operand that is not Processed yet. Returns whether that is still so once it is analysed. */
ALWAYS_INLINE bool must_wait_for(struct engine *e, value v, uint32_t depth)
{
    node_id node = node_of(e->b.f, v);
    if (is_unanalysed(node_at(e->b.f, node))) {
        if (depth < DEEPEST_ANALYSIS)
            analyse_operand(e, node, depth + 1);
        else
            VECTOR_PUSH(e->b.context, e->unanalysed, node);
    }
    if (is_processed(node_at(e->b.f, v)))
        return false;
    node_at(e->b.f, v)->pass_state |= MARK_AWAITED;
    return true;
}

/* Counts the operands to wait for, and returns whether the node is legal. */
ALWAYS_INLINE bool survey(struct engine *e, struct node *nodes, node_id id, uint32_t depth, uint32_t *unprocessed)
{
    const struct use *use = e->b.f->uses.items + nodes[id].operands;
    uint32_t masks = 0;
    *unprocessed = 0;
    for (uint32_t left = nodes[id].operand_count; left; left--, use++) {
        masks |= type_mask(e->b.target, nodes[use->value].type);
        if (!is_processed(&nodes[use->value]))
            *unprocessed += must_wait_for(e, use->value, depth);
    }
    return is_legal_given(e->b.f, e->b.target, id, masks);
}

void engine_survey(struct engine *e, node_id node)
{
    struct node *nodes = e->b.f->nodes.items;
    if (survey(e, nodes, node, 0, &nodes[node].pass_words[WORD_UNPROCESSED]))
        nodes[node].pass_state |= MARK_LEGAL;
}

ALWAYS_INLINE void renumber(struct engine *e, struct node *nodes, value v)
{
    if (nodes[v].serial <= e->last_fixed_serial)
        return;
    do {
        nodes[v].serial = ++e->b.f->last_serial;
        v = nodes[v].next_result;
    } while (v);
}

/* A node that needs no rule and has nothing to wait for skips the worklist. Most do. */
ALWAYS_INLINE void analyse(struct engine *e, node_id id, uint32_t depth)
{
    struct node *nodes = e->b.f->nodes.items;
    uint32_t unprocessed = 0;
    bool needs_rule = false;
    if (nodes[id].block != NO_BLOCK) {
        needs_rule = !survey(e, nodes, id, depth, &unprocessed);
        renumber(e, nodes, id);
    }
    if (needs_rule || unprocessed) {
        nodes[id].pass_state |= needs_rule ? 0 : MARK_LEGAL;
        nodes[id].pass_words[WORD_UNPROCESSED] = unprocessed;
        wait_or_queue(e, id);
    } else {
        finish(e, nodes, id);
    }
    observe(e, EVENT_ANALYSED, id, 0, 0);
}

/* A `parts` node that a rule made. Once its parts are analysed, those that may yet change go by their cells. */
static NEVER_INLINE void analyse_parts(struct engine *e, node_id id, uint32_t depth)
{
    struct node *nodes = e->b.f->nodes.items;
    uint32_t *header = &e->records.items[nodes[id].pass_words[WORD_RECORD]];
    for (uint32_t *entry = header + 1, *end = entry + (*header >> HEADER_COUNT_SHIFT); entry < end; entry++) {
        struct node *part = &nodes[*entry];
        part->pass_state |= MARK_HELD;
        if (is_processed(part))
            continue;
        if (is_unanalysed(&nodes[node_of(e->b.f, *entry)]))
            analyse_operand(e, node_of(e->b.f, *entry), depth + 1);
        if (UNLIKELY(!is_processed(part))) {
            *entry = cell_of(e, *entry) | ENTRY_IS_CELL;
            *header |= HEADER_HAS_CELLS;
        }
    }
    renumber(e, nodes, id);
    finish(e, nodes, id);
    observe(e, EVENT_ANALYSED, id, 0, 0);
}

static void analyse_operand(struct engine *e, node_id id, uint32_t depth)
{
    if (node_at(e->b.f, id)->op == OP_PARTS)
        analyse_parts(e, id, depth);
    else
        analyse(e, id, depth);
}

static NEVER_INLINE void analyse_the_rest(struct engine *e)
{
    for (uint32_t i = 0; i < e->unanalysed.count; i++)
        if (is_unanalysed(node_at(e->b.f, e->unanalysed.items[i])))
            analyse_operand(e, e->unanalysed.items[i], 0);
    e->unanalysed.count = 0;
}

void engine_analyse(struct engine *e, value v)
{
    node_id node = node_of(e->b.f, v);
    if (v && is_unanalysed(node_at(e->b.f, node)))
        analyse_operand(e, node, 0);
    if (e->unanalysed.count)
        analyse_the_rest(e);
}

/* They come in the order of their slots, which is nearly always that of their dependence, so few have to wait. */
void engine_admit(struct engine *e, uint32_t queued)
{
    const struct node *nodes = e->b.f->nodes.items;
    node_id id = e->next_input;
    for (; id < e->input_end && e->worklist.count < queued; id++)
        if (nodes[id].op < OP_COUNT && is_unanalysed(&nodes[id]) && nodes[id].serial <= e->last_input_serial)
            analyse(e, id, 0);
    e->next_input = id;
    if (UNLIKELY(e->unanalysed.count))
        analyse_the_rest(e);
}
