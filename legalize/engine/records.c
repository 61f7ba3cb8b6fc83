/* Recording parts. */
#include "legalize/engine/records.h"

#include "dag/graph/slots.h"

/* Records share parts, so a long vector rebuilt lane by lane can outgrow memory with few nodes. */
enum { ENTRIES_A_NODE = 2 };

/* Makes room for the record, and a spare node to have it. */
static NEVER_INLINE value record_anew(builder *b, type_id type, const value *parts, uint32_t count,
                                      enum extension known)
{
    struct engine *e = b->engine;
    if (UNLIKELY(e->records.count + count >= e->records.capacity || !has_room(b->f, 1))) {
        if ((e->records.count + (uint64_t)count) / ENTRIES_A_NODE > b->context->max_nodes)
            fail_beyond_budget(b->context, "the parts exceed");
        VECTOR_RESERVE(b->context, e->records, 1 + count);
        make_room(b->f, 0, 0);
    }
    e->spare = e->spare ? e->spare : occupy_node(b->f, &(struct node){.op = OP_PARTS}, NULL, 0, 0);
    return record_parts(b, type, parts, count, known);
}

/* The value is a New `parts` node. Analysis completes its record, if the rule's answer needs it. */
value record_parts(builder *b, type_id type, const value *parts, uint32_t count, enum extension known)
{
    struct engine *e = b->engine;
    value whole = e->spare;
    uint32_t first = e->records.count;
    if (!whole || first + count >= e->records.capacity)
        return record_anew(b, type, parts, count, known);
    uint32_t *record = &e->records.items[first];
    e->records.count += 1 + count;
    e->spare = 0;
    record[0] = count << HEADER_COUNT_SHIFT | known;
    for (size_t i = 0; i < count; i++)
        record[1 + i] = parts[i];
    struct node *node = node_at(b->f, whole);
    node->type = type;
    node->block = b->block;
    node->serial = ++b->f->last_serial;
    node->pass_state = MARK_PARTS;
    node->pass_word = first;
    return whole;
}
