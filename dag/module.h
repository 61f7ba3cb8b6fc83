/* A module: named functions, declarations and data. */
#ifndef DAG_MODULE_H
#define DAG_MODULE_H

#include "dag/context.h"
#include "dag/numbering.h"

typedef uint32_t symbol_id; /* never 0 */

enum symbol_kind { SYMBOL_FUNCTION, SYMBOL_DATA, SYMBOL_ALIAS };

enum linkage { LINKAGE_EXTERNAL, LINKAGE_INTERNAL, LINKAGE_WEAK, LINKAGE_COMMON };

enum symbol_flag {
    SYMBOL_DEFINED = 1 << 0,
    SYMBOL_CONSTANT = 1 << 1,
    SYMBOL_THREAD_LOCAL = 1 << 2,
    SYMBOL_HIDDEN = 1 << 3,
    SYMBOL_LOCAL = 1 << 4,     /* resolves within the same linked object */
    SYMBOL_RUNTIME = 1 << 5,   /* a routine of the target's, declared by legalization */
    SYMBOL_GENERATED = 1 << 6, /* an lgl.* routine */
};

/* `size` bytes at `offset` hold the address of `symbol` (of its `block`, if that is not 0) plus `addend`,
 * less the address of `minus` if there is one. */
struct relocation {
    uint64_t offset;
    int64_t addend;
    symbol_id symbol, minus;
    uint32_t block, size;
};

/* All that it points to is in the module's arena, but for `function`. */
struct symbol {
    const char *name;
    symbol_id id;
    enum symbol_kind kind;
    enum linkage linkage;
    uint32_t flags;
    uint32_t align, space;
    const char *section; /* or NULL */
    type_id debug;       /* its subprogram or global variable (debug.h); or 0 */

    signature_id signature;
    signature_id source_signature; /* as it was before legalization changed it; else 0 */
    symbol_id personality;
    lgl_function *function; /* NULL for a declaration */

    uint64_t size;
    const uint8_t *bytes; /* in the target's order; NULL for zeros */
    /* Sorted by offset. An alias has one, which says what it stands for. */
    const struct relocation *relocations;
    uint32_t relocation_count;

    uint32_t name_room; /* not 0: the API may reuse the symbol once nothing needs it; see legalize/api/symbols.c */
    bool is_spare;      /* it is waiting for that, and stands for nothing */
};

/* Totals over all the legalization done in a module. */
struct statistics {
    uint64_t nodes_before, nodes_after, steps, replacements, cse_merges, expunged, pending_peak;
};

/* The numbers of debug entries, while the module's text is printed or read. A place is in that text. */
struct debug_text {
    struct numbering printed, read;
    VECTOR(struct debug_mention {
        type_id entry;
        unsigned needs;
        const char *place; /* of its definition, or else of its first mention */
    }) mentions;           /* by number in `read` */
    VECTOR(struct debug_fragment {
        type_id variable;
        uint64_t end;
        const char *place;
    }) fragments;
};

void debug_text_free(lgl_context *context, struct debug_text *text);

struct lgl_module {
    struct owned owned;
    lgl_context *context;
    struct arena arena;
    const char *triple, *cpu, *data_layout; /* as the front end gave them, or NULL */
    VECTOR(struct symbol *) symbols;        /* in order of creation: symbol n is at n - 1 */
    struct index names;
    id_list unlegalized_routines; /* generated, and still to be legalized */
    id_list spare_symbols;
    uint32_t next_collection; /* how many symbols there may be before spare ones are sought */
    uint32_t handed_over;     /* no symbol up to this one is a routine that the embedder has yet to take */
    struct statistics statistics;
    struct debug_text debug_text;
};

lgl_module *module_new(lgl_context *context);
void module_free(lgl_module *module);

/* NULL if there is none. */
struct symbol *module_find(const lgl_module *module, const char *name);
/* An external declaration. Fails if the name is taken. */
struct symbol *module_add(lgl_module *module, const char *name, enum symbol_kind kind);
const char *module_string(lgl_module *module, const char *string);

static inline struct symbol *symbol_at(const lgl_module *module, symbol_id id)
{
    return module->symbols.items[id - 1];
}

#endif
