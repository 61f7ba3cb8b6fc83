/* What a function asks of every call in it, and so of those that legalization adds.
 *
 * In a strictfp function a call says so too. In a funclet it names the pad, or it is undefined behaviour. Rules and
 * helpers need know neither: the calls are put right once the function is written. */
#include "tools/llvm/write/writer.h"

#include <string.h>

static const char funclet_tag[] = "funclet";

bool is_funclet_bundle(LLVMValueRef call, unsigned index)
{
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, index);
    size_t length;
    const char *tag = LLVMGetOperandBundleTag(bundle, &length);
    bool is_funclet = length == strlen(funclet_tag) && !memcmp(tag, funclet_tag, length);
    LLVMDisposeOperandBundle(bundle);
    return is_funclet;
}

/* A call that has any bundle is the source's own. */
static bool lacks_funclet(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && is_ordinary_call(instruction) && !LLVMGetNumOperandBundles(instruction);
}

static void name_funclet(struct writer *w, LLVMValueRef call, LLVMValueRef pad)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = SCRATCH(w->context, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    LLVMOperandBundleRef bundle = LLVMCreateOperandBundle(funclet_tag, strlen(funclet_tag), &pad, 1);
    LLVMPositionBuilderBefore(w->builder, call);
    LLVMValueRef named = LLVMBuildCallWithOperandBundles(w->builder, function_type_of(call), LLVMGetCalledValue(call),
                                                         arguments, count, &bundle, 1, "");
    LLVMDisposeOperandBundle(bundle);
    inherit_call_attributes(w, named, call);
    LLVMReplaceAllUsesWith(call, named);
    LLVMInstructionEraseFromParent(call);
}

static LLVMValueRef first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    return first;
}

/* What needs no chain may have been written ahead of the block's pad. Returns the pad, or NULL. */
static LLVMValueRef bring_pad_to_front(struct writer *w, LLVMBasicBlockRef block)
{
    LLVMValueRef first = first_after_phis(block);
    LLVMValueRef pad = first;
    while (pad && !LLVMIsAFuncletPadInst(pad) && !LLVMIsACatchSwitchInst(pad))
        pad = LLVMGetNextInstruction(pad);
    if (!pad || pad == first)
        return pad;
    if (LLVMIsACatchSwitchInst(pad))
        fail(w->context, LGL_ERROR_UNSUPPORTED,
             "a value needs code in the block of a catchswitch, which can hold none");
    LLVMInstructionRemoveFromParent(pad);
    LLVMPositionBuilderBefore(w->builder, first);
    LLVMInsertIntoBuilder(w->builder, pad);
    return pad;
}

/* The funclet that the successors of a block are in, unless they start their own. */
static LLVMValueRef funclet_after(LLVMBasicBlockRef block, LLVMValueRef pad)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsACatchReturnInst(terminator))
        return pad;
    LLVMValueRef catch_switch = LLVMGetParentCatchSwitch(LLVMGetOperand(terminator, 0));
    return LLVMIsAFuncletPadInst(LLVMGetOperand(catch_switch, 0));
}

static void name_funclets(struct writer *w)
{
    VECTOR(struct visit {
        LLVMBasicBlockRef block;
        LLVMValueRef pad;
    }) unvisited = {0};
    struct map seen = function_map(w->bridge);
    SCRATCH_PUSH(w->context, unvisited, (struct visit){w->blocks[0], NULL});
    while (unvisited.count) {
        struct visit here = VECTOR_POP(unvisited);
        if (map_find(&seen, here.block))
            continue;
        map_add(&seen, here.block, here.block);
        LLVMValueRef own = bring_pad_to_front(w, here.block);
        LLVMValueRef pad = own ? LLVMIsAFuncletPadInst(own) : here.pad;
        for (LLVMValueRef i = LLVMGetFirstInstruction(here.block), next; pad && i; i = next) {
            next = LLVMGetNextInstruction(i);
            if (lacks_funclet(i))
                name_funclet(w, i, pad);
        }
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(here.block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            SCRATCH_PUSH(w->context, unvisited,
                         (struct visit){LLVMGetSuccessor(terminator, i), funclet_after(here.block, pad)});
    }
}

static void mark_calls_strict(struct writer *w)
{
    add_named_attribute(w->function, FUNCTION_INDEX, "strictfp", 0);
    for (LLVMBasicBlockRef block = w->blocks[0]; block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; i = LLVMGetNextInstruction(i))
            if (LLVMIsACallInst(i) || LLVMIsAInvokeInst(i))
                add_named_attribute(i, FUNCTION_INDEX, "strictfp", 0);
}

void suit_calls_to_function(struct writer *w)
{
    if (LLVMHasPersonalityFn(w->function))
        name_funclets(w);
    LLVMSetCurrentDebugLocation2(w->builder, NULL);
    if (w->f->symbol->flags & SYMBOL_STRICT)
        mark_calls_strict(w);
}
