/* Writing a module: each symbol's section, linkage and contents. */
#include "s390x/backend.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_A_LINE = 32, FUNCTION_ALIGN = 8, LARL_ALIGN = 2 };

struct section {
    const char *name, *flags;
};

/* A symbol's name or a section's: the assembler keeps both in one table. */
struct claim {
    const char *spelling;
    const char *symbol; /* unmarked; NULL for a section */
    bool is_defined;
};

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
static struct section section_of(backend *b, const lgl_symbol *symbol)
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
    return (struct section){symbol_name(b, symbol->section ? symbol->section : name), flags};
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
    for (uint64_t end; from < to; from = end) {
        end = symbol->bytes ? from : to;
        while (end < to && !symbol->bytes[end])
            end++;
        if (end - from >= BYTES_A_LINE || !symbol->bytes) {
            put(b, ".zero\t%" PRIu64, end - from);
        } else {
            end = to - from < BYTES_A_LINE ? to : from + BYTES_A_LINE;
            put_string(b, ".ascii\t", symbol->bytes + from, end - from);
        }
    }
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
    struct section section = section_of(b, symbol);
    put(b, ".section\t%s,\"%s\"", section.name, section.flags);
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

/* Whether the name can mean something else in any module. */
static bool is_reserved(const char *name)
{
    static const char names[][16] = {"", ".", ".gasversion.", ".text", ".data", ".bss", ".eh_frame", ".note.GNU-stack"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (!strcmp(name, names[i]))
            return true;
    return may_be_label(name) || !strncmp(name, ".debug_", strlen(".debug_"));
}

static int compare_claims(const void *x, const void *y)
{
    return strcmp(((const struct claim *)x)->spelling, ((const struct claim *)y)->spelling);
}

/* Of two with one spelling. A name with LLVM's mark and the same without it are meant to be one symbol. */
static void check_sharing(backend *b, struct claim x, struct claim y)
{
    if (!x.symbol != !y.symbol)
        give_up(b, LGL_ERROR_UNSUPPORTED, "a symbol and a section are both %.256s in assembly: rename one", x.spelling);
    if (x.symbol && (strcmp(x.symbol, y.symbol) != 0 || (x.is_defined && y.is_defined)))
        give_up(b, LGL_ERROR_UNSUPPORTED, "two symbols are both %.256s in assembly: rename one", x.spelling);
}

static void check_names(backend *b)
{
    lgl_symbol symbol;
    size_t symbol_count = 0, count = 0;
    while (lgl_module_symbol(b->module, symbol_count, &symbol))
        symbol_count++;
    struct claim *claims = NEW(b, struct claim, 2 * symbol_count);
    for (size_t i = 0; lgl_module_symbol(b->module, i, &symbol); i++) {
        struct claim claim = {symbol_name(b, symbol.name), unmarked(symbol.name), symbol.flags & LGL_SYMBOL_DEFINED};
        if (is_reserved(claim.symbol))
            give_up(b, LGL_ERROR_UNSUPPORTED, "the name %.256s is reserved in assembly: rename the symbol",
                    claim.spelling);
        claims[count++] = claim;
        if (claim.is_defined)
            claims[count++] = (struct claim){.spelling = section_of(b, &symbol).name};
    }
    qsort(claims, count, sizeof *claims, compare_claims);
    for (size_t i = 1; i < count; i++)
        if (!compare_claims(&claims[i - 1], &claims[i]))
            check_sharing(b, claims[i - 1], claims[i]);
}

static lgl_status put_module(backend *b)
{
    if (setjmp(b->failure))
        return lgl_context_status(b->context);
    check_names(b);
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
