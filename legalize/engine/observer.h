/* Watching the engine. The checker, the trace and a tool's own observer all hear the same events, and none of them can
 * change the run. An observer reads whatever else it needs from the engine: stages, the worklist, the pending set,
 * cells and records. */
#ifndef LEGALIZE_OBSERVER_H
#define LEGALIZE_OBSERVER_H

#include "dag/graph/graph.h"

struct engine;

/* In the order in which a step has them. */
enum event_kind {
    EVENT_BEGIN,    /* the signature is lowered, and every node is New */
    EVENT_ANALYSED, /* `node` was New, and is Waiting, Ready or Processed; `from` is 1 if it was pending */
    EVENT_TAKE,     /* a step begins: `node` is Ready, and off the worklist */
    EVENT_RULE,     /* the rule called `name` has answered for `node`; what it made is analysed next */
    EVENT_PARTS,    /* the value `node` got a record */
    EVENT_LINK,     /* the cell `node` got the parent `to` */
    EVENT_COMPRESS, /* the cell `node` now points straight at its root, `to` */
    EVENT_REPLACE,  /* RAUW is about to change `from` to `to` */
    EVENT_UPDATED,  /* it changed an operand of `node` from `from` to `to` */
    EVENT_MERGE,    /* CSE merges `node` into `to` */
    EVENT_EXPUNGE,  /* the value `node` gave up its cell, `from` */
    EVENT_DELETE,   /* `node` is about to go, merged into `to` or else spent; it can still be read */
    EVENT_STEP_END, /* `node` is Processed, and may be gone */
    EVENT_END,      /* all is Processed; the sweep comes next */
    EVENT_VIOLATION /* the invariant called `name` is broken at the value `node`, if that is not 0; the run fails */
};

struct event {
    enum event_kind kind;
    uint32_t node, from, to;
    const char *name;
};

/* It may allocate and `fail`, but may not build, nor resolve a cell, which would compress its path. */
typedef void observer(void *user, const struct engine *e, const struct event *event);

#endif
