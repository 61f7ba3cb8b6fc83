/* Default options, and the names of faults. */
#include "legalize/engine/options.h"

static void destroy_options(lgl_context *context, struct owned *owned)
{
    memory_release(context, owned, sizeof(lgl_options));
}

lgl_options *options_new(lgl_target *target)
{
    lgl_options *options = owned_new(target->context, sizeof *options, destroy_options);
    options->target = target;
    options->check = CHECKING ? CHECK_INCREMENTAL : CHECK_OFF;
    return options;
}

const char *fault_name(enum fault fault)
{
    static const char names[FAULT_COUNT][16] = {"none", "no-expunge", "no-pending", "wrong-carry", "glue-blind"};
    return names[fault];
}
