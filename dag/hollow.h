/* The path by which nearly every illegal node goes, inline: it is hollowed, and deleted with its last user. */
#ifndef DAG_HOLLOW_H
#define DAG_HOLLOW_H

#include "dag/make.h"

ALWAYS_INLINE void free_slot(lgl_function *f, node_id slot)
{
    struct node *node = node_at(f, slot);
    node->op = OP_FREE;
    node->serial = 0;
    f->slots_reused = true;
    ASAN_POISON_MEMORY_REGION(&node->first_use, POISONED_BYTES);
    if (UNLIKELY(f->reuse == REUSE_NEVER))
        return;
    if (!f->first_free)
        f->last_free = slot;
    if (f->reuse == REUSE_LIFO || !f->first_free || (f->reuse == REUSE_RANDOM && random_next(&f->reuse_seed) & 1)) {
        node->block = f->first_free;
        f->first_free = slot;
    } else {
        node->block = 0;
        node_at(f, f->last_free)->block = slot;
        f->last_free = slot;
    }
}

ALWAYS_INLINE void drop_operands(lgl_function *f, struct node *node)
{
    uint32_t first = node->operands;
    uint32_t count = node->operand_count;
    if (!count)
        return;
    node->operand_count = 0;
    struct node *nodes = f->nodes.items;
    struct use *uses = f->uses.items;
    for (const struct use *use = &uses[first], *end = use + count; use < end; use++) {
        uses[use->next].previous = use->previous;
        *(use->previous ? &uses[use->previous].next : &nodes[use->value].first_use) = use->next;
    }
    for (; count > POOLED_OPERANDS; first += 2, count -= 2) {
        use_at(f, first)->next = f->free_operands[2];
        f->free_operands[2] = first;
    }
    use_at(f, first)->next = f->free_operands[count];
    f->free_operands[count] = first;
}

ALWAYS_INLINE void tell_deleted(lgl_function *f, node_id node, node_id twin)
{
    ASSERT(f->context, !node_is_used(f, node));
    for (struct listener *listener = f->listeners; listener; listener = listener->next)
        listener->deleted(listener, node, twin);
}

/* Drops a node's operands and makes it a `parts`. Its results and their users stay. */
ALWAYS_INLINE void node_hollow(lgl_function *f, node_id id)
{
    struct node *node = node_at(f, id);
    if (UNLIKELY(node_is_mergeable(node)))
        cse_remove(f, id);
    drop_operands(f, node);
    node->flags = 0;
    node->bits = 0;
    node->op = OP_PARTS;
}

/* Of a `parts` with no users. */
ALWAYS_INLINE void delete_hollow(lgl_function *f, node_id id)
{
    if (node_at(f, id)->next_result) {
        node_destroy(f, id, 0);
        return;
    }
    tell_deleted(f, id, 0);
    f->node_count--;
    free_slot(f, id);
}

#endif
