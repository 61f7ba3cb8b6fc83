/* The files of a description, places in them, and the errors and limits that name those places. */
#ifndef RECORDS_SOURCE_H
#define RECORDS_SOURCE_H

#include "dag/support/text.h"

struct records;

/* An offset into all the sources, laid end to end. */
typedef uint32_t place_id;

struct embedded_file {
    const char *name, *text;
};

struct source {
    const char *path, *text; /* the text is terminated, and has no byte-order mark */
    uint32_t length;
    place_id start;
    bool embedded;
    const struct source *includer;
    uint64_t device, inode; /* of a real file */
    id_list line_starts;    /* made on demand */
};

struct source *source_from_text(struct records *records, const char *path, const char *text, size_t length);
/* Its includes come from the library alone. */
struct source *source_embedded(struct records *records, const char *path, const char *text);
struct source *source_from_file(struct records *records, const char *path);
/* Looks beside the including file, then in the working directory, then in the library. */
struct source *source_include(struct records *records, place_id place, const char *name);

struct source *source_at(const struct records *records, place_id place);
uint32_t td_line_at(struct records *records, place_id place);
/* path:line:column */
const char *td_place_name(struct records *records, place_id place);

/* These fail with the place, the message, the line and a caret. */
_Noreturn void td_fail_at(struct records *records, place_id place, lgl_status status, const char *message);
#define REJECT(records, place, ...)                                                                                    \
    td_fail_at(records, place, LGL_ERROR_INVALID, scratch_format((records)->context, __VA_ARGS__))
_Noreturn void td_reject_feature(struct records *records, place_id place, const char *feature);

/* Defs and loop turns count against the context's node budget. Steps and bytes have allowances in proportion to it,
 * which stop a runaway that makes few defs. */
struct budget {
    uint64_t nodes, steps; /* left */
    uint64_t most_bytes;   /* that the context may hold */
    uint32_t nesting;
    place_id place; /* of the statement at work */
};

struct budget budget_new(const lgl_context *context);
void budget_allow_source(struct budget *budget, const struct source *source);
/* Fails unless that many nodes are left. The embedded files are free. */
void afford_nodes(struct records *records, place_id place, uint64_t nodes);
void spend_node(struct records *records, place_id place);
void spend_steps(struct records *records, uint64_t steps);
/* Fails unless that many more bytes may be allocated. */
void afford_bytes(struct records *records, uint64_t bytes);
/* Adds to text whose size the description decides. */
void append_within_budget(struct records *records, struct text *text, const char *bytes, size_t length);

_Noreturn void td_reject_nesting(struct records *records, place_id place);
/* Every recursion of the C code goes between these. */
void td_nest(struct records *records, place_id place);
void td_unnest(struct records *records);

#endif
