/* How a public function starts: it sets a guard, so that no failure unwinds through the embedder, and checks what it
 * was given. The guard is left on every return. */
#ifndef LEGALIZE_API_CALL_H
#define LEGALIZE_API_CALL_H

#include "dag/graph/graph.h"
#include "dag/types/type_handle.h"

#include <legalize/legalize.h>

struct call {
    lgl_context *context;
    lgl_function *volatile changed; /* the function that a failure sticks to, or NULL */
    struct guard guard;
};

void call_failed(struct call *call);
void call_leave(struct call *call);

#define CALL_CHANGING(function, in_context, failure)                                                                   \
    struct call call __attribute__((cleanup(call_leave)));                                                             \
    call.context = (in_context);                                                                                       \
    call.changed = (function);                                                                                         \
    if (!call.context)                                                                                                 \
        return failure;                                                                                                \
    if (GUARD_FAILED(call.context, &call.guard))                                                                       \
    return call_failed(&call), failure

/* Each returns `failure` from the public function if its first argument is NULL, or if anything after it fails. */
#define CALL(context, failure) CALL_CHANGING(NULL, context, failure)
#define CALL_ON(object, failure) CALL((object) ? (object)->context : NULL, failure)
#define CALL_BUILDING(f, failure) CALL_CHANGING(f, (f) ? (f)->context : NULL, failure)

/* The `failure` of a function that returns a status. */
#define FAILURE_STATUS lgl_context_status(call.context)

/* Fails with LGL_ERROR_INVALID and a message unless the condition holds. */
#define REQUIRE(context, condition, ...) ((condition) ? (void)0 : fail(context, LGL_ERROR_INVALID, __VA_ARGS__))

static inline void require_given(lgl_context *context, const void *pointer, const char *what)
{
    if (!pointer)
        pass_on_lack_of_memory(context);
    REQUIRE(context, pointer, "%s is null", what);
}

/* The count of a list that is there, and is within the node budget. */
uint32_t checked_count(lgl_context *context, const void *items, size_t count, const char *what);
/* How many of `count` items to store. */
size_t checked_room(lgl_context *context, const void *items, size_t room, size_t count);
enum op checked_op(lgl_context *context, lgl_op op);
/* False, with a message, in a hook or a listener: the engine is at work below it. */
bool is_outside_callbacks(lgl_context *context);
void require_outside_callbacks(lgl_context *context);
/* Hands text to the embedder. */
void write_text(lgl_context *context, lgl_writer *write, void *user, const char *bytes, size_t size);

lgl_signature signature_handle(const lgl_context *context, signature_id signature);
signature_id signature_from_handle(lgl_context *context, lgl_signature handle);

#endif
