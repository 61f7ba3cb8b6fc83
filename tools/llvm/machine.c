/* Reading the attributes and the module flag that name a machine. */
#include "tools/llvm/machine.h"

#include "tools/llvm/attributes.h"
#include "tools/llvm/bridge.h"

#include <string.h>

/* NULL if it is missing or empty. LLVM ends each with a zero byte. */
static const char *attribute_text(LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute = string_attribute(function, name);
    unsigned length = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return length ? text : NULL;
}

static void note_function_facts(LLVMValueRef function, struct machine_facts *facts)
{
    const char *soft_float = attribute_text(function, "use-soft-float");
    facts->cpu = attribute_text(function, "target-cpu");
    facts->features = attribute_text(function, "target-features");
    facts->uses_soft_float = soft_float && !strcmp(soft_float, "true");
}

/* Zig writes the name as an array of bytes. */
static const char *abi_flag(struct bridge *bridge)
{
    LLVMMetadataRef flag = LLVMGetModuleFlag(bridge->module, "target-abi", strlen("target-abi"));
    if (!flag)
        return NULL;
    LLVMValueRef tuple = LLVMMetadataAsValue(bridge->llvm, LLVMMDNodeInContext2(bridge->llvm, &flag, 1));
    LLVMValueRef name;
    LLVMGetMDNodeOperands(tuple, &name);
    unsigned length = 0;
    size_t size = 0;
    const char *text = LLVMIsAConstantDataArray(name) && LLVMIsConstantString(name) ? LLVMGetAsString(name, &size)
                                                                                    : LLVMGetMDString(name, &length);
    return text ? arena_string(bridge->context, &bridge->arena, text, size + length) : NULL;
}

struct machine_facts bridge_facts(struct bridge *bridge)
{
    struct machine_facts facts = {
        .triple = bridge_triple(bridge), .layout = bridge_layout(bridge), .abi = abi_flag(bridge)};
    for (LLVMValueRef f = LLVMGetFirstFunction(bridge->module); f; f = LLVMGetNextFunction(f)) {
        if (!LLVMIsDeclaration(f) || (!facts.cpu && !facts.features))
            note_function_facts(f, &facts);
        if (!LLVMIsDeclaration(f))
            break;
    }
    return facts;
}

bool bridge_is_in_constant(const struct bridge *bridge, symbol_id symbol)
{
    LLVMValueRef global = symbol <= bridge->sources.count ? bridge->sources.items[symbol - 1].global : NULL;
    for (LLVMUseRef use = global ? LLVMGetFirstUse(global) : NULL; use; use = LLVMGetNextUse(use))
        if (LLVMIsAConstant(LLVMGetUser(use)))
            return true;
    return false;
}
