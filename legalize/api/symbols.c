/* The symbols that the API makes, and their reuse.
 *
 * A JIT names new functions and callees for ever, and nodes know a symbol by its place in the module. So each time the
 * table has grown enough, the API's symbols that have no body and that no function mentions become spare, and new names
 * move into them. */
#include "legalize/api/client.h"

#include <stdio.h>
#include <string.h>

/* Seeking spare symbols visits every node, so a larger module does it less often. */
enum { LEAST_NAME_ROOM = 32, LEAST_GROWTH = 64, NODES_FOR_A_SYMBOL = 64 };

static uint32_t hash_of_name(const char *name)
{
    return hash_bytes(name, strlen(name));
}

/* The name only ever moves to twice the room, so a symbol's share of the arena is bounded. */
static void make_name_room(lgl_module *module, struct symbol *symbol, size_t size)
{
    if (size <= symbol->name_room)
        return;
    size_t room = size < LEAST_NAME_ROOM / 2 ? LEAST_NAME_ROOM : 2 * size;
    char *name = arena_allocate(module->context, &module->arena, room);
    symbol->name = memcpy(name, symbol->name, strlen(symbol->name) + 1);
    symbol->name_room = (uint32_t)room;
}

/* Makes it a plain declaration of that name. */
static void reset_symbol(lgl_module *module, struct symbol *symbol, const char *name)
{
    make_name_room(module, symbol, strlen(name) + 1);
    index_reserve(module->context, &module->names, 1);
    index_remove(&module->names, hash_of_name(symbol->name), symbol->id);
    memcpy((char *)symbol->name, name, strlen(name) + 1);
    index_insert(module->context, &module->names, hash_of_name(name), symbol->id);
    *symbol =
        (struct symbol){.name = symbol->name, .id = symbol->id, .kind = SYMBOL_DATA, .name_room = symbol->name_room};
}

/* Marks the symbols that functions and data mention, and returns how many nodes that took. */
static uint64_t mark_mentioned(const lgl_module *module, bool *is_mentioned)
{
    uint64_t nodes = 0;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const struct symbol *symbol = module->symbols.items[i];
        const lgl_function *f = symbol->function;
        is_mentioned[symbol->personality] = true;
        for (uint32_t r = 0; r < symbol->relocation_count; r++)
            is_mentioned[symbol->relocations[r].symbol] = is_mentioned[symbol->relocations[r].minus] = true;
        nodes += symbol->relocation_count;
        if (!f)
            continue;
        nodes += f->nodes.count;
        FOR_EACH_NODE (f, n)
            if (node_at(f, n)->op == OP_ADDRESS)
                is_mentioned[node_at(f, n)->detail] = true;
    }
    return nodes;
}

static void collect_spares(lgl_module *module)
{
    lgl_context *context = module->context;
    bool *is_mentioned = SCRATCH_ZEROED(context, bool, module->symbols.count + 1);
    uint64_t nodes = mark_mentioned(module, is_mentioned);
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        struct symbol *symbol = symbol_at(module, id);
        if (!symbol->name_room || symbol->function || is_mentioned[id])
            continue;
        char name[LEAST_NAME_ROOM];
        snprintf(name, sizeof name, "lgl.spare.%u", id);
        VECTOR_RESERVE(context, module->spare_symbols, 1);
        reset_symbol(module, symbol, name);
        symbol->is_spare = true;
        VECTOR_PUSH(context, module->spare_symbols, id);
    }
    uint32_t in_use = module->symbols.count - module->spare_symbols.count;
    module->next_collection = 2 * in_use + (uint32_t)(nodes / NODES_FOR_A_SYMBOL) + LEAST_GROWTH;
}

struct symbol *symbol_named(lgl_module *module, const char *name)
{
    struct symbol *symbol = module_find(module, name);
    if (symbol)
        return symbol;
    if (!module->spare_symbols.count && module->symbols.count >= module->next_collection)
        collect_spares(module);
    if (module->spare_symbols.count) {
        symbol = symbol_at(module, module->spare_symbols.items[module->spare_symbols.count - 1]);
        reset_symbol(module, symbol, name);
        module->spare_symbols.count--;
        return symbol;
    }
    symbol = module_add(module, name, SYMBOL_DATA);
    symbol->name_room = (uint32_t)strlen(name) + 1;
    return symbol;
}

const struct symbol *mentioned_symbol(lgl_module *module, const char *name)
{
    const struct symbol *symbol = name ? module_find(module, name) : NULL;
    if (symbol && !symbol->is_spare)
        return symbol;
    check_name(module->context, name);
    return symbol_named(module, name);
}

void put_off_collection(lgl_module *module, uint32_t names)
{
    if (module->next_collection < module->symbols.count + names)
        module->next_collection = module->symbols.count + names;
}

static void add_entry_block(lgl_function *f)
{
    const struct signature *signature = signature_at(f->context, f->symbol->signature);
    type_id *types = SCRATCH(f->context, type_id, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++)
        types[i] = signature->params[i].type;
    block_new(f, NULL, types, signature->param_count);
    client_of(f)->is_unverified = true;
}

lgl_function *define_function(lgl_module *module, const char *name, signature_id signature)
{
    lgl_context *context = module->context;
    struct symbol *volatile symbol = symbol_named(module, name);
    REQUIRE(context, !(symbol->flags & SYMBOL_DEFINED), "@%s is defined already", name);
    REQUIRE(context, symbol->name_room || symbol->kind == SYMBOL_FUNCTION, "@%s is declared as data", name);
    symbol->kind = SYMBOL_FUNCTION;
    symbol->signature = signature;
    symbol->source_signature = 0;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        if (symbol->function)
            function_free(symbol->function);
        fail_again(context);
    }
    add_entry_block(function_new(module, symbol));
    guard_leave(context, &guard);
    return symbol->function;
}

void check_name(lgl_context *context, const char *name)
{
    REQUIRE(context, name && *name, "a name is null or empty");
    REQUIRE(context, strlen(name) < INT32_MAX, "a name is too long");
    REQUIRE(context, strncmp(name, "lgl.", strlen("lgl.")) != 0, "'%s': names that start with lgl. are the library's",
            name);
}
