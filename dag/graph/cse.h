/* CSE: finding a node's twin, which has the same operation, operands, types and block.
 *
 * A twin uses the same operands, so it is among the users of each, and most values have few. A value is *crowded* once
 * a search has found that it has many; a leaf always is. The hash table holds exactly the mergeable nodes that have no
 * operand but crowded ones, so most nodes are never hashed. */
#ifndef DAG_CSE_H
#define DAG_CSE_H

#include "dag/graph/slots.h"

enum { MOST_USES_SEARCHED = 6 };

/* What a search among users returns if only the table can tell. */
#define TWIN_UNKNOWN UINT32_MAX

/* A node that may not exist yet. A mergeable one has at most two results; `second` is the type of the second. */
struct cse_key {
    const struct node *fields;
    const value *operands;
    uint32_t count;
    type_id second;
    node_id self; /* if it exists: it is not its own twin */
};

static inline bool node_is_mergeable(const struct node *node)
{
    return !op_is(node->op, TRAIT_UNIQUE) && !node->is_merging && node->operand_count <= MOST_FIXED_OPERANDS;
}

ALWAYS_INLINE bool has_operands(const lgl_function *f, const struct node *node, struct cse_key key)
{
    if (node->operand_count != key.count)
        return false;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < key.count; i++)
        if (use_at(f, node->operands + i)->value != key.operands[i])
            return false;
    return true;
}

ALWAYS_INLINE bool is_twin(const lgl_function *f, node_id id, struct cse_key key)
{
    const struct node *node = node_at(f, id), *fields = key.fields;
    if (node->op != fields->op || !has_operands(f, node, key))
        return false;
    return (key.count ? node->detail == fields->detail : node->bits == fields->bits) && node->type == fields->type &&
           node->block == fields->block && value_type(f, node->next_result) == key.second && !node->is_merging &&
           id != key.self;
}

/* The operand whose users to look through, or NULL if all are crowded. The last serves if it has one user or none, even
 * if it is a leaf: so the many offsets from one pointer do not crowd that. */
ALWAYS_INLINE struct node *sparse_operand(const lgl_function *f, struct cse_key key)
{
    struct node *sparse = NULL;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < key.count; i++)
        if (!sparse && !node_at(f, key.operands[i])->is_crowded)
            sparse = node_at(f, key.operands[i]);
    if (!sparse || !sparse->first_use)
        return sparse;
    struct node *last = node_at(f, key.operands[key.count - 1]);
    return use_at(f, last->first_use)->next ? sparse : last;
}

/* The twin, 0, or TWIN_UNKNOWN. */
ALWAYS_INLINE node_id twin_among_users(const lgl_function *f, const struct node *sparse, struct cse_key key)
{
    if (!sparse)
        return TWIN_UNKNOWN;
    uint32_t left = MOST_USES_SEARCHED;
    for (uint32_t use = sparse->first_use; use; use = use_at(f, use)->next) {
        if (is_twin(f, use_at(f, use)->user, key))
            return use_at(f, use)->user;
        if (!--left)
            return TWIN_UNKNOWN;
    }
    return 0;
}

/* A quicker look than that, which reads only the operation and the operands. */
ALWAYS_INLINE bool may_have_twin(const lgl_function *f, const struct node *sparse, enum op op, struct cse_key key)
{
    if (!sparse)
        return true;
    uint32_t left = MOST_USES_SEARCHED;
    for (uint32_t use = sparse->first_use; use; use = use_at(f, use)->next) {
        const struct node *user = node_at(f, use_at(f, use)->user);
        if (!--left || (user->op == op && has_operands(f, user, key)))
            return true;
    }
    return false;
}

static inline uint32_t leaf_hash(enum op op, type_id type, uint64_t bits)
{
    return (uint32_t)(hash_mix(type * 0x2545f491U + op, bits) * 0x94d049bb133111ebU >> 32);
}

ALWAYS_INLINE uint32_t cse_key_hash(struct cse_key key)
{
    const struct node *fields = key.fields;
    if (!key.count)
        return leaf_hash(fields->op, fields->type, fields->bits);
    uint32_t sum = fields->type * 0x2545f491U + fields->op + fields->block * 0x632be5abU + fields->detail * 0x3c6ef373U;
    for (uint32_t i = 0; i < key.count; i++)
        sum = (sum + key.operands[i]) * 0x1b873593U;
    return (uint32_t)(sum * 0x9e3779b97f4a7c15U >> 32);
}

/* For a node that belongs in the table, when that has room: the twin, or else 0 and its entry. */
ALWAYS_INLINE node_id cse_probe(const lgl_function *f, struct cse_key key, struct index_entry **entry)
{
    uint32_t hash = cse_key_hash(key), mask = f->cse.capacity - 1;
    for (uint32_t i = hash & mask;; i = (i + 1) & mask) {
        struct index_entry *tried = &f->cse.entries[i];
        if (!tried->id) {
            tried->hash = hash;
            *entry = tried;
            return 0;
        }
        if (tried->hash == hash && is_twin(f, tried->id, key))
            return tried->id;
    }
}

/* A twin keeps only the promises that both make. */
ALWAYS_INLINE node_id cse_merge(lgl_function *f, node_id twin, const struct node *fields)
{
    node_at(f, twin)->flags &= fields->flags;
    return twin;
}

/* The twin, or else 0; then `*entry` is where in the table the node belongs, or NULL if it does not. */
node_id cse_find(lgl_function *f, const struct cse_key *key, struct index_entry **entry);

static inline void cse_fill(lgl_function *f, struct index_entry *entry, node_id node)
{
    node_at(f, node)->is_hashed = true;
    entry->id = node;
    f->cse.count++;
}

/* Whether the table holds it, or would if there were a table. */
static inline bool belongs_in_cse_table(const lgl_function *f, const struct node *node)
{
    if (op_is(node->op, TRAIT_UNIQUE))
        return false;
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (!node_at(f, use_at(f, node->operands + i)->value)->is_crowded)
            return false;
    return node_is_mergeable(node);
}

void cse_table_remove(lgl_function *f, node_id node);
bool cse_table_holds(const lgl_function *f, node_id node);

/* Due before a node changes or goes. */
ALWAYS_INLINE void cse_remove(lgl_function *f, node_id node)
{
    if (UNLIKELY(node_at(f, node)->is_hashed))
        cse_table_remove(f, node);
}

/* Due after it has changed. Returns its twin, if it has one now; it is then merging. */
node_id cse_insert(lgl_function *f, node_id id);
/* Rebuilds the table if it was dropped, and makes room for that many more nodes. */
void cse_reserve(lgl_function *f, size_t extra);

/* Makes a node an `op`, which is never merged. Its results and their users stay, and so do its operands. */
ALWAYS_INLINE void node_morph(lgl_function *f, node_id id, enum op op)
{
    cse_remove(f, id);
    node_at(f, id)->op = (uint16_t)op;
    node_at(f, id)->flags = 0;
}

/* The one way in which a node goes; the listeners hear of it. `twin` has its users now, or is 0. */
ALWAYS_INLINE void node_destroy(lgl_function *f, node_id id, node_id twin)
{
    ASSERT(f->context, !node_is_used(f, id));
    struct node *node = node_at(f, id);
    bool is_parts = node->op == OP_PARTS; /* it has no operands, and is in no table */
    for (struct listener *listener = f->listeners; listener; listener = listener->next)
        listener->deleted(listener, id, twin);
    if (!is_parts) {
        if (op_is(node->op, TRAIT_ROOT))
            leave_place(f, id);
        cse_remove(f, id);
        drop_operands(f, node);
    }
    f->node_count--;
    f->is_reordered = true;
    for (;; node = node_at(f, id)) {
        value next = node->next_result;
        node->op = OP_FREE;
        node->serial = 0;
        ASAN_POISON_MEMORY_REGION(&node->first_use, POISONED_BYTES);
        if (UNLIKELY(f->reuse != REUSE_LIFO))
            reuse_slot_otherwise(f, id);
        else
            reuse_slot_next(f, node, id);
        if (!next)
            return;
        id = next;
    }
}

#endif
