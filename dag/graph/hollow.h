/* The path by which nearly every illegal node goes, inline: it is hollowed, and deleted with its last user. */
#ifndef DAG_HOLLOW_H
#define DAG_HOLLOW_H

#include "dag/graph/make.h"

ALWAYS_INLINE void free_slot_by(lgl_function *f, node_id slot, enum reuse reuse)
{
    struct node *node = node_at(f, slot);
    node->serial = 0;
    ASAN_POISON_MEMORY_REGION(&node->first_use, POISONED_BYTES);
    if (reuse == REUSE_RANDOM)
        reuse = f->first_free && random_next(&f->reuse_seed) & 1 ? REUSE_LIFO : REUSE_FIFO;
    if (reuse == REUSE_LIFO) {
        node->block = f->first_free;
        f->first_free = slot;
    } else if (reuse == REUSE_FIFO) {
        node->block = 0;
        *(f->first_free ? &node_at(f, f->last_free)->block : &f->first_free) = slot;
        f->last_free = slot;
    }
    node->op = OP_FREE;
}

ALWAYS_INLINE void drop_operands(lgl_function *f, struct node *node, uint32_t count)
{
    uint32_t first = node->operands;
    if (!count)
        return;
    node->operand_count = 0;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++)
        use_unlink(f, first + i);
    for (; count > POOLED_OPERANDS; first += 2, count -= 2) {
        use_at(f, first)->next = f->free_operands[2];
        f->free_operands[2] = first;
    }
    use_at(f, first)->next = f->free_operands[count];
    f->free_operands[count] = first;
}

/* Drops a node's `count` operands and makes it a `parts`. Its results and their users stay. */
ALWAYS_INLINE void node_hollow(lgl_function *f, node_id id, uint32_t count)
{
    struct node *node = node_at(f, id);
    if (UNLIKELY(node_is_mergeable(node)))
        cse_remove(f, id);
    drop_operands(f, node, count);
    node->flags = 0;
    node->bits = 0;
    node->op = OP_PARTS;
}

#endif
