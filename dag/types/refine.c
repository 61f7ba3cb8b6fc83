/* Refining a placeholder. Every check comes before the merge, and the merge cannot fail, so a refusal changes no type.
 *
 * The merge cascades through the users whose elements become the same. Cycles that are equal only when unfolded never
 * get the same elements that way: they merge when something compares them (type_equal.c). Looking for them here would
 * walk a growing cycle once for each of its placeholders. */
#include "dag/types/composite.h"

/* A walk over what aggregates hold by value: inwards along elements, or outwards along uses. */
struct search {
    bool inwards;
    uint64_t mark;
    id_list edges; /* each stands for itself and the rest of its list */
};

static void reach(lgl_context *context, struct search *search, type_id type)
{
    struct composite *composite = composite_at(context, type);
    composite->mark = search->mark;
    if (search->inwards && composite->edge_count)
        SCRATCH_PUSH(context, search->edges, composite->first_edge);
    if (!search->inwards && composite->first_use)
        SCRATCH_PUSH(context, search->edges, composite->first_use);
}

/* The type across the next edge; void if that edge holds nothing by value. */
static type_id cross_edge(lgl_context *context, struct search *search)
{
    uint32_t id = VECTOR_POP(search->edges);
    struct edge edge = *edge_at(context, id);
    const struct composite *owner = composite_at(context, edge.owner);
    if (search->inwards && id + 1 < owner->first_edge + owner->edge_count)
        SCRATCH_PUSH(context, search->edges, id + 1);
    if (!search->inwards && edge.next_use)
        SCRATCH_PUSH(context, search->edges, edge.next_use);
    return form_is_aggregate(owner->form) ? type_find(context, search->inwards ? edge.element : edge.owner) : TYPE_NONE;
}

/* Searches from both ends in turn until either runs out, so a long nest is cheap in any order of refinement. */
static bool holds_by_value(lgl_context *context, type_id aggregate, type_id opaque)
{
    struct search searches[2] = {{.inwards = true, .mark = context->types.last_mark + 1},
                                 {.inwards = false, .mark = context->types.last_mark + 2}};
    context->types.last_mark += 2;
    reach(context, &searches[0], aggregate);
    reach(context, &searches[1], opaque);
    for (unsigned turn = 0; searches[turn].edges.count; turn ^= 1) {
        type_id type = cross_edge(context, &searches[turn]);
        if (type_form(context, type) == FORM_VALUE)
            continue;
        uint64_t mark = composite_at(context, type)->mark;
        if (mark == searches[turn ^ 1].mark)
            return true;
        if (mark != searches[turn].mark && form_is_aggregate(type_form(context, type)))
            reach(context, &searches[turn], type);
    }
    return false;
}

static void check_is_placeholder(lgl_context *context, type_id opaque)
{
    if (type_form(context, opaque) != FORM_OPAQUE)
        fail(context, LGL_ERROR_INVALID, "cannot refine %s: it is not an opaque type", type_name(context, opaque));
    if (type_find(context, opaque) != opaque)
        fail(context, LGL_ERROR_INVALID, "cannot refine an opaque type twice: it is already refined to %s",
             type_name(context, type_find(context, opaque)));
}

static void check_definition(lgl_context *context, type_id opaque, type_id definition)
{
    if (definition == opaque)
        fail(context, LGL_ERROR_INVALID, "cannot refine an opaque type to itself");
    unsigned roles = composite_at(context, opaque)->roles;
    const char *role = type_unfit_role(context, definition, roles);
    if (role)
        fail(context, LGL_ERROR_INVALID, "cannot refine an opaque type to %s, which is not a value: it is used as %s",
             type_name(context, definition), role);
    if (roles & ROLE_MEMBER && form_is_aggregate(type_form(context, definition)) &&
        holds_by_value(context, definition, opaque))
        fail(context, LGL_ERROR_INVALID,
             "cannot refine an opaque type to %s, which would hold itself by value: use a pointer to it",
             type_name(context, definition));
}

void type_refine(lgl_context *context, type_id opaque, type_id definition)
{
    check_is_placeholder(context, opaque);
    check_definition(context, opaque, type_find(context, definition));
    context->types.may_hold_twins |= composite_at(context, opaque)->use_count != 0;
    type_merge(context, opaque, definition);
}
