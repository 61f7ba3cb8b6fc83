/* Between the public handles of types and their ids. A handle is an id under its context's tag. */
#ifndef DAG_TYPE_HANDLE_H
#define DAG_TYPE_HANDLE_H

#include "dag/support/context.h"

#include <legalize/types.h>

/* Due before refusing a null. If memory has just run out, that is where the null came from, and it is no misuse. */
static inline void pass_on_lack_of_memory(lgl_context *context)
{
    if (context->status == LGL_ERROR_MEMORY)
        fail_again(context);
}

/* TYPE_NONE is void. */
static inline lgl_type type_handle(const lgl_context *context, type_id type)
{
    return (lgl_type)context->types.tag << 32 | type;
}

/* What the handle means now. Fails for 0 and for a handle of another context. */
type_id type_from_handle(lgl_context *context, lgl_type handle);
/* The type of a value of it in a graph: a typed pointer gives TYPE_PTR. Fails unless that is one value (chain and glue
 * are; void, aggregates, functions and placeholders are not). */
type_id value_type_from_handle(lgl_context *context, lgl_type handle);
/* See lgl_type_element. */
type_id type_checked_element(lgl_context *context, type_id type, uint64_t index);

#endif
