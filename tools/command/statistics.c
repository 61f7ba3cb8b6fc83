/* What --stats measures and writes. */
#include "tools/command/allocator.h"
#include "tools/command/command.h"

const char *statistics_json(const lgl_module *module, double seconds)
{
    const struct statistics *totals = &module->statistics;
    const struct {
        const char *key;
        uintmax_t figure;
    } counts[] = {
        {"nodes_before", totals->nodes_before},
        {"nodes_after", totals->nodes_after},
        {"peak_bytes", module->context->peak_bytes},
        {"steps", totals->steps},
        {"replacements", totals->replacements},
        {"cse_merges", totals->cse_merges},
        {"expunged", totals->expunged},
        {"pending_peak", totals->pending_peak},
    };
    struct text json = {.context = module->context};
    text_format(&json, "{\n  \"legalize_seconds\": %.9f", seconds);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        text_format(&json, ",\n  \"%s\": %ju", counts[i].key, counts[i].figure);
    add_allocator_statistics(&json, module->context);
    text_add(&json, "\n}\n");
    return text_string(&json);
}

void statistics_write(const struct command *command, const char *json)
{
    const char *path = command->given[OPTION_STATS];
    if (path && *path)
        output_write(command->context, path, json, strlen(json));
    else if (path)
        fputs(json, stderr);
}

void count_nodes_unchanged(lgl_module *module)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++)
        if (symbol_at(module, id)->function)
            module->statistics.nodes_before += symbol_at(module, id)->function->node_count;
    module->statistics.nodes_after = module->statistics.nodes_before;
}
