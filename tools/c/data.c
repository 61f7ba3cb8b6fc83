/* Data, as a struct of its runs of bytes and its addresses. An address that is not a whole, aligned pointer to a symbol
 * can be in no initializer. It is late: lgl_relocate stores it, and every function calls that first. */
#include "tools/c/printer.h"

#include <inttypes.h>

enum { BYTES_A_LINE = 24, SHORTEST_GAP = 8 };

struct address_field {
    lgl_relocation relocation;
    lgl_symbol target;
    bool is_late;
};

static struct address_field address_field(struct c_printer *p, const lgl_symbol *symbol, size_t index)
{
    struct address_field field = {.relocation.symbol = symbol->name};
    lgl_relocation *r = &field.relocation;
    lgl_module_relocation(p->module, symbol->name, index, r);
    field.target = c_resolve(p, r->symbol, &r->addend);
    bool is_code = field.target.kind != LGL_SYMBOL_DATA && !r->block;
    field.is_late = r->minus || r->size != p->pointer_bytes || r->offset % p->pointer_bytes || (is_code && r->addend) ||
                    field.target.kind == LGL_SYMBOL_ALIAS;
    return field;
}

static bool has_late_field(struct c_printer *p, const lgl_symbol *symbol)
{
    for (size_t i = 0; i < symbol->relocation_count; i++)
        if (address_field(p, symbol, i).is_late)
            return true;
    return false;
}

/* Long runs of zeros are left out. */
static void print_bytes(struct c_printer *p, const uint8_t *bytes, uint64_t size)
{
    c_print(p, "{%u", bytes ? *bytes : 0);
    for (uint64_t i = 1, next = 1, written = 1; bytes && i < size; i++) {
        if (!bytes[i])
            continue;
        c_print(p, written++ % BYTES_A_LINE ? "," : ",\n     ");
        if (i - next >= SHORTEST_GAP)
            c_print(p, "[%" PRIu64 "] = ", i);
        for (; i - next < SHORTEST_GAP && next < i; next++)
            c_print(p, "0,");
        c_print(p, "%u", bytes[i]);
        next = i + 1;
    }
    c_print(p, "}");
}

static void print_run(struct c_printer *p, const lgl_symbol *symbol, uint64_t from, uint64_t to, bool is_type)
{
    if (is_type) {
        c_print(p, " lgl_u8 _%" PRIu64 "[%" PRIu64 "];", from, to - from);
        return;
    }
    c_print(p, "\n    ");
    print_bytes(p, symbol->bytes ? symbol->bytes + from : NULL, to - from);
    c_print(p, ",");
}

static void print_pointer(struct c_printer *p, const struct address_field *field, bool is_type)
{
    const lgl_relocation *r = &field->relocation;
    bool is_code = field->target.kind == LGL_SYMBOL_FUNCTION;
    if (is_type) {
        c_print(p, " %s _%" PRIu64 ";", r->block ? "lgl_ptr" : is_code ? "lgl_code" : "lgl_u8 *", r->offset);
    } else if (r->block) {
        c_print(p, "\n    %" PRIu64 "ul,", r->block + (uint64_t)r->addend);
    } else {
        c_print(p, "\n    (%s)&", is_code ? "lgl_code" : "lgl_u8 *");
        c_print_name(p, &field->target);
        c_print(p, r->addend ? " + %" PRId64 "," : ",", r->addend);
    }
}

/* The struct's members, or their initializers. It has at least one byte. */
static void print_fields(struct c_printer *p, const lgl_symbol *symbol, bool is_type)
{
    uint64_t done = 0;
    for (size_t i = 0; i < symbol->relocation_count; i++) {
        struct address_field field = address_field(p, symbol, i);
        if (field.is_late)
            continue;
        if (done < field.relocation.offset)
            print_run(p, symbol, done, field.relocation.offset, is_type);
        print_pointer(p, &field, is_type);
        done = field.relocation.offset + field.relocation.size;
    }
    if (done < symbol->size || !done)
        print_run(p, symbol, done, symbol->size ? symbol->size : 1, is_type);
}

static void print_data_head(struct c_printer *p, const lgl_symbol *symbol, size_t number, const char *storage)
{
    c_print_storage(p, symbol, storage);
    if (symbol->flags & LGL_SYMBOL_CONSTANT && !has_late_field(p, symbol))
        c_print(p, "const ");
    if (symbol->flags & LGL_SYMBOL_DEFINED)
        c_print(p, "union lgl_data%zu ", number);
    else
        c_print(p, "lgl_u8 ");
    c_print_name(p, symbol);
    if (!(symbol->flags & LGL_SYMBOL_DEFINED))
        c_print(p, "[]");
    c_print_attributes(p, symbol);
}

void c_declare_data(struct c_printer *p, const lgl_symbol *symbol, size_t number)
{
    if (has_late_field(p, symbol)) {
        p->has_late_relocations = true;
        if (symbol->linkage != LGL_LINKAGE_INTERNAL || symbol->flags & LGL_SYMBOL_THREAD_LOCAL || symbol->section)
            c_refuse(p, "data that others may read, with an address that is cut, unaligned or relative", NULL);
    }
    if (symbol->flags & LGL_SYMBOL_DEFINED) {
        c_print(p, "union lgl_data%zu { struct {", number);
        print_fields(p, symbol, true);
        c_print(p, " } fields; %s align; };\n", c_aligned_type(p, symbol->align));
    }
    print_data_head(p, symbol, number, "extern ");
    c_print(p, ";\n");
}

void c_define_data(struct c_printer *p, const lgl_symbol *symbol, size_t number)
{
    print_data_head(p, symbol, number, "");
    if (symbol->bytes || symbol->relocation_count) {
        c_print(p, " = {{");
        print_fields(p, symbol, false);
        c_print(p, "\n}}");
    }
    c_print(p, ";\n");
}

void c_print_late_relocations(struct c_printer *p, const lgl_symbol *symbol)
{
    for (size_t i = 0; i < symbol->relocation_count; i++) {
        struct address_field field = address_field(p, symbol, i);
        const lgl_relocation *r = &field.relocation;
        if (!field.is_late)
            continue;
        c_print(p, "    lgl_store_bytes(");
        c_print_address(p, symbol->name, (int64_t)r->offset);
        c_print(p, ", %" PRIu32 ", ", r->size);
        if (r->block)
            c_print(p, "%" PRIu64 "ull", r->block + (uint64_t)r->addend);
        else
            c_print_address(p, field.target.name, r->addend);
        if (r->minus) {
            c_print(p, " - ");
            c_print_address(p, r->minus, 0);
        }
        c_print(p, ");\n");
    }
}
