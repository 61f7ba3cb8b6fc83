/* Finding a target's description: among the built-in ones, in a file, or in text. */
#include "targets/records/load.h"

#include "targets/records/describe.h"
#include "targets/records/tables.h"

#include <stdlib.h>
#include <string.h>

/* Each is a class in the file of its name. */
static const struct builtin {
    char name[10], class_name[10];
} builtins[] = {
    {"s390x", "S390x"},
    {"s390x-z13", "S390xZ13"},
    {"x86-64", "X86_64"},
    {"i686", "I686"},
    {"riscv64", "RISCV64"},
    {"riscv32", "RISCV32"},
    {"wasm32", "Wasm32"},
    {"avr", "AVR"},
    {"x86-64-v3", "X86_64V3"},
    {"aarch64", "AArch64"},
    {"arm", "ARM"},
    {"bpf", "BPF"},
    {"c32", "C32"},
    {"c64", "C64"},
};

const char *target_builtin_name(size_t index)
{
    return index < COUNT_OF(builtins) ? builtins[index].name : NULL;
}

/* Gives back the scratch arena down to the mark, and with it the records. */
static lgl_target *target_from_source(struct records *records, struct source *source, struct arena_mark mark)
{
    lgl_context *context = records->context;
    records_parse(records, source);
    lgl_target *target = target_from_records(records);
    arena_release(context, &context->scratch, mark);
    return target;
}

static const struct builtin *find_builtin(lgl_context *context, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (!strcmp(name, builtins[i].name))
            return &builtins[i];
    struct text names = {.context = context};
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        text_format(&names, "%s%s", i ? ", " : "", builtins[i].name);
    fail(context, LGL_ERROR_INVALID, "unknown target '%s'; the built-in ones are %s", name, text_string(&names));
}

lgl_target *target_builtin(lgl_context *context, const char *name)
{
    size_t index = (size_t)(find_builtin(context, name) - builtins);
    lgl_target *target = target_new(context, NULL);
    target_fill_from_table(target, builtin_words + builtin_starts[index]);
    target_finish(target);
    return target;
}

lgl_target *target_parse_builtin(lgl_context *context, size_t index)
{
    struct arena_mark mark = arena_mark(&context->scratch);
    const char *name = builtins[index].name;
    const char *text =
        scratch_format(context, "include \"%s.td\" def \"%s\" : %s;", name, name, builtins[index].class_name);
    struct records *records = records_new(context, builtin_files);
    return target_from_source(records, source_embedded(records, name, text), mark);
}

lgl_target *target_from_text(lgl_context *context, const char *path, const char *text, size_t length)
{
    struct arena_mark mark = arena_mark(&context->scratch);
    struct records *records = records_new(context, builtin_files);
    return target_from_source(records, source_from_text(records, path, text, length), mark);
}

static lgl_target *target_from_file(lgl_context *context, const char *path)
{
    struct arena_mark mark = arena_mark(&context->scratch);
    struct records *records = records_new(context, builtin_files);
    return target_from_source(records, source_from_file(records, path), mark);
}

lgl_target *target_load(lgl_context *context, const char *name_or_path)
{
    const char *dot = strrchr(name_or_path, '.');
    bool is_path = strchr(name_or_path, '/') || (dot && !strcmp(dot, ".td"));
    return is_path ? target_from_file(context, name_or_path) : target_builtin(context, name_or_path);
}

void description_write_json(struct text *json, const char *path, const char *text, size_t length)
{
    struct records *records = records_new(json->context, builtin_files);
    records_parse(records, source_from_text(records, path, text, length));
    records_write_json(records, json);
}
