/* The tests of the public API run against the installed library, whose insides are static. These are the few that
 * their harness uses. No public function unwinds to its caller, so a guard has nothing to do. */
#include "dag/support/context.h"

struct guard *guard_enter(lgl_context *context, struct guard *guard)
{
    (void)context;
    return guard;
}

lgl_status guard_leave(lgl_context *context, struct guard *guard)
{
    (void)context, (void)guard;
    return LGL_OK;
}

uint64_t random_next(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return hash_mix(0, *state);
}
