/* The engine. It takes a function's nodes in the order of their dependence, and gives each that is not legal to a rule.
 *
 * A value of an illegal type gets *parts* recorded for it, which its users read in their turn. Any other value gets a
 * *replacement* of its own type, and RAUW changes its users in place. A changed user may equal another node, and CSE
 * then merges the two. So a part that is not Processed may be replaced or merged after it was recorded; such a part is
 * read through ReplacedValues.
 *
 *   made --+--- a leaf; or made by a rule from Processed operands or parts, and plainly legal -----+
 *          |    +------------ analyse: legal with nothing to wait for, or a `parts` node -----+    |
 *          |    |                                                                             v    v
 *          +-> NEW --- analyse ---> WAITING -- last operand is Processed --> READY --step--> PROCESSED
 *             | ^ |                  |   |                                     ^                 |
 *             | | +------------------|---|--- analyse: nothing to wait for ----+                 | spent,
 *             | +--- RAUW: pending --+   +--- merged into its twin ---+                          | or swept
 *             +--- merged into its twin, dropped by a rule, or swept -+----> gone <--------------+
 *
 * NEW        Not analysed since it was made or changed. It is one of three:
 *              - one of the function's own nodes, until it is *admitted*: by an empty worklist, or by a user;
 *              - one that a rule made, until the end of that step or, if the answer does not need it, the sweep;
 *              - an analysed node that RAUW has changed, or a New one that it has merged such a node into. This is
 *                *pending*: the listener keeps its count, and when that RAUW ends, it is Waiting or Ready by that.
 *            Outside analysis, only a pending one has users that are not New, or is what a replaced value resolves to.
 * WAITING    Some operands are not Processed, and it counts them.
 * READY      Its operands are Processed. It is on the worklist, or is being admitted or taken for a step. The step
 *            gives it to a rule, unless analysis found it legal. Parameters whose signature changes skip analysis.
 * PROCESSED  It never changes again. Either it is legal; or it is a leaf, whose parts are made when a rule asks; or it
 *            is a `parts` node, which has no operands, and each of whose results has a record or was replaced. A rule
 *            makes one to return parts, and a rewritten node becomes one. With no user left, and no record that names
 *            it, it is *spent*.
 *
 * The top arrow is `heredity`: graph.h says which nodes are plain enough, and records.c has it for `parts` nodes. It is
 * a second way to be Processed because most nodes that rules make take it, and analysing them instead makes a run a
 * fifth longer. There is one path. Checks and traces only observe it (observer.h), and docs/architecture.md names the
 * invariants that they hold it to. */
#ifndef LEGALIZE_ENGINE_H
#define LEGALIZE_ENGINE_H

#include "legalize/engine/legality.h"
#include "legalize/engine/options.h"
#include "legalize/rules/table.h"
#include "targets/model/abi.h"

/* A slot's `pass_state` is a stage and marks. Processed overrides the rest; a later result is New until then. */
enum stage { STAGE_NEW, STAGE_WAITING, STAGE_READY, STAGE_PROCESSED = HEREDITARY_STATE };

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

/* A context has one, which keeps its memory from each function to the next. */
struct engine {
    struct owned owned;
    struct listener listener;
    builder b;
    lgl_options options;
    struct statistics *statistics;
    signature_id source_signature; /* the function's, if it is being lowered; else 0 */
    struct abi_plan plan;          /* for that signature */
    id_list param_extensions;      /* see rules/boundary/block_params.c */

    node_id next_input, input_end; /* the slots that admission has yet to pass */
    uint32_t last_input_serial;
    uint32_t serial_before_step; /* above it are the nodes that the step under way has made */

    id_list worklist, pending, records;
    id_list unanalysed; /* what analysis has put off, and the roots that a rule has made, which no value needs */
    VECTOR(struct cell) cells;
    VECTOR(struct slot_notes) notes; /* by slot, as far as any has needed them */
    struct watch watch;
    struct rule_index rules;
};

static inline bool is_processed(const struct node *slot)
{
    return slot->pass_state & STAGE_PROCESSED;
}

static inline enum stage stage_of(const lgl_function *f, value v)
{
    return is_processed(node_at(f, v)) ? STAGE_PROCESSED : node_at(f, v)->pass_state & STAGE_MASK;
}

static inline void set_stage(struct node *node, enum stage stage)
{
    node->pass_state = (uint8_t)((node->pass_state & ~(unsigned)STAGE_MASK) | stage);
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

/* engine.c. The context's engine, set to work on a function. */
struct engine *engine_attach(lgl_function *f, const lgl_options *options);
/* Takes the function's nodes as they are now for its own. */
void engine_begin(struct engine *e);
/* Detaches it after the last step, and sweeps up. */
void engine_end(struct engine *e);
/* Due after a failure. It cannot fail itself. */
void engine_detach(struct engine *e);

/* step.c. Gives a Ready node that is not legal to its rule, and makes it Processed. */
void engine_rewrite(struct engine *e, node_id node);
/* Returns whether the hook lowered it. There must be a hook. */
SELDOM bool engine_offer(struct engine *e, node_id node, value *results);

/* worklist.c. Takes up to that many steps, and returns whether there may be more. */
bool engine_run(struct engine *e, uint64_t most_steps);
void engine_admit_all(struct engine *e);
/* Analyses the New nodes that a value needs; `depth` is how many users led to it. Some may be left in `unanalysed`. */
void engine_analyse(struct engine *e, value v, uint32_t depth);
void analyse_the_rest(struct engine *e);
/* Returns 1 if a user must wait for it, and else 0. */
uint32_t await_value(struct engine *e, value v);
/* Makes a node Waiting or Ready. */
void engine_queue(struct engine *e, node_id node, uint32_t unprocessed);
void release_users(struct engine *e, value v);

/* replaced.c */
uint32_t cell_of(struct engine *e, value v);
uint32_t cell_root(struct engine *e, uint32_t cell);
/* Records that `from` is now `to`, and returns what `to` is now. */
value replaced_link(struct engine *e, value from, value to);
void replaced_expunge(struct engine *e, value v, value twin);

/* listener.c */
void engine_updated(struct listener *listener, node_id user, value from, value to);
void engine_deleted(struct listener *listener, node_id node, node_id twin);
/* Replaces a value everywhere, and then moves the pending nodes on. */
void engine_replace(struct engine *e, value from, value to);

ALWAYS_INLINE void observe(struct engine *e, enum event_kind kind, uint32_t node, uint32_t from, uint32_t to)
{
    if (UNLIKELY(e->watch.is_on))
        tell_observers(e, kind, node, from, to);
}

/* Makes a result Processed, and moves on the users that waited for it. */
ALWAYS_INLINE void finish_value(struct engine *e, struct node *nodes, value v)
{
    nodes[v].pass_state |= STAGE_PROCESSED;
    if (UNLIKELY(nodes[v].pass_state & MARK_AWAITED))
        release_users(e, v);
}

#endif
