/* Signatures, symbols and whole modules. */
#include "dag/verify/checker.h"

enum { LARGEST_RELOCATION = 8 };

static const char *param_fault(const lgl_context *context, struct param param, bool is_result)
{
    bool points = param.flags & (PARAM_BYVAL | PARAM_SRET);
    if (param.type >= context->types.all.count || !is_value_type(context, param.type))
        return "a parameter or a result must be an integer, a float, a pointer or a vector";
    if (param.flags & ~(uint32_t)PARAM_FLAGS)
        return "a parameter has an unknown flag";
    if (param.flags & PARAM_SIGNEXT && param.flags & PARAM_ZEROEXT)
        return "a value cannot be both signext and zeroext";
    if (param.flags & PARAM_BYVAL && param.flags & PARAM_SRET)
        return "a parameter cannot be both byval and sret";
    if (points && (is_result || type_at(context, param.type)->kind != KIND_PTR || type_at(context, param.type)->lanes))
        return "only a pointer parameter can be byval or sret";
    if (is_result ? param.flags & PARAM_GROUPING : param.offset)
        return "only a parameter is marked as part of an aggregate, and only a result has an offset";
    if (!points && (param.size || param.align))
        return "only a byval or sret parameter has a size and an alignment";
    return param.align && !is_power_of_two(param.align) ? "a parameter's alignment must be a power of two" : NULL;
}

const char *signature_fault(const lgl_context *context, const struct signature *signature)
{
    const char *fault = NULL;
    for (uint32_t i = 0; !fault && i < signature->param_count; i++)
        fault = param_fault(context, signature->params[i], false);
    for (uint32_t i = 0; !fault && i < signature->result_count; i++)
        fault = param_fault(context, signature->results[i], true);
    if (signature->fixed_count > signature->param_count ||
        (!signature->variadic && signature->fixed_count < signature->param_count))
        return "a signature's fixed parameters must be all of them, or the first ones of a variadic call";
    return fault;
}

void verify_signature(lgl_context *context, const struct signature *signature)
{
    const char *fault = signature_fault(context, signature);
    if (fault)
        fail(context, LGL_ERROR_INVALID, "%s", fault);
}

static const char *own_signature_fault(const lgl_context *context, signature_id id)
{
    if (id - 1 >= context->signatures.all.count)
        return "a function needs a signature";
    const struct signature *signature = signature_at(context, id);
    if (signature->fixed_count != signature->param_count)
        return "a function has no parameters after its ellipsis";
    return signature_fault(context, signature);
}

static const char *function_fault(const lgl_module *module, const struct symbol *symbol)
{
    if (symbol->bytes || symbol->size || symbol->relocation_count)
        return "a function has no size, bytes or relocations";
    if (symbol->personality > module->symbols.count)
        return "the personality is not a symbol of the module";
    if (symbol->function && !(symbol->flags & SYMBOL_DEFINED))
        return "a function with a body is defined";
    const char *fault = own_signature_fault(module->context, symbol->signature);
    return fault || !symbol->source_signature ? fault : own_signature_fault(module->context, symbol->source_signature);
}

static const char *target_fault(const lgl_module *module, const struct relocation *relocation)
{
    if (relocation->symbol - 1 >= module->symbols.count || relocation->minus > module->symbols.count)
        return "a relocation names no symbol of the module";
    const struct symbol *target = symbol_at(module, relocation->symbol);
    if (relocation->block &&
        (target->kind != SYMBOL_FUNCTION || (target->function && relocation->block >= target->function->blocks.count)))
        return "a relocation names a block that its symbol does not have";
    return NULL;
}

static const char *data_fault(const lgl_module *module, const struct symbol *symbol)
{
    if (!(symbol->flags & SYMBOL_DEFINED) && (symbol->bytes || symbol->relocation_count))
        return "data that is only declared has no contents";
    uint64_t free_from = 0;
    for (uint32_t i = 0; i < symbol->relocation_count; i++) {
        const struct relocation *relocation = &symbol->relocations[i];
        if (!relocation->size || relocation->size > LARGEST_RELOCATION)
            return "a relocation has from 1 to 8 bytes";
        if (relocation->offset < free_from)
            return "relocations must come by rising offset, and not overlap";
        if (relocation->size > symbol->size || relocation->offset > symbol->size - relocation->size)
            return "a relocation lies beyond the end of the data";
        if (target_fault(module, relocation))
            return target_fault(module, relocation);
        free_from = relocation->offset + relocation->size;
    }
    return NULL;
}

static const char *symbol_fault(const lgl_module *module, const struct symbol *symbol)
{
    if (!*symbol->name)
        return "a symbol needs a name";
    if (symbol->linkage > LINKAGE_COMMON || symbol->kind > SYMBOL_ALIAS)
        return "the kind or the linkage is unknown";
    if (symbol->align && !is_power_of_two(symbol->align))
        return "an alignment must be a power of two";
    if (symbol->space >= ADDRESS_SPACES)
        return "an address space must be below 2^24";
    if (symbol->kind == SYMBOL_FUNCTION)
        return function_fault(module, symbol);
    if (symbol->function || symbol->personality)
        return "only a function has a body or a personality";
    if (symbol->kind == SYMBOL_DATA)
        return data_fault(module, symbol);
    return symbol->relocation_count == 1 && !symbol->bytes ? target_fault(module, symbol->relocations)
                                                           : "an alias holds exactly one relocation";
}

void verify_symbol(lgl_module *module, const struct symbol *symbol)
{
    const char *fault = symbol_fault(module, symbol);
    if (fault)
        fail(module->context, LGL_ERROR_INVALID, "in @%s: %s", symbol->name, fault);
}

const struct symbol *find_alias_cycle(lgl_module *module)
{
    struct arena_mark mark = arena_mark(&module->context->scratch);
    symbol_id *reached_from = SCRATCH_ZEROED(module->context, symbol_id, module->symbols.count + 1);
    const struct symbol *found = NULL;
    for (symbol_id start = 1; !found && start <= module->symbols.count; start++) {
        symbol_id id = start;
        for (; symbol_at(module, id)->kind == SYMBOL_ALIAS && !reached_from[id];
             id = symbol_at(module, id)->relocations->symbol)
            reached_from[id] = start;
        found = reached_from[id] == start ? symbol_at(module, id) : NULL;
    }
    arena_release(module->context, &module->context->scratch, mark);
    return found;
}

void verify_module(lgl_module *module)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        verify_symbol(module, symbol_at(module, id));
        if (symbol_at(module, id)->function)
            verify_function(symbol_at(module, id)->function, VERIFY_FINISHED);
    }
    const struct symbol *alias = find_alias_cycle(module);
    if (alias)
        fail(module->context, LGL_ERROR_INVALID, "in @%s: the alias stands for itself", alias->name);
}
