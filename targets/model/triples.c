/* The architectures that a triple may start with. */
#include "targets/model/triples.h"

#include <string.h>

/* The first whose name the triple starts with is taken, so a name that ends in - must match a whole word. */
static const struct architecture {
    char start[12], family[8];
    struct layout_summary summary;
} architectures[] = {
    {"s390x-", "s390x", {true, 64}},      {"systemz-", "s390x", {true, 64}},  {"x86_64", "x86-64", {false, 64}},
    {"amd64-", "x86-64", {false, 64}},    {"i386-", "i686", {false, 32}},     {"i486-", "i686", {false, 32}},
    {"i586-", "i686", {false, 32}},       {"i686-", "i686", {false, 32}},     {"riscv64-", "riscv64", {false, 64}},
    {"riscv32-", "riscv32", {false, 32}}, {"wasm32-", "wasm32", {false, 32}}, {"avr-", "avr", {false, 16}},
    {"aarch64-", "aarch64", {false, 64}}, {"aarch64_be-", "", {true, 64}},    {"arm64-", "aarch64", {false, 64}},
    {"arm64e-", "aarch64", {false, 64}},  {"armeb", "", {true, 32}},          {"thumbeb", "", {true, 32}},
    {"arm-", "arm", {false, 32}},         {"armv", "arm", {false, 32}},       {"thumb", "arm", {false, 32}},
    {"bpf-", "bpf", {false, 64}},         {"bpfel-", "bpf", {false, 64}},     {"bpfeb-", "", {true, 64}},
};

/* A triple may end after its first word. */
static const struct architecture *architecture_of(const char *triple)
{
    for (const struct architecture *a = architectures; triple && a < architectures + COUNT_OF(architectures); a++) {
        size_t length = strcspn(a->start, "-");
        if (*triple == *a->start && !strncmp(triple, a->start, length) &&
            (!a->start[length] || strchr("-", triple[length])))
            return a;
    }
    return NULL;
}

static bool has_short_pointers(const char *triple)
{
    return strstr(triple, "x32") || strstr(triple, "ilp32");
}

const char *triple_family(const char *triple)
{
    const struct architecture *architecture = architecture_of(triple);
    return architecture && *architecture->family ? architecture->family : NULL;
}

void target_meet_module(lgl_target *target, const char *triple, const char *layout, bool is_forced)
{
    static const char orders[][16] = {"little-endian", "big-endian"};
    layout = layout && *layout ? layout : NULL;
    target_adopt_layout(target, layout);
    const struct architecture *architecture = layout || is_forced ? NULL : architecture_of(triple);
    if (is_forced || (!layout && !architecture))
        return;
    struct layout_summary own = layout ? target->adopted_summary : architecture->summary;
    if (!layout && own.pointer_bits == 64 && has_short_pointers(triple))
        own.pointer_bits = 32;
    if (own.big_endian != (target->big_endian != 0) || own.pointer_bits != target->pointer_bits)
        fail(target->context, LGL_ERROR_UNSUPPORTED,
             "the module's %s is %s with %u-bit pointers, but the target %s is %s with %u-bit pointers; choose or "
             "describe one that fits, or insist with --target or LGL_OPTION_ANY_LAYOUT",
             layout ? "data layout" : "triple", orders[own.big_endian], own.pointer_bits, target->name,
             orders[target->big_endian != 0], target->pointer_bits);
}
