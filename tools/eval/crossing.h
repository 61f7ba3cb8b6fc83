/* How values cross between the original's signatures and the legalized form's: see targets/model/abi.h. */
#ifndef TOOLS_EVAL_CROSSING_H
#define TOOLS_EVAL_CROSSING_H

#include "tools/eval/machine.h"

/* Of a value from the legalized run, whose spare bits are not as its signature says. That is wrong unless the original
 * has poison there. */
#define LANE_MISPACKED LANE_UNKNOWN

/* One call. Its arrays are in the scratch arena, and its data are temporaries. */
struct crossing {
    const struct signature *source, *actual;
    const struct passing *params, *results; /* NULL if nothing is lowered */
};

bool has_types(const struct param *params, const struct datum *data, uint32_t count);

/* Whether a call with the signature `actual` is a call with `source`, as it is or lowered. */
bool find_crossing(struct machine *m, struct crossing *crossing, signature_id source, signature_id actual);

/* The caller's half. Spare bits and lanes get noise. */
struct data lower_arguments(struct machine *m, const struct crossing *crossing, struct data arguments);
struct data raise_results(struct machine *m, const struct crossing *crossing, struct data lowered_arguments,
                          struct data lowered_results);

/* The callee's half. */
struct data raise_arguments(struct machine *m, const struct crossing *crossing, struct data lowered_arguments);
void lower_results(struct machine *m, const struct crossing *crossing, struct data results,
                   struct data lowered_arguments, struct data lowered_results);

/* routines.c */

/* Runs the call if the callee is a runtime routine with that signature. */
bool call_routine(struct machine *m, object_id callee, signature_id signature, struct data arguments,
                  struct data results);

/* report.c */

/* The arguments, memory and call results that have been drawn, in the scratch arena. */
const char *describe_input(struct machine *m);
/* Stops the legalized run if the original's value does not allow its own. `what` is a phrase such as "returns". */
void check_datum(struct machine *m, const struct datum *expected, const struct datum *actual, const char *what);

#endif
