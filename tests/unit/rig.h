/* A function under an engine that a test drives by hand, on a machine with only i32.
 *
 * It is `i32 f(i32 p, i32 q)`. `late` is p + q by way of i64, so it and all built on it wait until the worklist runs;
 * `early` is the same sum, legal, and is what the rules would replace it with. */
#ifndef TESTS_RIG_H
#define TESTS_RIG_H

#include "legalize/engine/records.h"
#include "legalize/rules/words.h"
#include "tests/unit/harness.h"

struct rig {
    struct engine *engine;
    lgl_options *options;
    lgl_function *f, *original;
    builder b;
    value p, q, wide, late, early;
};

/* `body` builds the result. It is called twice, to keep a copy that is never legalized. */
void rig_start(struct rig *rig, value (*body)(struct rig *rig));
/* Replaces a node's value, and deletes the node. */
void rig_retire(struct rig *rig, value from, value to);
value rig_resolve(struct rig *rig, uint32_t cell);
/* Checks every invariant, as at the end of a step. */
void rig_check(struct rig *rig);
/* Checks every invariant, lets the engine finish, and compares the result with the copy's. */
void rig_finish(struct rig *rig);

#endif
