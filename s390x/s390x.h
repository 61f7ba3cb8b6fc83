/* A backend for the IBM z10: legal graphs in, GNU assembly out. It uses the public API and nothing else.
 *
 *     lgl_target *target = s390x_target(lgl_target_named(context, "s390x"));
 *     ... legalize each function of the module for that target ...
 *     s390x_emit(module, stdout);
 *
 * Both functions leave the reason for a failure in the context. */
#ifndef S390X_S390X_H
#define S390X_S390X_H

#include <legalize/legalize.h>

#include <stdio.h>

/* A copy of `machine` that lacks every operation that the backend does not know. NULL if it is not a z10. */
lgl_target *s390x_target(lgl_target *machine);

/* Writes the module's functions and data as position-independent code. After a failure, discard what was written. */
lgl_status s390x_emit(lgl_module *module, FILE *out);

#endif
