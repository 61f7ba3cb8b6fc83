/* Recording parts. */
#include "legalize/engine/records.h"

#include "dag/graph/slots.h"

/* Records share parts, so a long vector rebuilt lane by lane can outgrow memory with few nodes. */
enum { ENTRIES_A_NODE = 2 };

static NEVER_INLINE void make_record_room(builder *b, uint32_t count)
{
    if ((b->engine->records.count + (uint64_t)count) / ENTRIES_A_NODE > b->context->max_nodes)
        fail_beyond_budget(b->context, "the parts exceed");
    VECTOR_RESERVE(b->context, b->engine->records, 1 + count);
    if (!has_room(b->f, 1))
        make_room(b->f, 0, 0);
}

/* The value is a New `parts` node. Analysis completes its record, if the rule's answer needs it. */
value record_parts(builder *b, type_id type, const value *parts, uint32_t count, enum extension known)
{
    struct engine *e = b->engine;
    if (UNLIKELY(e->records.count + count >= e->records.capacity || !has_room(b->f, 1)))
        make_record_room(b, count);
    value whole = e->spare ? e->spare : occupy_node(b->f, &(struct node){.op = OP_PARTS}, NULL, 0, 0);
    struct node *node = node_at(b->f, whole);
    uint32_t *record = &e->records.items[e->records.count];
    node->type = type;
    node->block = b->block;
    node->pass_state = MARK_PARTS;
    node->pass_words[WORD_RECORD] = e->records.count;
    e->records.count += 1 + count;
    e->spare = 0;
    record[0] = count << HEADER_COUNT_SHIFT | known;
    for (size_t i = 0; i < count; i++)
        record[1 + i] = parts[i];
    return whole;
}
