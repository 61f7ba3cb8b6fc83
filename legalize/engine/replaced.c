/* ReplacedValues: what each replaced or merged value has become. */
#include "legalize/engine/engine.h"

static struct cell *cell_at(const struct engine *e, uint32_t cell)
{
    return &e->cells.items[cell];
}

ALWAYS_INLINE uint32_t new_cell(struct engine *e, value v)
{
    uint32_t cell = e->cells.count;
    VECTOR_PUSH(e->b.context, e->cells, (struct cell){cell, v, node_at(e->b.f, v)->serial, false});
    return node_at(e->b.f, v)->cell = cell;
}

uint32_t cell_of(struct engine *e, value v)
{
    if (!node_at(e->b.f, v)->cell)
        return new_cell(e, v);
    if (e->options.check)
        check_tenant(e, v);
    return node_at(e->b.f, v)->cell;
}

uint32_t cell_root(struct engine *e, uint32_t cell)
{
    uint32_t root = cell;
    while (cell_at(e, root)->parent != root)
        root = cell_at(e, root)->parent;
    while (cell != root) {
        uint32_t next = cell_at(e, cell)->parent;
        cell_at(e, cell)->parent = root;
        cell = next;
    }
    return root;
}

ALWAYS_INLINE uint32_t root_of(struct engine *e, value v)
{
    return UNLIKELY(node_at(e->b.f, v)->cell) ? cell_root(e, cell_of(e, v)) : new_cell(e, v);
}

/* Only roots are linked, and both are found at this moment, so A to B and then B to A cannot close a cycle. */
value replaced_link(struct engine *e, value from, value to)
{
    lgl_function *f = e->b.f;
    uint32_t source = root_of(e, from);
    uint32_t target = root_of(e, to);
    to = cell_at(e, target)->value;
    if (source != target) {
        cell_at(e, source)->parent = target;
        cell_at(e, target)->is_target = true;
        node_at(f, to)->state |= node_at(f, from)->state & MARK_HELD;
    }
    return to;
}

/* If the twin had been replaced by the dying value, the two share a root that names the dying one: it lives again. */
static void merge_cells(struct engine *e, value dying, value twin)
{
    if (replaced_link(e, dying, twin) != dying)
        return;
    struct node *survivor = node_at(e->b.f, twin);
    survivor->cell = cell_root(e, survivor->cell);
    cell_at(e, survivor->cell)->value = twin;
    cell_at(e, survivor->cell)->serial = survivor->serial;
}

void replaced_expunge(struct engine *e, node_id node, node_id twin)
{
    lgl_function *f = e->b.f;
    for (value v = node, same = twin; v; v = node_at(f, v)->next_result, same = node_at(f, same)->next_result) {
        if (!node_at(f, v)->cell)
            continue;
        if (twin)
            merge_cells(e, v, same);
        detach_cell(e, node_at(f, v));
        if (UNLIKELY(e->options.trace) && !node_at(f, v)->cell)
            trace(e, "  expunge %%%u", node_at(f, v)->serial);
    }
}
