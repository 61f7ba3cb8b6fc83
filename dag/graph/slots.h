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

static inline void use_unlink(lgl_function *f, uint32_t id)
{
    const struct use *use = use_at(f, id);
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
    node_id id = f->first_free;
    if (id) {
        f->first_free = node_at(f, id)->block;
        ASAN_UNPOISON_MEMORY_REGION(&node_at(f, id)->first_use, POISONED_BYTES);
    } else {
        id = f->nodes.count++;
        node_at(f, id)->pass_words[0] = node_at(f, id)->pass_words[1] = 0;
    }
    struct node *node = node_at(f, id);
    node->op = fields->op;
    node->flags = fields->flags;
    node->type = fields->type;
    node->block = fields->block;
    node->serial = ++f->last_serial;
    node->first_use = node->next_result = 0;
    node->pass_state = state;
    node->is_crowded = node->is_merging = node->is_hashed = false;
    node->operand_count = count & LIMIT_OPERANDS;
    if (count) /* a load wider than the store that set it would stall */
        node->detail = fields->detail;
    else
        node->bits = fields->bits;
    node->location = fields->location;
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

ALWAYS_INLINE uint32_t heredity_mask(const struct heredity *heredity, type_id type)
{
    return type < HEREDITY_TYPES ? heredity->masks[type] : UINT32_MAX;
}

/* For a node whose second result, if it has one, is a chain or glue. */
ALWAYS_INLINE uint8_t inherited_state(const lgl_function *f, const struct node *fields, const value *operands,
                                      uint32_t count)
{
    const struct heredity *heredity = &f->heredity;
    if (fields->block != heredity->block)
        return 0;
    uint32_t masks = heredity_mask(heredity, fields->type);
    uint8_t state = heredity->state;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        state &= node_at(f, operands[i])->pass_state;
        if (value_type(f, operands[i]) != fields->type)
            masks |= heredity_mask(heredity, value_type(f, operands[i]));
    }
    return state == heredity->state && !(masks & ~heredity->allowed[fields->op]) ? state : 0;
}

/* Makes a node and its first result, when there is room. */
ALWAYS_INLINE node_id occupy_node(lgl_function *f, const struct node *fields, const value *operands, uint32_t count,
                                  uint8_t state)
{
    node_id id = occupy_slot(f, fields, count, state);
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
    value id = occupy_slot(f, &(struct node){.op = OP_RESULT, .type = type, .block = node->block}, 0, node->pass_state);
    node_at(f, id)->owner = owner;
    node_at(f, id)->result_index = index;
    return node_at(f, previous)->next_result = id;
}

ALWAYS_INLINE void drop_operands(lgl_function *f, struct node *node)
{
    uint32_t first = node->operands, count = node->operand_count;
    if (!count)
        return;
    node->operand_count = 0;
    for (uint32_t use = first; use != first + count; use++)
        use_unlink(f, use);
    for (; count > POOLED_OPERANDS; first += 2, count -= 2) {
        use_at(f, first)->next = f->free_operands[2];
        f->free_operands[2] = first;
    }
    use_at(f, first)->next = f->free_operands[count];
    f->free_operands[count] = first;
}

/* The one way in which a node goes; the listeners hear of it. `twin` has its users now, or is 0. */
void node_destroy(lgl_function *f, node_id node, node_id twin);

#endif
