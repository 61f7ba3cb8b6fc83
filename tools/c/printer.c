/* Output, failure, and the types of C. */
#include "tools/c/printer.h"

#include <stdarg.h>
#include <stdlib.h>

void c_print(struct c_printer *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(p->out, format, arguments);
    va_end(arguments);
}

void c_refuse(struct c_printer *p, const char *what, const char *name)
{
    char message[1024];
    int length = snprintf(message, sizeof message, "in @%.256s: C99 cannot say %s%s%.256s%s", p->place, what,
                          name ? " (" : "", name ? name : "", name ? ")" : "");
    if (p->location.line && p->location.file)
        snprintf(message + length, sizeof message - (size_t)length, "\n  from %.256s:%u:%u", p->location.file,
                 p->location.line, p->location.column);
    if (p->status == LGL_OK)
        p->status = lgl_context_report(p->context, LGL_ERROR_UNSUPPORTED, message);
}

bool c_succeeded(struct c_printer *p, bool succeeded)
{
    if (!succeeded && p->status == LGL_OK)
        p->status = lgl_context_status(p->context);
    return succeeded;
}

void *c_allocate(struct c_printer *p, size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block)
        p->status = lgl_context_report(p->context, LGL_ERROR_MEMORY, "out of memory");
    return block;
}

size_t c_number(struct c_printer *p, lgl_value value)
{
    size_t *number = &p->numbers[lgl_value_index(p->f, value)];
    return *number ? *number : (*number = ++p->last_number);
}

const lgl_node_info *c_read(struct c_printer *p, lgl_node node)
{
    static const lgl_node_info nothing = {.operation.op = LGL_OP_ENTRY};
    const lgl_node_info *info = lgl_read(p->f, node);
    return c_succeeded(p, info) ? info : &nothing;
}

lgl_symbol c_symbol(struct c_printer *p, const char *name)
{
    lgl_symbol symbol = {.name = name, .kind = LGL_SYMBOL_DATA};
    lgl_module_find(p->module, name, &symbol);
    return symbol;
}

const struct c_type *c_type_of(struct c_printer *p, lgl_type type)
{
    static const struct c_type integers[] = {{"lgl_u8", "lgl_s8", "u", "u8", 1},
                                             {"lgl_u16", "lgl_s16", "u", "u16", 2},
                                             {"lgl_u32", "lgl_s32", "u", "u32", 4},
                                             {"lgl_u64", "lgl_s64", "ull", "u64", 8}};
    static const struct c_type pointers[] = {{"lgl_ptr", "long", "ul", "ptr", 4}, {"lgl_ptr", "long", "ul", "ptr", 8}};
    static const struct c_type floats[] = {{"float", "float", "u", "float", 4},
                                           {"double", "double", "ull", "double", 8},
                                           {"long double", "long double", "ull", "x87", 10}};
    lgl_type_kind kind = lgl_type_kind_of(p->context, type);
    for (size_t i = 0; kind == LGL_TYPE_INT && i < sizeof integers / sizeof *integers; i++)
        if (lgl_type_bits(p->context, type) == 8 * integers[i].bytes)
            return &integers[i];
    p->has_long_double |= kind == LGL_TYPE_X86_FP80;
    if (kind == LGL_TYPE_FLOAT || kind == LGL_TYPE_DOUBLE || kind == LGL_TYPE_X86_FP80)
        return &floats[kind == LGL_TYPE_FLOAT ? 0 : kind == LGL_TYPE_DOUBLE ? 1 : 2];
    if (kind != LGL_TYPE_POINTER)
        c_refuse(p, "the type of one of its values: legalize it for c32 or c64", NULL);
    else if (type != lgl_type_pointer(p->context, 0))
        c_refuse(p, "a pointer into another address space", NULL);
    return &pointers[p->pointer_bytes == 8];
}

const char *c_aligned_type(const struct c_printer *p, uint64_t align)
{
    align = align < p->most_align ? align : p->most_align;
    return align > 8 ? "long double" : align > 4 ? "lgl_u64" : align > 2 ? "lgl_u32" : align > 1 ? "lgl_u16" : "lgl_u8";
}
