/* Recording parts. */
#include "legalize/engine/records.h"

/* Records share parts, so a long vector rebuilt lane by lane can outgrow memory with few nodes. */
enum { ENTRIES_A_NODE = 2 };

static uint32_t entry_for(struct engine *e, value part)
{
    lgl_function *f = e->b.f;
    node_at(f, node_of(f, part))->state |= MARK_HELD;
    return stage_of(f, part) == STAGE_PROCESSED ? part : cell_of(e, part) | ENTRY_IS_CELL;
}

value record_parts(builder *b, type_id type, const value *parts, uint32_t count, enum extension known)
{
    struct engine *e = b->engine;
    engine_analyse_made(e);
    if ((e->records.count + (uint64_t)count) / ENTRIES_A_NODE > b->context->max_nodes)
        fail(b->context, LGL_ERROR_LIMIT, "the parts exceed the node budget of %u (--max-nodes)",
             b->context->max_nodes);
    VECTOR_RESERVE(b->context, e->records, 1 + count);
    uint32_t record = e->records.count;
    e->records.items[record] = count << 2 | known;
    for (uint32_t i = 0; i < count; i++)
        e->records.items[record + 1 + i] = entry_for(e, parts[i]);
    e->records.count += 1 + count;
    struct node fields = {
        .op = OP_PARTS, .state = STAGE_PROCESSED | MARK_PARTS, .type = type, .block = b->block, .note = record};
    return node_make_simple(b->f, &fields, NULL);
}
