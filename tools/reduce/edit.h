/* An edit says how a function's next version differs from this one. Applying it builds a new body, which holds only
 * what is still needed. The result may be ill-typed: the verifier has the last word. */
#ifndef TOOLS_REDUCE_EDIT_H
#define TOOLS_REDUCE_EDIT_H

#include "dag/graph/build.h"
#include "dag/order/order.h"
#include "dag/support/text.h"
#include "dag/verify/verify.h"
#include "legalize/engine/options.h"
#include "legalize/reproducer/reproducer.h"

/* Substitutes that are not values of the function. */
#define BY_PARAMETER UINT32_MAX
#define BY_ZERO (UINT32_MAX - 1)

struct block_edit {
    bool *dropped_edges; /* by successor */
    block_id absorber;   /* its only predecessor, if it is to become part of that; else NO_BLOCK */
};

/* All of it is in the scratch arena. */
struct edit {
    lgl_function *f;
    const node_id *nodes; /* by serial */
    bool owns_signature;  /* nothing refers to the function, so its parameters and results may change */

    value *substitutes; /* by value: what its users get in its place, or 0. A parameter that has one goes. */
    bool *dropped;      /* by node; each of its results has a substitute */
    bool *stripped;     /* by node: it loses its flags and location */
    struct block_edit *blocks;
    bool *dropped_results;
    const type_id *new_types; /* by type, with 0 to keep it; or NULL */
    bool rescues_values;      /* what only dropped nodes and edges used is returned or stored, so that it stays */
};

/* One that changes nothing yet. */
struct edit edit_new(lgl_function *f, bool owns_signature);
/* Gives the function's symbol the new body, and frees the old one. */
void edit_apply(struct edit *edit);

/* What an edit keeps: tools/reduce/survey.c */

struct survey {
    bool *reachable; /* by block */
    bool *needed;    /* by node */
    id_list fresh;   /* the values that become new parameters */
    id_list rescued;
};

struct survey survey_of(struct edit *edit);
/* The end of its chain of substitutes: a value that stays, or that becomes a parameter or zero. */
value resolved(struct edit *edit, value v);
/* A node's operands, less those that go with a terminator's edges, arguments and results. In the scratch arena. */
id_list kept_operands(const struct edit *edit, node_id node);
id_list kept_successors(const struct edit *edit, block_id block);

/* Narrowing: tools/reduce/retype.c */

type_id retyped(const type_id *new_types, type_id type);
signature_id retyped_signature(lgl_context *context, const type_id *new_types, signature_id signature);
/* Makes a node fit its operands' and results' new types. Returns the operand that it comes down to, if it does. */
value refit(lgl_function *f, struct node_request *request);

/* The parser also gives out empty locations, which no text shows. */
static inline bool is_located(const lgl_function *f, const struct node *node)
{
    return location_at(f, node->location).line || location_at(f, node->location).scope;
}

static inline bool is_data(type_id type)
{
    return type != TYPE_NONE && type != TYPE_CHAIN && type != TYPE_GLUE;
}

#endif
