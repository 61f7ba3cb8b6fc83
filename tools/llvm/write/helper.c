/* The @lgl.* helpers: short functions, always inlined, for what LLVM IR cannot spell in legal types alone. */
#include "tools/llvm/write/writer.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* A function of the source with that name is no use: it may be the very one that needs the helper. */
LLVMValueRef find_helper(struct writer *w, const char *name)
{
    for (uint32_t i = 0; i < w->helpers.count; i++)
        if (!strcmp(w->helpers.items[i].name, name))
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

bool needs_routine_helper(struct writer *w, const struct symbol *symbol)
{
    if (!(symbol->flags & SYMBOL_RUNTIME) || !symbol->source_signature || !w->target || source_of(w, symbol->id))
        return false;
    const struct signature *lowered = signature_at(w->context, symbol->signature);
    for (uint32_t i = 0; i < lowered->param_count; i++)
        if (lowered->params[i].flags & PARAM_PADDING)
            return abi_plan(w->target, symbol->source_signature).lowered == symbol->signature;
    return false;
}

static uint64_t bits_of(struct writer *w, LLVMTypeRef type)
{
    return LLVMSizeOfTypeInBits(w->bridge->layout, type);
}

/* The lowest bit of a part, in the integer that all the parts make. */
static LLVMValueRef part_place(struct writer *w, LLVMTypeRef whole, uint32_t part, uint32_t count)
{
    uint32_t rank = w->target->big_endian ? count - 1 - part : part;
    return LLVMConstInt(whole, rank * bits_of(w, whole) / count, false);
}

static LLVMValueRef join_argument(struct writer *w, LLVMValueRef helper, struct passing passing, LLVMTypeRef type)
{
    LLVMValueRef first = LLVMGetParam(helper, passing.first);
    if (LLVMTypeOf(first) == type)
        return first;
    if (passing.kind == PASS_POINTER) {
        LLVMValueRef load = LLVMBuildLoad2(w->builder, type, first, "");
        LLVMSetAlignment(load, 1);
        return load;
    }
    LLVMTypeRef part_type = integer_type(w, bits_of(w, LLVMTypeOf(first)));
    LLVMTypeRef whole = integer_type(w, passing.count * bits_of(w, part_type));
    LLVMValueRef bits = LLVMConstNull(whole);
    for (uint32_t i = 0; i < passing.count; i++) {
        LLVMValueRef part = LLVMBuildBitCast(w->builder, LLVMGetParam(helper, passing.first + i), part_type, "");
        part = LLVMBuildShl(w->builder, fit(w, part, whole), part_place(w, whole, i, passing.count), "");
        bits = i ? LLVMBuildOr(w->builder, bits, part, "") : part;
    }
    return LLVMBuildBitCast(w->builder, fit(w, bits, integer_type(w, bits_of(w, type))), type, "");
}

/* What the helper returns for the routine's result; or NULL. */
static LLVMValueRef split_result(struct writer *w, LLVMValueRef helper, struct passing passing, LLVMValueRef result)
{
    LLVMTypeRef type = LLVMGetReturnType(function_type_of(helper));
    if (LLVMTypeOf(result) == type)
        return result;
    if (passing.kind == PASS_POINTER) {
        LLVMSetAlignment(LLVMBuildStore(w->builder, result, LLVMGetParam(helper, passing.first)), 1);
        return NULL;
    }
    LLVMTypeRef part = is_aggregate(type) ? member_type(type, 0) : type;
    LLVMTypeRef whole = integer_type(w, passing.count * bits_of(w, part));
    LLVMValueRef bits = LLVMBuildBitCast(w->builder, result, integer_type(w, bits_of(w, LLVMTypeOf(result))), "");
    bits = fit(w, bits, whole);
    LLVMValueRef *parts = SCRATCH(w->context, LLVMValueRef, passing.count);
    for (uint32_t i = 0; i < passing.count; i++) {
        LLVMValueRef shifted = LLVMBuildLShr(w->builder, bits, part_place(w, whole, i, passing.count), "");
        parts[i] = LLVMBuildBitCast(w->builder, fit(w, shifted, integer_type(w, bits_of(w, part))), part, "");
    }
    return pack_values(w, type, &parts);
}

/* Padding is right for one calling convention only. The helper moves the bits into the routine's true signature, and
 * leaves their places to LLVM. */
LLVMValueRef routine_helper(struct writer *w, const struct symbol *symbol)
{
    const char *name = scratch_format(w->context, "lgl.call.%s", symbol->name);
    LLVMValueRef known = find_helper(w, name);
    if (known)
        return known;
    struct prototype lowered = prototype_for(w, symbol->signature, NULL);
    struct helper helper = begin_helper(w, name, lowered.type);
    decorate(w, helper.function, &lowered);
    struct prototype real = prototype_for(w, symbol->source_signature, NULL);
    struct abi_plan plan = abi_plan(w->target, symbol->source_signature);
    LLVMValueRef *arguments = SCRATCH(w->context, LLVMValueRef, real.count);
    for (unsigned i = 0; i < real.count; i++)
        arguments[i] = join_argument(w, helper.function, plan.params[i], real.arguments[i]);
    LLVMValueRef call = call_function(w, w->globals[symbol->id], arguments, real.count);
    decorate(w, call, &real);
    bool has_result = real.signature->result_count;
    return end_helper(w, helper, has_result ? split_result(w, helper.function, plan.results[0], call) : NULL);
}
