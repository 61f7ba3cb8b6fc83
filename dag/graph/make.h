/* The path that every new node takes, inline, so that the builder gets a copy for each number of operands. */
#ifndef DAG_MAKE_H
#define DAG_MAKE_H

#include "dag/graph/slots.h"

#if defined(LGL_CHECKING) && __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

/* A free slot keeps its op and serial readable, and its `block` links the free list. */
enum { POISONED_BYTES = sizeof(struct node) - offsetof(struct node, first_use) };

/* Does all that can fail in making a node, so that a failure leaves the graph as it was. Then there is room for at
 * least one ordinary node, besides these slots and operands. */
void make_room(lgl_function *f, uint32_t slots, uint32_t operands);

ALWAYS_INLINE bool is_full(const lgl_function *f)
{
    return f->last_serial >= f->room_end;
}

/* A leaf is told apart by all of its `bits`; any other node by its detail. Operands that are left over count as 0. */
ALWAYS_INLINE uint32_t cse_hash(const struct node *fields, const value *operands, uint32_t count)
{
    uint32_t sum = fields->type * 0x2545f491U + fields->op;
    if (!count)
        return (uint32_t)(hash_mix(sum + fields->block, fields->bits) * 0x94d049bb133111ebU >> 32);
    sum += fields->block * 0x632be5abU + fields->detail * 0x3c6ef373U + operands[0] * 0x1b873593U;
    sum += (count > 1 ? operands[1] * 0x27d4eb2fU : 0) + (count > 2 ? operands[2] * 0x165667b1U : 0);
    return (uint32_t)(sum * 0x9e3779b97f4a7c15U >> 32);
}

ALWAYS_INLINE bool is_twin(const lgl_function *f, const struct node *node, const struct node *fields,
                           const value *operands, uint32_t count)
{
    if (node->op != fields->op || node->operand_count != count || node->type != fields->type)
        return false;
    if (!count)
        return node->bits == fields->bits && node->block == fields->block;
    for (uint32_t i = 0; i < count; i++)
        if (use_at(f, node->operands + i)->value != operands[i])
            return false;
    return node->detail == fields->detail && node->block == fields->block;
}

/* The twin's entry, or else the empty one where the node belongs, with its hash filled in. A mergeable node has at
 * most two results; `second` is the type of the second. */
ALWAYS_INLINE struct index_entry *cse_probe(const lgl_function *f, const struct node *fields, const value *operands,
                                            uint32_t count, type_id second)
{
    uint32_t hash = cse_hash(fields, operands, count);
    uint32_t mask = f->cse.capacity - 1;
    for (uint32_t i = hash & mask;; i = (i + 1) & mask) {
        struct index_entry *entry = &f->cse.entries[i];
        if (!entry->id) {
            entry->hash = hash;
            return entry;
        }
        if (entry->hash == hash && is_twin(f, node_at(f, entry->id), fields, operands, count) &&
            (!count || value_type(f, node_at(f, entry->id)->next_result) == second))
            return entry;
    }
}

ALWAYS_INLINE node_id cse_merge(lgl_function *f, node_id twin, const struct node *fields)
{
    node_at(f, twin)->flags &= fields->flags;
    return twin;
}

/* The head of a free list or, if that is 0, the next `count` of an array. Which it is cannot be predicted, so this does
 * not branch. */
ALWAYS_INLINE uint32_t free_or_fresh(uint32_t head, uint32_t *array_count, uint32_t count)
{
    uint32_t if_fresh = -(uint32_t)!head;
    uint32_t taken = head | (*array_count & if_fresh);
    *array_count += count & if_fresh;
    return taken;
}

/* The slot's `cell` is left as its last tenant left it: clearing that is the engine's expunging. Slot 0 stands in for
 * the last tenant of a fresh one. */
ALWAYS_INLINE node_id occupy_slot(lgl_function *f, const struct node *fields, uint32_t count, uint8_t state)
{
    const struct node *last_tenant = node_at(f, f->first_free);
    node_id id = free_or_fresh(f->first_free, &f->nodes.count, 1);
    struct node *node = node_at(f, id);
    ASAN_UNPOISON_MEMORY_REGION(&node->first_use, POISONED_BYTES);
    f->first_free = last_tenant->block;
    node->cell = last_tenant->cell;
    node->type = fields->type;
    node->block = fields->block;
    node->serial = ++f->last_serial;
    node->first_use = node->next_result = 0;
    node->operand_count = count & LIMIT_OPERANDS;
    if (count) /* a load wider than the store that set it would stall */
        node->detail = fields->detail;
    else
        node->bits = fields->bits;
    node->location = fields->location;
    node->note = fields->note;
    node->flags = fields->flags;
    node->state = state;
    node->op = fields->op;
    return id;
}

ALWAYS_INLINE uint32_t take_operands(lgl_function *f, uint32_t count)
{
    uint32_t head = count <= POOLED_OPERANDS ? f->free_operands[count] : 0;
    if (count <= POOLED_OPERANDS)
        f->free_operands[count] = use_at(f, head)->next;
    return free_or_fresh(head, &f->uses.count, count);
}

ALWAYS_INLINE bool are_done(const lgl_function *f, const value *operands, uint32_t count)
{
    unsigned common = STATE_DONE;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++)
        common &= node_at(f, operands[i])->state;
    return common == STATE_DONE;
}

ALWAYS_INLINE bool shortcut_allows(const lgl_function *f, enum op op, type_id type)
{
    return type < SHORTCUT_TYPES && f->shortcut.masks[type] & f->shortcut.allowed[op];
}

/* If there is one, for a node whose second result, if it has any, is a chain or glue. */
ALWAYS_INLINE bool takes_shortcut(const lgl_function *f, const struct node *fields, const value *operands,
                                  uint32_t count)
{
    if (!are_done(f, operands, count) || !shortcut_allows(f, fields->op, fields->type))
        return false;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        type_id type = value_type(f, operands[i]);
        if (type != fields->type && !shortcut_allows(f, fields->op, type))
            return false;
    }
    return true;
}

/* Whether there is a shortcut, and room for that many slots. */
ALWAYS_INLINE bool is_shortcut_open(const lgl_function *f, uint32_t slots)
{
    return f->last_serial + (slots - 1) < f->shortcut.room_end;
}

ALWAYS_INLINE node_id occupy_node(lgl_function *f, const struct node *fields, const value *operands, uint32_t count,
                                  bool is_done)
{
    node_id id = occupy_slot(f, fields, count, is_done ? STATE_DONE : fields->state);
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
    if (!is_done && f->made)
        f->made->items[f->made->count++] = id;
    return id;
}

ALWAYS_INLINE void add_result(lgl_function *f, node_id owner, value previous, uint32_t index, type_id type)
{
    const struct node *node = node_at(f, owner);
    value id = occupy_slot(f, &(struct node){.op = OP_RESULT, .type = type, .block = node->block}, 0, node->state);
    node_at(f, id)->owner = owner;
    node_at(f, id)->result_index = index;
    node_at(f, previous)->next_result = id;
}

/* For a node that CSE leaves alone, with one result or two, when there is room. */
ALWAYS_INLINE node_id occupy_unique(lgl_function *f, const struct node *fields, const value *operands, uint32_t count,
                                    type_id second, bool is_done)
{
    node_id id = occupy_node(f, fields, operands, count, is_done);
    if (second)
        add_result(f, id, id, 1, second);
    return id;
}

/* The first user of a value can have no twin. So one that takes the shortcut is not hashed, but kept in the `note` of
 * that operand, where later users look. */
ALWAYS_INLINE node_id unhashed_twin(const lgl_function *f, const struct node *fields, const value *operands,
                                    uint32_t count)
{
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        node_id first_user = node_at(f, operands[i])->note;
        if (is_twin(f, node_at(f, first_user), fields, operands, count))
            return first_user;
    }
    return 0;
}

/* An operand that has no user yet, or NULL. */
ALWAYS_INLINE struct node *unused_operand(const lgl_function *f, const value *operands, uint32_t count)
{
    struct node *unused = NULL;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++)
        unused = node_at(f, operands[i])->first_use ? unused : node_at(f, operands[i]);
    return unused;
}

/* For a mergeable node with one result, when there is room. */
ALWAYS_INLINE node_id find_or_place(lgl_function *f, const struct node *fields, const value *operands, uint32_t count,
                                    bool is_done)
{
    node_id twin = is_done ? unhashed_twin(f, fields, operands, count) : 0;
    if (twin)
        return cse_merge(f, twin, fields);
    struct index_entry *entry = cse_probe(f, fields, operands, count, TYPE_NONE);
    if (entry->id)
        return cse_merge(f, entry->id, fields);
    f->cse.count++;
    return entry->id = occupy_node(f, fields, operands, count, is_done);
}

ALWAYS_INLINE node_id find_or_make(lgl_function *f, const struct node *fields, const value *operands, uint32_t count)
{
    if (UNLIKELY(is_full(f)))
        make_room(f, 0, 0);
    bool is_done = f->shortcut.allowed && (!count || takes_shortcut(f, fields, operands, count));
    return find_or_place(f, fields, operands, count, is_done);
}

#endif
