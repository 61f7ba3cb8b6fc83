/* What the evaluator and the prover answer in a build that lacks their libraries. */
#include "tools/command/command.h"
#include "tools/eval/eval.h"
#include "tools/eval/no_memory.h"
#include "tools/prove/prove.h"

#include <stdlib.h>

#ifdef WITHOUT_MPFR
void exit_when_gmp_lacks_memory(void)
{
}

void exit_without_memory(void)
{
    report_error("out of memory");
    exit(EXIT_BAD_INPUT);
}

struct eval_verdict eval_compare_modules(lgl_module *original, lgl_module *legalized,
                                         const struct eval_options *options)
{
    (void)original, (void)legalized, (void)options;
    return (struct eval_verdict){.outcome = EVAL_NOT_RUN, .explanation = "legalize was built without MPFR"};
}

struct eval_verdict eval_compare_namesake(lgl_function *original, lgl_module *legalized,
                                          const struct eval_options *options)
{
    (void)legalized, (void)options;
    fail(original->context, LGL_ERROR_UNSUPPORTED, "cannot run code: legalize was built without MPFR");
}
#endif

#ifdef WITHOUT_Z3
struct proof prove_refinement(lgl_function *original, lgl_function *legalized, const struct proof_options *options)
{
    (void)legalized, (void)options;
    fail(original->context, LGL_ERROR_UNSUPPORTED, "cannot prove: legalize was built without Z3");
}
#endif
