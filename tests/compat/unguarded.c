/* The tests of the public API run against the installed library, whose insides are static, and under no guard: no
 * public function unwinds to its caller. */
#include "tests/unit/harness.h"

void run_body(void (*body)(int), int iteration)
{
    context = lgl_context_new(NULL);
    body(iteration);
    lgl_context_free(context);
}

uint64_t random_next(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return hash_mix(0, *state);
}
