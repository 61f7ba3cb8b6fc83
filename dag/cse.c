/* Keeping the CSE table in step with nodes that exist already. */
#include "dag/make.h"

ALWAYS_INLINE void copy_operands(const lgl_function *f, const struct node *node, value *operands)
{
    for (uint32_t i = 0; i < MOST_MERGEABLE_OPERANDS; i++)
        operands[i] = i < node->operand_count ? use_at(f, node->operands + i)->value : 0;
}

ALWAYS_INLINE uint32_t hash_node(const lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    if (!node->operand_count)
        return cse_hash(node, NULL, 0);
    value operands[MOST_MERGEABLE_OPERANDS];
    copy_operands(f, node, operands);
    return cse_hash(node, operands, MOST_MERGEABLE_OPERANDS);
}

void cse_drop(lgl_function *f)
{
    index_free(f->context, &f->cse);
    f->cse_dropped = true;
    f->room = 0;
}

void cse_rebuild(lgl_function *f, size_t expected_nodes)
{
    cse_drop(f);
    index_reserve(f->context, &f->cse, expected_nodes > f->node_count ? expected_nodes : f->node_count);
    FOR_EACH_NODE (f, n)
        if (node_is_mergeable(node_at(f, n)))
            index_place(&f->cse, hash_node(f, n), n);
    f->cse_dropped = false;
}

static bool is_same_id(const void *key, uint32_t id)
{
    return *(const node_id *)key == id;
}

bool node_is_in_cse(lgl_function *f, node_id node)
{
    cse_restore(f);
    return index_find(&f->cse, hash_node(f, node), is_same_id, &node);
}

void cse_remove(lgl_function *f, node_id node)
{
    if (!f->cse_dropped)
        index_remove(&f->cse, hash_node(f, node), node);
}

node_id cse_reinsert(lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    value operands[MOST_MERGEABLE_OPERANDS];
    copy_operands(f, node, operands);
    bool is_done = !node->next_result && takes_shortcut(f, node, operands, node->operand_count, TYPE_NONE);
    node_id twin = is_done ? unhashed_twin(f, node, operands, node->operand_count) : 0;
    if (twin)
        return cse_merge(f, twin, node);
    struct index_entry *entry = cse_probe(f, node, operands, node->operand_count, value_type(f, node->next_result));
    if (entry->id)
        return cse_merge(f, entry->id, node);
    entry->id = id;
    f->cse.count++;
    return 0;
}
