/* A context's life, its failures, and the things that it owns. */
#include "dag/support/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Enough for most calls, which then neither grow the arena nor unwind it. */
enum { LASTING_SCRATCH = 1 << 14 };

static void *allocate_with_malloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void *resize_with_malloc(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user, (void)old_size;
    return realloc(block, new_size);
}

static void release_with_malloc(void *user, void *block, size_t size)
{
    (void)user, (void)size;
    free(block);
}

static lgl_status fill_tables(lgl_context *context)
{
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        return context->status;
    type_table_init(context);
    arena_reserve(context, &context->scratch, LASTING_SCRATCH);
    guard.scratch = arena_mark(&context->scratch);
    return guard_leave(context, &guard);
}

lgl_context *lgl_context_new(const lgl_allocator *allocator)
{
    lgl_allocator chosen = {allocate_with_malloc, resize_with_malloc, release_with_malloc, NULL};
    if (allocator)
        chosen = *allocator;
    if (!chosen.allocate || !chosen.resize || !chosen.release)
        return NULL;
    lgl_context *context = chosen.allocate(chosen.user, sizeof *context);
    if (!context)
        return NULL;
    *context = (lgl_context){.allocator = chosen, .live_bytes = sizeof *context, .max_nodes = DEFAULT_MAX_NODES};
    if (fill_tables(context) == LGL_OK)
        return context;
    lgl_context_free(context);
    return NULL;
}

void lgl_context_free(lgl_context *context)
{
    if (!context)
        return;
    while (context->owned)
        owned_free(context, context->owned);
    memory_release(context, context->spare_nodes.bytes, context->spare_nodes.size);
    memory_release(context, context->spare_uses.bytes, context->spare_uses.size);
    type_table_free(context);
    signature_table_free(context);
    arena_free(context, &context->scratch);
    arena_free(context, &context->permanent);
    for (struct spare_block *spare = context->spare_small; spare < context->spare_small + SPARE_SMALL_BLOCKS; spare++)
        if (spare->bytes)
            context->allocator.release(context->allocator.user, spare->bytes, spare->size);
    context->allocator.release(context->allocator.user, context, sizeof *context);
}

lgl_status lgl_context_status(const lgl_context *context)
{
    return context ? context->status : LGL_ERROR_INVALID;
}

const char *lgl_context_message(const lgl_context *context)
{
    return context ? context->message : "the context is null";
}

void fail_again(lgl_context *context)
{
    struct guard *guard = context->guard;
    guard_leave(context, guard);
    longjmp(guard->jump, 1);
}

void fail(lgl_context *context, lgl_status status, const char *format, ...)
{
    char message[MESSAGE_SIZE]; /* an argument may be the earlier message */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(context->message, message, strlen(message) + 1);
    context->status = status;
    fail_again(context);
}

void fail_beyond_budget(lgl_context *context, const char *what)
{
    fail(context, LGL_ERROR_LIMIT, "%s the node budget of %u (--max-nodes)", what, context->max_nodes);
}

void prefix_message(lgl_context *context, const char *format, ...)
{
    char prefix[MESSAGE_SIZE / 4];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    size_t length = strlen(prefix);
    memmove(context->message + length, context->message, MESSAGE_SIZE - 1 - length);
    memcpy(context->message, prefix, length);
}

void *owned_new(lgl_context *context, size_t size, void (*destroy)(lgl_context *, struct owned *))
{
    struct owned *owned = memory_zeroed(context, size);
    *owned = (struct owned){NULL, context->owned, destroy};
    if (context->owned)
        context->owned->previous = owned;
    context->owned = owned;
    return owned;
}

void owned_free(lgl_context *context, struct owned *owned)
{
    *(owned->previous ? &owned->previous->next : &context->owned) = owned->next;
    if (owned->next)
        owned->next->previous = owned->previous;
    owned->destroy(context, owned);
}
