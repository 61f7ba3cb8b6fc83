/* Composite types: a label, and edges to other types. They share the value types' table and ids, and may form cycles.
 *
 * A composite that turns out to equal another type is forwarded to it, so an id stays good for ever and `type_find`
 * gives its present meaning. Value types are never forwarded, and ids are never reused. */
#ifndef DAG_COMPOSITE_H
#define DAG_COMPOSITE_H

#include "dag/types/refine.h"

enum type_form {
    FORM_VALUE, /* not a composite: a value type, or void */
    FORM_OPAQUE,
    FORM_POINTER,
    FORM_STRUCT,
    FORM_PACKED_STRUCT,
    FORM_ARRAY,    /* its label is its length */
    FORM_FUNCTION, /* the result comes first */
    FORM_VARIADIC_FUNCTION,
    FORM_DEBUG /* see debug.h */
};

/* What a composite asks of the type at the end of an edge. */
enum role { ROLE_MEMBER = 1 << 0, ROLE_PARAMETER = 1 << 1, ROLE_RESULT = 1 << 2 };

/* One element of a composite, linked among the uses of that element. */
struct edge {
    type_id owner, element;
    uint32_t next_use;
};

struct composite {
    enum type_form form;
    uint32_t label_size;
    const void *label; /* stays where it is */
    uint32_t first_edge, edge_count;
    type_id forward; /* itself, until it is refined or merged */
    unsigned roles;  /* those that a placeholder's definition must be fit for */

    uint32_t first_use, use_count; /* the list may still hold edges of forwarded owners */
    uint32_t key;                  /* stands for it in its users' hashes */
    uint32_t hash;
    bool changed;
    type_id next_changed;

    /* Each belongs to one search at a time. */
    uint64_t mark;
    type_id assumed, next_assumed;
};

struct composite_request {
    enum type_form form;
    const void *label;
    size_t label_size;
    const type_id *elements;
    size_t count;
};

/* The composite with this label and these elements, made if need be. Fails if an element is unfit for its role. */
type_id type_composite(lgl_context *context, const struct composite_request *request);

/* The queries take ids that type_find gave, and give such ids. */
static inline struct composite *composite_at(const lgl_context *context, type_id type)
{
    return &context->types.composites.items[type_at(context, type)->composite];
}

static inline enum type_form type_form(const lgl_context *context, type_id type)
{
    return type_at(context, type)->kind == KIND_COMPOSITE ? composite_at(context, type)->form : FORM_VALUE;
}

static inline struct edge *edge_at(const lgl_context *context, uint32_t edge)
{
    return &context->types.edges.items[edge - 1];
}

static inline type_id type_element(lgl_context *context, type_id type, uint32_t index)
{
    return type_find(context, edge_at(context, composite_at(context, type)->first_edge + index)->element);
}

static inline uint64_t array_length(const lgl_context *context, type_id array)
{
    return *(const uint64_t *)composite_at(context, array)->label;
}

static inline bool form_is_aggregate(enum type_form form)
{
    return form == FORM_STRUCT || form == FORM_PACKED_STRUCT || form == FORM_ARRAY;
}

static inline bool form_is_function(enum type_form form)
{
    return form == FORM_FUNCTION || form == FORM_VARIADIC_FUNCTION;
}

/* For messages, so long and deep types are cut short. */
const char *composite_name(lgl_context *context, type_id type);

/* The rest is what refining and comparing are built from. */

/* Why the type cannot take all the roles, or NULL if it can. A placeholder can take any. */
const char *type_unfit_role(const lgl_context *context, type_id type, unsigned roles);
/* Whether two composites could be equal, whatever their elements are. */
bool composites_look_alike(const lgl_context *context, type_id a, type_id b);
/* Forwards a composite to a type, unless they are one already, and then merges all users that this makes the same.
 * Allocates nothing. */
void type_merge(lgl_context *context, type_id from, type_id to);

#endif
