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
    return notes_on(e, v)->cell = cell;
}

uint32_t cell_of(struct engine *e, value v)
{
    uint32_t cell = entry_of(e, v);
    return cell ? cell : new_cell(e, v);
}

uint32_t cell_root(struct engine *e, uint32_t cell)
{
    uint32_t root = cell;
    while (cell_at(e, root)->parent != root)
        root = cell_at(e, root)->parent;
    for (uint32_t next; (next = cell_at(e, cell)->parent) != root; cell = next) {
        cell_at(e, cell)->parent = root;
        observe(e, EVENT_COMPRESS, cell, 0, root);
    }
    return root;
}

ALWAYS_INLINE uint32_t root_of(struct engine *e, value v)
{
    return UNLIKELY(entry_of(e, v)) ? cell_root(e, cell_of(e, v)) : new_cell(e, v);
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
        node_at(f, to)->pass_state |= node_at(f, from)->pass_state & MARK_HELD;
        observe(e, EVENT_LINK, source, 0, target);
    }
    return to;
}

/* If the twin had been replaced by the dying value, the two share a root that names the dying one: it lives again. */
static void merge_cells(struct engine *e, value dying, value twin)
{
    if (replaced_link(e, dying, twin) != dying)
        return;
    uint32_t root = notes_on(e, twin)->cell = cell_root(e, entry_of(e, twin));
    cell_at(e, root)->value = twin;
    cell_at(e, root)->serial = node_at(e->b.f, twin)->serial;
}

/* For a value that has a cell and is about to go. Without this, the next tenant of its slot would inherit the entry. */
void replaced_expunge(struct engine *e, value v, value twin)
{
    uint32_t cell = entry_of(e, v);
    if (twin)
        merge_cells(e, v, twin);
    if (INJECTED(&e->options, FAULT_NO_EXPUNGE))
        return;
    notes_on(e, v)->cell = 0;
    e->statistics->expunged++;
    observe(e, EVENT_EXPUNGE, v, cell, 0);
}
