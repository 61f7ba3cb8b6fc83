/* Calls, invokes and landing pads. A call whose signature has not changed is a copy of the source's. */
#include "tools/llvm/write/writer.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const struct symbol *callee_symbol(struct writer *w, node_id node)
{
    const struct node *callee = node_at(w->f, operand(w->f, node, 1));
    return callee->op == OP_ADDRESS ? symbol_at(w->module, callee->detail) : NULL;
}

/* The origin, unless this is a routine that a rule calls on the origin's behalf. */
static LLVMValueRef source_call(struct writer *w, node_id node)
{
    bool is_invoke = node_at(w->f, node)->op == OP_INVOKE;
    if (!(is_invoke ? LLVMIsAInvokeInst(w->origin) : LLVMIsACallInst(w->origin)) || !is_ordinary_call(w->origin))
        return NULL;
    const struct symbol *before = map_find(&w->bridge->symbols, LLVMGetCalledValue(w->origin));
    const struct symbol *now = callee_symbol(w, node);
    bool is_routine = now && now->flags & (SYMBOL_RUNTIME | SYMBOL_GENERATED);
    return (before ? before == now : !is_routine) ? w->origin : NULL;
}

static LLVMValueRef copy_call(struct writer *w, const struct prototype *p, LLVMValueRef callee, LLVMValueRef *arguments)
{
    LLVMValueRef call = insert_copy(w, p->source);
    unsigned end = bundle_operands_end(call);
    for (unsigned i = 0; i < end; i++)
        LLVMSetOperand(call, i, i < p->count ? arguments[i] : kept_operand(w, LLVMGetOperand(call, i)));
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, callee);
    return call;
}

static LLVMValueRef *bundle_operands(struct writer *w, LLVMValueRef source)
{
    unsigned first = LLVMGetNumArgOperands(source);
    LLVMValueRef *held = SCRATCH(w->context, LLVMValueRef, bundle_operands_end(source) - first);
    for (unsigned i = first; i < bundle_operands_end(source); i++)
        held[i - first] = kept_operand(w, LLVMGetOperand(source, i));
    return held;
}

/* link_invoke gives an invoke its true destinations. */
static LLVMValueRef new_call(struct writer *w, bool is_invoke, const struct prototype *p, LLVMValueRef callee,
                             LLVMValueRef *arguments)
{
    LLVMBasicBlockRef here = LLVMGetInsertBlock(w->builder);
    LLVMValueRef call;
    if (p->source)
        call =
            build_call_like(w->bridge, p->source, p->type, callee, arguments, p->count, bundle_operands(w, p->source));
    else if (is_invoke)
        call = LLVMBuildInvoke2(w->builder, p->type, callee, arguments, p->count, here, here, "");
    else
        call = LLVMBuildCall2(w->builder, p->type, callee, arguments, p->count, "");
    decorate(w, call, p);
    if (p->source) {
        inherit_call_metadata(w, call);
        set_flags(call, flags_of(p->source));
    }
    return call;
}

/* In a function with debug information, LLVM wants a location on every call that could be inlined. */
static void ensure_location(struct writer *w, LLVMValueRef call)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(w->function);
    if (scope && !LLVMInstructionGetDebugLoc(call))
        LLVMInstructionSetDebugLoc(call, LLVMDIBuilderCreateDebugLocation(w->bridge->llvm, 0, 0, scope, NULL));
}

static LLVMTailCallKind tail_kind(const struct node *node, LLVMValueRef source)
{
    if (node->op == OP_TAIL_CALL)
        return LLVMTailCallKindMustTail;
    if (node->flags & FLAG_TAIL)
        return LLVMTailCallKindTail;
    return source && LLVMGetTailCallKind(source) == LLVMTailCallKindNoTail ? LLVMTailCallKindNoTail
                                                                           : LLVMTailCallKindNone;
}

/* Nothing may come between a musttail call and the return of its result. */
static void return_at_once(struct writer *w, LLVMValueRef call)
{
    LLVMBuildRet(w->builder, LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind ? NULL : call);
    w->state = BLOCK_ENDED;
}

/* LLVM 22 for AVR makes room for stack arguments by way of the register Z, even if a value lives there. The limbs of
 * a wide argument often reach that far, so an empty asm that clobbers Z sends them elsewhere. */
static void keep_z_free(struct writer *w, const struct prototype *p)
{
    enum { WORDS_IN_REGISTERS = 9 };
    static const char clobbers[] = "~{r30},~{r31}";
    const char *triple = w->module->triple ? w->module->triple : w->target->triple;
    bool uses_stack = p->signature->param_count > WORDS_IN_REGISTERS || LLVMIsFunctionVarArg(p->type);
    if (!uses_stack || !triple || strncmp(triple, "avr", strlen("avr")) != 0)
        return;
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(w->bridge->llvm), NULL, 0, false);
    LLVMValueRef empty =
        LLVMGetInlineAsm(type, "", 0, clobbers, strlen(clobbers), true, false, LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(w->builder, type, empty, NULL, 0, "");
}

/* Padding is poison, which takes no instruction and no register. */
static LLVMValueRef *written_arguments(struct writer *w, node_id call, const struct signature *signature)
{
    LLVMValueRef *leaves = written_operands(w, call, 2, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i].flags & PARAM_PADDING)
            leaves[i] = LLVMGetPoison(LLVMTypeOf(leaves[i]));
    return leaves;
}

void write_call(struct writer *w, node_id node)
{
    const struct node *n = node_at(w->f, node);
    if (n->op == OP_INVOKE && is_foreign_invoke(w)) {
        write_foreign_invoke(w, node);
        return;
    }
    struct prototype p = prototype_for(w, n->detail, source_call(w, node));
    LLVMValueRef *leaves = written_arguments(w, node, p.signature);
    LLVMValueRef *arguments = SCRATCH(w->context, LLVMValueRef, p.count);
    for (unsigned i = 0; i < p.count; i++)
        arguments[i] = pack_values(w, p.arguments[i], &leaves);
    LLVMValueRef callee = written_operand(w, node, 1);
    if (w->target && !p.is_unchanged)
        keep_z_free(w, &p);
    LLVMValueRef call =
        p.is_unchanged ? copy_call(w, &p, callee, arguments) : new_call(w, n->op == OP_INVOKE, &p, callee, arguments);
    ensure_location(w, call);
    if (n->op == OP_INVOKE) {
        link_invoke(w, call, node);
        return;
    }
    LLVMSetTailCallKind(call, tail_kind(n, p.source));
    if (n->op == OP_TAIL_CALL)
        return_at_once(w, call);
    else
        unpack_values(w, call, node);
}

/* How many types the filter has that starts at this operand, plus one; or 0. See read_landing_pad. */
static uint32_t filter_length(struct writer *w, node_id pad, uint32_t index)
{
    const struct node *mark = node_at(w->f, operand(w->f, pad, index));
    return mark->op == OP_CONST && mark->bits <= node_at(w->f, pad)->operand_count - index ? (uint32_t)mark->bits : 0;
}

static void add_clauses(struct writer *w, LLVMValueRef pad, node_id node)
{
    if (LLVMIsALandingPadInst(w->origin)) {
        for (unsigned i = 0; i < LLVMGetNumClauses(w->origin); i++)
            LLVMAddClause(pad, LLVMGetClause(w->origin, i));
        return;
    }
    for (uint32_t i = 1; i < node_at(w->f, node)->operand_count;) {
        uint32_t length = filter_length(w, node, i);
        LLVMValueRef *in = written_operands(w, node, i, length ? length : 1);
        LLVMAddClause(pad, length ? LLVMConstArray2(LLVMTypeOf(in[length - 1]), in + 1, length - 1) : in[0]);
        i += length ? length : 1;
    }
}

void write_landing_pad(struct writer *w, node_id node)
{
    llvm_list leaves = {0};
    FOR_EACH_RESULT (w->f, v, node)
        if (value_type(w->f, v) != TYPE_CHAIN)
            SCRATCH_PUSH(w->context, leaves, LLVMGetPoison(written_type(w, v)));
    bool is_token = LLVMIsALandingPadInst(w->origin) && !is_aggregate(LLVMTypeOf(w->origin)) && !leaves.count;
    LLVMTypeRef type = is_token ? LLVMTypeOf(w->origin) : exception_type(w, leaves.items, leaves.count);
    LLVMValueRef pad = LLVMBuildLandingPad(w->builder, type, NULL, 0, "");
    LLVMSetCleanup(pad, node_at(w->f, node)->detail != 0);
    add_clauses(w, pad, node);
    if (is_token)
        rename_operand(w, w->origin, pad);
    unpack_values(w, pad, node);
}
