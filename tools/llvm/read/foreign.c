/* What the graph does not model becomes a foreign node, which holds only the operands that vary.
 *
 * With the source module at hand, the writer finds the rest in the node's origin. For a graph that must stand on its
 * own, the payload has it: a small LLVM module, whose one function makes the call on its parameters. An intrinsic that
 * needs nothing but its name has an empty payload. */
#include "tools/llvm/pieces.h"
#include "tools/llvm/read/reader.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* The payload of what cannot be cut out of its function. */
static const char bound_payload[] = "; needs its source module";

static const char *foreign_name(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCatchSwitch: return "catchswitch";
    case LLVMCatchPad: return "catchpad";
    case LLVMCatchRet: return "catchret";
    case LLVMCleanupPad: return "cleanuppad";
    case LLVMCleanupRet: return "cleanupret";
    default:
        if (is_ordinary_call(instruction))
            return "call";
        return LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) ? "asm" : name_of(LLVMGetCalledValue(instruction));
    }
}

static bool is_token(LLVMValueRef v)
{
    return LLVMGetTypeKind(LLVMTypeOf(v)) == LLVMTokenTypeKind;
}

static bool can_stand_alone(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) || is_token(instruction) ||
        LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail)
        return false;
    for (unsigned i = 0; i < bundle_operands_end(instruction); i++)
        if (is_token(LLVMGetOperand(instruction, i)) || is_intrinsic(LLVMGetOperand(instruction, i)))
            return false;
    return true;
}

static bool is_one_piece(struct reader *r, LLVMValueRef v)
{
    const struct flat_type *flat = flatten(r->bridge, LLVMTypeOf(v));
    return !flat->count || piece_type(r->target, flat->leaves[0]) == flat->leaves[0];
}

static bool name_is_enough(struct reader *r, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!is_intrinsic(callee) || LLVMGetNumOperandBundles(call) || LLVMIsFunctionVarArg(function_type_of(call)) ||
        LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMStructTypeKind || !is_one_piece(r, call))
        return false;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (!is_carried(LLVMGetOperand(call, i)) || !is_one_piece(r, LLVMGetOperand(call, i)) ||
            LLVMGetCallSiteEnumAttribute(call, i + 1, attribute_kind("elementtype")) || argument_alignment(call, i))
            return false;
    return true;
}

static void strip_metadata(LLVMValueRef instruction)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMSetMetadata(instruction, LLVMValueMetadataEntriesGetKind(entries, i), NULL);
    LLVMDisposeValueMetadataEntries(entries);
    LLVMInstructionSetDebugLoc(instruction, NULL);
}

static LLVMValueRef add_wrapper(struct reader *r, LLVMModuleRef module, LLVMValueRef call)
{
    VECTOR(LLVMTypeRef) types = {0};
    for (unsigned i = 0; i < bundle_operands_end(call); i++)
        if (is_carried(LLVMGetOperand(call, i)))
            SCRATCH_PUSH(r->context, types, LLVMTypeOf(LLVMGetOperand(call, i)));
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(r->bridge->llvm), types.items, types.count, false);
    return LLVMAddFunction(module, "f", type);
}

/* Without its comments and empty lines. */
static const char *compact(struct reader *r, const char *printed)
{
    struct text text = {.context = r->context};
    for (const char *line = printed; *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        if (*line != ';')
            text_format(&text, "%.*s\n", (int)length, line);
        line += length;
    }
    return text_string(&text);
}

static const char *print_alone(struct reader *r, LLVMValueRef call)
{
    struct bridge *bridge = r->bridge;
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", bridge->llvm);
    LLVMSetDataLayout(module, LLVMGetDataLayoutStr(bridge->module));
    LLVMValueRef wrapper = add_wrapper(r, module, call);
    LLVMValueRef copy = LLVMInstructionClone(call);
    unsigned end = bundle_operands_end(call);
    for (unsigned i = 0, next = 0; i < end; i++)
        if (is_carried(LLVMGetOperand(call, i)))
            LLVMSetOperand(copy, i, LLVMGetParam(wrapper, next++));
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (is_intrinsic(callee))
        LLVMSetOperand(copy, end, LLVMAddFunction(module, name_of(callee), function_type_of(callee)));
    LLVMPositionBuilderAtEnd(bridge->builder, LLVMAppendBasicBlockInContext(bridge->llvm, wrapper, ""));
    LLVMInsertIntoBuilder(bridge->builder, copy);
    LLVMBuildUnreachable(bridge->builder);
    strip_metadata(copy);
    char *printed = LLVMPrintModuleToString(module);
    LLVMDisposeModule(module);
    return compact(r, take_string(r->context, printed));
}

static const char *payload_for(struct reader *r, LLVMValueRef instruction)
{
    if (!r->whole || !can_stand_alone(instruction) || is_scalable(r->bridge, function_type_of(instruction)))
        return bound_payload;
    return name_is_enough(r, instruction) ? "" : print_alone(r, instruction);
}

/* A register is filled as the call says, or else as 64-bit machines keep a C int. */
static bool extends_by_sign(LLVMValueRef instruction, unsigned index, type_id type)
{
    if (!is_call_site(instruction) || index >= LLVMGetNumArgOperands(instruction))
        return false;
    return LLVMGetCallSiteEnumAttribute(instruction, index + 1, attribute_kind("signext")) ||
           (type == TYPE_I32 && !LLVMGetCallSiteEnumAttribute(instruction, index + 1, attribute_kind("zeroext")));
}

static void append_carried(struct reader *r, value_list *in, LLVMValueRef instruction, unsigned first, unsigned end)
{
    for (unsigned i = first; i < end; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        struct values leaves = is_carried(operand) ? read_values(r, operand) : (struct values){0};
        for (uint32_t k = 0; k < leaves.count; k++)
            append_pieces(r, in, leaves.items[k], extends_by_sign(instruction, i, type_of(&r->b, leaves.items[k])));
    }
}

static struct values build_foreign(struct reader *r, const char *name, const char *payload, value_list in,
                                   struct flat_type results)
{
    struct values values = new_values(r, results.count);
    blob_id detail = foreign_detail(r->b.f, name, payload, strlen(payload));
    build_operation(&r->b,
                    &(struct operation){OP_FOREIGN, 0, detail, in.count, results.count, in.items, results.leaves},
                    values.items);
    return values;
}

/* Every C++ handler needs this i32. Where that is not legal, the node gives the number as an address. */
static bool needs_type_id_as_address(struct reader *r, const char *name)
{
    return r->target && !target_holds(r->target, TYPE_I32) && !strncmp(name, FOREIGN_TYPE_ID, strlen(FOREIGN_TYPE_ID));
}

static struct values read_type_id(struct reader *r, LLVMValueRef call)
{
    value_list in = {0};
    append_values(r, &in, LLVMGetOperand(call, 0));
    value address = build_foreign(r, FOREIGN_TYPE_ID, "", in, (struct flat_type){(type_id[]){TYPE_PTR}, 1}).items[0];
    return one_value(r, build(&r->b, OP_PTRTOINT, TYPE_I32, 0, 0, address, 0, 0));
}

/* Of the one integer that the call takes or gives. */
static type_id fixed_type(struct reader *r, LLVMValueRef call)
{
    return read_type(r, LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, 0) : call);
}

/* A helper stands for a machine operation, which works on at most two registers. */
static bool needs_memory(struct reader *r, LLVMValueRef call, const char *name)
{
    return r->target && can_pass_through_memory(name) && !target_holds(r->target, fixed_type(r, call)) &&
           target_breakdown(r->target, fixed_type(r, call))->count <= 2;
}

static struct values read_through_memory(struct reader *r, LLVMValueRef call, const char *name)
{
    builder *b = &r->b;
    type_id type = fixed_type(r, call);
    uint32_t size = type_at(r->context, type)->bits / 8;
    union access access = {.detail = 0};
    access.align_log2 = alignment_log2(size) & 63;
    value slot = build(b, OP_SLOT, TYPE_PTR, 0, access.detail, constant(b, index_type(r->bridge, 0), size), 0, 0);
    bool takes_integer = LLVMGetNumArgOperands(call);
    if (takes_integer)
        build_store(b, slot, read_operand(r, call, 0), access);
    struct values none = build_foreign(r, name, "", (value_list){&slot, 1, 1}, (struct flat_type){0});
    return takes_integer ? none : one_value(r, build_load(b, type, slot, access));
}

struct values read_foreign(struct reader *r, LLVMValueRef instruction)
{
    const char *name = foreign_name(instruction);
    if (!strncmp(name, "llvm.callbr.landingpad", strlen("llvm.callbr.landingpad")))
        fail(r->context, LGL_ERROR_UNSUPPORTED,
             "cannot legalize %s: it must follow its callbr, and that one's edges get split", name);
    if (needs_type_id_as_address(r, name))
        return read_type_id(r, instruction);
    if (needs_memory(r, instruction, name))
        return read_through_memory(r, instruction, name);
    if (is_call_site(instruction))
        check_scalable_call(r, instruction);
    value_list in = {0};
    append_carried(r, &in, instruction, 0, (unsigned)LLVMGetNumOperands(instruction));
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (LLVMIsATerminatorInst(instruction)) {
        LLVMTypeRef address = LLVMTypeOf(r->function);
        bool has_results = !LLVMIsAInvokeInst(instruction) && leaf_count(r->bridge, type);
        type =
            has_results ? LLVMStructTypeInContext(r->bridge->llvm, (LLVMTypeRef[]){type, address}, 2, false) : address;
    }
    return join_pieces(r, type, build_foreign(r, name, payload_for(r, instruction), in, pieces_of(r, type)));
}

void read_bundles(struct reader *r, LLVMValueRef call)
{
    value_list in = {0};
    append_carried(r, &in, call, LLVMGetNumArgOperands(call), bundle_operands_end(call));
    if (in.count)
        build_foreign(r, FOREIGN_BUNDLES, bound_payload, in, (struct flat_type){0});
}

/* Its origin is the constant itself. */
value read_foreign_constant(struct reader *r, LLVMValueRef constant)
{
    builder b = r->b;
    b.location = location_new(b.f, (struct location){.origin = constant});
    blob_id detail = foreign_detail(b.f, FOREIGN_CONSTANT, bound_payload, strlen(bound_payload));
    return build(&b, OP_FOREIGN_PURE, read_type(r, constant), 0, detail, 0, 0, 0);
}
