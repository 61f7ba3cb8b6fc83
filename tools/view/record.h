/* An observer that logs each function's run, for the page to replay. */
#ifndef TOOLS_VIEW_RECORD_H
#define TOOLS_VIEW_RECORD_H

#include "tools/view/log.h"
#include "tools/view/value_names.h"

struct recorded_run {
    const char *name; /* the function's, as `@name` */
    uint64_t steps;
    log_digits log;
};

struct recording {
    struct owned owned;
    VECTOR(struct recorded_run) runs;
    struct log_writer writer;
    bool has_failed; /* in the last run */
};

/* Observes all that is legalized with these options. The context owns it. */
struct recording *recording_start(lgl_options *options, const struct value_names *names);
/* Ends the run that was under way with this message, if one was. */
void recording_fail(struct recording *recording, const char *message);

#endif
