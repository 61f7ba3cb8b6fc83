/* ReplacedValues: what each replaced or merged value has become. */
#include "legalize/engine/engine.h"

uint32_t cell_of(struct engine *e, value v)
{
    if (entry_of(e, v))
        return entry_of(e, v);
    VECTOR_PUSH(e->b.context, e->cells, (struct cell){e->cells.count, v, node_at(e->b.f, v)->serial, false});
    return notes_on(e, v)->cell = e->cells.count - 1;
}

uint32_t cell_root(struct engine *e, uint32_t cell)
{
    struct cell *cells = e->cells.items;
    uint32_t root = cell;
    while (cells[root].parent != root)
        root = cells[root].parent;
    for (uint32_t next; (next = cells[cell].parent) != root; cell = next) {
        cells[cell].parent = root;
        observe(e, EVENT_COMPRESS, cell, 0, root);
    }
    return root;
}

/* Only roots are linked, and both are found at this moment, so A to B and then B to A cannot close a cycle. */
value replaced_link(struct engine *e, value from, value to)
{
    uint32_t source = cell_root(e, cell_of(e, from));
    uint32_t target = cell_root(e, cell_of(e, to));
    to = e->cells.items[target].value;
    if (source != target) {
        e->cells.items[source].parent = target;
        e->cells.items[target].is_target = true;
        node_at(e->b.f, to)->pass_state |= node_at(e->b.f, from)->pass_state & MARK_HELD;
        observe(e, EVENT_LINK, source, 0, target);
    }
    return to;
}

/* For a value that has a cell and is about to go. Without this, the next tenant of its slot would inherit the entry. */
void replaced_expunge(struct engine *e, value v, value twin)
{
    uint32_t cell = entry_of(e, v);
    /* If A was replaced by B, and B now merges into A, their common root names B, and must name A again. */
    if (twin && replaced_link(e, v, twin) == v) {
        uint32_t root = notes_on(e, twin)->cell = cell_root(e, cell);
        e->cells.items[root].value = twin;
        e->cells.items[root].serial = node_at(e->b.f, twin)->serial;
    }
    if (INJECTED(&e->options, FAULT_NO_EXPUNGE))
        return;
    notes_on(e, v)->cell = 0;
    e->statistics->expunged++;
    observe(e, EVENT_EXPUNGE, v, cell, 0);
}
