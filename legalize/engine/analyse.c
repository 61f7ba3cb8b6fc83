/* Analysis: finding what each node waits for, and whether it needs a rule. */
#include "legalize/engine/engine.h"

void engine_release_users(struct engine *e, value v)
{
    struct node *nodes = e->b.f->nodes.items;
    const struct use *uses = e->b.f->uses.items;
    for (uint32_t u = nodes[v].first_use; u; u = uses[u].next) {
        struct node *user = &nodes[uses[u].user];
        if ((user->state & STAGE_MASK) == STAGE_WAITING && !--user->note)
            engine_classify(e, uses[u].user);
    }
}

/* Returns whether it is legal. */
ALWAYS_INLINE bool survey(lgl_function *f, const lgl_target *target, node_id id)
{
    struct node *nodes = f->nodes.items;
    struct node *node = &nodes[id];
    node->note = 0;
    if (!node->operand_count)
        return node->block == NO_BLOCK || is_legal_with(f, target, id, 0);
    const struct breakdown *breakdowns = target->breakdowns.items;
    uint32_t masks = 0;
    for (const struct use *use = use_at(f, node->operands), *end = use + node->operand_count; use < end; use++) {
        struct node *used = &nodes[use->value];
        masks |= breakdowns[used->type].mask;
        if (~used->state & STAGE_PROCESSED) {
            used->state |= MARK_AWAITED;
            node->note++;
        }
    }
    return is_legal_with(f, target, id, masks);
}

void engine_survey(struct engine *e, node_id node)
{
    if (survey(e->b.f, e->b.target, node))
        node_at(e->b.f, node)->state |= MARK_LEGAL;
}

/* A legal node with nothing to wait for is done at once, which spares most new nodes the worklist. */
ALWAYS_INLINE void analyse(struct engine *e, lgl_function *f, const lgl_target *target, node_id id)
{
    struct node *node = node_at(f, id);
    if (survey(f, target, id)) {
        node->state |= MARK_LEGAL;
        if (!node->note) {
            mark_processed(e, id);
            return;
        }
    }
    engine_classify(e, id);
}

void engine_analyse_made(struct engine *e)
{
    lgl_function *f = e->b.f;
    lgl_target *target = e->b.target;
    const node_id *next = e->made.items + e->analysed;
    const node_id *end = e->made.items + e->made.count;
    e->analysed = e->made.count;
    for (const node_id *node = next; UNLIKELY(e->options.check) && node < end; node++)
        check_made(e, *node);
    for (; next < end; next++)
        if (stage_of(f, *next) == STAGE_NEW)
            analyse(e, f, target, *next);
}

void engine_analyse(struct engine *e, node_id node)
{
    analyse(e, e->b.f, e->b.target, node);
}
