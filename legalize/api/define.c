/* Describing a module's own facts and its symbols through the API: declarations, data and aliases. */
#include "dag/verify/verify.h"
#include "legalize/api/client.h"
#include "legalize/api/debug.h"

#include <string.h>

static const char **setting_of(lgl_module *module, lgl_module_property property)
{
    const char **settings[] = {&module->triple, &module->cpu, &module->data_layout, &module->features, &module->abi};
    REQUIRE(module->context, (unsigned)property < COUNT_OF(settings), "there is no module property %u",
            (unsigned)property);
    return settings[property];
}

lgl_status lgl_module_set(lgl_module *module, lgl_module_property property, const char *text)
{
    CALL_ON(module, FAILURE_STATUS);
    const char **setting = setting_of(module, property);
    *setting = text ? module_string(module, text) : NULL;
    return LGL_OK;
}

const char *lgl_module_get(lgl_module *module, lgl_module_property property)
{
    CALL_ON(module, NULL);
    return *setting_of(module, property);
}

static symbol_id optional_symbol(lgl_module *module, const char *name)
{
    return name ? mentioned_symbol(module, name)->id : 0;
}

static signature_id optional_signature(lgl_context *context, lgl_signature handle)
{
    return handle ? signature_from_handle(context, handle) : 0;
}

static const struct relocation *import_relocations(lgl_module *module, const lgl_relocation *given, uint32_t count)
{
    struct relocation *relocations = SCRATCH(module->context, struct relocation, count);
    for (uint32_t i = 0; i < count; i++) {
        symbol_id symbol = mentioned_symbol(module, given[i].symbol)->id;
        symbol_id minus = optional_symbol(module, given[i].minus);
        relocations[i] =
            (struct relocation){given[i].offset, given[i].addend, symbol, minus, given[i].block, given[i].size};
    }
    return relocations;
}

static void import_details(lgl_module *module, struct symbol *symbol, const lgl_symbol_details *details)
{
    lgl_context *context = module->context;
    signature_id signature = optional_signature(context, details->signature);
    REQUIRE(context, !signature || symbol->kind == SYMBOL_FUNCTION, "@%s is no function, so it has no signature",
            symbol->name);
    REQUIRE(context, !symbol->function || !signature || signature == symbol->signature,
            "@%s has a body, so its signature cannot change", symbol->name);
    REQUIRE(context, !details->debug || symbol->kind != SYMBOL_ALIAS, "the alias @%s has no debug entry", symbol->name);
    symbol->signature = symbol->function ? symbol->signature : signature;
    symbol->source_signature = optional_signature(context, details->source_signature);
    symbol->personality = optional_symbol(module, details->personality);
    symbol->space = details->address_space;
    symbol->attributes = details->attributes ? module_string(module, details->attributes) : NULL;
    symbol->debug = 0;
    if (details->debug)
        symbol->debug = entry_of_kind(context, details->debug,
                                      symbol->kind == SYMBOL_DATA ? "DIGlobalVariableExpression" : "DISubprogram");
}

static void require_alias_ends(const lgl_module *module, const struct symbol *alias)
{
    for (const struct symbol *next = alias; next->kind == SYMBOL_ALIAS;) {
        REQUIRE(module->context, next->relocations->symbol != alias->id, "in @%s: the alias stands for itself",
                alias->name);
        next = symbol_at(module, next->relocations->symbol);
    }
}

static void keep_contents(lgl_module *module, struct symbol *symbol)
{
    lgl_context *context = module->context;
    symbol->section = symbol->section ? module_string(module, symbol->section) : NULL;
    symbol->relocations = symbol->relocation_count ? arena_copy(context, &module->arena, symbol->relocations,
                                                                symbol->relocation_count * sizeof(struct relocation))
                                                   : NULL;
    REQUIRE(context, !symbol->bytes || symbol->size <= PTRDIFF_MAX, "@%s is larger than memory", symbol->name);
    symbol->bytes =
        symbol->bytes && symbol->size ? arena_copy(context, &module->arena, symbol->bytes, (size_t)symbol->size) : NULL;
}

/* The symbol changes only once all is checked and copied. */
static void describe_symbol_anew(lgl_module *module, const lgl_symbol *given, const lgl_symbol_details *details,
                                 const lgl_relocation *relocations)
{
    lgl_context *context = module->context;
    uint32_t count = checked_count(context, relocations, given->relocation_count, "relocations");
    put_off_collection(module, 2 * count + 2);
    struct symbol *kept = symbol_named(module, given->name);
    struct symbol symbol = *kept;
    bool is_mere_name = kept->name_room && kept->kind == SYMBOL_DATA;
    REQUIRE(context, is_mere_name || kept->kind == (enum symbol_kind)given->kind, "@%s is another kind of symbol",
            kept->name);
    REQUIRE(context, kept->function || !(kept->flags & SYMBOL_DEFINED), "@%s is defined already", kept->name);
    REQUIRE(context, given->flags < 2 * SYMBOL_STRICT, "@%s has an unknown flag", kept->name);
    symbol.kind = (enum symbol_kind)given->kind;
    symbol.linkage = (enum linkage)given->linkage;
    symbol.flags = given->flags | (symbol.function || symbol.kind == SYMBOL_ALIAS ? SYMBOL_DEFINED : 0U);
    symbol.align = given->align;
    symbol.section = given->section;
    symbol.size = given->size;
    symbol.bytes = given->bytes;
    symbol.relocations = import_relocations(module, relocations, count);
    symbol.relocation_count = count;
    import_details(module, &symbol, details);
    verify_symbol(module, &symbol);
    require_alias_ends(module, &symbol);
    keep_contents(module, &symbol);
    symbol.name_room = symbol.function ? symbol.name_room : 0;
    *kept = symbol;
}

lgl_status lgl_module_define(lgl_module *module, const lgl_symbol *symbol, const lgl_symbol_details *details,
                             const lgl_relocation *relocations)
{
    CALL_ON(module, FAILURE_STATUS);
    require_outside_callbacks(module->context);
    require_given(module->context, symbol, "the symbol");
    check_name(module->context, symbol->name);
    describe_symbol_anew(module, symbol, details ? details : &(lgl_symbol_details){0}, relocations);
    return LGL_OK;
}

bool lgl_module_details(const lgl_module *module, const char *name, lgl_symbol_details *details)
{
    const struct symbol *symbol = module && name ? module_find(module, name) : NULL;
    if (!symbol || !details)
        return symbol;
    lgl_context *context = module->context;
    *details = (lgl_symbol_details){
        .signature = symbol->signature ? signature_handle(context, symbol->signature) : 0,
        .source_signature = symbol->source_signature ? signature_handle(context, symbol->source_signature) : 0,
        .personality = symbol->personality ? symbol_at(module, symbol->personality)->name : NULL,
        .debug = entry_handle(context, symbol->debug),
        .address_space = symbol->space,
        .attributes = symbol->attributes};
    return true;
}
