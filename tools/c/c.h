/* A backend that writes ISO C99. It uses the public API and nothing else, and lowers nothing: the targets c32 and c64
 * ask the library for code that C can say as it stands.
 *
 * Both functions leave the reason for a failure in the context. */
#ifndef TOOLS_C_C_H
#define TOOLS_C_C_H

#include <legalize/legalize.h>

#include <stdio.h>

/* Whether the target asks for the shape of code that the printer takes. */
lgl_status c_check_target(lgl_target *target);

/* Writes a module that is legal for the target. After a failure, discard what was written. */
lgl_status c_emit(lgl_module *module, lgl_target *target, FILE *out);

#endif
