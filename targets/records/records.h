/* The description language, a subset of TableGen: text in, records out.
 *
 * The parser turns each expression into a term (term.h) and folds what it can at once. Inheriting, `defm` and
 * `foreach` substitute arguments into terms. A def's fields are resolved against each other only when the def is
 * complete, after every `let`. Work happens in the order in which TableGen does it, because that order numbers the
 * anonymous defs. Everything lives in the scratch arena. */
#ifndef RECORDS_RECORDS_H
#define RECORDS_RECORDS_H

#include "dag/support/text.h"
#include "targets/records/record.h"
#include "targets/records/source.h"

/* One level of the resolver's walk: a term and the next of its items, or else a variable's slot. */
struct frame {
    struct term *term;
    struct slot *slot;
    uint32_t next;
};

struct records {
    lgl_context *context;
    const struct embedded_file *library; /* what `include` finds if no file has the name */
    VECTOR(struct source *) sources;
    struct budget budget;
    struct term_pool terms;
    struct table classes, multiclasses, defs, globals;
    struct table instances; /* from a class with its arguments to the def made of them */
    uint32_t anonymous_count, let_count;
    const struct record *current; /* being built, for messages */
    bool reported;                /* the failure under way has its place */

    /* Walks keep their stacks here, and mark what they have seen with a fresh stamp. */
    uint32_t stamp;
    VECTOR(struct frame) frames;
    term_list results;
    VECTOR(struct record *) unvisited;
    VECTOR(char) buffer; /* for a string or a list on its way to being a term */
};

/* The library ends with a NULL name. */
struct records *records_new(lgl_context *context, const struct embedded_file *library);
void records_parse(struct records *records, struct source *source);
/* Appends the defs, in the shape of `llvm-tblgen --dump-json`. */
void records_write_json(struct records *records, struct text *text);

#endif
