/* What a module's triple and data layout say of its machine. */
#ifndef TARGETS_TRIPLES_H
#define TARGETS_TRIPLES_H

#include "targets/model/data_layout.h"

/* The built-in target with the fewest features for the triple's architecture; or NULL. */
const char *triple_family(const char *triple);

/* Readies the target for a module, whose triple and layout may be NULL. Unless `is_forced`, it fails if the module's
 * byte order or pointer width is known, and is not the target's. */
void target_meet_module(lgl_target *target, const char *triple, const char *layout, bool is_forced);

#endif
