/* Whether two types unfold to the same infinite tree, by Hopcroft and Karp's method: assume that they do, then assume
 * the same of their elements, and so on. If no pair of labels differs, every assumption was true and they all merge.
 *
 * So the work of a comparison that succeeds is never repeated. That of one that fails would be, so when such work
 * outweighs the table, all twins are merged at once; from then on ids alone decide. */
#include "dag/types/composite.h"

/* About what merging all twins costs for each type and edge, in steps of a comparison. */
enum { STEPS_TO_PARTITION = 8 };

/* The assumptions are a union-find forest in the composites' own fields, and a list of those that have a parent. */
struct comparison {
    lgl_context *context;
    type_id first, last;
    uint64_t steps;
};

static type_id assumed_root(lgl_context *context, type_id type)
{
    while (type_form(context, type) != FORM_VALUE && composite_at(context, type)->assumed) {
        struct composite *composite = composite_at(context, type);
        type_id grandparent = composite_at(context, composite->assumed)->assumed;
        type = composite->assumed = grandparent ? grandparent : composite->assumed;
    }
    return type;
}

/* False if the two are plainly different. */
static bool assume_equal(struct comparison *comparison, type_id a, type_id b)
{
    lgl_context *context = comparison->context;
    comparison->steps++;
    a = assumed_root(context, a);
    b = assumed_root(context, b);
    if (a == b)
        return true;
    if (type_form(context, a) == FORM_VALUE || type_form(context, b) == FORM_VALUE ||
        !composites_look_alike(context, a, b))
        return false;
    composite_at(context, a)->assumed = b;
    composite_at(context, a)->next_assumed = TYPE_NONE;
    *(comparison->last ? &composite_at(context, comparison->last)->next_assumed : &comparison->first) = a;
    comparison->last = a;
    return true;
}

static bool assumptions_hold(struct comparison *comparison)
{
    lgl_context *context = comparison->context;
    for (type_id a = comparison->first; a; a = composite_at(context, a)->next_assumed) {
        type_id b = composite_at(context, a)->assumed;
        for (uint32_t i = 0; i < composite_at(context, a)->edge_count; i++)
            if (!assume_equal(comparison, type_element(context, a, i), type_element(context, b, i)))
                return false;
    }
    return true;
}

/* This only saves time, so without the memory for it comparisons simply go on as before. */
static void try_merging_twins(lgl_context *context)
{
    struct guard guard;
    context->types.wasted_steps = 0;
    if (GUARD_FAILED(context, &guard))
        return;
    type_merge_twins(context);
    guard_leave(context, &guard);
}

bool type_equal(lgl_context *context, type_id a, type_id b)
{
    struct type_table *table = &context->types;
    a = type_find(context, a);
    b = type_find(context, b);
    if (a == b || !table->may_hold_twins)
        return a == b;

    struct comparison comparison = {.context = context};
    bool equal = assume_equal(&comparison, a, b) && assumptions_hold(&comparison);
    for (type_id type = comparison.first; type; type = composite_at(context, type)->next_assumed) {
        if (equal)
            type_merge(context, type, composite_at(context, type)->assumed);
        composite_at(context, type)->assumed = TYPE_NONE;
    }
    table->wasted_steps += equal ? 0 : comparison.steps;
    if (table->wasted_steps / STEPS_TO_PARTITION > (uint64_t)table->all.count + table->edges.count)
        try_merging_twins(context);
    return equal;
}
