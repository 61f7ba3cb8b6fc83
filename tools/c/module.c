/* A module as one translation unit: the prelude, a declaration of every symbol, and then the definitions. */
#include "tools/c/printer.h"

#include <inttypes.h>

void c_print_storage(struct c_printer *p, const lgl_symbol *symbol, const char *usual)
{
    c_print(p, "%s%s", symbol->linkage == LGL_LINKAGE_INTERNAL ? "static " : usual,
            symbol->flags & LGL_SYMBOL_THREAD_LOCAL ? "LGL_THREAD_LOCAL " : "");
}

void c_print_attributes(struct c_printer *p, const lgl_symbol *symbol)
{
    bool is_defined = symbol->flags & LGL_SYMBOL_DEFINED;
    if (symbol->linkage == LGL_LINKAGE_WEAK || symbol->linkage == LGL_LINKAGE_COMMON)
        c_print(p, " LGL_ATTRIBUTE(__weak__)");
    if (is_defined && symbol->kind == LGL_SYMBOL_DATA && symbol->align > p->most_align)
        c_print(p, " LGL_ATTRIBUTE(__aligned__(%" PRIu32 "))", symbol->align);
    if (is_defined && symbol->section) {
        c_print(p, " LGL_ATTRIBUTE(__used__) LGL_ATTRIBUTE(__section__(");
        c_print_string(p, symbol->section);
        c_print(p, "))");
    }
}

static void declare_function(struct c_printer *p, const lgl_symbol *symbol)
{
    struct c_signature signature = c_signature_of_symbol(p, symbol);
    if (symbol->linkage == LGL_LINKAGE_INTERNAL && !symbol->function)
        c_refuse(p, "an internal function with no body", NULL);
    c_print_aggregates(p, &signature);
    c_print_storage(p, symbol, "");
    c_print_result_type(p, &signature);
    c_print(p, " ");
    c_print_name(p, symbol);
    c_print_params(p, &signature, false);
    c_print_attributes(p, symbol);
    c_print(p, ";\n");
    c_signature_free(signature);
}

static void declare_symbol(struct c_printer *p, const lgl_symbol *symbol, size_t number)
{
    if (symbol->kind == LGL_SYMBOL_FUNCTION)
        declare_function(p, symbol);
    else if (symbol->kind == LGL_SYMBOL_DATA)
        c_declare_data(p, symbol, number);
}

/* An internal alias needs no name: its uses go to what it stands for. */
static void declare_alias(struct c_printer *p, const lgl_symbol *alias, size_t number)
{
    (void)number;
    lgl_relocation meaning;
    if (alias->kind != LGL_SYMBOL_ALIAS || alias->linkage == LGL_LINKAGE_INTERNAL ||
        !lgl_module_relocation(p->module, alias->name, 0, &meaning))
        return;
    lgl_symbol target = c_resolve(p, meaning.symbol, &meaning.addend);
    if (meaning.addend || meaning.block || meaning.minus || target.kind == LGL_SYMBOL_ALIAS)
        c_refuse(p, "an external alias of anything but a whole function or datum", NULL);
    c_print(p, "#ifndef __GNUC__\n#error \"an external alias needs GNU C\"\n#endif\nextern __typeof__(");
    c_print_name(p, &target);
    c_print(p, ") ");
    c_print_name(p, alias);
    c_print_attributes(p, alias);
    c_print(p, " LGL_ATTRIBUTE(__alias__(\"");
    c_print_name(p, &target);
    c_print(p, "\"));\n");
}

static void define_data(struct c_printer *p, const lgl_symbol *symbol, size_t number)
{
    if (symbol->kind == LGL_SYMBOL_DATA && symbol->flags & LGL_SYMBOL_DEFINED)
        c_define_data(p, symbol, number);
}

static void relocate_data(struct c_printer *p, const lgl_symbol *symbol, size_t number)
{
    (void)number;
    if (symbol->kind == LGL_SYMBOL_DATA)
        c_print_late_relocations(p, symbol);
}

static void define_body(struct c_printer *p, const lgl_symbol *symbol, size_t number)
{
    (void)number;
    if (symbol->function)
        c_print_function(p, symbol);
}

static void visit_symbols(struct c_printer *p, void (*visit)(struct c_printer *, const lgl_symbol *, size_t))
{
    lgl_symbol symbol;
    for (size_t i = 0; p->status == LGL_OK && lgl_module_symbol(p->module, i, &symbol); i++) {
        p->place = symbol.name;
        visit(p, &symbol, i);
    }
}

lgl_status c_check_target(lgl_target *target)
{
    uint64_t pointer_bits = lgl_target_get(target, LGL_TARGET_POINTER_BITS);
    uint64_t slot_align = lgl_target_get(target, LGL_TARGET_SLOT_ALIGN);
    if (!lgl_target_get(target, LGL_TARGET_BIG_ENDIAN) && pointer_bits >= 32 && slot_align && slot_align <= 16 &&
        lgl_target_get(target, LGL_TARGET_BLOCK_PARAMS) != LGL_PARAMS_ON_EDGES &&
        lgl_target_get(target, LGL_TARGET_SLOTS_IN_ENTRY))
        return LGL_OK;
    return lgl_context_report(lgl_target_context(target), LGL_ERROR_UNSUPPORTED,
                              "C is written for the targets 'c32' and 'c64': pass one of them as --target");
}

lgl_status c_emit(lgl_module *module, lgl_target *target, FILE *out)
{
    struct c_printer printer = {.context = lgl_module_context(module),
                                .module = module,
                                .out = out,
                                .pointer_bytes = (unsigned)lgl_target_get(target, LGL_TARGET_POINTER_BITS) / 8,
                                .most_align = (unsigned)lgl_target_get(target, LGL_TARGET_SLOT_ALIGN),
                                .status = c_check_target(target)};
    struct c_printer *p = &printer;
    c_print_types(p);
    visit_symbols(p, declare_symbol);
    visit_symbols(p, declare_alias);
    c_print_helpers(p);
    visit_symbols(p, define_data);
    if (p->has_late_relocations) {
        c_print(p, "\nstatic void lgl_relocate(void)\n{\n    static volatile int lgl_done;\n    if (lgl_done)\n"
                   "        return;\n");
        visit_symbols(p, relocate_data);
        c_print(p, "    lgl_done = 1;\n}\n");
    }
    visit_symbols(p, define_body);
    c_print_float_checks(p);
    if (p->status == LGL_OK && (fflush(out) || ferror(out)))
        return lgl_context_report(p->context, LGL_ERROR_INVALID, "the C cannot be written");
    return p->status;
}
