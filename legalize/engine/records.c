/* Recording parts. */
#include "legalize/engine/records.h"

#include "dag/graph/slots.h"

/* Records share parts, so a long vector rebuilt lane by lane can outgrow memory with few nodes. */
enum { ENTRIES_A_NODE = 2 };

static NEVER_INLINE value make_room_and_record(builder *b, type_id type, const value *parts, uint32_t count,
                                               enum extension known)
{
    if ((b->engine->records.count + (uint64_t)count) / ENTRIES_A_NODE > b->context->max_nodes)
        fail_beyond_budget(b->context, "the parts exceed");
    VECTOR_RESERVE(b->context, b->engine->records, 1 + count);
    make_room(b->f, 0, 0);
    return record_parts(b, type, parts, count, known);
}

/* The value is a `parts` node. It is born Processed if all its parts are; if not, analysis completes its record. */
value record_parts(builder *b, type_id type, const value *parts, uint32_t count, enum extension known)
{
    struct engine *e = b->engine;
    uint32_t first = e->records.count;
    if (UNLIKELY(first + count >= e->records.capacity || !has_room(b->f, 1)))
        return make_room_and_record(b, type, parts, count, known);
    value whole = occupy_node(b->f, &(struct node){.op = OP_PARTS, .type = type, .block = b->block}, NULL, 0);
    struct node *nodes = b->f->nodes.items;
    uint32_t *record = &e->records.items[nodes[whole].pass_word = first];
    e->records.count += 1 + count;
    record[0] = count << HEADER_COUNT_SHIFT | known;
    unsigned stage = STAGE_PROCESSED;
    for (size_t i = count; i; i--) {
        struct node *part = &nodes[record[i] = parts[i - 1]];
        stage &= part->pass_state;
        part->pass_state |= MARK_HELD;
    }
    nodes[whole].pass_state = (uint8_t)(MARK_PARTS | stage);
    return whole;
}
