/* The @lgl.* helpers: short functions, always inlined, for what LLVM IR cannot spell in legal types alone. */
#include "tools/llvm/write/writer.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* A function of the source with that name is no use: it may be the very one that needs the helper. */
LLVMValueRef find_helper(struct writer *w, const char *name)
{
    for (uint32_t i = 0; i < w->helpers.count; i++)
        if (!strcmp(w->helpers.items[i].name, name) && has_same_cpu(w->helpers.items[i].function, w->function))
            return w->helpers.items[i].function;
    return NULL;
}

static void remember_helper(struct writer *w, const char *name, LLVMValueRef function)
{
    struct arena *arena = &w->bridge->arena;
    name = arena_string(w->context, arena, name, strlen(name));
    ARENA_PUSH(w->context, arena, w->helpers, (struct named_helper){name, function});
}

struct helper begin_helper(struct writer *w, const char *name, LLVMTypeRef type)
{
    struct helper helper = {LLVMAddFunction(w->bridge->module, name, type), LLVMGetInsertBlock(w->builder),
                            LLVMGetCurrentDebugLocation2(w->builder)};
    LLVMSetLinkage(helper.function, LLVMInternalLinkage);
    add_named_attribute(helper.function, FUNCTION_INDEX, "alwaysinline", 0);
    add_named_attribute(helper.function, FUNCTION_INDEX, "nounwind", 0);
    inherit_cpu(helper.function, w->function);
    remember_helper(w, name, helper.function);
    LLVMPositionBuilderAtEnd(w->builder, LLVMAppendBasicBlockInContext(w->bridge->llvm, helper.function, ""));
    LLVMSetCurrentDebugLocation2(w->builder, NULL);
    return helper;
}

LLVMValueRef end_helper(struct writer *w, struct helper helper, LLVMValueRef result)
{
    LLVMBuildRet(w->builder, result);
    LLVMPositionBuilderAtEnd(w->builder, helper.block);
    LLVMSetCurrentDebugLocation2(w->builder, helper.location);
    return helper.function;
}

LLVMValueRef high_product_helper(struct writer *w, type_id id, bool is_signed)
{
    struct type t = *type_at(w->context, id);
    const char *lanes = t.lanes ? scratch_format(w->context, "v%u", t.lanes) : "";
    const char *name = scratch_format(w->context, "lgl.%cmulh.%si%u", is_signed ? 's' : 'u', lanes, t.bits);
    LLVMTypeRef type = llvm_type(w->bridge, id);
    LLVMTypeRef function_type = LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, 2, false);
    LLVMValueRef known = find_helper(w, name);
    if (known)
        return known;
    struct helper helper = begin_helper(w, name, function_type);
    LLVMTypeRef lane = integer_type(w, 2 * (uint64_t)t.bits);
    LLVMTypeRef wide = shaped_like(type, lane);
    LLVMValueRef x = LLVMBuildIntCast2(w->builder, LLVMGetParam(helper.function, 0), wide, is_signed, "");
    LLVMValueRef y = LLVMBuildIntCast2(w->builder, LLVMGetParam(helper.function, 1), wide, is_signed, "");
    LLVMValueRef half = splat(w, wide, LLVMConstInt(lane, t.bits, false));
    return end_helper(w, helper, fit(w, LLVMBuildLShr(w->builder, LLVMBuildMul(w->builder, x, y, ""), half, ""), type));
}

/* The number is the enclosing function's own, so this helper is right only once it has been inlined. */
LLVMValueRef type_id_helper(struct writer *w, LLVMValueRef type_info)
{
    LLVMTypeRef pointer = llvm_type(w->bridge, TYPE_PTR);
    struct helper helper = begin_helper(w, "lgl.typeid", LLVMFunctionType(pointer, NULL, 0, false));
    LLVMValueRef number = call_intrinsic(w, FOREIGN_TYPE_ID, (LLVMTypeRef[]){LLVMTypeOf(type_info)}, 1, &type_info, 1);
    return end_helper(w, helper, LLVMBuildIntToPtr(w->builder, number, pointer, ""));
}

LLVMValueRef memory_helper(struct writer *w, const char *intrinsic)
{
    const char *name = scratch_format(w->context, "lgl.%s", intrinsic + strlen("llvm."));
    LLVMValueRef known = find_helper(w, name);
    if (known)
        return known;
    LLVMTypeRef pointer = llvm_type(w->bridge, TYPE_PTR);
    struct helper helper = begin_helper(w, name, LLVMFunctionType(tuple_type(w, NULL, 0), &pointer, 1, false));
    LLVMValueRef address = LLVMGetParam(helper.function, 0);
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(w->bridge->module, intrinsic_id(intrinsic), NULL, 0);
    if (LLVMCountParams(callee)) {
        LLVMValueRef argument = LLVMBuildLoad2(w->builder, LLVMTypeOf(LLVMGetParam(callee, 0)), address, "");
        LLVMSetAlignment(argument, 1);
        call_function(w, callee, &argument, 1);
    } else {
        LLVMSetAlignment(LLVMBuildStore(w->builder, call_function(w, callee, NULL, 0), address), 1);
    }
    return end_helper(w, helper, NULL);
}
