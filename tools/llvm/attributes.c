/* The attributes of functions and calls, and the signatures that they spell. */
#include "tools/llvm/attributes.h"

#include "tools/llvm/grouping.h"
#include "tools/llvm/shapes.h"

#include <string.h>

typedef VECTOR(struct param) param_list;

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool attribute_is(LLVMAttributeRef attribute, const char *name)
{
    return !LLVMIsStringAttribute(attribute) && LLVMGetEnumAttributeKind(attribute) == attribute_kind(name);
}

struct attributes attributes_at(lgl_context *context, LLVMValueRef holder, LLVMAttributeIndex index)
{
    bool is_function = LLVMIsAFunction(holder);
    unsigned count = (is_function ? LLVMGetAttributeCountAtIndex : LLVMGetCallSiteAttributeCount)(holder, index);
    LLVMAttributeRef *items = SCRATCH(context, LLVMAttributeRef, count);
    if (count)
        (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, index, items);
    return (struct attributes){items, count};
}

LLVMAttributeRef string_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetStringAttributeAtIndex(function, FUNCTION_INDEX, name, (unsigned)strlen(name));
}

const char *string_attribute_text(LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute = string_attribute(function, name);
    unsigned length = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return length ? text : "";
}

LLVMAttributeRef named_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, FUNCTION_INDEX, attribute_kind(name));
}

uint64_t argument_alignment(LLVMValueRef holder, unsigned argument)
{
    LLVMAttributeRef align = (LLVMIsAFunction(holder) ? LLVMGetEnumAttributeAtIndex : LLVMGetCallSiteEnumAttribute)(
        holder, argument + 1, attribute_kind("align"));
    return align ? LLVMGetEnumAttributeValue(align) : 0;
}

void add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute)
{
    (LLVMIsAFunction(holder) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(holder, index, attribute);
}

void add_named_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name, uint64_t number)
{
    add_attribute(holder, index, LLVMCreateEnumAttribute(LLVMGetValueContext(holder), attribute_kind(name), number));
}

void add_string_attribute(LLVMValueRef function, const char *key, const char *text)
{
    add_attribute(function, FUNCTION_INDEX,
                  LLVMCreateStringAttribute(LLVMGetValueContext(function), key, (unsigned)strlen(key), text,
                                            (unsigned)strlen(text)));
}

LLVMTypeRef function_type_of(LLVMValueRef holder)
{
    return LLVMIsAFunction(holder) ? LLVMGlobalGetValueType(holder) : LLVMGetCalledFunctionType(holder);
}

unsigned argument_count(LLVMValueRef holder)
{
    return LLVMIsAFunction(holder) ? LLVMCountParams(holder) : LLVMGetNumArgOperands(holder);
}

LLVMValueRef argument_at(LLVMValueRef holder, unsigned index)
{
    return LLVMIsAFunction(holder) ? LLVMGetParam(holder, index) : LLVMGetOperand(holder, index);
}

static LLVMOperandBundleRef copy_bundle(LLVMValueRef model, unsigned index, LLVMValueRef **held)
{
    LLVMOperandBundleRef old = LLVMGetOperandBundleAtIndex(model, index);
    if (!*held)
        return old;
    size_t length;
    const char *tag = LLVMGetOperandBundleTag(old, &length);
    LLVMOperandBundleRef copy = LLVMCreateOperandBundle(tag, length, *held, LLVMGetNumOperandBundleArgs(old));
    *held += LLVMGetNumOperandBundleArgs(old);
    LLVMDisposeOperandBundle(old);
    return copy;
}

LLVMValueRef build_call_like(struct bridge *bridge, LLVMValueRef model, LLVMTypeRef type, LLVMValueRef callee,
                             LLVMValueRef *arguments, unsigned count, LLVMValueRef *held)
{
    unsigned ways = LLVMIsATerminatorInst(model) ? LLVMGetNumSuccessors(model) : 0;
    LLVMBasicBlockRef *to = SCRATCH(bridge->context, LLVMBasicBlockRef, ways);
    for (unsigned i = 0; i < ways; i++)
        to[i] = LLVMGetSuccessor(model, i);
    unsigned bundle_count = LLVMGetNumOperandBundles(model);
    LLVMOperandBundleRef *bundles = SCRATCH(bridge->context, LLVMOperandBundleRef, bundle_count);
    for (unsigned i = 0; i < bundle_count; i++)
        bundles[i] = copy_bundle(model, i, &held);
    LLVMBuilderRef b = bridge->builder;
    LLVMValueRef call;
    if (LLVMIsAInvokeInst(model))
        call = LLVMBuildInvokeWithOperandBundles(b, type, callee, arguments, count, to[0], to[1], bundles, bundle_count,
                                                 "");
    else if (ways)
        call = LLVMBuildCallBr(b, type, callee, to[0], to + 1, ways - 1, arguments, count, bundles, bundle_count, "");
    else
        call = LLVMBuildCallWithOperandBundles(b, type, callee, arguments, count, bundles, bundle_count, "");
    for (unsigned i = 0; i < bundle_count; i++)
        LLVMDisposeOperandBundle(bundles[i]);
    return call;
}

static void note_pointee(struct bridge *bridge, struct param *param, LLVMTypeRef pointee, uint64_t align)
{
    param->size = (uint32_t)size_of(bridge, pointee);
    param->align = align ? (uint32_t)align : LLVMABIAlignmentOfType(bridge->layout, pointee);
}

static void note_flags(struct bridge *bridge, struct param *param, LLVMValueRef holder, LLVMAttributeIndex index)
{
    struct attributes attributes = attributes_at(bridge->context, holder, index);
    for (unsigned i = 0; i < attributes.count && !LLVMIsStringAttribute(attributes.items[i]); i++) {
        LLVMAttributeRef attribute = attributes.items[i];
        unsigned kind = LLVMGetEnumAttributeKind(attribute);
        for (unsigned bit = 0; bit < PARAM_FLAG_ATTRIBUTES; bit++) {
            if (kind != bridge->flag_attributes[bit])
                continue;
            param->flags |= 1U << bit;
            if (LLVMIsTypeAttribute(attribute))
                note_pointee(bridge, param, LLVMGetTypeAttributeValue(attribute),
                             argument_alignment(holder, index - 1));
        }
    }
}

static LLVMValueRef direct_callee(LLVMValueRef holder)
{
    LLVMValueRef callee = LLVMIsAFunction(holder) ? NULL : LLVMIsAFunction(LLVMGetCalledValue(holder));
    return callee && function_type_of(callee) == function_type_of(holder) ? callee : NULL;
}

static void add_params(struct bridge *bridge, param_list *list, LLVMValueRef holder, LLVMAttributeIndex index,
                       LLVMTypeRef type)
{
    struct param param = {0};
    LLVMValueRef callee = direct_callee(holder);
    if (callee)
        note_flags(bridge, &param, callee, index);
    note_flags(bridge, &param, holder, index);
    const struct flat_type *flat = flatten(bridge, type);
    for (uint32_t i = 0; i < flat->count; i++) {
        param.type = flat->leaves[i];
        SCRATCH_PUSH(bridge->context, *list, param);
    }
    if (flat->count && is_aggregate(type))
        (index == LLVMAttributeReturnIndex ? note_offsets : note_grouping)(bridge, type,
                                                                           list->items + list->count - flat->count);
}

signature_id signature_of(struct bridge *bridge, LLVMValueRef holder)
{
    LLVMTypeRef type = function_type_of(holder);
    struct signature signature = {.convention = LLVMIsAFunction(holder) ? LLVMGetFunctionCallConv(holder)
                                                                        : LLVMGetInstructionCallConv(holder),
                                  .variadic = LLVMIsFunctionVarArg(type)};
    param_list params = {0};
    param_list results = {0};
    for (unsigned i = 0; i < argument_count(holder); i++) {
        add_params(bridge, &params, holder, i + 1, LLVMTypeOf(argument_at(holder, i)));
        if (i < LLVMCountParamTypes(type))
            signature.fixed_count = params.count;
    }
    add_params(bridge, &results, holder, LLVMAttributeReturnIndex, LLVMGetReturnType(type));
    signature.params = params.items;
    signature.param_count = params.count;
    signature.results = results.items;
    signature.result_count = results.count;
    return signature_intern(bridge->context, &signature);
}
