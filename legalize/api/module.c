/* The public functions of modules, of their symbols, and of a function as a whole. */
#include "dag/text/format.h"
#include "legalize/api/client.h"
#include "legalize/reproducer/reproducer.h"

lgl_module *lgl_module_new(lgl_context *context)
{
    CALL(context, NULL);
    return module_new(context);
}

void lgl_module_free(lgl_module *module)
{
    if (module && is_outside_callbacks(module->context))
        module_free(module);
}

lgl_context *lgl_module_context(const lgl_module *module)
{
    return module ? module->context : NULL;
}

lgl_module *lgl_module_parse(lgl_context *context, const char *path, const char *text, size_t length)
{
    CALL(context, NULL);
    require_given(context, path, "the path");
    require_given(context, text, "the text");
    struct reproducer read = {0};
    reproducer_parse(context, path, text, length, &read);
    lgl_target_free(read.options.target);
    return read.module;
}

lgl_status lgl_module_print(lgl_module *module, lgl_writer *write, void *user)
{
    CALL_ON(module, FAILURE_STATUS);
    require_outside_callbacks(module->context);
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->function)
            client_verify(module->symbols.items[i]->function);
    struct text text = {.context = module->context};
    print_module(&text, module);
    write_text(module->context, write, user, text.bytes.items, text.bytes.count);
    return LGL_OK;
}

lgl_function *lgl_function_new(lgl_module *module, const char *name, lgl_signature signature)
{
    CALL_ON(module, NULL);
    check_name(module->context, name);
    signature_id id = signature_from_handle(module->context, signature);
    REQUIRE(module->context,
            signature_at(module->context, id)->fixed_count == signature_at(module->context, id)->param_count,
            "@%s cannot have parameters after its ellipsis", name);
    return define_function(module, name, id);
}

void lgl_function_free(lgl_function *function)
{
    if (!function || !is_outside_callbacks(function->context))
        return;
    function->symbol->linkage = LINKAGE_EXTERNAL;
    function_free(function);
}

const char *lgl_function_name(const lgl_function *function)
{
    return function ? function->symbol->name : NULL;
}

lgl_signature lgl_function_signature(const lgl_function *function)
{
    return function ? signature_handle(function->context, function->symbol->signature) : 0;
}

lgl_status lgl_function_verify(lgl_function *function)
{
    CALL_ON(function, FAILURE_STATUS);
    require_outside_callbacks(function->context);
    client_verify(function);
    return LGL_OK;
}

lgl_function *lgl_module_next_routine(lgl_module *module)
{
    lgl_function *routine = NULL;
    while (!routine && module && module->finished_routines.count)
        routine = symbol_at(module, VECTOR_POP(module->finished_routines))->function;
    return routine;
}

static bool describe_symbol(const struct symbol *symbol, lgl_symbol *description)
{
    if (symbol && description)
        *description = (lgl_symbol){.name = symbol->name,
                                    .kind = (lgl_symbol_kind)symbol->kind,
                                    .linkage = (lgl_linkage)symbol->linkage,
                                    .flags = symbol->flags,
                                    .align = symbol->align,
                                    .section = symbol->section,
                                    .function = symbol->function,
                                    .size = symbol->size,
                                    .bytes = symbol->bytes,
                                    .relocation_count = symbol->relocation_count};
    return symbol;
}

bool lgl_module_symbol(const lgl_module *module, size_t index, lgl_symbol *symbol)
{
    return module && index < module->symbols.count && describe_symbol(module->symbols.items[index], symbol);
}

bool lgl_module_find(const lgl_module *module, const char *name, lgl_symbol *symbol)
{
    return module && name && describe_symbol(module_find(module, name), symbol);
}

bool lgl_module_relocation(const lgl_module *module, const char *name, size_t index, lgl_relocation *relocation)
{
    const struct symbol *symbol = module && name ? module_find(module, name) : NULL;
    if (!symbol || index >= symbol->relocation_count)
        return false;
    const struct relocation *own = &symbol->relocations[index];
    if (relocation)
        *relocation = (lgl_relocation){.offset = own->offset,
                                       .size = own->size,
                                       .block = own->block,
                                       .symbol = symbol_at(module, own->symbol)->name,
                                       .minus = own->minus ? symbol_at(module, own->minus)->name : NULL,
                                       .addend = own->addend};
    return true;
}
