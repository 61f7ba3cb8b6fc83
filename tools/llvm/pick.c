/* Cutting a module down to some of its functions, before it is read. */
#include "tools/llvm/mangled.h"
#include "tools/llvm/source.h"

#include <llvm-c/Comdat.h>
#include <string.h>

const char **bridge_function_names(struct bridge *bridge, uint32_t *count)
{
    VECTOR(const char *) names = {0};
    for (LLVMValueRef f = LLVMGetFirstFunction(bridge->module); f; f = LLVMGetNextFunction(f))
        if (!LLVMIsDeclaration(f) && *name_of(f))
            SCRATCH_PUSH(bridge->context, names, name_of(f));
    *count = names.count;
    return names.items;
}

/* From the end, most instructions have lost their users by the time that they go. Their debug records are left
 * trailing, where LLVM would leak them, until a terminator takes them. */
void empty_block(struct bridge *bridge, LLVMBasicBlockRef block)
{
    for (LLVMValueRef last = LLVMGetLastInstruction(block); last; last = LLVMGetLastInstruction(block)) {
        if (LLVMGetFirstUse(last))
            LLVMReplaceAllUsesWith(last, LLVMGetPoison(LLVMTypeOf(last)));
        LLVMInstructionEraseFromParent(last);
    }
    LLVMPositionBuilderAtEnd(bridge->builder, block);
    LLVMBuildUnreachable(bridge->builder);
}

static void delete_body(struct bridge *bridge, LLVMValueRef function)
{
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block; block = LLVMGetPreviousBasicBlock(block))
        empty_block(bridge, block);
    while (LLVMGetFirstBasicBlock(function))
        LLVMDeleteBasicBlock(LLVMGetFirstBasicBlock(function));
    LLVMSetLinkage(function, LLVMExternalLinkage);
    LLVMSetDLLStorageClass(function, LLVMDefaultStorageClass);
    LLVMSetComdat(function, NULL);
    LLVMSetPersonalityFn(function, NULL);
    LLVMGlobalClearMetadata(function);
}

static bool names_a_declaration(LLVMValueRef constant)
{
    while (LLVMIsAConstantExpr(constant) || LLVMIsAGlobalAlias(constant) || LLVMIsAGlobalIFunc(constant))
        constant = LLVMGetOperand(constant, 0);
    return LLVMIsAGlobalValue(constant) && LLVMIsDeclaration(constant);
}

/* An alias or ifunc needs the body that it names. */
static void replace_by_declaration(struct bridge *bridge, LLVMValueRef global)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    const char *name = scratch_format(bridge->context, "%s", name_of(global));
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    LLVMSetValueName2(global, "", 0);
    LLVMReplaceAllUsesWith(global, LLVMGetTypeKind(type) == LLVMFunctionTypeKind
                                       ? add_function_in(bridge, name, type, space)
                                       : LLVMAddGlobalInAddressSpace(bridge->module, type, name, space));
    if (LLVMIsAGlobalIFunc(global))
        LLVMEraseGlobalIFunc(global);
    else
        erase_alias(global);
}

static bool is_picked(LLVMValueRef function, const char *const *names, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(name_of(function), names[i]))
            return true;
    return false;
}

void bridge_keep_only(struct bridge *bridge, const char *const *names, uint32_t count)
{
    LLVMModuleRef module = bridge->module;
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        if (!LLVMIsDeclaration(f) && !is_picked(f, names, count))
            delete_body(bridge, f);
    for (LLVMValueRef v = LLVMGetFirstGlobalAlias(module), next; v; v = next) {
        next = LLVMGetNextGlobalAlias(v);
        if (names_a_declaration(v))
            replace_by_declaration(bridge, v);
    }
    for (LLVMValueRef v = LLVMGetFirstGlobalIFunc(module), next; v; v = next) {
        next = LLVMGetNextGlobalIFunc(v);
        if (names_a_declaration(v))
            replace_by_declaration(bridge, v);
    }
    for (LLVMValueRef f = LLVMGetFirstFunction(module), next; f; f = next) {
        next = LLVMGetNextFunction(f);
        if (LLVMIsDeclaration(f) && !LLVMGetFirstUse(f))
            LLVMDeleteFunction(f);
    }
}
