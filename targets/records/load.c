/* Finding a target's description: among the built-in ones, in a file, or in text. */
#include "targets/records/load.h"

#include "targets/records/describe.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_Z_WITH_VECTORS = 13, FIRST_ARCH_WITH_VECTORS = 11, Z196 = 196 };

/* Each is a class in the file of its name. */
static const struct builtin {
    const char *name, *class_name;
    const char *architectures[5]; /* the first parts of its triples; ends with NULL */
} builtins[] = {
    {"s390x", "S390x", {"s390x", "systemz"}},
    {"s390x-z13", "S390xZ13", {NULL}},
    {"x86-64", "X86_64", {"x86_64", "amd64", "x86_64h"}},
    {"i686", "I686", {"i386", "i486", "i586", "i686"}},
    {"riscv64", "RISCV64", {"riscv64"}},
    {"riscv32", "RISCV32", {"riscv32"}},
    {"wasm32", "Wasm32", {"wasm32"}},
    {"avr", "AVR", {"avr"}},
    {"x86-64-v3", "X86_64V3", {NULL}},
    {"aarch64", "AArch64", {"aarch64", "arm64"}},
    {"arm", "ARM", {"arm", "armv7"}},
    {"bpf", "BPF", {"bpf", "bpfel"}},
    {"c32", "C32", {NULL}},
    {"c64", "C64", {NULL}},
};

const char *target_builtin_name(size_t index)
{
    return index < COUNT_OF(builtins) ? builtins[index].name : NULL;
}

/* The number after the prefix, as in "z13"; or 0. */
static long model_number(const char *cpu, const char *prefix)
{
    return strncmp(cpu, prefix, strlen(prefix)) ? 0 : strtol(cpu + strlen(prefix), NULL, 10);
}

static bool has_z_vectors(const char *cpu)
{
    long model = model_number(cpu, "z"); /* the z196 and the z900s are older than their numbers suggest */
    return (model >= FIRST_Z_WITH_VECTORS && model < Z196) || model_number(cpu, "arch") >= FIRST_ARCH_WITH_VECTORS;
}

const char *target_name_for_triple(const char *triple, const char *cpu)
{
    size_t length = strcspn(triple, "-");
    for (const struct builtin *builtin = builtins; builtin < builtins + COUNT_OF(builtins); builtin++)
        for (const char *const *name = builtin->architectures; *name; name++)
            if (strlen(*name) == length && !memcmp(*name, triple, length))
                return !strcmp(builtin->name, "s390x") && cpu && has_z_vectors(cpu) ? "s390x-z13" : builtin->name;
    return NULL;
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
    struct text names = {.context = context};
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (!strcmp(name, builtins[i].name))
            return &builtins[i];
        text_format(&names, "%s%s", i ? ", " : "", builtins[i].name);
    }
    fail(context, LGL_ERROR_INVALID, "unknown target '%s'; the built-in ones are %s", name, text_string(&names));
}

lgl_target *target_builtin(lgl_context *context, const char *name)
{
    struct arena_mark mark = arena_mark(&context->scratch);
    const char *class_name = find_builtin(context, name)->class_name;
    const char *text = scratch_format(context, "include \"%s.td\" def \"%s\" : %s;", name, name, class_name);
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
