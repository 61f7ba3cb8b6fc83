/* The path that every new node takes, inline, so that the builder gets a copy for each number of operands. */
#ifndef DAG_MAKE_H
#define DAG_MAKE_H

#include "dag/slots.h"

#if defined(LGL_CHECKING) && __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

/* A free slot keeps its op and serial readable, and its `block` links the free list. */
enum { POISONED_BYTES = sizeof(struct node) - offsetof(struct node, first_use) };

/* Does all that can fail in making a node, so that a failure leaves the graph as it was. Then there is `room` for at
 * least one ordinary node, besides these slots and operands. */
void make_room(lgl_function *f, uint32_t slots, uint32_t operands);

ALWAYS_INLINE bool is_full(const lgl_function *f)
{
    return !f->room || f->node_count >= f->context->max_nodes;
}

/* A leaf is told apart by all of its `bits`; any other node by its detail. */
ALWAYS_INLINE uint32_t cse_hash(const struct node *fields, const value *operands, uint32_t count)
{
    uint64_t first = count ? operands[0] | (uint64_t)(count > 1 ? operands[1] : 0) << 32 : fields->bits;
    uint32_t rest = count ? fields->detail + (count > 2 ? operands[2] : 0) : 0;
    uint64_t second = (uint64_t)(fields->type + (fields->block << 12)) << 32 | (rest << 8 | fields->op);
    return (uint32_t)(hash_mix(second * 0xbf58476d1ce4e5b9U, first) * 0x94d049bb133111ebU >> 32);
}

ALWAYS_INLINE bool is_twin(const lgl_function *f, const struct node *node, const struct node *fields,
                           const value *operands, uint32_t count)
{
    if (node->op != fields->op || node->type != fields->type || node->operand_count != count)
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

/* The slot's `cell` is left as its last tenant left it: clearing that is the engine's expunging. */
ALWAYS_INLINE node_id occupy_slot(lgl_function *f, const struct node *fields, uint32_t count, uint8_t state)
{
    node_id id = f->first_free;
    struct node *node = node_at(f, id ? id : f->nodes.count);
    if (id) {
        f->first_free = node->block;
        ASAN_UNPOISON_MEMORY_REGION(&node->first_use, POISONED_BYTES);
    } else {
        id = f->nodes.count++;
        node->cell = 0;
    }
    node->type = fields->type;
    node->block = fields->block;
    node->serial = ++f->last_serial;
    node->first_use = node->next_result = 0;
    node->operand_count = count;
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
    uint32_t first = count <= POOLED_OPERANDS ? f->free_operands[count] : 0;
    if (first) {
        f->free_operands[count] = use_at(f, first)->next;
        return first;
    }
    f->uses.count += count;
    return f->uses.count - count;
}

/* `second` is the type of its second result, if it has one. */
ALWAYS_INLINE bool takes_shortcut(const lgl_function *f, const struct node *fields, const value *operands,
                                  uint32_t count, type_id second)
{
    const struct shortcut *shortcut = &f->shortcut;
    if (!shortcut->state || count > MOST_MERGEABLE_OPERANDS)
        return false;
    unsigned common = shortcut->state;
    type_id all_types = fields->type | second;
    uint32_t masks = shortcut->masks[fields->type % SHORTCUT_TYPES] | shortcut->masks[second % SHORTCUT_TYPES];
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++) {
        const struct node *used = node_at(f, operands[i]);
        common &= used->state;
        all_types |= used->type;
        masks |= shortcut->masks[used->type % SHORTCUT_TYPES];
    }
    return common == shortcut->state && all_types < SHORTCUT_TYPES && !(masks & ~shortcut->allowed[fields->op]);
}

ALWAYS_INLINE node_id occupy_node(lgl_function *f, const struct node *fields, const value *operands, uint32_t count,
                                  bool is_done)
{
    node_id id = occupy_slot(f, fields, count, is_done ? f->shortcut.state : fields->state);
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
    f->room--;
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

/* For a node that CSE leaves alone, with one result or two. */
ALWAYS_INLINE node_id make_unique(lgl_function *f, const struct node *fields, const value *operands, uint32_t count,
                                  type_id second, bool may_skip)
{
    if (UNLIKELY(is_full(f) || f->room < 2 || count > MOST_MERGEABLE_OPERANDS))
        make_room(f, 1, count);
    node_id id =
        occupy_node(f, fields, operands, count, may_skip && takes_shortcut(f, fields, operands, count, second));
    if (second) {
        add_result(f, id, id, 1, second);
        f->room--;
    }
    return id;
}

/* The first user of a value can have no twin. So one that takes the shortcut is not hashed, but kept in the `note` of
 * its first operand, where later users look. */
ALWAYS_INLINE node_id unhashed_twin(const lgl_function *f, const struct node *fields, const value *operands,
                                    uint32_t count)
{
    node_id first_user = node_at(f, operands[0])->note;
    return is_twin(f, node_at(f, first_user), fields, operands, count) ? first_user : 0;
}

/* For a mergeable node with one result. */
ALWAYS_INLINE node_id find_or_make(lgl_function *f, const struct node *fields, const value *operands, uint32_t count)
{
    if (UNLIKELY(is_full(f)))
        make_room(f, 0, 0);
    bool is_done = count ? takes_shortcut(f, fields, operands, count, TYPE_NONE) : f->shortcut.state;
    uint32_t *home;
    if (count && is_done && !node_at(f, operands[0])->first_use) {
        home = &node_at(f, operands[0])->note;
    } else {
        node_id twin = count && is_done ? unhashed_twin(f, fields, operands, count) : 0;
        if (twin)
            return cse_merge(f, twin, fields);
        home = &cse_probe(f, fields, operands, count, TYPE_NONE)->id;
        if (*home)
            return cse_merge(f, *home, fields);
        f->cse.count++;
    }
    return *home = occupy_node(f, fields, operands, count, is_done);
}

#endif
