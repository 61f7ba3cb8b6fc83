/* Other code hands scalable vectors over in the registers of its scalable unit, which no legal type can spell.
 *
 * So a function that it may call with them gets an entry, which keeps the name and the signature and is left as it is.
 * The entry stores its arguments, and a second function loads them and calls the body. Those two are read as usual. */
#include "tools/llvm/pieces.h"
#include "tools/llvm/read/reader.h"

static bool has_result(LLVMTypeRef type)
{
    return LLVMGetTypeKind(LLVMGetReturnType(type)) != LLVMVoidTypeKind;
}

/* It takes the address of each argument, and then that of the result. */
static LLVMValueRef add_loader(struct bridge *bridge, LLVMValueRef body)
{
    LLVMTypeRef type = function_type_of(body);
    unsigned count = LLVMCountParams(body);
    LLVMTypeRef *pointers = SCRATCH(bridge->context, LLVMTypeRef, count + 1);
    for (unsigned i = 0; i <= count; i++)
        pointers[i] = llvm_type(bridge, TYPE_PTR);
    LLVMTypeRef own = LLVMFunctionType(LLVMVoidTypeInContext(bridge->llvm), pointers, count + has_result(type), false);
    LLVMValueRef loader = begin_like(bridge, body, scratch_format(bridge->context, "%s.entry", name_of(body)), own);
    LLVMSetLinkage(loader, LLVMInternalLinkage);
    LLVMValueRef *arguments = SCRATCH(bridge->context, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = load_lanes_apart(bridge, LLVMTypeOf(LLVMGetParam(body, i)), LLVMGetParam(loader, i));
    LLVMValueRef call = LLVMBuildCall2(bridge->builder, type, body, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(body));
    if (has_result(type))
        store_lanes_apart(bridge, call, LLVMGetParam(loader, count));
    LLVMBuildRetVoid(bridge->builder);
    return loader;
}

static void take_identity(struct bridge *bridge, LLVMValueRef entry, LLVMValueRef body)
{
    LLVMSetLinkage(entry, LLVMGetLinkage(body));
    LLVMSetVisibility(entry, LLVMGetVisibility(body));
    LLVMSetFunctionCallConv(entry, LLVMGetFunctionCallConv(body));
    for (LLVMAttributeIndex index = 0; index <= LLVMCountParams(body); index++) {
        struct attributes attributes = attributes_at(bridge->context, body, index);
        for (unsigned i = 0; i < attributes.count; i++)
            add_attribute(entry, index, attributes.items[i]);
    }
    LLVMReplaceAllUsesWith(body, entry);
    LLVMSetLinkage(body, LLVMInternalLinkage);
}

static LLVMValueRef add_entry(struct bridge *bridge, LLVMValueRef body)
{
    LLVMTypeRef type = function_type_of(body);
    const char *name = scratch_format(bridge->context, "%s", name_of(body));
    LLVMSetValueName(body, scratch_format(bridge->context, "%s.fixed", name));
    LLVMValueRef entry = begin_like(bridge, body, name, type);
    take_identity(bridge, entry, body);
    LLVMValueRef loader = add_loader(bridge, body);
    LLVMPositionBuilderAtEnd(bridge->builder, LLVMGetEntryBasicBlock(entry));
    unsigned count = LLVMCountParams(entry);
    LLVMValueRef *places = SCRATCH(bridge->context, LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++) {
        places[i] = room_for_lanes(bridge, LLVMTypeOf(LLVMGetParam(entry, i)));
        store_lanes_apart(bridge, LLVMGetParam(entry, i), places[i]);
    }
    places[count] = has_result(type) ? room_for_lanes(bridge, LLVMGetReturnType(type)) : NULL;
    LLVMBuildCall2(bridge->builder, function_type_of(loader), loader, places, LLVMCountParams(loader), "");
    LLVMBuildRet(bridge->builder,
                 places[count] ? load_lanes_apart(bridge, LLVMGetReturnType(type), places[count]) : NULL);
    return entry;
}

static bool needs_entry(struct reader *r, LLVMValueRef function)
{
    LLVMTypeRef type = function_type_of(function);
    return is_scalable(r->bridge, type) && !LLVMIsFunctionVarArg(type) && !map_find(&r->entries, function) &&
           has_fixed_vscale(r->bridge, function) && can_be_called_from_outside(function);
}

void add_scalable_entries(struct reader *r)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(r->bridge->module); f; f = LLVMGetNextFunction(f)) {
        if (LLVMIsDeclaration(f) || !names_scalable_unit(f))
            continue;
        r->has_scalable_unit = true;
        if (needs_entry(r, f))
            map_add(&r->entries, add_entry(r->bridge, f), f);
    }
}

bool keeps_scalable_signature(struct reader *r, LLVMValueRef function)
{
    return r->has_scalable_unit && (LLVMIsDeclaration(function) ? is_scalable(r->bridge, function_type_of(function))
                                                                : map_find(&r->entries, function) != NULL);
}
