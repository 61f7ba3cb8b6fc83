/* The passes that drop functions and data: first to declarations, and then altogether. */
#include "tools/reduce/passes.h"

#include <string.h>

typedef void reference_visitor(symbol_id *reference, void *user);

/* A reference may be 0, for none. */
static void visit_references(lgl_module *module, reference_visitor *visit, void *user)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        struct symbol *symbol = symbol_at(module, id);
        struct relocation *relocations = (struct relocation *)symbol->relocations;
        visit(&symbol->personality, user);
        for (uint32_t i = 0; i < symbol->relocation_count; i++) {
            visit(&relocations[i].symbol, user);
            visit(&relocations[i].minus, user);
        }
        if (symbol->function)
            FOR_EACH_NODE (symbol->function, node)
                if (node_at(symbol->function, node)->op == OP_ADDRESS)
                    visit(&node_at(symbol->function, node)->detail, user);
    }
}

static void mark_referenced(symbol_id *reference, void *referenced)
{
    ((bool *)referenced)[*reference] = true;
}

const bool *referenced_symbols(lgl_module *module)
{
    bool *referenced = SCRATCH_ZEROED(module->context, bool, module->symbols.count + 1);
    visit_references(module, mark_referenced, referenced);
    return referenced;
}

static bool is_declaration(const struct symbol *symbol)
{
    return !(symbol->flags & SYMBOL_DEFINED) && symbol->kind != SYMBOL_ALIAS;
}

static void drop_definition(struct symbol *symbol)
{
    if (symbol->function)
        function_free(symbol->function);
    *symbol = (struct symbol){.name = symbol->name,
                              .id = symbol->id,
                              .kind = symbol->kind == SYMBOL_FUNCTION ? SYMBOL_FUNCTION : SYMBOL_DATA,
                              .flags = symbol->flags & SYMBOL_THREAD_LOCAL,
                              .space = symbol->space,
                              .signature = symbol->signature,
                              .size = symbol->size};
}

void drop_definitions(lgl_module *module, struct selection *selection)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++)
        if (!is_declaration(symbol_at(module, id)) && is_chosen(selection))
            drop_definition(symbol_at(module, id));
}

void drop_attributes(lgl_module *module, struct selection *selection)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        struct symbol *symbol = symbol_at(module, id);
        if (symbol->debug && is_chosen(selection))
            symbol->debug = 0;
        if (symbol->personality && is_chosen(selection))
            symbol->personality = 0;
        if (symbol->attributes && is_chosen(selection))
            symbol->attributes = NULL;
    }
}

static void renumber(symbol_id *reference, void *new_ids)
{
    *reference = ((symbol_id *)new_ids)[*reference];
}

/* The tables that hash symbols' numbers. */
static void rebuild_indexes(lgl_module *module)
{
    index_free(module->context, &module->names);
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        const struct symbol *symbol = symbol_at(module, id);
        index_insert(module->context, &module->names, hash_bytes(symbol->name, strlen(symbol->name)), id);
        if (symbol->function)
            cse_drop(symbol->function);
    }
}

void drop_declarations(lgl_module *module, struct selection *selection)
{
    const bool *referenced = referenced_symbols(module);
    uint32_t count = module->symbols.count;
    symbol_id *new_ids = SCRATCH_ZEROED(module->context, symbol_id, count + 1);
    module->symbols.count = 0;
    for (symbol_id id = 1; id <= count; id++) {
        struct symbol *symbol = module->symbols.items[id - 1];
        if (referenced[id] || !is_declaration(symbol) || !is_chosen(selection)) {
            module->symbols.items[module->symbols.count++] = symbol;
            symbol->id = new_ids[id] = module->symbols.count;
        }
    }
    if (module->symbols.count == count)
        return;
    visit_references(module, renumber, new_ids);
    rebuild_indexes(module);
}

/* An alias, or the address of a block, may need a body that has gone. */
static bool may_need_a_body(const struct symbol *symbol)
{
    for (uint32_t i = 0; i < symbol->relocation_count; i++)
        if (symbol->relocations[i].block)
            return true;
    return symbol->kind == SYMBOL_ALIAS;
}

void isolate_functions(lgl_module *module, struct selection *selection)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++)
        if (symbol_at(module, id)->function ? !is_chosen(selection) : may_need_a_body(symbol_at(module, id)))
            drop_definition(symbol_at(module, id));
    const bool *referenced = referenced_symbols(module);
    for (symbol_id id = 1; id <= module->symbols.count; id++)
        if (!referenced[id] && !symbol_at(module, id)->function)
            drop_definition(symbol_at(module, id));
    drop_declarations(module, &(struct selection){.end = UINT32_MAX});
}
