/* A libFuzzer target for the description language. Any text gives records or a clean failure; and a target that it
 * describes can be written, and read back. */
#include "targets/records/describe.h"
#include "targets/records/load.h"

#include <stdlib.h>
#include <string.h>

/* Small allowances keep the runs quick. */
enum { MOST_STEPS = 100000, MOST_BYTES = 4 << 20 };

/* NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* NULL if the text is refused. */
static lgl_target *read_description(lgl_context *context, const uint8_t *data, size_t size)
{
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        return NULL;
    struct records *records = records_new(context, builtin_files);
    records->budget.steps = MOST_STEPS;
    records->budget.most_bytes = MOST_BYTES;
    struct source *source = source_from_text(records, "fuzz.td", (const char *)data, size);
    source->embedded = true; /* so that no include opens a file */
    records_parse(records, source);
    records_write_json(records, &(struct text){.context = context});
    lgl_target *target = target_from_records(records);
    guard_leave(context, &guard);
    return target;
}

static void check_round_trip(lgl_context *context, const lgl_target *target)
{
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        abort();
    struct text text = {.context = context};
    target_write(&text, target);
    const lgl_target *again = target_from_text(context, "written.td", text.bytes.items, text.bytes.count);
    if (memcmp(again->has, target->has, sizeof target->has) != 0)
        abort();
    guard_leave(context, &guard);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    lgl_context *context = lgl_context_new(NULL);
    const lgl_target *target = read_description(context, data, size);
    if (target)
        check_round_trip(context, target);
    lgl_context_free(context);
    return 0;
}
