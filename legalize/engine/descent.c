/* The invariant `descent`, which is why rewriting ends. rules/table.h states the law. */
#include "dag/support/text.h"
#include "legalize/engine/engine.h"

static uint64_t larger_size(const struct engine *e, uint64_t size, value v)
{
    uint64_t bits = target_bits(e->b.target, value_type(e->b.f, v));
    return bits > size ? bits : size;
}

/* The bits in the largest of its types. */
static uint64_t size_of_node(const struct engine *e, node_id node)
{
    uint64_t size = 0;
    FOR_EACH_RESULT (e->b.f, v, node)
        size = larger_size(e, size, v);
    for (uint32_t i = 0; i < node_at(e->b.f, node)->operand_count; i++)
        size = larger_size(e, size, operand(e->b.f, node, i));
    return size;
}

void inherit_descent(struct engine *e, node_id node)
{
    while (e->descents.count <= node)
        VECTOR_PUSH(e->b.context, e->descents, (struct descent){0});
    e->descents.items[node] = e->descent;
}

/* A hook is outside the law, so what it makes starts afresh, as the function's own nodes do. */
void check_descent(struct engine *e, node_id node)
{
    bool was_made = node_at(e->b.f, node)->serial > e->last_input_serial && node < e->descents.count;
    struct descent before = was_made ? e->descents.items[node] : (struct descent){0};
    struct descent now = {e->row, size_of_node(e, node), e->row && before.row ? before.detours : 0};
    if (now.row && before.row)
        now.detours +=
            now.row->rank > before.row->rank || (now.row->rank == before.row->rank && now.size >= before.size);
    if (now.detours > MOST_DETOURS)
        violation(e, "descent", node,
                  scratch_format(e->b.context,
                                 "%s made it for %s, which is of no lower rank, and that was one detour too many",
                                 before.row->name, now.row->name));
    e->descent = now;
}
