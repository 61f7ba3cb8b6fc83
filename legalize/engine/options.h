/* What one legalization is asked to do. */
#ifndef LEGALIZE_OPTIONS_H
#define LEGALIZE_OPTIONS_H

#include "legalize/engine/observer.h"

#include <legalize/lower.h>

enum check_level { CHECK_OFF, CHECK_INCREMENTAL, CHECK_FULL };

enum work_order { ORDER_LIFO, ORDER_RANDOM };

/* Deliberate bugs, which only a checking build honours. */
enum fault { FAULT_NONE, FAULT_NO_EXPUNGE, FAULT_NO_PENDING, FAULT_WRONG_CARRY, FAULT_GLUE_BLIND, FAULT_COUNT };

#define INJECTED(options, which) (CHECKING && (options)->fault == (which))

/* Offered each node that is not legal, before any rule. It builds with `b`, whose chain is the node's, and stores a
 * value of the same type for each result but the chain. Returning false leaves the node to the rules. It may `fail`. */
typedef bool lowering_hook(void *user, builder *b, node_id node, value *results);

struct lgl_options {
    struct owned owned;
    lgl_target *target;
    uint64_t version; /* not 0: no other options in the context have it, and these get another when they change */
    enum check_level check;
    enum reuse reuse;
    enum work_order order;
    uint64_t seed;
    bool any_layout; /* the module may be for another byte order or pointer width */
    enum fault fault;
    lowering_hook *hook;
    void *hook_user;
    lgl_hook *public_hook; /* what `hook` calls, if lgl_options_set_hook set it */
    void *public_hook_user;
    void (*trace)(void *user, const char *line); /* a line has no newline */
    void *trace_user;
    observer *observe; /* hears each event before the trace and the checker do */
    void *observer_user;
};

/* The defaults, owned by the target's context. Free them with owned_free. */
lgl_options *options_new(lgl_target *target);

const char *fault_name(enum fault fault);

/* The work of lgl_legalize: lowers the function's signature and body, and any routine that they need. */
void legalize_function(lgl_function *f, const lgl_options *options);
/* Gives a function that is legal as it stands the target's shape of code, and leaves any other alone. */
void shape_if_legal(lgl_function *f, const lgl_options *options);
/* Lowers a declaration's signature to match. */
void legalize_declaration(struct symbol *symbol, lgl_target *target);

/* Gives a `pin` of an illegal value its parts as operands, in memory order: see targets/model/abi.h. Inside a hook,
 * these two do the same for any value, and the reverse. The parts are in the scratch arena. */
const value *legal_parts(builder *b, value v, enum extension spare_bits, uint32_t *count);
value from_legal_parts(builder *b, type_id type, const value *parts, enum extension spare_bits);

#endif
