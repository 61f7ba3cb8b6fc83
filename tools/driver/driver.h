/* Legalizing a whole module, and saying why a function is refused. The command and the plugin share these. */
#ifndef TOOLS_DRIVER_H
#define TOOLS_DRIVER_H

#include "dag/debug/debug.h"
#include "dag/support/text.h"
#include "legalize/engine/options.h"
#include "targets/model/abi.h"
#include "targets/records/load.h"

#include <legalize/legalize.h>

/* Hears of each function that is refused, so that the work can go on with the next. The reason is the context's
 * message. */
struct refusal_listener {
    void (*refused)(struct refusal_listener *listener, const struct symbol *function, struct location location);
    uint32_t count; /* so far */
};

/* refusal.c */

/* For a failure that was just caught in a function. It returns only if there is a listener, and the failure is the
 * function's own; else it passes the failure on, with what is known of the location. */
void refuse_function(lgl_context *context, struct refusal_listener *listener, const struct symbol *function,
                     struct location location);
/* The context's message, less the "in @f, block %b: " that it starts with. */
const char *refusal_reason(const lgl_context *context, const struct symbol *function);
/* Lines with the location's LLVM instruction and its place in the source, each after a newline. It is slow. */
const char *describe_location(lgl_context *context, struct location location);
/* "file:line:column", or NULL. */
const char *source_line(lgl_context *context, struct location location);

/* module.c */

double seconds_now(void);
/* Legalizes every function and declaration, and returns the seconds spent inside lgl_legalize. A function that is
 * refused loses its body. The listener may be NULL. */
double legalize_each(lgl_module *module, const lgl_options *options, struct refusal_listener *listener);

/* Fails at the first function that is refused. */
static inline double legalize_module(lgl_module *module, const lgl_options *options)
{
    return legalize_each(module, options, NULL);
}

#endif
