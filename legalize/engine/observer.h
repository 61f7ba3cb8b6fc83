/* Watching the engine. The checker, the trace and a tool's own observer all hear the same events, and none of them can
 * change the run. An observer reads whatever else it needs from the engine. */
#ifndef LEGALIZE_OBSERVER_H
#define LEGALIZE_OBSERVER_H

#include "dag/graph/build.h"
#include "targets/model/target.h"

/* In the order in which a step has them. */
enum event_kind {
    EVENT_BEGIN,    /* the signature is lowered, and every node but the leaves is New */
    EVENT_ADMIT,    /* `node`, one of the function's own, is analysed */
    EVENT_TAKE,     /* a step begins: `node` is Ready, and not on the worklist */
    EVENT_RULE,     /* the rule called `name` has answered for `node` */
    EVENT_MADE,     /* it made `node`, which its answer needs, and which is no longer New */
    EVENT_PARTS,    /* the value `node` got a record */
    EVENT_LINK,     /* the cell `node` got the parent `to` */
    EVENT_COMPRESS, /* the cell `node` now points straight at its root, `to` */
    EVENT_REPLACE,  /* RAUW is about to change `from` to `to` */
    EVENT_UPDATED,  /* it changed an operand of `node` from `from` to `to` */
    EVENT_MERGE,    /* CSE merges `node` into `to` */
    EVENT_EXPUNGE,  /* the value `node` gave up its cell, `from` */
    EVENT_DELETE,   /* `node` is about to go, merged into `to` or else spent; it can still be read */
    EVENT_REQUEUED, /* `node` was pending, and is Waiting or Ready */
    EVENT_STEP_END, /* `node` is Processed, and may be gone */
    EVENT_END,      /* all that is needed is Processed; the sweep comes next */
    EVENT_SWEPT,    /* the function is finished */
    EVENT_VIOLATION /* the invariant called `name` is broken at the value `node`, if that is not 0; the run fails */
};

struct event {
    enum event_kind kind;
    uint32_t node, from, to;
    const char *name;
};

/* It may allocate and `fail`, but may not build, nor resolve a cell, which would compress its path. */
typedef void observer(void *user, const struct engine *e, const struct event *event);

struct past_step {
    uint32_t serial;
    enum op op;
    type_id type;
    const struct rule_row *row; /* NULL for the hook, or for no step */
    enum action action;         /* of the node's first illegal result or, failing that, operand */
    uint64_t size;              /* the bits in the largest of its types */
    uint32_t detours;           /* that led to it: see rules/table.h */
};

enum { REMEMBERED_STEPS = 4 };

/* What observers keep. The engine only sets `row`, to that of the rule that applied last. */
struct watch {
    bool is_on;
    const struct rule_row *row;
    uint64_t step_count;
    struct past_step past[REMEMBERED_STEPS], *step; /* step n is at n modulo their number; the latest */
    VECTOR(struct past_step) makers;                /* by node */
    id_list made, touched;                          /* by the step under way, and not yet told of, or not yet checked */
};

SELDOM void tell_observers(struct engine *e, enum event_kind kind, uint32_t node, uint32_t from, uint32_t to);
void check_event(struct engine *e, const struct event *event);
/* Fails with LGL_ERROR_INVARIANT. */
_Noreturn void violation(struct engine *e, const char *invariant, value v, const char *what);

#endif
