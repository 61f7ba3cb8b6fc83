/* Running a trial, and keeping one that fails. */
#include "tests/fuzz/trial.h"
#include "tools/command/command.h"

#include <stdlib.h>

lgl_options trial_options(lgl_target *target, struct dice *dice)
{
    lgl_options options = {.target = target, .check = CHECK_INCREMENTAL};
    options.reuse = roll(dice, REUSE_RANDOM + 1);
    options.order = roll(dice, ORDER_RANDOM + 1);
    options.seed = roll(dice, UINT8_MAX);
    return options;
}

lgl_status try_legalizing(lgl_module *module, const lgl_options *options)
{
    lgl_context *context = module->context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        return context->status;
    legalize_module(module, options);
    verify_module(module);
    return guard_leave(context, &guard);
}

struct trial_result run_trial(const struct trial *trial)
{
    lgl_context *context = trial->copy->context;
    verify_module(trial->original);
    lgl_status status = try_legalizing(trial->copy, &trial->options);
    if (status != LGL_OK)
        return (struct trial_result){scratch_format(context, "%s", context->message), status == LGL_ERROR_UNSUPPORTED,
                                     false};
    struct eval_options options = {
        .target = trial->options.target, .seed = trial->options.seed, .inputs = trial->inputs};
    struct eval_verdict verdict = eval_compare_modules(trial->original, trial->copy, &options);
    bool is_never_defined = verdict.outcome == EVAL_NOT_RUN &&
                            strstr(verdict.explanation, "no input could be compared") &&
                            strstr(verdict.explanation, "the original");
    return (struct trial_result){is_never_defined ? NULL : verdict.explanation, false, verdict.exact > 0};
}

void save_trial(const struct trial *trial, const char *name)
{
    const char *folder = getenv("LEGALIZE_FAILURES");
    if (!folder)
        return;
    lgl_context *context = trial->original->context;
    struct text text = {.context = context};
    struct reproducer reproducer = reproducer_of(trial->original, &trial->options);
    reproducer.expectation.kind = EXPECT_VERIFIES;
    reproducer_print(&text, &reproducer);
    output_write(context, scratch_format(context, "%s/%s.dag", folder, name), text.bytes.items, text.bytes.count);
}

uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *digits = getenv(name);
    return digits ? strtoull(digits, NULL, 10) : otherwise;
}
