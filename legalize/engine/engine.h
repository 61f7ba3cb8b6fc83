/* The engine's state. It takes nodes in dependence order, and gives each that is not legal to the rules.
 *
 * A value of an illegal type gets parts recorded for it, and its users later read them. A legal value is replaced by
 * RAUW, which changes users in place and lets CSE merge them. Records name parts that may be replaced or merged
 * afterwards, so they are read through ReplacedValues. docs/architecture.md states the invariants. */
#ifndef LEGALIZE_ENGINE_H
#define LEGALIZE_ENGINE_H

#include "legalize/engine/legality.h"
#include "legalize/engine/options.h"
#include "legalize/rules/table.h"
#include "targets/model/abi.h"

/* A node's `state` is a stage and some marks. Later results share the stage only once it is Processed. */
enum {
    STAGE_NEW,                    /* not analysed since it was made or changed */
    STAGE_WAITING,                /* `note` counts its unprocessed operands */
    STAGE_READY,                  /* on the worklist, or being processed */
    STAGE_PROCESSED = STATE_DONE, /* never changes again; if legal, `note` may be its unhashed first user */
    STAGE_MASK = 3,
    MARK_PENDING = 1 << 2, /* in the pending set */
    MARK_LEGAL = 1 << 3,   /* needs no rule; nor does any leaf, whose parts are made when they are asked for */
    MARK_AWAITED = 1 << 4, /* some user counts this value */
    MARK_PARTS = 1 << 5,   /* this value's `note` is its record */
    MARK_HELD = 1 << 6,    /* a record names this value, so its node stays even with no users */
    STATE_UNADMITTED = STATE_UNMERGED | STAGE_NEW /* of an input node: see input.c */
};

/* An entry of ReplacedValues, a union-find forest. A slot's `cell` names its value's; a root says what the value is
 * now. Cells outlive slots, so deleting a node never has to search the map. */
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

enum { REMEMBERED_STEPS = 4 };

struct engine {
    struct listener listener;
    builder b;
    lgl_options options;
    bool is_observed; /* checked or traced */
    const char *rule; /* the name of the one that applied last */
    struct rule_index *rules;
    struct statistics *statistics;
    const node_id *input; /* in the order of admission; NULL if that is the order of the slots */
    uint32_t admitted, input_count;
    id_list worklist, pending, made;
    uint32_t analysed; /* how many of `made` */
    VECTOR(struct cell) cells;
    id_list records;
    id_list param_extensions;      /* see rules/block_params.c */
    node_id latest_parts, spare;   /* a step's last `parts` node mostly just hands its record over, and serves again */
    signature_id source_signature; /* the function's, if it is being lowered; else 0 */
    struct abi_plan plan;          /* for that signature */
    uint64_t order_seed;
    id_list touched; /* by this step, for the checker */
    struct past_step past[REMEMBERED_STEPS];
    uint64_t step_count;
};

static inline unsigned stage_of(const lgl_function *f, value v)
{
    return node_at(f, v)->state & STAGE_MASK;
}

static inline void set_stage(struct node *node, unsigned stage)
{
    node->state = (uint8_t)((node->state & ~(unsigned)STAGE_MASK) | stage);
}

static inline bool is_admitted(const struct node *node)
{
    return (node->state & ~(unsigned)MARK_AWAITED) != STATE_UNADMITTED;
}

/* engine.c */
void engine_attach(struct engine *e, lgl_function *f, const lgl_options *options);
/* Cannot fail, and is due after a failure too. */
void engine_detach(struct engine *e);
/* Takes up to that many steps. */
void engine_run(struct engine *e, uint64_t most_steps);

/* tables.c: `registers` is how many the function's illegal values need. */
void engine_size_tables(struct engine *e, uint64_t registers);

/* analyse.c */
void engine_analyse(struct engine *e, node_id node);
void engine_analyse_made(struct engine *e);
/* Counts a node's unprocessed operands, and finds whether it is legal. */
void engine_survey(struct engine *e, node_id node);
/* Tells the users that wait for a value that it is done. */
void engine_release_users(struct engine *e, value v);

/* Queues a node whose count is right, or lets it wait. */
static inline void engine_classify(struct engine *e, node_id id)
{
    struct node *node = node_at(e->b.f, id);
    if (!node->note)
        VECTOR_PUSH(e->b.context, e->worklist, id);
    set_stage(node, node->note ? STAGE_WAITING : STAGE_READY);
}

ALWAYS_INLINE void mark_value_processed(struct engine *e, value v)
{
    struct node *slot = node_at(e->b.f, v);
    slot->state |= STAGE_PROCESSED;
    if (UNLIKELY(slot->state & MARK_AWAITED))
        engine_release_users(e, v);
}

ALWAYS_INLINE void mark_processed(struct engine *e, node_id id)
{
    do {
        mark_value_processed(e, id);
        id = node_at(e->b.f, id)->next_result;
    } while (id);
}

/* So that what was queued first, from `first` on, is taken first. */
static inline void reverse_worklist(struct engine *e, uint32_t first)
{
    node_id *items = e->worklist.items;
    for (uint32_t last = e->worklist.count; first + 1 < last; first++) {
        node_id node = items[first];
        items[first] = items[--last];
        items[last] = node;
    }
}

/* replaced.c */
uint32_t cell_of(struct engine *e, value v);
uint32_t cell_root(struct engine *e, uint32_t cell);
/* Records that `from` is now `to`, and returns what `to` is now. */
value replaced_link(struct engine *e, value from, value to);
void replaced_expunge(struct engine *e, node_id node, node_id twin);

/* The last part of expunging a value, and all of it if there is no twin. */
static inline void detach_cell(struct engine *e, struct node *slot)
{
    if (!slot->cell || INJECTED(&e->options, FAULT_NO_EXPUNGE))
        return;
    slot->cell = 0;
    e->statistics->expunged++;
}

/* listener.c */
void listener_init(struct engine *e);
bool is_pending(const struct engine *e, node_id node);
/* Replaces a value everywhere, and analyses again all that this touched. */
void engine_replace(struct engine *e, value from, value to);

/* trace.c */
void trace(struct engine *e, const char *format, ...) PRINTF_LIKE(2);
void trace_step(struct engine *e, node_id node, const char *rule);

/* check.c: each fails with LGL_ERROR_INVARIANT. */
_Noreturn void violation(struct engine *e, const char *invariant, value v, const char *what);
void check_tenant(struct engine *e, value v);
void check_made(struct engine *e, node_id node);
/* After a listener event that concerned this node. */
void check_event(struct engine *e, node_id node);
void check_ready(struct engine *e, node_id node);
void check_step(struct engine *e);
void check_everything(struct engine *e);
/* When the worklist is empty, and after the sweep. */
void check_drained(struct engine *e);
void check_finished(struct engine *e);

#endif
