/* The CSE table, for the nodes that cannot be found among the users of an operand. */
#include "dag/graph/cse.h"

/* `operands` needs room for MOST_FIXED_OPERANDS. */
ALWAYS_INLINE struct cse_key key_of(const lgl_function *f, node_id id, value *operands)
{
    const struct node *node = node_at(f, id);
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = use_at(f, node->operands + i)->value;
    return (struct cse_key){node, operands, node->operand_count, value_type(f, node->next_result), id};
}

static uint32_t node_hash(const lgl_function *f, node_id id)
{
    value operands[MOST_FIXED_OPERANDS];
    struct cse_key key = key_of(f, id, operands);
    return cse_key_hash(key);
}

static void place(lgl_function *f, node_id id)
{
    struct node *node = node_at(f, id);
    node->is_hashed = true;
    index_place(&f->cse, node->operand_count ? node_hash(f, id) : leaf_hash(node->op, node->type, node->bits), id);
}

void cse_drop(lgl_function *f)
{
    index_free(f->context, &f->cse);
    f->cse_dropped = true;
    forget_room(f);
}

/* Only the leaves start out crowded, so the table starts with them and the rare node that uses nothing else. */
static void rebuild(lgl_function *f, size_t extra)
{
    enum { SPARE_ENTRIES = 16 };
    id_list hashed = {0};
    for (value v = 1; v < f->nodes.count; v++) {
        struct node *node = node_at(f, v);
        if (node->op == OP_FREE)
            continue;
        if (node->block == NO_BLOCK && node_is_mergeable(node))
            SCRATCH_PUSH(f->context, hashed, v);
        else
            node->is_crowded = node->is_hashed = false;
    }
    for (uint32_t i = 0, leaves = hashed.count; i < leaves; i++)
        FOR_EACH_USE (f, use, hashed.items[i]) {
            const struct node *user = node_at(f, use_at(f, use)->user);
            if (use == user->operands && belongs_in_cse_table(f, user))
                SCRATCH_PUSH(f->context, hashed, use_at(f, use)->user);
        }
    index_reserve(f->context, &f->cse, 2 * (size_t)hashed.count + SPARE_ENTRIES + extra);
    for (uint32_t i = 0; i < hashed.count; i++)
        place(f, hashed.items[i]);
    f->cse_dropped = false;
}

void cse_reserve(lgl_function *f, size_t extra)
{
    if (f->cse_dropped)
        rebuild(f, extra);
    else
        index_reserve(f->context, &f->cse, extra);
}

static bool is_same_id(const void *key, uint32_t id)
{
    return *(const node_id *)key == id;
}

bool cse_table_holds(const lgl_function *f, node_id node)
{
    return index_find(&f->cse, node_hash(f, node), is_same_id, &node);
}

void cse_table_remove(lgl_function *f, node_id node)
{
    node_at(f, node)->is_hashed = false;
    if (!f->cse_dropped)
        index_remove(&f->cse, node_hash(f, node), node);
}

/* Hashes those of the value's users that have nowhere else to be found now, but for `self`. */
static void crowd(lgl_function *f, struct node *sparse, node_id self)
{
    size_t uses = 0;
    for (uint32_t use = sparse->first_use; use; use = use_at(f, use)->next)
        uses++;
    index_reserve(f->context, &f->cse, uses);
    sparse->is_crowded = true;
    for (uint32_t use = sparse->first_use; use; use = use_at(f, use)->next) {
        node_id user = use_at(f, use)->user;
        if (user != self && !node_at(f, user)->is_hashed && belongs_in_cse_table(f, node_at(f, user)))
            place(f, user);
    }
}

node_id cse_find(lgl_function *f, const struct cse_key *key, struct index_entry **entry)
{
    *entry = NULL;
    for (struct node *sparse; (sparse = sparse_operand(f, *key)); crowd(f, sparse, key->self)) {
        node_id twin = twin_among_users(f, sparse, *key);
        if (twin != TWIN_UNKNOWN)
            return twin;
    }
    if (UNLIKELY(!index_room(&f->cse)))
        index_reserve(f->context, &f->cse, 1);
    return cse_probe(f, *key, entry);
}

node_id cse_insert(lgl_function *f, node_id id)
{
    value operands[MOST_FIXED_OPERANDS];
    struct cse_key key = key_of(f, id, operands);
    struct index_entry *entry;
    node_id twin = cse_find(f, &key, &entry);
    if (entry)
        cse_fill(f, entry, id);
    if (!twin)
        return 0;
    node_at(f, id)->is_merging = true;
    return cse_merge(f, twin, node_at(f, id));
}
