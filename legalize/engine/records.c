/* Recording parts. */
#include "legalize/engine/records.h"

#include "dag/graph/make.h"

/* Records share parts, so a long vector rebuilt lane by lane can outgrow memory with few nodes. */
enum { ENTRIES_A_NODE = 2 };

ALWAYS_INLINE node_id reuse_spare(struct engine *e, type_id type, uint32_t record)
{
    struct node *node = node_at(e->b.f, e->spare);
    node->type = type;
    node->block = e->b.block;
    node->note = record;
    e->latest_parts = e->spare;
    e->spare = 0;
    return e->latest_parts;
}

static NEVER_INLINE node_id new_parts_node(struct engine *e, type_id type, uint32_t record)
{
    lgl_function *f = e->b.f;
    struct node fields = {.op = OP_PARTS, .type = type, .block = e->b.block, .note = record};
    if (UNLIKELY(is_full(f)))
        make_room(f, 0, 0);
    e->latest_parts = occupy_node(f, &fields, NULL, 0, !e->is_observed);
    node_at(f, e->latest_parts)->state = STAGE_PROCESSED | MARK_PARTS;
    return e->latest_parts;
}

/* For a record whose entries are in place. */
ALWAYS_INLINE value close_record(struct engine *e, type_id type, uint32_t count, uint32_t header_bits)
{
    uint32_t record = e->records.count;
    e->records.items[record] = count << HEADER_COUNT_SHIFT | header_bits;
    e->records.count += 1 + count;
    return e->spare ? reuse_spare(e, type, record) : new_parts_node(e, type, record);
}

static NEVER_INLINE value record_any_parts(builder *b, type_id type, const value *parts, uint32_t count,
                                           enum extension known)
{
    struct engine *e = b->engine;
    if (e->analysed < e->made.count)
        engine_analyse_made(e);
    if ((e->records.count + (uint64_t)count) / ENTRIES_A_NODE > b->context->max_nodes)
        fail_beyond_budget(b->context, "the parts exceed");
    VECTOR_RESERVE(b->context, e->records, 1 + count);
    uint32_t header_bits = known;
    for (uint32_t i = 0; i < count; i++) {
        bool is_settled = stage_of(b->f, parts[i]) == STAGE_PROCESSED;
        e->records.items[e->records.count + 1 + i] = is_settled ? parts[i] : cell_of(e, parts[i]) | ENTRY_IS_CELL;
        header_bits |= is_settled ? 0 : HEADER_HAS_CELLS;
        node_at(b->f, parts[i])->state |= MARK_HELD;
    }
    return close_record(e, type, count, header_bits);
}

/* The common case, in which every part is Processed, calls nothing and so saves no registers. */
value record_parts(builder *b, type_id type, const value *parts, uint32_t count, enum extension known)
{
    struct engine *e = b->engine;
    if (UNLIKELY(e->records.count + count >= e->records.capacity || e->analysed < e->made.count))
        return record_any_parts(b, type, parts, count, known);
    uint32_t *entries = &e->records.items[e->records.count + 1];
    struct node *nodes = b->f->nodes.items;
    for (uint32_t i = 0; i < count; i++) {
        struct node *part = &nodes[entries[i] = parts[i]];
        if (UNLIKELY(~part->state & STAGE_PROCESSED))
            return record_any_parts(b, type, parts, count, known);
        part->state |= MARK_HELD;
    }
    return close_record(e, type, count, known);
}
