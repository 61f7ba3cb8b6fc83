/* Recording parts. */
#include "legalize/engine/records.h"

/* Records share parts, so a long vector rebuilt lane by lane can outgrow memory with few nodes. */
enum { ENTRIES_A_NODE = 2 };

static node_id parts_node(struct engine *e, type_id type, uint32_t record)
{
    lgl_function *f = e->b.f;
    node_id id = e->spare;
    if (id) {
        e->spare = 0;
        node_at(f, id)->type = type;
        node_at(f, id)->block = e->b.block;
        node_at(f, id)->note = record;
        return id;
    }
    struct node fields = {
        .op = OP_PARTS, .state = STAGE_PROCESSED | MARK_PARTS, .type = type, .block = e->b.block, .note = record};
    id = node_make_simple(f, &fields, NULL);
    e->analysed += !e->is_observed; /* it is Processed already */
    return id;
}

static NEVER_INLINE void grow_records(struct engine *e, uint32_t count)
{
    lgl_context *context = e->b.context;
    if ((e->records.count + (uint64_t)count) / ENTRIES_A_NODE > context->max_nodes)
        fail(context, LGL_ERROR_LIMIT, "the parts exceed the node budget of %u (--max-nodes)", context->max_nodes);
    VECTOR_RESERVE(context, e->records, 1 + count);
}

value record_parts(builder *b, type_id type, const value *parts, uint32_t count, enum extension known)
{
    struct engine *e = b->engine;
    if (e->analysed < e->made.count)
        engine_analyse_made(e);
    uint32_t record = e->records.count;
    if (UNLIKELY(record + count >= e->records.capacity))
        grow_records(e, count);
    e->records.count += 1 + count;
    uint32_t *entries = &e->records.items[record];
    *entries++ = count << 2 | known;
    struct node *nodes = b->f->nodes.items;
    for (uint32_t i = 0; i < count; i++) {
        struct node *part = &nodes[parts[i]];
        entries[i] = ~part->state & STAGE_PROCESSED ? cell_of(e, parts[i]) | ENTRY_IS_CELL : parts[i];
        part->state |= MARK_HELD;
    }
    return e->latest_parts = parts_node(e, type, record);
}
