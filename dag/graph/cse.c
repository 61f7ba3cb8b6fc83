/* Keeping the CSE table in step with nodes that exist already. */
#include "dag/graph/make.h"

ALWAYS_INLINE void copy_operands(const lgl_function *f, const struct node *node, uint32_t count, value *operands)
{
    for (uint32_t i = 0; i < MOST_MERGEABLE_OPERANDS; i++)
        operands[i] = i < count ? use_at(f, node->operands + i)->value : 0;
}

ALWAYS_INLINE uint32_t hash_node(const lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    if (!node->operand_count)
        return cse_hash(node, NULL, 0);
    value operands[MOST_MERGEABLE_OPERANDS];
    copy_operands(f, node, node->operand_count, operands);
    return cse_hash(node, operands, MOST_MERGEABLE_OPERANDS);
}

void cse_drop(lgl_function *f)
{
    index_free(f->context, &f->cse);
    f->cse_dropped = true;
    forget_room(f);
}

void cse_clear(lgl_function *f, size_t expected_nodes)
{
    cse_drop(f);
    index_reserve(f->context, &f->cse, expected_nodes);
    f->cse_dropped = false;
}

void cse_rebuild(lgl_function *f)
{
    cse_clear(f, f->node_count);
    FOR_EACH_NODE (f, n)
        if (node_is_mergeable(node_at(f, n)))
            index_place(&f->cse, hash_node(f, n), n);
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

ALWAYS_INLINE node_id insert(lgl_function *f, node_id id, uint32_t count, bool is_done)
{
    const struct node *node = node_at(f, id);
    value operands[MOST_MERGEABLE_OPERANDS];
    copy_operands(f, node, count, operands);
    is_done = is_done || (f->shortcut.allowed && takes_shortcut(f, node, operands, count));
    node_id twin = is_done ? unhashed_twin(f, node, operands, count) : 0;
    if (twin)
        return cse_merge(f, twin, node);
    struct index_entry *entry = cse_probe(f, node, operands, count, value_type(f, node->next_result));
    if (entry->id)
        return cse_merge(f, entry->id, node);
    entry->id = id;
    f->cse.count++;
    return 0;
}

node_id cse_insert(lgl_function *f, node_id id)
{
    return insert(f, id, node_at(f, id)->operand_count, false);
}

node_id cse_admit(lgl_function *f, node_id id, bool is_done)
{
    if (UNLIKELY(is_full(f)))
        make_room(f, 0, 0);
    f->room_end--;
    f->shortcut.room_end -= f->shortcut.room_end != 0;
    uint32_t count = node_at(f, id)->operand_count;
    if (!is_done || count % 2)
        return cse_insert(f, id);
    return count ? insert(f, id, 2, true) : insert(f, id, 0, true);
}
