/* The ways to make a module smaller. A pass walks the module and numbers its opportunities; it takes those in a
 * selection. */
#ifndef TOOLS_REDUCE_PASSES_H
#define TOOLS_REDUCE_PASSES_H

#include "tools/reduce/edit.h"

struct selection {
    uint32_t begin, end; /* the opportunities to take */
    uint32_t seen;
    uint32_t variant; /* the pass's own */
};

static inline bool is_chosen(struct selection *selection)
{
    uint32_t index = selection->seen++;
    return selection->begin <= index && index < selection->end;
}

/* Whether any opportunity was chosen, from number `first` on. */
static inline bool took_any_since(const struct selection *selection, uint32_t first)
{
    return first < selection->seen && first < selection->end && selection->begin < selection->seen;
}

/* It has one of the two functions. */
struct pass {
    const char *name;
    void (*change_module)(lgl_module *module, struct selection *selection);
    void (*plan_edit)(struct edit *edit, struct selection *selection);
    uint32_t variant_count;
    bool is_polish; /* worth trying only when the others are stuck */
};

/* NULL past the last. */
const struct pass *pass_at(size_t index);
/* Returns how many opportunities there were. An empty selection changes nothing. */
uint32_t pass_run(const struct pass *pass, lgl_module *module, struct selection selection);

/* Symbols: tools/reduce/symbols.c */

/* By symbol: whether code or data refers to it. */
const bool *referenced_symbols(lgl_module *module);
void drop_definitions(lgl_module *module, struct selection *selection);
void drop_declarations(lgl_module *module, struct selection *selection);
/* The reverse of the others: it keeps the chosen functions, and drops the rest with what only they need. */
void isolate_functions(lgl_module *module, struct selection *selection);
void drop_attributes(lgl_module *module, struct selection *selection);

/* Types: tools/reduce/narrow.c */

enum { WIDTH_VARIANTS = 14, LANE_VARIANTS = 8 };

void narrow_integers(lgl_module *module, struct selection *selection);
void shorten_vectors(lgl_module *module, struct selection *selection);

#endif
