/* Writing a module: each symbol's section, linkage and contents. */
#include "s390x/backend.h"

#include <inttypes.h>

enum { BYTES_A_LINE = 32, FUNCTION_ALIGN = 8, LARL_ALIGN = 2 };

static lgl_relocation relocation_of(backend *b, const lgl_symbol *symbol, size_t index)
{
    lgl_relocation relocation;
    check_call(b, lgl_module_relocation(b->module, symbol->name, index, &relocation));
    return relocation;
}

static const char *expression_of(backend *b, lgl_relocation relocation)
{
    const char *sum =
        relocation.block ? block_label(b, relocation.symbol, relocation.block) : symbol_name(b, relocation.symbol);
    if (relocation.addend)
        sum = format_string(b, "%s%+" PRId64, sum, relocation.addend);
    return relocation.minus ? format_string(b, "%s-%s", sum, symbol_name(b, relocation.minus)) : sum;
}

/* A constant that holds addresses is written once, by the dynamic linker. */
static void put_section(backend *b, const lgl_symbol *symbol)
{
    bool has_contents = symbol->bytes || symbol->relocation_count;
    const char *name = has_contents ? ".data" : ".bss";
    const char *flags = "aw";
    if (symbol->kind == LGL_SYMBOL_FUNCTION) {
        name = ".text";
        flags = "ax";
    } else if (symbol->flags & LGL_SYMBOL_THREAD_LOCAL) {
        name = has_contents ? ".tdata" : ".tbss";
        flags = "awT";
    } else if (symbol->flags & LGL_SYMBOL_CONSTANT) {
        name = symbol->relocation_count ? ".data.rel.ro" : ".rodata";
        flags = symbol->relocation_count ? "aw" : "a";
    }
    put(b, ".section\t%s,\"%s\"", symbol_name(b, symbol->section ? symbol->section : name), flags);
}

/* The linker can merge only zeros that all threads share. Anything else that is common is written as weak. */
static bool is_common_block(const lgl_symbol *symbol)
{
    return symbol->linkage == LGL_LINKAGE_COMMON && symbol->kind == LGL_SYMBOL_DATA && !symbol->bytes &&
           !symbol->relocation_count && !(symbol->flags & LGL_SYMBOL_THREAD_LOCAL);
}

static void put_linkage(backend *b, const lgl_symbol *symbol, const char *name)
{
    if (symbol->linkage == LGL_LINKAGE_WEAK || (symbol->linkage == LGL_LINKAGE_COMMON && !is_common_block(symbol)))
        put(b, ".weak\t%s", name);
    else if (symbol->linkage == LGL_LINKAGE_EXTERNAL && symbol->flags & LGL_SYMBOL_DEFINED)
        put(b, ".globl\t%s", name);
    if (symbol->flags & LGL_SYMBOL_HIDDEN && symbol->flags & LGL_SYMBOL_DEFINED)
        put(b, ".hidden\t%s", name);
}

static void put_bytes(backend *b, const lgl_symbol *symbol, uint64_t from, uint64_t to)
{
    if (!symbol->bytes && from < to)
        put(b, ".zero\t%" PRIu64, to - from);
    for (; symbol->bytes && from < to; from += BYTES_A_LINE)
        put_string(b, ".ascii\t", symbol->bytes + from, to - from < BYTES_A_LINE ? to - from : BYTES_A_LINE);
}

static void put_data(backend *b, const lgl_symbol *symbol)
{
    uint64_t done = 0;
    for (size_t i = 0; i < symbol->relocation_count; i++) {
        lgl_relocation relocation = relocation_of(b, symbol, i);
        if (relocation.size & (relocation.size - 1))
            give_up(b, LGL_ERROR_UNSUPPORTED, "in @%s: the s390x backend cannot emit a relocation of %u bytes",
                    symbol->name, relocation.size);
        put_bytes(b, symbol, done, relocation.offset);
        const char *directive = relocation.size == 1 ? ".byte" : format_string(b, ".%ubyte", relocation.size);
        put(b, "%s\t%s", directive, expression_of(b, relocation));
        done = relocation.offset + relocation.size;
    }
    put_bytes(b, symbol, done, symbol->size);
}

static unsigned alignment_of(const lgl_symbol *symbol)
{
    unsigned least = symbol->kind == LGL_SYMBOL_FUNCTION ? FUNCTION_ALIGN : LARL_ALIGN;
    return symbol->align > least ? symbol->align : least;
}

static void put_definition(backend *b, const lgl_symbol *symbol, const char *name)
{
    put_section(b, symbol);
    put(b, ".balign\t%u", alignment_of(symbol));
    put(b, ".type\t%s,%s", name, symbol->function ? "@function" : "@object");
    put_label(b, name);
    if (symbol->function)
        emit_function(b, symbol->function);
    else
        put_data(b, symbol);
    put(b, ".size\t%s,.-%s", name, name);
}

static void put_symbol(backend *b, const lgl_symbol *symbol)
{
    const char *name = symbol_name(b, symbol->name);
    put_linkage(b, symbol, name);
    if (!(symbol->flags & LGL_SYMBOL_DEFINED) || (symbol->kind == LGL_SYMBOL_FUNCTION && !symbol->function))
        return;
    if (symbol->kind == LGL_SYMBOL_ALIAS)
        put(b, ".set\t%s,%s", name, expression_of(b, relocation_of(b, symbol, 0)));
    else if (is_common_block(symbol))
        put(b, ".comm\t%s,%" PRIu64 ",%u", name, symbol->size, alignment_of(symbol));
    else
        put_definition(b, symbol, name);
}

static lgl_status put_module(backend *b)
{
    if (setjmp(b->failure))
        return lgl_context_status(b->context);
    put(b, ".machine\t\"z10\"");
    lgl_symbol symbol;
    for (size_t i = 0; lgl_module_symbol(b->module, i, &symbol); i++) {
        put_symbol(b, &symbol);
        forget_symbol(b);
    }
    put(b, ".section\t.note.GNU-stack,\"\",@progbits");
    if (fflush(b->out) || ferror(b->out))
        give_up(b, LGL_ERROR_INVALID, "the assembly cannot be written");
    return LGL_OK;
}

lgl_status s390x_emit(lgl_module *module, FILE *out)
{
    backend b = {.context = lgl_module_context(module), .module = module, .out = out};
    lgl_status status = put_module(&b);
    forget_symbol(&b);
    forget_source_files(&b);
    return status;
}
