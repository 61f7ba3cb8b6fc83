/* Turning the entries of multiclasses and loops into defs. */
#ifndef RECORDS_EXPAND_H
#define RECORDS_EXPAND_H

#include "targets/records/evaluate.h"

struct expansion {
    const struct bindings *bindings;
    entry_list *output;    /* NULL: each def is completed as it is made */
    const place_id *place; /* of the defm, or NULL */
    bool final;            /* no later expansion could supply a loop's list */
};

/* What expanding the entry will cost at least, so that a runaway is refused before it starts. */
uint64_t td_least_nodes(struct entry entry);
void td_expand_entry(struct records *records, struct entry entry, struct expansion expansion);
void td_expand_entries(struct records *records, entry_list entries, struct expansion expansion);

#endif
