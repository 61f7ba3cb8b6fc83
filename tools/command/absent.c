/* What the evaluator and the prover answer in a build that lacks their libraries. */
#include "tools/eval/eval.h"
#include "tools/prove/prove.h"

#ifdef WITHOUT_MPFR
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
