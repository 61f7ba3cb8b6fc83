/* A foreign call whose own types are not legal, written for a node that has only their pieces.
 *
 * Where a wider integer means the same, the call takes that: in a register of inline assembly, or among variadic
 * arguments. Any other goes into a helper as it is, between the code that joins and cuts the pieces, and LLVM then
 * picks its registers as it always did. A few cannot leave their function, and keep their types there. */
#include "tools/llvm/pieces.h"
#include "tools/llvm/write/writer.h"

#include <stdlib.h>
#include <string.h>

/* The statepoint's argument that has the callee's signature, and the first of the callee's own. */
enum { STATEPOINT_CALLEE = 2, STATEPOINT_ARGUMENTS = 5 };

/* LLVM's passes look for these in the function itself, and with these very types. */
static const char *const fixed_in_place[] = {
    "llvm.coro.", "llvm.type.",          "llvm.public.type.",   "llvm.experimental.guard",
    "llvm.test.", "llvm.loop.decrement", "llvm.eh.sjlj.setjmp", "llvm.eh.exceptioncode",
    NULL};

/* These speak of their function's frame, and their results may have any type. */
static const char *const about_frame[] = {"llvm.experimental.stackmap", "llvm.experimental.patchpoint",
                                          "llvm.experimental.gc.", "llvm.experimental.deoptimize", NULL};

struct adaptation {
    LLVMValueRef model, callee;
    const char *name;
    LLVMValueRef *pieces; /* of the operands */
    value first_result;
    bool *is_widened; /* by argument, and then by member of the result: whether a wider integer means the same */
    unsigned count, result_count;
};

static bool has_any_prefix(const char *name, const char *const *prefixes)
{
    while (*prefixes && !has_prefix(name, *prefixes))
        prefixes++;
    return *prefixes;
}

static bool is_integer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
}

static LLVMTypeRef result_member(const struct adaptation *a, unsigned index)
{
    return is_aggregate(LLVMTypeOf(a->model)) ? member_type(LLVMTypeOf(a->model), index) : LLVMTypeOf(a->model);
}

static bool is_general_register(const char *code)
{
    code += strspn(code, "=&%");
    return *code == '{' || (*code == 'r' && (!code[1] || code[1] == ','));
}

/* Constraints come in the order of the results and arguments; an indirect output is an argument. In memory, only a
 * little-endian integer starts as its wider one does. */
static void read_constraints(struct writer *w, struct adaptation *a)
{
    size_t length;
    const char *code = LLVMGetInlineAsmConstraintString(a->callee, &length);
    bool widens_all = LLVMIsATerminatorInst(a->model) && LLVMByteOrder(w->bridge->layout) == LLVMLittleEndian;
    bool *in_order = SCRATCH_ZEROED(w->context, bool, length + 1);
    for (unsigned i = 0, argument = 0, result = 0; *code && !strchr("~!", *code); i++) {
        size_t tie = *code >= '0' && *code <= '9' ? strtoul(code, NULL, 10) : i;
        in_order[i] = tie < i ? in_order[tie] : widens_all || is_general_register(code);
        a->is_widened[*code == '=' && code[1] != '*' ? a->count + result++ : argument++] = in_order[i];
        code += strcspn(code, ",");
        code += *code == ',';
    }
}

static struct adaptation begin_adaptation(struct writer *w, LLVMValueRef model, LLVMValueRef *pieces,
                                          value first_result)
{
    LLVMTypeRef type = LLVMTypeOf(model);
    struct adaptation a = {.model = model,
                           .callee = LLVMGetCalledValue(model),
                           .pieces = pieces,
                           .first_result = first_result,
                           .count = LLVMGetNumArgOperands(model)};
    a.name = is_intrinsic(a.callee) ? base_name(w->context, a.callee) : LLVMIsAInlineAsm(a.callee) ? "asm" : "call";
    a.result_count = is_aggregate(type) ? (unsigned)member_count(type) : leaf_count(w->bridge, type);
    a.is_widened = SCRATCH_ZEROED(w->context, bool, a.count + a.result_count);
    if (LLVMIsAInlineAsm(a.callee))
        read_constraints(w, &a);
    for (unsigned i = LLVMCountParamTypes(function_type_of(model)); is_intrinsic(a.callee) && i < a.count; i++)
        a.is_widened[i] = true;
    if (a.result_count == 1 && has_any_prefix(a.name, about_frame))
        a.is_widened[a.count] = true;
    return a;
}

enum fit { FIT_EXACT, FIT_WIDER, FIT_NONE };

/* How the next piece stands for a value of this type. An aggregate is not looked into. */
static enum fit fit_of(struct writer *w, LLVMTypeRef type, LLVMTypeRef piece)
{
    if (type == piece)
        return FIT_EXACT;
    return !is_aggregate(type) && !is_scalable_vector(type) && is_integer(piece) &&
                   piece_count(w->context, graph_type(w->bridge, type), graph_type(w->bridge, piece)) == 1
               ? FIT_WIDER
               : FIT_NONE;
}

/* A stack map, or a bundle, only records bits; elsewhere a float or a vector would go in another register. */
static bool takes_piece(struct writer *w, const struct adaptation *a, unsigned index, LLVMTypeRef type,
                        LLVMTypeRef piece)
{
    bool takes_bits = index == UINT32_MAX || !strcmp(a->name, "llvm.experimental.stackmap");
    enum fit fit = fit_of(w, type, piece);
    return fit == FIT_EXACT ||
           (fit == FIT_WIDER && (index == UINT32_MAX || a->is_widened[index]) && (takes_bits || is_integer(type)));
}

/* Whether the call can take and give the pieces themselves. */
static bool suits_pieces(struct writer *w, const struct adaptation *a)
{
    LLVMValueRef *piece = a->pieces;
    for (unsigned i = 0; i < bundle_operands_end(a->model); i++) {
        LLVMValueRef x = LLVMGetOperand(a->model, i);
        if (is_carried(x) && (!leaf_count(w->bridge, LLVMTypeOf(x)) ||
                              !takes_piece(w, a, i < a->count ? i : UINT32_MAX, LLVMTypeOf(x), LLVMTypeOf(*piece++))))
            return false;
    }
    value v = a->first_result;
    for (unsigned i = 0; i < a->result_count; i++, v = node_at(w->f, v)->next_result)
        if (!leaf_count(w->bridge, result_member(a, i)) ||
            !takes_piece(w, a, a->count + i, result_member(a, i), written_type(w, v)))
            return false;
    return true;
}

/* Of the node's results, up to those that are not the call's. */
static LLVMTypeRef result_type(struct writer *w, const struct adaptation *a)
{
    const struct flat_type *flat = flatten(w->bridge, LLVMTypeOf(a->model));
    VECTOR(LLVMTypeRef) types = {0};
    value v = a->first_result;
    for (uint32_t i = 0; i < flat->count; i++)
        for (uint32_t k = piece_count(w->context, flat->leaves[i], value_type(w->f, v)); k;
             k--, v = node_at(w->f, v)->next_result)
            SCRATCH_PUSH(w->context, types, written_type(w, v));
    return tuple_type(w, types.items, types.count);
}

static LLVMTypeRef *types_of(struct writer *w, LLVMValueRef *values, unsigned count)
{
    LLVMTypeRef *types = SCRATCH(w->context, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(values[i]);
    return types;
}

static LLVMValueRef retyped_assembly(LLVMValueRef assembly, LLVMTypeRef type)
{
    size_t text_size, constraints_size;
    const char *text = LLVMGetInlineAsmAsmString(assembly, &text_size);
    const char *constraints = LLVMGetInlineAsmConstraintString(assembly, &constraints_size);
    return LLVMGetInlineAsm(type, text, text_size, constraints, constraints_size,
                            LLVMGetInlineAsmHasSideEffects(assembly), LLVMGetInlineAsmNeedsAlignedStack(assembly),
                            LLVMGetInlineAsmDialect(assembly), LLVMGetInlineAsmCanUnwind(assembly));
}

static LLVMTypeRef widened(struct writer *w, LLVMTypeRef type)
{
    if (!is_integer(type))
        return type;
    type_id id = graph_type(w->bridge, type);
    type_id piece = piece_type(w->target, id);
    return piece_count(w->context, id, piece) == 1 ? llvm_type(w->bridge, piece) : type;
}

/* A statepoint repeats its callee's signature, which must follow its arguments and its gc.result. */
static void restate_signature(struct writer *w, LLVMValueRef statepoint)
{
    unsigned kind = attribute_kind("elementtype");
    LLVMTypeRef old = LLVMGetTypeAttributeValue(LLVMGetCallSiteEnumAttribute(statepoint, STATEPOINT_CALLEE + 1, kind));
    LLVMTypeRef *types = SCRATCH(w->context, LLVMTypeRef, LLVMCountParamTypes(old));
    for (unsigned i = 0; i < LLVMCountParamTypes(old); i++)
        types[i] = LLVMTypeOf(LLVMGetOperand(statepoint, STATEPOINT_ARGUMENTS + i));
    LLVMTypeRef type = LLVMFunctionType(widened(w, LLVMGetReturnType(old)), types, LLVMCountParamTypes(old),
                                        LLVMIsFunctionVarArg(old));
    LLVMRemoveCallSiteEnumAttribute(statepoint, STATEPOINT_CALLEE + 1, kind);
    add_attribute(statepoint, STATEPOINT_CALLEE + 1, LLVMCreateTypeAttribute(w->bridge->llvm, kind, type));
}

bool is_statepoint(LLVMValueRef call)
{
    return is_call_site(call) && has_prefix(name_of(LLVMGetCalledValue(call)), "llvm.experimental.gc.statepoint");
}

/* The arguments, the operands of the bundles, and a callee that varies. `joins` says that no piece is taken as it is,
 * unless it is variadic. */
static LLVMValueRef *operands_for(struct writer *w, const struct adaptation *a, LLVMValueRef *pieces, bool joins)
{
    unsigned count = (unsigned)LLVMGetNumOperands(a->model);
    LLVMValueRef *operands = SCRATCH(w->context, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef x = LLVMGetOperand(a->model, i);
        bool is_wider = i < a->count && a->is_widened[i] && (!joins || is_intrinsic(a->callee));
        if (!is_carried(x))
            operands[i] =
                is_wider && !is_intrinsic(a->callee) ? fit(w, x, widened(w, LLVMTypeOf(x))) : uncarried_operand(w, x);
        else if (!joins || (is_wider && leaf_count(w->bridge, LLVMTypeOf(x)) &&
                            fit_of(w, LLVMTypeOf(x), LLVMTypeOf(*pieces)) != FIT_NONE))
            operands[i] = *pieces++;
        else
            operands[i] = put_together(w, LLVMTypeOf(x), &pieces);
    }
    return operands;
}

static LLVMValueRef finish_call(struct writer *w, const struct adaptation *a, LLVMValueRef call)
{
    inherit_call_attributes(w, call, a->model);
    set_flags(call, flags_of(a->model));
    if (w->origin)
        inherit_call_metadata(w, call);
    if (is_statepoint(call))
        restate_signature(w, call);
    if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMTokenTypeKind)
        rename_operand(w, a->model, call);
    return call;
}

static LLVMValueRef write_in_place(struct writer *w, const struct adaptation *a, bool joins)
{
    LLVMValueRef *operands = operands_for(w, a, a->pieces, joins);
    LLVMValueRef callee = operands[LLVMGetNumOperands(a->model) - 1];
    LLVMTypeRef type = function_type_of(a->model);
    LLVMTypeRef result = joins || !a->result_count ? LLVMTypeOf(a->model) : result_type(w, a);
    if (LLVMIsAInlineAsm(callee)) {
        type = LLVMFunctionType(result, types_of(w, operands, a->count), a->count, false);
        callee = retyped_assembly(callee, type);
    } else if (result != LLVMTypeOf(a->model)) {
        callee = LLVMGetIntrinsicDeclaration(w->bridge->module, LLVMGetIntrinsicID(callee), &result, 1);
        type = function_type_of(callee);
    }
    return finish_call(w, a,
                       build_call_like(w->bridge, a->model, type, callee, operands, a->count, operands + a->count));
}

/* A funclet's bundle stays behind: the helper's own call gets it. */
static bool can_move(const struct adaptation *a)
{
    unsigned bundles = LLVMGetNumOperandBundles(a->model);
    for (unsigned i = 0; i < a->count; i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(a->model, i))) == LLVMTokenTypeKind)
            return false;
    return LLVMIsACallInst(a->model) && LLVMGetTailCallKind(a->model) != LLVMTailCallKindMustTail &&
           LLVMGetTypeKind(LLVMTypeOf(a->model)) != LLVMTokenTypeKind && !has_any_prefix(a->name, about_frame) &&
           (!bundles || (bundles == 1 && is_funclet_bundle(a->model, 0)));
}

/* A helper stands for a machine operation, and none works on an integer of more than two registers. */
static bool is_machine_operation(struct writer *w, const struct adaptation *a)
{
    for (unsigned i = 0; w->target && is_intrinsic(a->callee) && i <= a->count; i++) {
        LLVMValueRef x = i < a->count ? LLVMGetOperand(a->model, i) : a->model;
        if (is_carried(x) && is_integer(LLVMTypeOf(x)) &&
            LLVMGetIntTypeWidth(LLVMTypeOf(x)) > 2 * type_at(w->context, w->target->widest)->bits)
            return false;
    }
    return true;
}

static LLVMValueRef write_in_helper(struct writer *w, const struct adaptation *a, unsigned piece_count)
{
    LLVMTypeRef result = result_type(w, a);
    const char *name =
        scratch_format(w->context, "lgl.%s", is_reserved_name(a->name) ? a->name + strlen("llvm.") : a->name);
    struct helper helper =
        begin_helper(w, scratch_format(w->context, "%s.%u", name, w->helpers.count),
                     LLVMFunctionType(result, types_of(w, a->pieces, piece_count), piece_count, false));
    if (is_ordinary_call(a->model))
        LLVMRemoveEnumAttributeAtIndex(helper.function, FUNCTION_INDEX, attribute_kind("nounwind"));
    LLVMValueRef *params = SCRATCH(w->context, LLVMValueRef, piece_count);
    LLVMGetParams(helper.function, params);
    LLVMValueRef *operands = operands_for(w, a, params, true);
    LLVMValueRef callee = operands[LLVMGetNumOperands(a->model) - 1];
    LLVMValueRef call =
        finish_call(w, a, LLVMBuildCall2(w->builder, function_type_of(a->model), callee, operands, a->count, ""));
    llvm_list pieces = {0};
    take_apart(w, call, a->first_result, &pieces);
    end_helper(w, helper, pieces.count ? pack_values(w, result, &pieces.items) : NULL);
    return call_function(w, helper.function, a->pieces, piece_count);
}

LLVMValueRef write_adapted(struct writer *w, LLVMValueRef model, llvm_list pieces, value first_result)
{
    struct adaptation a = begin_adaptation(w, model, pieces.items, first_result);
    if (has_any_prefix(a.name, fixed_in_place))
        return write_in_place(w, &a, true);
    if (!is_ordinary_call(model) && suits_pieces(w, &a))
        return write_in_place(w, &a, false);
    if (!is_machine_operation(w, &a))
        fail(w->context, LGL_ERROR_UNSUPPORTED, "cannot legalize %s for %s: its integer is wider than two registers",
             a.name, w->target->name);
    if (!can_move(&a))
        fail(w->context, LGL_ERROR_UNSUPPORTED,
             "cannot legalize %s: it cannot move to a helper, and has a type that no one register holds", a.name);
    return write_in_helper(w, &a, pieces.count);
}
