/* The allocator that the command gives the library: an arena of its own in jemalloc, with sized frees. */
#ifndef TOOLS_ALLOCATOR_H
#define TOOLS_ALLOCATOR_H

#include "dag/support/context.h"
#include "dag/support/text.h"

/* A context on a new arena, or on malloc in a build without jemalloc. NULL when out of memory. */
lgl_context *context_on_own_arena(void);

/* Appends the statistics of such a context's arena as further members of a JSON object. */
void add_allocator_statistics(struct text *json, const lgl_context *context);

#endif
