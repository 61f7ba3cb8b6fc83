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

enum { MOST_OPAQUE_BITS = 128, MOST_VECTOR_BITS = 512 };

/* LLVM's passes look for these in the function itself, and with these very types. */
static const char *const fixed_in_place[] = {
    "llvm.coro.", "llvm.type.",          "llvm.public.type.",   "llvm.experimental.guard",
    "llvm.test.", "llvm.loop.decrement", "llvm.eh.sjlj.setjmp", "llvm.eh.exceptioncode",
    NULL};

/* These speak of their function's frame, and their results may have any type. */
static const char *const about_frame[] = {"llvm.experimental.stackmap",
                                          "llvm.experimental.patchpoint",
                                          "llvm.experimental.gc.",
                                          "llvm.experimental.deoptimize",
                                          "llvm.coro.size",
                                          "llvm.coro.align",
                                          NULL};

/* Which values mean the same in a wider piece, at some place in a call. */
enum slack { SLACK_NONE, SLACK_INTEGERS, SLACK_ALL };

struct adaptation {
    LLVMValueRef model, callee;
    const char *name;
    LLVMValueRef *pieces; /* of the operands */
    value first_result;
    enum slack *slack; /* by argument, and then by member of the result */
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

/* A little-endian value starts as its piece does, in a vector register ("x" or "v") or in memory. The second is only
 * counted on where there can be no helper. */
static enum slack slack_of(struct writer *w, const struct adaptation *a, const char *code)
{
    code += strspn(code, "=&%");
    bool is_one_letter = *code && (!code[1] || code[1] == ',');
    bool is_little_endian = LLVMByteOrder(w->bridge->layout) == LLVMLittleEndian;
    if (is_little_endian && is_one_letter && strchr("xv", *code))
        return SLACK_ALL;
    bool is_register = *code == '{' || (is_one_letter && *code == 'r');
    return is_register || (is_little_endian && LLVMIsATerminatorInst(a->model)) ? SLACK_INTEGERS : SLACK_NONE;
}

/* Constraints come in the order of the results and arguments; an indirect output is an argument. */
static void read_constraints(struct writer *w, struct adaptation *a)
{
    size_t length;
    const char *code = LLVMGetInlineAsmConstraintString(a->callee, &length);
    enum slack *in_order = SCRATCH(w->context, enum slack, length + 1);
    for (unsigned i = 0, argument = 0, result = 0; *code && *code != '~' && *code != '!'; i++) {
        size_t tie = *code >= '0' && *code <= '9' ? strtoul(code, NULL, 10) : i;
        in_order[i] = tie < i ? in_order[tie] : slack_of(w, a, code);
        a->slack[*code == '=' && code[1] != '*' ? a->count + result++ : argument++] = in_order[i];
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
    a.slack = SCRATCH_ZEROED(w->context, enum slack, a.count + a.result_count);
    if (LLVMIsAInlineAsm(a.callee))
        read_constraints(w, &a);
    for (unsigned i = LLVMCountParamTypes(function_type_of(model)); is_intrinsic(a.callee) && i < a.count; i++)
        a.slack[i] = strcmp(a.name, "llvm.experimental.stackmap") ? SLACK_INTEGERS : SLACK_ALL;
    if (a.result_count == 1 && has_any_prefix(a.name, about_frame))
        a.slack[a.count] = SLACK_INTEGERS;
    return a;
}

/* Whether this one piece can stand for a value of the type. An aggregate is not looked into. */
static bool can_stand_for(struct writer *w, LLVMTypeRef piece, LLVMTypeRef type, enum slack slack)
{
    if (type == piece)
        return true;
    return (is_integer(type) ? slack != SLACK_NONE : slack == SLACK_ALL) && !is_aggregate(type) &&
           !is_scalable_vector(type) &&
           piece_count(w->context, graph_type(w->bridge, type), graph_type(w->bridge, piece)) == 1;
}

/* A bundle, like a stack map, only records bits. */
static enum slack slack_at(const struct adaptation *a, unsigned operand)
{
    return operand < a->count ? a->slack[operand] : SLACK_ALL;
}

/* Whether the call can take and give the pieces themselves. */
static bool suits_pieces(struct writer *w, const struct adaptation *a)
{
    LLVMValueRef *piece = a->pieces;
    for (unsigned i = 0; i < bundle_operands_end(a->model); i++) {
        LLVMValueRef x = LLVMGetOperand(a->model, i);
        if (is_carried(x) && (!leaf_count(w->bridge, LLVMTypeOf(x)) ||
                              !can_stand_for(w, LLVMTypeOf(*piece++), LLVMTypeOf(x), slack_at(a, i))))
            return false;
    }
    value v = a->first_result;
    for (unsigned i = 0; i < a->result_count; i++, v = node_at(w->f, v)->next_result)
        if (!leaf_count(w->bridge, result_member(a, i)) ||
            !can_stand_for(w, written_type(w, v), result_member(a, i), a->slack[a->count + i]))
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

void restate_signature(struct writer *w, LLVMValueRef statepoint)
{
    if (!is_call_site(statepoint) ||
        !has_prefix(name_of(LLVMGetCalledValue(statepoint)), "llvm.experimental.gc.statepoint"))
        return;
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

/* A constant may be tied to an output that is now wider. */
static LLVMValueRef widened_constant(struct writer *w, LLVMValueRef x, enum slack slack)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(x));
    if (slack == SLACK_ALL && (kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind))
        return fit(w, LLVMConstBitCast(x, integer_type(w, 16)), integer_type(w, 32));
    return slack == SLACK_NONE ? x : fit(w, x, widened(w, LLVMTypeOf(x)));
}

/* The arguments, the operands of the bundles, and the callee. `joins` says that values get their own types back,
 * unless they are variadic. */
static LLVMValueRef *operands_for(struct writer *w, const struct adaptation *a, LLVMValueRef *pieces, bool joins)
{
    unsigned count = (unsigned)LLVMGetNumOperands(a->model);
    LLVMValueRef *operands = SCRATCH(w->context, LLVMValueRef, count);
    bool is_assembly = LLVMIsAInlineAsm(a->callee);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef x = LLVMGetOperand(a->model, i);
        enum slack slack = i < a->count && !(joins && is_assembly) ? a->slack[i] : SLACK_NONE;
        if (!is_carried(x))
            operands[i] = is_assembly && slack ? widened_constant(w, x, slack) : uncarried_operand(w, x);
        else if (!joins || (slack && leaf_count(w->bridge, LLVMTypeOf(x)) &&
                            can_stand_for(w, LLVMTypeOf(*pieces), LLVMTypeOf(x), slack)))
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

static bool has_vector_registers(const lgl_target *target)
{
    for (uint32_t i = 0; i < target->legal_count; i++)
        if (type_at(target->context, target->legal[i])->lanes)
            return true;
    return false;
}

/* A helper stands for one machine operation. That works on at most two registers, on no float that the target lacks,
 * and on vectors only if it has any. Assembly is opaque, so it may be handed any few bits. */
static bool suits_machine(struct writer *w, const struct adaptation *a, type_id id)
{
    struct type type = *type_at(w->context, id);
    uint64_t bits = all_bits(w->context, id);
    if (LLVMIsAInlineAsm(a->callee) && bits <= MOST_OPAQUE_BITS)
        return true;
    if (type.lanes && (bits > MOST_VECTOR_BITS || !has_vector_registers(w->target)))
        return false;
    return type.kind == KIND_INT ? type.bits <= 2 * type_at(w->context, w->target->widest)->bits
                                 : target_holds(w->target, type.scalar);
}

static void check_helper_types(struct writer *w, const struct adaptation *a)
{
    for (unsigned i = 0; w->target && i <= a->count; i++) {
        LLVMValueRef x = i < a->count ? LLVMGetOperand(a->model, i) : a->model;
        if (!is_carried(x) || is_scalable(w->bridge, LLVMTypeOf(x)))
            continue;
        const struct flat_type *flat = flatten(w->bridge, LLVMTypeOf(x));
        for (uint32_t k = 0; k < flat->count; k++)
            if (!suits_machine(w, a, flat->leaves[k]))
                fail(w->context, LGL_ERROR_UNSUPPORTED,
                     "cannot legalize %s on %s for %s: it is a foreign operation, and the target has no such registers",
                     a->name, type_name(w->context, flat->leaves[k]), w->target->name);
    }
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
    if (has_any_prefix(a.name, fixed_in_place) && !has_any_prefix(a.name, about_frame))
        return write_in_place(w, &a, true);
    if (!is_ordinary_call(model) && suits_pieces(w, &a))
        return write_in_place(w, &a, false);
    if (!can_move(&a))
        fail(w->context, LGL_ERROR_UNSUPPORTED,
             "cannot legalize %s: it cannot move to a helper, and has a type that no one register holds", a.name);
    check_helper_types(w, &a);
    return write_in_helper(w, &a, pieces.count);
}
