/* Slots and use lists: the primitives under making, replacing and deleting nodes. They are inline, since every node
 * goes through them. */
#ifndef DAG_SLOTS_H
#define DAG_SLOTS_H

#include "dag/graph/graph.h"

#if defined(LGL_CHECKING) && __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

/* A free slot keeps its op and serial readable, and its `block` links the free list. */
enum { POISONED_BYTES = sizeof(struct node) - offsetof(struct node, first_use) };

static inline void use_link(lgl_function *f, uint32_t id, value v)
{
    struct use *use = use_at(f, id);
    uint32_t head = node_at(f, v)->first_use;
    use->value = v;
    use->previous = 0;
    use->next = head;
    use_at(f, head)->previous = id; /* use 0 is a dummy that takes these writes */
    node_at(f, v)->first_use = id;
}

static inline void use_unlink(lgl_function *f, const struct use *use)
{
    use_at(f, use->next)->previous = use->previous;
    if (use->previous)
        use_at(f, use->previous)->next = use->next;
    else
        node_at(f, use->value)->first_use = use->next;
}

/* Does all that can fail in taking slots, so that a failure leaves the graph as it was. Then there is room for at least
 * one node with pooled operands, besides these slots and operands. */
void make_room(lgl_function *f, uint32_t slots, uint32_t operands);

ALWAYS_INLINE bool has_room(const lgl_function *f, uint32_t slots)
{
    return f->last_serial + (slots - 1) < f->room_end;
}

ALWAYS_INLINE node_id occupy_slot(lgl_function *f, const struct node *fields, uint32_t count, uint8_t state)
{
    node_id id = f->first_free ? f->first_free : f->nodes.count++;
    struct node *node = node_at(f, id);
    if (f->first_free) {
        f->first_free = node->block;
        ASAN_UNPOISON_MEMORY_REGION(&node->first_use, POISONED_BYTES);
    }
    node->op = fields->op;
    node->flags = fields->flags;
    node->type = fields->type;
    node->block = fields->block;
    node->location = fields->location;
    node->serial = ++f->last_serial;
    node->pass_state = state;
    node->is_crowded = node->is_merging = node->is_hashed = false;
    node->operand_count = count & LIMIT_OPERANDS;
    node->first_use = node->next_result = 0;
    if (count) /* a load wider than the store that set it would stall */
        node->detail = fields->detail;
    else
        node->bits = fields->bits;
    return id;
}

ALWAYS_INLINE uint32_t take_operands(lgl_function *f, uint32_t count)
{
    uint32_t head = count <= POOLED_OPERANDS ? f->free_operands[count] : 0;
    if (head) {
        f->free_operands[count] = use_at(f, head)->next;
        return head;
    }
    f->uses.count += count;
    return f->uses.count - count;
}

/* A node keeps what it has just inherited only if its operation allows the type of its second result too. */
ALWAYS_INLINE void limit_inheritance(lgl_function *f, node_id id, type_id second)
{
    struct node *node = node_at(f, id);
    if (node->pass_state && !(f->heredity.masks->items[second] & f->heredity.allowed[node->op]))
        node->pass_state = 0;
}

static inline bool may_inherit(enum op op)
{
    return !op_is(op, TRAIT_ROOT | TRAIT_CROSSES | TRAIT_ATOMIC);
}

/* For a node that was just made. It looks at no result but the first. */
ALWAYS_INLINE void inherit_state(lgl_function *f, node_id id, const value *operands, uint32_t count)
{
    struct node *node = node_at(f, id);
    unsigned state = HEREDITARY_STATE;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++)
        state &= node_at(f, operands[i])->pass_state;
    if (!state || node->block != f->heredity.block)
        return;
    const uint32_t *masks = f->heredity.masks->items;
    uint32_t needed = masks[node->type];
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++)
        needed |= masks[value_type(f, operands[i])];
    if (!(needed & ~f->heredity.allowed[node->op]))
        node->pass_state = HEREDITARY_STATE;
}

/* Makes a node and its first result, when there is room. */
ALWAYS_INLINE node_id occupy_node(lgl_function *f, const struct node *fields, const value *operands, uint32_t count)
{
    node_id id = occupy_slot(f, fields, count, 0);
    if (count) {
        uint32_t first = node_at(f, id)->operands = take_operands(f, count);
        struct node *nodes = f->nodes.items;
        struct use *uses = f->uses.items;
#pragma GCC unroll 3
        for (uint32_t i = 0; i < count; i++) {
            uint32_t head = nodes[operands[i]].first_use;
            nodes[operands[i]].first_use = first + i;
            uses[first + i] = (struct use){operands[i], id, 0, head};
            uses[head].previous = first + i;
        }
    }
    f->node_count++;
    return id;
}

ALWAYS_INLINE value add_result(lgl_function *f, node_id owner, value previous, uint32_t index, type_id type)
{
    const struct node *node = node_at(f, owner);
    struct node fields = {.op = OP_RESULT, .type = type, .block = node->block, .result_index = index};
    value id = occupy_slot(f, &fields, 0, node->pass_state);
    node_at(f, id)->owner = owner;
    return node_at(f, previous)->next_result = id;
}

/* Gives back a run of operands, which is not empty, and is on no use list. */
ALWAYS_INLINE void free_operands(lgl_function *f, uint32_t first, uint32_t count)
{
    for (; UNLIKELY(count > POOLED_OPERANDS); first += 2, count -= 2) {
        use_at(f, first)->next = f->free_operands[2];
        f->free_operands[2] = first;
    }
    use_at(f, first)->next = f->free_operands[count];
    f->free_operands[count] = first;
}

ALWAYS_INLINE void drop_operands(lgl_function *f, struct node *node)
{
    uint32_t count = node->operand_count;
    if (!count)
        return;
    node->operand_count = 0;
    for (const struct use *use = use_at(f, node->operands), *end = use + count; use != end; use++)
        use_unlink(f, use);
    free_operands(f, node->operands, count);
}

static inline void reuse_slot_next(lgl_function *f, struct node *node, node_id slot)
{
    node->block = f->first_free;
    f->first_free = slot;
}

/* For any order of reuse but the usual. */
SELDOM void reuse_slot_otherwise(lgl_function *f, node_id slot);
/* Takes a terminator, `params` or pin out of its block, or out of `pins`. */
void leave_place(lgl_function *f, node_id id);

#endif
