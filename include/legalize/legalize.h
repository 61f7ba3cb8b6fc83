/* liblegalize rewrites a dataflow graph so that every value fits the target's registers. This header includes all the
 * others. Start with module.h and graph.h to build a function, lower.h to legalize it, and schedule.h to walk it.
 *
 * A call that fails returns a status, NULL, 0 or false, and leaves a status and a message in the context. Misuse is
 * such a failure. A NULL context, module, function, target, options or schedule leads to no context, so it changes no
 * message; where a failed call returned that NULL, the message is still that call's. Nor does a NULL
 * or a 0 turn an earlier LGL_ERROR_MEMORY into misuse. */
#ifndef LGL_LEGALIZE_H
#define LGL_LEGALIZE_H

#include <legalize/context.h>
#include <legalize/debug.h>
#include <legalize/graph.h>
#include <legalize/lower.h>
#include <legalize/module.h>
#include <legalize/operation.h>
#include <legalize/schedule.h>
#include <legalize/signature.h>
#include <legalize/target.h>
#include <legalize/types.h>
#include <legalize/walk.h>

#endif
