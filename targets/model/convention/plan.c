/* Which signatures need a plan, and the plans that a target has made. */
#include "targets/model/convention/planner.h"
#include "targets/model/data_layout.h"

static bool are_types_held(lgl_target *target, const struct param *params, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!target_holds(target, params[i].type))
            return false;
    return true;
}

static bool has_legal_types(lgl_target *target, const struct signature *s)
{
    return are_types_held(target, s->params, s->param_count) && are_types_held(target, s->results, s->result_count);
}

/* A backend places legal types by itself, unless it has no room for them, or cannot tell where they lie in memory. */
static bool may_need_pointers(const lgl_target *target, const struct signature *s)
{
    return target->spills_arguments ||
           (s->result_count > 1 && (target->shape.one_result || s->results[s->result_count - 1].offset));
}

uint32_t abi_alignment(const lgl_target *target, type_id type)
{
    return natural_alignment(target, type);
}

static void pass_unchanged(struct passing *passings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        passings[i] = (struct passing){.first = i, .count = 1};
}

static bool has_pointer_passing(const struct passing *passings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (passings[i].kind == PASS_POINTER)
            return true;
    return false;
}

static struct abi_plan make_plan(lgl_target *target, signature_id source)
{
    lgl_context *context = target->context;
    const struct signature *s = signature_at(context, source);
    struct passing *all =
        arena_allocate(context, &target->calls_arena, ((size_t)s->param_count + s->result_count + 1) * sizeof *all);
    struct planner p = {
        .target = target, .context = context, .source = s, .params = all, .results = all + s->param_count};
    struct abi_plan plan = {source, p.params, p.results};
    bool is_legal = has_legal_types(target, s);
    bool is_planned = !is_legal || may_need_pointers(target, s);
    if (is_planned)
        plan.lowered = lower_by_clauses(&p);
    if (!is_planned || (is_legal && !has_pointer_passing(all, s->param_count + s->result_count))) {
        plan.lowered = source;
        pass_unchanged(p.params, s->param_count);
        pass_unchanged(p.results, s->result_count);
    }
    return plan;
}

struct abi_plan abi_plan(lgl_target *target, signature_id source)
{
    lgl_context *context = target->context;
    while (target->plans.count < source)
        ARENA_PUSH(context, &target->calls_arena, target->plans, NULL);
    const struct abi_plan *known = target->plans.items[source - 1];
    const struct signature *lowered = known ? signature_at(context, known->lowered) : NULL;
    if (known && lowered->param_count <= context->max_nodes && lowered->result_count <= context->max_nodes)
        return *known;
    struct abi_plan plan = make_plan(target, source);
    target->plans.items[source - 1] = arena_copy(context, &target->calls_arena, &plan, sizeof plan);
    return plan;
}

bool abi_is_legal(lgl_target *target, signature_id signature)
{
    const struct signature *s = signature_at(target->context, signature);
    return has_legal_types(target, s) &&
           (!may_need_pointers(target, s) || abi_plan(target, signature).lowered == signature);
}

static signature_id lowered_anyway(lgl_target *target, signature_id source, const struct passing **results)
{
    const struct signature *s = signature_at(target->context, source);
    struct passing *all = SCRATCH(target->context, struct passing, (size_t)s->param_count + s->result_count);
    struct planner p = {
        .target = target, .context = target->context, .source = s, .params = all, .results = all + s->param_count};
    *results = p.results;
    return lower_by_clauses(&p);
}

bool abi_ignores_marks(lgl_target *target, signature_id marked, signature_id plain)
{
    const struct passing *with;
    const struct passing *without;
    if (!target->convention.count && !target->shape.one_result)
        return true;
    bool is_same = lowered_anyway(target, marked, &with) == lowered_anyway(target, plain, &without);
    for (uint32_t i = 0; i < signature_at(target->context, plain)->result_count; i++)
        is_same &= with[i].offset == without[i].offset;
    return is_same;
}
