/* liblegalize rewrites a dataflow graph so that every value fits the target's registers. */
#ifndef LGL_LEGALIZE_H
#define LGL_LEGALIZE_H

#include <legalize/context.h>
#include <legalize/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rewrites the function and its signature for the options' target, and adds to its module any routine that it needs.
 * After a failure the function can only be freed; the module's others are as they were. */
LGL_API lgl_status lgl_legalize(lgl_function *function, const lgl_options *options);

#ifdef __cplusplus
}
#endif

#endif
