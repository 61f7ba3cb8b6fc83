/* The built-in targets as tables, so that none is parsed when it is used. The build makes them of the .td files, with
 * tools/tabulate. They hold only small numbers and text, and so suit any host. */
#ifndef TARGETS_TABLES_H
#define TARGETS_TABLES_H

#include "targets/model/target.h"

/* A target is these lists, in this order. Each is a count and then the items, of one or more words each. */
enum table_list {
    LIST_STRINGS,             /* name, triple, CPU, layout */
    LIST_FIELDS,              /* as in target_fields */
    LIST_LEGAL,               /* type */
    LIST_SEPARATE_SPACES,     /* number */
    LIST_LACKS,               /* operation, type */
    LIST_EXTRAS,              /* operation, type */
    LIST_SHORTER_IN_VECTORS,  /* operation */
    LIST_SPELLINGS,           /* operation, type, text, constraints */
    LIST_CLAUSES,             /* text */
    LIST_CARRIERS,            /* type, type, fill */
    LIST_ROUTINES,            /* name, symbol */
    LIST_ROUTINE_CONVENTIONS, /* symbol, number */
    LIST_COUNT
};

/* A string is its offset in builtin_text, where 0 is NULL. A type is its fixed number, or TYPE_FIXED_COUNT plus its
 * place among the legal types, which are themselves a lane's fixed number and then a count of lanes. */
extern const char builtin_text[];
extern const size_t builtin_text_size;
extern const uint16_t builtin_words[];
extern const uint16_t builtin_starts[]; /* in the order of target_builtin_name */

/* Unfinished. */
void target_fill_from_table(lgl_target *target, const uint16_t *words);

#endif
