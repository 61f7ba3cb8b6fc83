/* Modules and their symbol tables. */
#include "dag/graph/graph.h"

#include <string.h>

void debug_text_free(lgl_context *context, struct debug_text *text)
{
    numbering_free(context, &text->printed);
    numbering_free(context, &text->read);
    VECTOR_FREE(context, text->mentions);
    VECTOR_FREE(context, text->fragments);
}

static void destroy_module(lgl_context *context, struct owned *owned)
{
    lgl_module *module = (lgl_module *)owned;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->function)
            function_free(module->symbols.items[i]->function);
    VECTOR_FREE(context, module->symbols);
    VECTOR_FREE(context, module->new_routines);
    VECTOR_FREE(context, module->finished_routines);
    VECTOR_FREE(context, module->spare_symbols);
    index_free(context, &module->names);
    debug_text_free(context, &module->debug_text);
    arena_free(context, &module->arena);
    memory_release(context, module, sizeof *module);
}

lgl_module *module_new(lgl_context *context)
{
    lgl_module *module = owned_new(context, sizeof *module, destroy_module);
    module->context = context;
    return module;
}

void module_free(lgl_module *module)
{
    owned_free(module->context, &module->owned);
}

struct name_key {
    const lgl_module *module;
    const char *name;
};

static bool has_name(const void *key, uint32_t id)
{
    const struct name_key *wanted = key;
    return !strcmp(symbol_at(wanted->module, id)->name, wanted->name);
}

struct symbol *module_find(const lgl_module *module, const char *name)
{
    symbol_id id =
        index_find(&module->names, hash_bytes(name, strlen(name)), has_name, &(struct name_key){module, name});
    return id ? symbol_at(module, id) : NULL;
}

const char *module_string(lgl_module *module, const char *string)
{
    return arena_string(module->context, &module->arena, string, strlen(string));
}

struct symbol *module_add(lgl_module *module, const char *name, enum symbol_kind kind)
{
    lgl_context *context = module->context;
    if (module_find(module, name))
        fail(context, LGL_ERROR_INVALID, "@%s is declared twice", name);
    struct symbol *symbol = arena_allocate(context, &module->arena, sizeof *symbol);
    *symbol = (struct symbol){.name = module_string(module, name), .id = module->symbols.count + 1, .kind = kind};
    index_reserve(context, &module->names, 1);
    VECTOR_PUSH(context, module->symbols, symbol);
    index_insert(context, &module->names, hash_bytes(name, strlen(name)), symbol->id);
    return symbol;
}
