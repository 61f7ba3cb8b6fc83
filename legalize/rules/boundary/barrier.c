/* A value passes a barrier part by part. */
#include "legalize/rules/boundary/barrier.h"

value lower_barrier(builder *b, const operation *o)
{
    struct parts parts = one_step_parts(b, o->in[0]);
    for (uint32_t i = 0; i < parts.count; i++)
        parts.at[i] = build(b, o->op, type_of(b, parts.at[i]), 0, o->detail, parts.at[i], 0, 0);
    return from_parts(b, o->types[0], parts);
}
