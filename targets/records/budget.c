/* The limits on what reading one description may cost. */
#include "targets/records/records.h"

/* With the default budget, a runaway stops below 200 MB. */
enum { BYTES_PER_NODE = 11 };

/* A long file is no runaway: it gets this much more for each of its bytes. */
enum { BYTES_PER_SOURCE_BYTE = 128, STEPS_PER_SOURCE_BYTE = 16 };

struct budget budget_new(const lgl_context *context)
{
    /* A small budget limits defs and turns alone: Target.td must load under any. */
    uint64_t scale = context->max_nodes > DEFAULT_MAX_NODES ? context->max_nodes : DEFAULT_MAX_NODES;
    return (struct budget){
        .nodes = context->max_nodes, .steps = scale, .most_bytes = context->live_bytes + scale * BYTES_PER_NODE};
}

void budget_allow_source(struct budget *budget, const struct source *source)
{
    budget->steps += (uint64_t)source->length * STEPS_PER_SOURCE_BYTE;
    budget->most_bytes += (uint64_t)source->length * BYTES_PER_SOURCE_BYTE;
}

static _Noreturn void reject_cost(struct records *records, place_id place, const char *excess)
{
    lgl_context *context = records->context;
    const char *message = scratch_format(context, "the description %s than the node budget of %u allows (--max-nodes)",
                                         excess, context->max_nodes);
    if (!records->sources.count)
        fail(context, LGL_ERROR_LIMIT, "%s", message);
    td_fail_at(records, place, LGL_ERROR_LIMIT, message);
}

void afford_nodes(struct records *records, place_id place, uint64_t nodes)
{
    if (nodes > records->budget.nodes && !source_at(records, place)->embedded)
        reject_cost(records, place, "has more defs and foreach turns");
}

void spend_node(struct records *records, place_id place)
{
    spend_steps(records, 1);
    afford_nodes(records, place, 1);
    if (!source_at(records, place)->embedded)
        records->budget.nodes--;
}

void spend_steps(struct records *records, uint64_t steps)
{
    if (steps > records->budget.steps)
        reject_cost(records, records->budget.place, "takes more steps");
    records->budget.steps -= steps;
    afford_bytes(records, 0);
}

void afford_bytes(struct records *records, uint64_t bytes)
{
    if (records->context->live_bytes + bytes > records->budget.most_bytes)
        reject_cost(records, records->budget.place, "needs more memory");
}

void append_within_budget(struct records *records, struct text *text, const char *bytes, size_t length)
{
    if (text->bytes.count + length >= text->bytes.capacity)
        afford_bytes(records, 2 * (uint64_t)text->bytes.capacity + length);
    text_append(text, bytes, length);
}

void td_reject_nesting(struct records *records, place_id place)
{
    td_fail_at(records, place, LGL_ERROR_LIMIT,
               scratch_format(records->context, "this exceeds the nesting limit of %d levels", LIMIT_NESTING));
}

void td_nest(struct records *records, place_id place)
{
    if (++records->budget.nesting > LIMIT_NESTING)
        td_reject_nesting(records, place);
}

void td_unnest(struct records *records)
{
    records->budget.nesting--;
}
