/* Closing up a graph that is mostly free slots, so that a finished function does not keep its peak. */
#include "dag/graph/cse.h"

#include <string.h>

enum { LEAST_SLOTS_COMPACTED = 256 };

/* Moves the last nodes into the first free slots. Returns, by old slot, the new one. */
static const value *fill_holes(lgl_function *f, uint32_t last_fixed_serial)
{
    value *moved = SCRATCH(f->context, value, f->nodes.count);
    for (value v = 0; v < f->nodes.count; v++)
        moved[v] = v;
    for (value hole = 1, last = f->nodes.count - 1; hole < last;) {
        if (node_at(f, hole)->op != OP_FREE) {
            hole++;
        } else if (node_at(f, last)->serial <= last_fixed_serial) {
            last--;
        } else {
            *node_at(f, hole) = *node_at(f, last);
            *node_at(f, last) = (struct node){.op = OP_FREE};
            moved[last] = hole;
        }
    }
    while (f->nodes.count > 1 && node_at(f, f->nodes.count - 1)->op == OP_FREE)
        f->nodes.count--;
    return moved;
}

/* Lays the operands out afresh, in the order of their users, and keeps the order of each use list. */
static void pack_uses(lgl_function *f, const value *moved)
{
    uint32_t *packed = SCRATCH(f->context, uint32_t, f->uses.count);
    VECTOR(struct use) kept = {0};
    packed[0] = 0;
    SCRATCH_PUSH(f->context, kept, (struct use){0});
    FOR_EACH_NODE (f, n) {
        struct node *node = node_at(f, n);
        for (uint32_t i = 0; i < node->operand_count; i++) {
            packed[node->operands + i] = kept.count;
            SCRATCH_PUSH(f->context, kept, *use_at(f, node->operands + i));
        }
        if (node->operand_count)
            node->operands = packed[node->operands];
    }
    for (uint32_t i = 0; i < kept.count; i++) {
        struct use use = kept.items[i];
        *use_at(f, i) = (struct use){moved[use.value], moved[use.user], packed[use.previous], packed[use.next]};
    }
    f->uses.count = kept.count;
    memset(f->free_operands, 0, sizeof f->free_operands);
    for (value v = 1; v < f->nodes.count; v++)
        if (node_at(f, v)->op != OP_FREE)
            node_at(f, v)->first_use = packed[node_at(f, v)->first_use];
}

static void follow_moves(lgl_function *f, const value *moved)
{
    f->first_free = 0;
    for (value v = f->nodes.count; --v;) {
        struct node *node = node_at(f, v);
        if (node->op == OP_FREE) {
            node->block = f->first_free;
            f->first_free = v;
            continue;
        }
        node->next_result = moved[node->next_result];
        if (node->op == OP_RESULT)
            node->owner = moved[node->owner];
    }
    function_move_roots(f, moved);
}

void function_move_roots(lgl_function *f, const uint32_t *moved)
{
    for (block_id id = 0; id < f->blocks.count; id++) {
        struct block *block = block_at(f, id);
        block->entry = moved[block->entry];
        block->params = moved[block->params];
        block->terminator = moved[block->terminator];
    }
    for (uint32_t i = 0; i < f->pins.count; i++)
        f->pins.items[i] = moved[f->pins.items[i]];
}

void function_compact(lgl_function *f, uint32_t last_fixed_serial)
{
    if (f->nodes.count < LEAST_SLOTS_COMPACTED || f->node_count > f->nodes.count / 2)
        return;
    struct arena_mark mark = arena_mark(&f->context->scratch);
    cse_drop(f); /* it hashes slots */
    slots_unpoison(f);
    const value *moved = fill_holes(f, last_fixed_serial);
    pack_uses(f, moved);
    follow_moves(f, moved);
    slots_set_reuse(f, f->reuse, f->reuse_seed);
    slots_poison(f);
    arena_release(f->context, &f->context->scratch, mark);
}
