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
    target_learn_types(e->b.target);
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
    if (UNLIKELY(target->breakdowns.count < f->context->types.all.count))
        target_learn_types(target);
    for (; next < end; next++)
        if (stage_of(f, *next) == STAGE_NEW)
            analyse(e, f, target, *next);
}

static void forget_earlier_run(lgl_function *f)
{
    slots_unpoison(f);
    for (node_id slot = 1; slot < f->nodes.count; slot++)
        node_at(f, slot)->cell = node_at(f, slot)->note = node_at(f, slot)->state = 0;
    slots_poison(f);
}

/* Sized once, from a guess at the output, so that little is copied or hashed again as it grows. */
static void prepare_tables(struct engine *e, uint64_t parts, uint32_t illegal)
{
    enum { MOST_GUESSED = 1 << 22, SMALL = 1 << 10 };
    lgl_function *f = e->b.f;
    uint32_t guess = (uint32_t)(parts < MOST_GUESSED ? parts : MOST_GUESSED);
    function_reserve(f, guess + guess / 4 - (illegal < guess ? illegal : guess) + 32);
    cse_rebuild(f, (size_t)f->node_count - illegal + guess + (size_t)3 * (guess < SMALL ? guess : SMALL));
    VECTOR_RESERVE(f->context, e->records, guess + illegal);
    VECTOR_RESERVE(f->context, e->cells, illegal / 4 + 1);
    VECTOR_PUSH(f->context, e->cells, (struct cell){0});
}

/* An input node with an illegal result is left out of CSE: it will be gone soon, and if it has a twin, their parts
 * merge. A `ret` may need a parameter that lowering the signature adds, so the function's parameters go first. */
void engine_analyse_function(struct engine *e)
{
    lgl_function *f = e->b.f;
    lgl_target *target = e->b.target;
    if (f->has_engine_marks)
        forget_earlier_run(f);
    f->has_engine_marks = true;
    bool lowers_params = e->source_signature && signature_at(f->context, e->source_signature)->param_count;
    node_id params = lowers_params ? block_at(f, 0)->params : 0;
    struct arena_mark mark = arena_mark(&f->context->scratch);
    const node_id *nodes = f->slots_reused ? nodes_by_serial(f) : NULL;
    uint64_t parts = 0;
    uint32_t illegal = 0;
    VECTOR_RESERVE(f->context, e->worklist, 32);
    target_learn_types(target);
    for (uint32_t i = 0, count = nodes ? f->node_count : f->nodes.count; i < count; i++) {
        node_id id = nodes ? nodes[i] : i;
        struct node *node = node_at(f, id);
        if (node->op >= OP_COUNT || id == params)
            continue;
        const struct breakdown *step = &target->breakdowns.items[node->type];
        if (step->action != ACTION_LEGAL && node->block != NO_BLOCK) {
            node->state = STATE_UNMERGED;
            parts += step->count;
            illegal++;
        }
        if (node->op == OP_LOAD || node->op == OP_STORE) /* each part needs an address and an offset too */
            parts += 2 * (uint64_t)(target->breakdowns.items[value_type(f, accessed_value(f, id))].count - 1);
        analyse(e, f, target, id);
    }
    arena_release(f->context, &f->context->scratch, mark);
    reverse_worklist(e, 0);
    if (params) {
        node_at(f, params)->note = 0;
        engine_classify(e, params);
    }
    prepare_tables(e, parts, illegal);
    /* The builder does for most new nodes what `analyse` would. The checker, the trace and a hook must see them all. */
    _Static_assert(COUNT_OF(target->first_masks) == SHORTCUT_TYPES, "the builder reads that many masks");
    f->shortcut =
        (struct shortcut){target->has, target->first_masks, e->is_observed || e->options.hook ? 0 : STAGE_PROCESSED};
}
