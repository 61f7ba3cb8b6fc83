/* The context, and how failure travels.
 *
 * `fail` records a status and a message, and unwinds to the nearest guard. Every public function sets one, so the jump
 * never crosses an embedder's frame, and code inside needs no error checks. A guard gives back the scratch arena:
 *
 *     struct guard guard;
 *     if (GUARD_FAILED(context, &guard))
 *         return context->status;
 *     work(context);
 *     return guard_leave(context, &guard);
 */
#ifndef DAG_CONTEXT_H
#define DAG_CONTEXT_H

#include "dag/support/memory.h"
#include "dag/types/signature.h"
#include "dag/types/type.h"

#include <setjmp.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { LIMIT_INT_BITS = 1 << 20, LIMIT_LANES = 1 << 16, LIMIT_NESTING = 1000, DEFAULT_MAX_NODES = 1 << 24 };
/* Up to this many nodes, meeting the budget on the way costs little. Beyond, an estimate may refuse the work ahead. */
enum { CHEAP_TO_BUILD = 1 << 20 };
enum { MESSAGE_SIZE = 4096, SPARE_SMALL_BLOCKS = 32 };

struct guard {
    jmp_buf jump;
    struct guard *outer;
    struct arena_mark scratch;
};

/* The first member of anything that its context frees if nobody else has. */
struct owned {
    struct owned *previous, *next;
    void (*destroy)(lgl_context *context, struct owned *owned);
};

/* A block that is kept for its next use. */
struct spare_block {
    void *bytes;
    size_t size;
};

struct lgl_context {
    lgl_allocator allocator;
    size_t live_bytes, peak_bytes;
    uint32_t max_nodes; /* the budget for one function's nodes, or one description's records */
    struct guard *guard;
    struct owned *owned;
    struct arena scratch;                               /* until the guard is left, or an earlier release */
    struct arena permanent;                             /* until the context is freed */
    struct spare_block spare_nodes, spare_uses;         /* see function_trim */
    struct spare_block spare_small[SPARE_SMALL_BLOCKS]; /* see memory_release */
    struct owned *workspace;                            /* what a pass keeps from one function to the next, or NULL */
    struct owned *recipes;                              /* see legalize/api/recipe.c; or NULL */
    struct type_table types;
    struct signature_table signatures;
    uint64_t clients_made;   /* so that each function's public handles differ: see legalize/api/client.h */
    uint32_t callback_depth; /* of the embedder's hooks and listeners that are running */
    lgl_status status;
    char message[MESSAGE_SIZE];
};

#define GUARD_FAILED(context, guard) setjmp(guard_enter(context, guard)->jump)

#ifdef __clang_analyzer__
/* It does not know that a jump has left the guard, and would take the pointer for a dangling one. */
struct guard *guard_enter(lgl_context *context, struct guard *guard);
#else
static inline struct guard *guard_enter(lgl_context *context, struct guard *guard)
{
    guard->outer = context->guard;
    guard->scratch = arena_mark(&context->scratch);
    context->guard = guard;
    return guard;
}
#endif

/* Returns LGL_OK. A guard that failed has been left already. */
static inline lgl_status guard_leave(lgl_context *context, struct guard *guard)
{
    context->guard = guard->outer;
    arena_release(context, &context->scratch, guard->scratch);
    return LGL_OK;
}

_Noreturn void fail(lgl_context *context, lgl_status status, const char *format, ...) PRINTF_LIKE(3);
/* With LGL_ERROR_LIMIT. `what` is a subject and its verb, such as "the graph exceeds". */
_Noreturn void fail_beyond_budget(lgl_context *context, const char *what);
/* Passes the recorded failure on to the next guard. */
_Noreturn void fail_again(lgl_context *context);
/* Puts the place where it happened in front of the recorded message. */
void prefix_message(lgl_context *context, const char *format, ...) PRINTF_LIKE(2);

/* A zeroed block that starts with `struct owned`. `destroy` frees what it holds, and then the block. */
void *owned_new(lgl_context *context, size_t size, void (*destroy)(lgl_context *, struct owned *));
void owned_free(lgl_context *context, struct owned *owned);

#define SCRATCH(context, type, count) ((type *)arena_allocate(context, &(context)->scratch, sizeof(type) * (count)))
#define SCRATCH_ZEROED(context, type, count)                                                                           \
    ((type *)arena_zeroed(context, &(context)->scratch, sizeof(type) * (count)))
#define SCRATCH_PUSH(context, vector, ...) ARENA_PUSH(context, &(context)->scratch, vector, __VA_ARGS__)

/* An internal assertion, tested in checking builds alone. */
#ifdef LGL_CHECKING
#define CHECKING true
#else
#define CHECKING false
#endif
#define ASSERT(context, condition)                                                                                     \
    (CHECKING && !(condition)                                                                                          \
         ? fail(context, LGL_ERROR_INVARIANT, "assertion '%s' failed in %s", #condition, __func__)                     \
         : (void)0)

/* The most nodes that an estimate may come to before the work is refused ahead. */
static inline uint64_t budget_for_estimates(const lgl_context *context)
{
    return context->max_nodes > CHEAP_TO_BUILD ? context->max_nodes : CHEAP_TO_BUILD;
}

static inline const struct signature *signature_at(const lgl_context *context, signature_id id)
{
    return context->signatures.all.items[id - 1];
}

static inline const struct type *type_at(const lgl_context *context, type_id type)
{
    return &context->types.all.items[type];
}

#endif
