/* The engine. It takes a function's nodes in the order of their dependence, and gives each that is not legal to a rule.
 *
 * A value of an illegal type gets *parts* recorded for it, which its users read in their turn. Any other value gets a
 * *replacement* of its own type, and RAUW changes its users in place. A changed user may equal another node, and CSE
 * then merges the two. So a part that is not Processed may be replaced or merged after it was recorded; such a part is
 * read through ReplacedValues.
 *
 * A node is in one of four stages:
 *
 *               +------------------ analyse: legal, and nothing to wait for -------------------+
 *               |                                                                              v
 *     made --> NEW --- analyse ---> WAITING --- last operand is Processed ---> READY --step--> PROCESSED
 *               ^ |                    |                                         ^
 *               | +--------------------|---- analyse: nothing to wait for -------+
 *               +--- RAUW: pending ----+
 *
 * NEW        Not analysed since it was made or changed. It is one of three:
 *              - one of the function's own nodes, until it is *admitted*: by an empty worklist, or by a user;
 *              - one that a rule made, until the end of that step. If the rule's answer does not need it, it stays
 *                New until the sweep;
 *              - one that RAUW has changed, or has merged an analysed node into. It is *pending* until that RAUW ends,
 *                and then is Waiting or Ready, even if it is legal.
 *            Only a pending one has users that are not New, or is what a replaced value resolves to.
 * WAITING    Some operands are not Processed, and it counts them. RAUW may change it, and CSE may merge it away.
 * READY      Its operands are Processed. It is on the worklist, or is the node of the step that is under way.
 * PROCESSED  It never changes again. Either it is legal; or it is a leaf, whose parts are made when a rule asks; or it
 *            has dropped its operands and become a `parts` node, each of whose results has a record or was replaced.
 *            A `parts` node that has lost its last user is *spent*, and is deleted. One that never had a user gives its
 *            slot to the next that a rule makes.
 *
 * Most nodes that rules make are legal and use only Processed ones, so analysis would have nothing to find. They are
 * born Processed, through the graph's `heredity`. Analysing them instead makes a run about a fifth longer.
 *
 * The move back to New is listener.c's. The others, and the loop, are in worklist.c, and the step is in step.c.
 * There is one path. Checks and traces only observe it (observer.h), and docs/architecture.md names the invariants that
 * they hold it to. */
#ifndef LEGALIZE_ENGINE_H
#define LEGALIZE_ENGINE_H

#include "legalize/engine/legality.h"
#include "legalize/engine/options.h"
#include "legalize/rules/table.h"
#include "targets/model/abi.h"

/* A slot's `pass_state` is a stage and some marks. A later result has its node's stage only once that is Processed. */
enum stage { STAGE_NEW, STAGE_WAITING, STAGE_READY, STAGE_PROCESSED = 4 };

enum {
    STAGE_MASK = 7,
    MARK_PENDING = 1 << 3, /* in the pending set */
    MARK_LEGAL = 1 << 4,   /* needs no rule */
    MARK_AWAITED = 1 << 5, /* some user counts this value */
    MARK_PARTS = 1 << 6,   /* this value has a record, and its `pass_word` says where in `records` */
    MARK_HELD = 1 << 7     /* a record names this value, so it is never spent */
};

/* What only a few slots need. It stays when a node is deleted, so the listener must clear `cell`. */
struct slot_notes {
    uint32_t cell;        /* the value's entry in ReplacedValues, or 0 */
    uint32_t unprocessed; /* while the node is Waiting or pending: how many of its operands are not Processed */
};

/* An entry of ReplacedValues, a union-find forest. A root says what the value is now. Cells outlive slots, so deleting
 * a node never has to search the map. */
struct cell {
    uint32_t parent; /* itself, in a root */
    value value;
    uint32_t serial; /* the value's, to tell it from a later tenant of its slot */
    bool is_target;  /* something was replaced by it */
};

struct past_step {
    uint32_t serial;
    enum op op;
    type_id type;
    const char *rule;
};

/* How far down the ranks a step is, and how many detours led to it. */
struct descent {
    const struct rule_row *row; /* NULL for the hook, or for no step */
    uint64_t size;
    uint32_t detours;
};

enum { REMEMBERED_STEPS = 4 };

/* A context has one, which keeps its memory from each function to the next. */
struct engine {
    struct owned owned;
    struct listener listener;
    builder b; /* its function is NULL between runs */
    lgl_options options;
    struct statistics *statistics;
    signature_id source_signature; /* the function's, if it is being lowered; else 0 */
    struct abi_plan plan;          /* for that signature */

    node_id next_input, input_end; /* the slots that admission has yet to pass */
    uint32_t last_input_serial;
    uint32_t last_fixed_serial;  /* the embedder may hold handles up to this one, so analysis leaves their serials */
    uint32_t serial_before_step; /* above it are the nodes that the step under way has made */
    uint32_t serial_after_rule;  /* above it are those that analysis has numbered */
    node_id spare;               /* a `parts` node that only handed its record over, and can serve the next rule */
    uint64_t order_seed;

    id_list worklist, pending;
    id_list unanalysed; /* New nodes that the step under way has yet to analyse */
    VECTOR(struct cell) cells;
    VECTOR(struct slot_notes) notes; /* by slot, as far as any has needed them */
    id_list records;
    id_list param_extensions; /* see rules/boundary/block_params.c */

    /* Only observers use these. */
    bool is_observed;
    const struct rule_row *row;      /* of the rule that applied last; NULL for the hook */
    struct descent descent;          /* of the step under way */
    VECTOR(struct descent) descents; /* by node: of the step that made it */
    id_list touched;                 /* by this step */
    id_list made;                    /* by it, and analysed, but not yet announced */
    struct past_step past[REMEMBERED_STEPS];
    uint64_t step_count;

    rule_index rules;
};

static inline enum stage stage_of(const lgl_function *f, value v)
{
    return node_at(f, v)->pass_state & STAGE_MASK;
}

static inline void set_stage(struct node *node, enum stage stage)
{
    node->pass_state = (uint8_t)((node->pass_state & ~(unsigned)STAGE_MASK) | stage);
}

static inline bool is_processed(const struct node *slot)
{
    return slot->pass_state & STAGE_PROCESSED;
}

static inline bool is_pending(const lgl_function *f, node_id node)
{
    return node_at(f, node)->pass_state & MARK_PENDING;
}

/* New, and not pending. */
static inline bool is_unanalysed(const struct node *node)
{
    return !(node->pass_state & (STAGE_MASK | MARK_PENDING));
}

static inline struct slot_notes *notes_on(struct engine *e, value v)
{
    VECTOR_REACH(e->b.context, e->notes, v);
    return &e->notes.items[v];
}

/* Its cell, or 0. */
static inline uint32_t entry_of(const struct engine *e, value v)
{
    return v < e->notes.count ? e->notes.items[v].cell : 0;
}

/* engine.c */
/* The context's engine, set to work on a function. */
struct engine *engine_attach(lgl_function *f, const lgl_options *options);
/* Takes the function's nodes as they are now for its own. */
void engine_begin(struct engine *e);
/* Cannot fail, and is due after a failure too. */
void engine_detach(struct engine *e);

/* worklist.c */
/* Takes up to that many steps, and returns whether there may be more. */
bool engine_run(struct engine *e, uint64_t most_steps);
/* Admits the function's own nodes until the worklist has that many, or none is left. */
void engine_admit(struct engine *e, uint32_t queued);
/* Analyses a New node that a rule made, and those that it needs; `depth` is how many users led to it. */
void analyse_made(struct engine *e, node_id id, uint32_t depth);
void analyse_the_rest(struct engine *e);
/* Counts a node's unprocessed operands, and finds whether it is legal. */
void engine_survey(struct engine *e, node_id node);
/* Moves a New node on, given that count. */
void engine_classify(struct engine *e, node_id node);
void release_users(struct engine *e, value v);

/* Makes a node Processed, and moves on the users that waited for it. */
ALWAYS_INLINE void engine_finish(struct engine *e, struct node *nodes, value v)
{
    do {
        set_stage(&nodes[v], STAGE_PROCESSED);
        if (UNLIKELY(nodes[v].pass_state & MARK_AWAITED))
            release_users(e, v);
        v = nodes[v].next_result;
    } while (v);
}

/* Gives a node the next serial, unless the embedder may hold a handle of it. */
ALWAYS_INLINE void renumber(struct engine *e, struct node *node)
{
    if (node->serial <= e->last_fixed_serial)
        return;
    node->serial = ++e->b.f->last_serial;
    for (value v = node->next_result; v; v = node_at(e->b.f, v)->next_result)
        node_at(e->b.f, v)->serial = ++e->b.f->last_serial;
}

/* A value that a rule's answer names. If it was born Processed, it only needs its serial, once. */
ALWAYS_INLINE void analyse_named(struct engine *e, struct node *nodes, value v, uint32_t depth)
{
    if (!is_processed(&nodes[v])) {
        if (is_unanalysed(&nodes[node_of(e->b.f, v)]))
            analyse_made(e, node_of(e->b.f, v), depth);
    } else if (nodes[v].serial > e->serial_before_step && nodes[v].serial <= e->serial_after_rule) {
        renumber(e, &nodes[node_of(e->b.f, v)]);
    }
}

/* Analyses the New nodes that these values need, and the new roots. */
ALWAYS_INLINE void engine_analyse(struct engine *e, const value *values, uint32_t count)
{
    e->serial_after_rule = e->b.f->last_serial;
    for (uint32_t i = 0; i < count; i++)
        analyse_named(e, e->b.f->nodes.items, values[i], 0);
    if (UNLIKELY(e->unanalysed.count))
        analyse_the_rest(e);
}

/* step.c */
/* Gives a Ready node that is not legal to its rule, and makes it Processed. */
void engine_rewrite(struct engine *e, node_id node);
/* Returns whether the hook lowered it. There must be a hook. */
SELDOM bool engine_offer(struct engine *e, node_id node, value *results);

/* replaced.c */
uint32_t cell_of(struct engine *e, value v);
uint32_t cell_root(struct engine *e, uint32_t cell);
/* Records that `from` is now `to`, and returns what `to` is now. */
value replaced_link(struct engine *e, value from, value to);
void replaced_expunge(struct engine *e, value v, value twin);

/* listener.c */
void listener_attach(struct engine *e);
void listener_detach(struct engine *e);
/* Replaces a value everywhere, and analyses again all that this touched. */
void engine_replace(struct engine *e, value from, value to);

/* observer.c */
SELDOM void tell_observers(struct engine *e, enum event_kind kind, uint32_t node, uint32_t from, uint32_t to);
/* Tells them of the nodes that a rule made for these values, now that all have their serials. */
SELDOM void announce_made(struct engine *e, const value *values, uint32_t count);
/* Fails with LGL_ERROR_INVARIANT. */
_Noreturn void violation(struct engine *e, const char *invariant, value v, const char *what);

ALWAYS_INLINE void observe(struct engine *e, enum event_kind kind, uint32_t node, uint32_t from, uint32_t to)
{
    if (UNLIKELY(e->is_observed))
        tell_observers(e, kind, node, from, to);
}

/* descent.c */
void inherit_descent(struct engine *e, node_id node);
void check_descent(struct engine *e, node_id node);

/* check.c */
void check_event(struct engine *e, const struct event *event);
void check_everything(struct engine *e);
/* After the sweep. */
void check_finished(struct engine *e);

#endif
