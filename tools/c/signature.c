/* Signatures as C's prototypes. Several results are a struct, and a byval argument is a union of its bytes. A function
 * with an sret parameter returns that pointer, as some machines ask. */
#include "tools/c/printer.h"

#include <stdlib.h>
#include <string.h>

struct c_signature c_signature_of(struct c_printer *p, lgl_signature signature)
{
    lgl_context *context = p->context;
    struct c_signature s = {.param_count = lgl_signature_params(context, signature, NULL, 0),
                            .fixed_count = lgl_signature_fixed_count(context, signature),
                            .result_count = lgl_signature_results(context, signature, NULL, 0),
                            .is_variadic = lgl_signature_is_variadic(context, signature)};
    s.params = c_allocate(p, s.param_count + s.result_count, sizeof *s.params);
    if (!s.params)
        return (struct c_signature){0};
    s.results = s.params + s.param_count;
    lgl_signature_params(context, signature, s.params, s.param_count);
    lgl_signature_results(context, signature, s.results, s.result_count);
    return s;
}

struct c_signature c_signature_of_symbol(struct c_printer *p, const lgl_symbol *symbol)
{
    lgl_symbol_details details = {0};
    lgl_module_details(p->module, symbol->name, &details);
    struct c_signature signature = c_signature_of(p, details.signature);
    signature.is_main = !strcmp(symbol->name, "main");
    return signature;
}

void c_signature_free(struct c_signature signature)
{
    free(signature.params);
}

bool c_returns_pointer(const struct c_signature *signature)
{
    return !signature->result_count && signature->fixed_count && signature->params->flags & LGL_PARAM_SRET;
}

static bool is_for(struct c_printer *p, const char *architecture)
{
    const char *triple = lgl_module_get(p->module, LGL_MODULE_TRIPLE);
    return triple && !strncmp(triple, architecture, strlen(architecture));
}

static uint64_t bits_in_all(lgl_context *context, lgl_type type)
{
    bool is_vector = lgl_type_kind_of(context, type) == LGL_TYPE_VECTOR;
    return lgl_type_bits(context, type) * (is_vector ? lgl_type_element_count(context, type) : 1);
}

/* The registers of x86-64 that the parameters so far have taken, or would if there were enough. */
struct registers_taken {
    uint64_t integers, floats;
};

enum { INTEGER_REGISTERS = 6, FLOAT_REGISTERS = 8 };

/* C puts a small union in registers while there are any, and a hidden pointer may have a place of its own. */
static bool is_native_pointer(struct c_printer *p, lgl_param param, struct registers_taken *taken)
{
    if (param.flags & LGL_PARAM_BYVAL)
        return !is_for(p, "x86_64") || param.size > 16 || param.align >= 16 ||
               taken->integers + (param.size + 7) / 8 > INTEGER_REGISTERS;
    taken->integers++;
    return !(param.flags & LGL_PARAM_SRET) ||
           !(is_for(p, "aarch64") || is_for(p, "i386") || is_for(p, "i586") || is_for(p, "i686"));
}

/* c64 carries short floats and vectors in registers as x86-64 does. */
static bool is_native(struct c_printer *p, lgl_param param, struct registers_taken *taken)
{
    bool is_x86_64 = is_for(p, "x86_64") && p->pointer_bytes == 8;
    uint64_t bits = bits_in_all(p->context, param.type);
    switch (lgl_type_kind_of(p->context, param.type)) {
    case LGL_TYPE_POINTER: return is_native_pointer(p, param, taken);
    case LGL_TYPE_INT: taken->integers += (bits + 63) / 64; return bits <= 64 || (bits <= 128 && is_x86_64);
    case LGL_TYPE_FLOAT:
    case LGL_TYPE_DOUBLE: return ++taken->floats;
    case LGL_TYPE_HALF:
    case LGL_TYPE_BFLOAT: return ++taken->floats && is_x86_64;
    case LGL_TYPE_VECTOR:
        return ++taken->floats <= FLOAT_REGISTERS && is_x86_64 && bits == 64 &&
               lgl_type_bits(p->context, param.type) < 64 && lgl_type_bits(p->context, param.type) >= 8;
    default: return lgl_type_kind_of(p->context, param.type) == LGL_TYPE_X86_FP80;
    }
}

bool c_crosses_natively(struct c_printer *p, const char *function)
{
    lgl_symbol_details details = {0};
    lgl_module_details(p->module, function, &details);
    struct c_signature s = c_signature_of(p, details.source_signature ? details.source_signature : details.signature);
    bool is = !lgl_signature_convention(p->context, details.signature);
    struct registers_taken by_params = {0}, by_results = {0};
    for (size_t i = 0; i < s.param_count + s.result_count; i++)
        is = is && is_native(p, s.params[i], i < s.param_count ? &by_params : &by_results);
    if (s.result_count > 1) /* a struct's members share a register unless each fills one */
        is = is && s.result_count == 2 && p->pointer_bytes == 8 &&
             (bits_in_all(p->context, s.results->type) == 64 || !bits_in_all(p->context, s.results->type));
    c_signature_free(s);
    return is;
}

/* The same for the same types, such as lgl_results_2u64_1float. */
static void print_results_tag(struct c_printer *p, const struct c_signature *s)
{
    c_print(p, "lgl_results");
    for (size_t i = 0, end = 0; i < s->result_count; i = end) {
        while (end < s->result_count && s->results[end].type == s->results[i].type)
            end++;
        c_print(p, "_%zu%s", end - i, c_type_of(p, s->results[i].type)->tag);
    }
}

/* Each is defined where it is first needed, and a macro of its own name says that it has been. */
void c_print_aggregates(struct c_printer *p, const struct c_signature *s)
{
    for (const lgl_param *param = s->params; param < s->params + s->param_count; param++) {
        if (!(param->flags & LGL_PARAM_BYVAL))
            continue;
        if (param->align > p->most_align)
            c_refuse(p, "the alignment of an argument in memory", NULL);
        char tag[64];
        snprintf(tag, sizeof tag, "lgl_bytes_%u_%u", param->size, param->align);
        c_print(p, "#ifndef %s\n#define %s %s\nunion %s { lgl_u8 bytes[%u]; %s align; };\n#endif\n", tag, tag, tag, tag,
                param->size ? param->size : 1, c_aligned_type(p, param->align));
    }
    if (s->result_count < 2)
        return;
    const char *const before_tags[] = {"#ifndef ", "\n#define ", " ", "\nstruct "};
    for (size_t i = 0; i < sizeof before_tags / sizeof *before_tags; i++) {
        c_print(p, "%s", before_tags[i]);
        print_results_tag(p, s);
    }
    c_print(p, " {");
    for (size_t i = 0; i < s->result_count; i++)
        c_print(p, " %s _%zu;", c_type_of(p, s->results[i].type)->name, i);
    c_print(p, " };\n#endif\n");
}

/* As near as can be told to what a header of libc says. */
void c_print_param_type(struct c_printer *p, const struct c_signature *s, lgl_param param)
{
    const struct c_type *type = c_type_of(p, param.type);
    if (param.flags & LGL_PARAM_BYVAL)
        c_print(p, "union lgl_bytes_%u_%u", param.size, param.align);
    else if (lgl_type_kind_of(p->context, param.type) == LGL_TYPE_POINTER)
        c_print(p, s->is_main ? "char **" : "void *");
    else if (param.flags & LGL_PARAM_ZEROEXT || (type->bytes < 4 && !(param.flags & LGL_PARAM_SIGNEXT)))
        c_print(p, "%s", type->name);
    else
        c_print(p, "%s", type->signed_name);
}

void c_print_result_type(struct c_printer *p, const struct c_signature *s)
{
    if (s->result_count > 1) {
        c_print(p, "struct ");
        print_results_tag(p, s);
    } else if (s->result_count) {
        c_print_param_type(p, s, *s->results);
    } else {
        c_print(p, c_returns_pointer(s) ? "void *" : "void");
    }
}

/* An ellipsis cannot stand alone, but no prototype at all means the same to a caller. */
void c_print_params(struct c_printer *p, const struct c_signature *s, bool is_named)
{
    c_print(p, "(");
    for (size_t i = 0; i < s->fixed_count; i++) {
        c_print(p, "%s", i ? ", " : "");
        c_print_param_type(p, s, s->params[i]);
        if (is_named)
            c_print(p, " lgl_arg%zu", i);
    }
    c_print(p, "%s)", s->is_variadic ? (s->fixed_count ? ", ..." : "") : (s->fixed_count ? "" : "void"));
}
