/* --function: the functions that it does not name become declarations. */
#include "tools/command/command.h"
#include "tools/llvm/bridge.h"

static bool is_among(const char *name, const char *const *names, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(name, names[i]))
            return true;
    return false;
}

static void expect_defined(const struct command *command, const char *file_name, const char *const *names,
                           uint32_t count)
{
    for (uint32_t i = 0; i < command->function_count; i++)
        if (!is_among(command->functions[i], names, count))
            fail(command->context, LGL_ERROR_INVALID, "%s: it defines no function named '%s'%s", file_name,
                 command->functions[i], suggestion(command->context, command->functions[i], names, count));
}

static bool is_defined(const lgl_module *module, const struct symbol *symbol)
{
    while (symbol->kind == SYMBOL_ALIAS)
        symbol = symbol_at(module, symbol->relocations->symbol);
    return symbol->flags & SYMBOL_DEFINED;
}

/* An alias, or the address of a block, needs the body that it names. */
static bool has_lost_a_body(const lgl_module *module, const struct symbol *symbol)
{
    for (uint32_t i = 0; i < symbol->relocation_count; i++)
        if ((symbol->kind == SYMBOL_ALIAS || symbol->relocations[i].block) &&
            !is_defined(module, symbol_at(module, symbol->relocations[i].symbol)))
            return true;
    return false;
}

static void make_declaration(struct symbol *symbol)
{
    if (symbol->function)
        function_free(symbol->function);
    symbol->kind = symbol->kind == SYMBOL_FUNCTION ? SYMBOL_FUNCTION : SYMBOL_DATA;
    symbol->linkage = LINKAGE_EXTERNAL;
    symbol->flags &= ~(uint32_t)(SYMBOL_DEFINED | SYMBOL_GENERATED);
    symbol->bytes = NULL;
    symbol->relocation_count = symbol->personality = symbol->debug = 0;
}

void forget_lost_bodies(lgl_module *module)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++)
        if (has_lost_a_body(module, symbol_at(module, id)))
            make_declaration(symbol_at(module, id));
}

void pick_functions(const struct command *command, const char *file_name, lgl_module *module)
{
    if (!command->function_count)
        return;
    VECTOR(const char *) names = {0};
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        struct symbol *symbol = symbol_at(module, id);
        if (!symbol->function)
            continue;
        SCRATCH_PUSH(command->context, names, symbol->name);
        if (!is_among(symbol->name, command->functions, command->function_count) && !(symbol->flags & SYMBOL_GENERATED))
            make_declaration(symbol);
    }
    expect_defined(command, file_name, names.items, names.count);
    forget_lost_bodies(module);
}

#ifdef HAVE_LLVM
void prepare_bridge(const struct command *command, const char *file_name, struct bridge *bridge)
{
    bridge_configure(bridge, command->vscale, command->listener);
    if (!command->function_count)
        return;
    uint32_t count;
    const char **names = bridge_function_names(bridge, &count);
    expect_defined(command, file_name, names, count);
    bridge_keep_only(bridge, command->functions, command->function_count);
}
#endif
