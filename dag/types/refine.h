/* Placeholders, and the equality of types that may have been refined. */
#ifndef DAG_REFINE_H
#define DAG_REFINE_H

#include "dag/support/context.h"

type_id type_opaque(lgl_context *context);
/* See lgl_type_refine. `opaque` is the placeholder's own id, not what type_find gives. */
void type_refine(lgl_context *context, type_id opaque, type_id definition);

/* What an id means now. */
type_id type_find(lgl_context *context, type_id type);
/* Whether the infinite unfoldings are equal. If so, the two are merged. Never fails. */
bool type_equal(lgl_context *context, type_id a, type_id b);
/* After this, and until the next refinement, types are equal only if type_find gives them one id. */
void type_merge_twins(lgl_context *context);

#endif
