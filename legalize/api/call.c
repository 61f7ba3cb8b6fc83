/* The checks that public functions share, and the context's own public functions. */
#include "legalize/api/client.h"
#include "legalize/api/numbers.h"

void call_failed(struct call *call)
{
    if (call->changed)
        client_fail(call->changed);
}

void call_leave(struct call *call)
{
    if (!call->context)
        return;
    /* The engine's own scratch may have grown in a call from a hook. */
    if (call->context->callback_depth)
        call->guard.scratch = arena_mark(&call->context->scratch);
    guard_leave(call->context, &call->guard);
}

uint32_t checked_count(lgl_context *context, const void *items, size_t count, const char *what)
{
    REQUIRE(context, items || !count, "a list of %zu %s is null", count, what);
    if (count > context->max_nodes)
        fail(context, LGL_ERROR_LIMIT, "a list of %zu %s exceeds the node budget of %u", count, what,
             context->max_nodes);
    return (uint32_t)count;
}

size_t checked_room(lgl_context *context, const void *items, size_t room, size_t count)
{
    REQUIRE(context, items || !room, "the room for %zu items is null", room);
    return count < room ? count : room;
}

enum op checked_op(lgl_context *context, lgl_op op)
{
    REQUIRE(context, (unsigned)op < OP_COUNT, "there is no operation number %u", (unsigned)op);
    return (enum op)op;
}

bool is_outside_callbacks(lgl_context *context)
{
    if (context->callback_depth)
        lgl_context_report(context, LGL_ERROR_INVALID,
                           "a hook or a listener may only read and build, and this call does more");
    return !context->callback_depth;
}

void require_outside_callbacks(lgl_context *context)
{
    if (!is_outside_callbacks(context))
        fail_again(context);
}

void write_text(lgl_context *context, lgl_writer *write, void *user, const char *bytes, size_t size)
{
    REQUIRE(context, write, "the writer is null");
    REQUIRE(context, write(user, bytes, size), "the writer did not take the text");
}

lgl_status lgl_context_report(lgl_context *context, lgl_status status, const char *message)
{
    CALL(context, FAILURE_STATUS);
    REQUIRE(context, status != LGL_OK && message, "a report needs a message, and a status other than LGL_OK");
    fail(context, status, "%s", message);
}

lgl_status lgl_context_set_node_budget(lgl_context *context, size_t nodes)
{
    CALL(context, FAILURE_STATUS);
    REQUIRE(context, nodes && nodes <= INT32_MAX, "a node budget is from 1 to %d, not %zu", INT32_MAX, nodes);
    context->max_nodes = (uint32_t)nodes;
    for (struct owned *owned = context->owned; owned; owned = owned->next)
        forget_client_room(owned);
    return LGL_OK;
}

const char *lgl_op_name(lgl_op op)
{
    return (unsigned)op < OP_COUNT ? op_table[op].name : NULL;
}

bool lgl_op_is_base(lgl_op op)
{
    return (unsigned)op < OP_COUNT && op_is((enum op)op, TRAIT_BASE);
}
