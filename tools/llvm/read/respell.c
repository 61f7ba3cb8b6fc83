/* Intrinsics that are calls at heart, and that become calls in the source before it is read. */
#include "tools/llvm/read/reader.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef LLVMValueRef respelling(struct bridge *bridge, LLVMValueRef call, const char *routine);

LLVMValueRef begin_like(struct bridge *bridge, LLVMValueRef model, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMAddFunction(bridge->module, name, type);
    LLVMAttributeRef kept[] = {string_attribute(model, "target-cpu"), string_attribute(model, "target-features"),
                               named_attribute(model, "vscale_range"), named_attribute(model, "uwtable")};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (kept[i])
            add_attribute(function, FUNCTION_INDEX, kept[i]);
    LLVMPositionBuilderAtEnd(bridge->builder, LLVMAppendBasicBlockInContext(bridge->llvm, function, ""));
    LLVMSetCurrentDebugLocation2(bridge->builder, NULL);
    return function;
}

static LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

/* (address, pattern, count), storing from the last place down. */
static void write_filling_loop(struct bridge *bridge, LLVMValueRef function, bool is_volatile)
{
    LLVMBuilderRef b = bridge->builder;
    LLVMValueRef pattern = LLVMGetParam(function, 1);
    LLVMValueRef count = LLVMGetParam(function, 2);
    LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(b), LLVMAppendBasicBlockInContext(bridge->llvm, function, "fill")};
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(bridge->llvm, function, "done");
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, count, ""), done, from[1]);
    LLVMPositionBuilderAtEnd(b, from[1]);
    LLVMValueRef left = LLVMBuildPhi(b, LLVMTypeOf(count), "");
    LLVMValueRef next = LLVMBuildSub(b, left, LLVMConstInt(LLVMTypeOf(count), 1, false), "");
    LLVMValueRef index = LLVMBuildIntCast2(b, next, LLVMIntPtrTypeInContext(bridge->llvm, bridge->layout), false, "");
    LLVMValueRef store =
        LLVMBuildStore(b, pattern, LLVMBuildGEP2(b, LLVMTypeOf(pattern), LLVMGetParam(function, 0), &index, 1, ""));
    LLVMSetAlignment(store, 1);
    LLVMSetVolatile(store, is_volatile);
    LLVMAddIncoming(left, (LLVMValueRef[]){count, next}, from, 2);
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, next, ""), done, from[1]);
    LLVMPositionBuilderAtEnd(b, done);
    LLVMBuildRetVoid(b);
}

static LLVMValueRef call_filling_loop(struct bridge *bridge, LLVMValueRef call, const char *routine)
{
    LLVMValueRef in[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)};
    LLVMTypeRef types[] = {LLVMTypeOf(in[0]), LLVMTypeOf(in[1]), LLVMTypeOf(in[2])};
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(call), types, COUNT_OF(types), false);
    LLVMValueRef loop = begin_like(bridge, function_of(call), routine, type);
    LLVMSetLinkage(loop, LLVMInternalLinkage);
    write_filling_loop(bridge, loop, immediate_argument(call, 3));
    LLVMPositionBuilderBefore(bridge->builder, call);
    return build_call_like(bridge, call, type, loop, in, COUNT_OF(in), NULL);
}

/* LLVM would call the wrapper with the signature that it had before. Until the coroutine is split it must stay a
 * call, since the frame may be gone by the time that it returns. */
static LLVMValueRef call_wrapper(struct bridge *bridge, LLVMValueRef call, const char *routine)
{
    (void)routine;
    LLVMValueRef in[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)};
    LLVMTypeRef type =
        LLVMFunctionType(LLVMTypeOf(call), (LLVMTypeRef[]){LLVMTypeOf(in[0]), LLVMTypeOf(in[1])}, 2, false);
    LLVMValueRef direct = build_call_like(bridge, call, type, LLVMGetOperand(call, 2), in, 2, NULL);
    add_named_attribute(direct, FUNCTION_INDEX, "noinline", 0);
    return direct;
}

/* The floating-point environment as the C library lays it out, which is what LLVM makes of one this wide. */
static LLVMValueRef call_with_state(struct bridge *bridge, LLVMValueRef call, const char *routine)
{
    LLVMBuilderRef builder = bridge->builder;
    LLVMValueRef state = LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, 0) : NULL;
    LLVMTypeRef type = LLVMTypeOf(state ? state : call);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(call))));
    LLVMValueRef room = LLVMBuildAlloca(builder, type, "");
    LLVMPositionBuilderBefore(builder, call);
    if (state)
        LLVMBuildStore(builder, state, room);
    LLVMTypeRef signature =
        LLVMFunctionType(LLVMVoidTypeInContext(bridge->llvm), (LLVMTypeRef[]){LLVMTypeOf(room)}, 1, false);
    LLVMValueRef callee = LLVMGetOrInsertFunction(bridge->module, routine, strlen(routine), signature);
    LLVMValueRef direct = LLVMBuildCall2(builder, signature, callee, &room, 1, "");
    return state ? direct : LLVMBuildLoad2(builder, type, room, "");
}

static void respell_calls(struct bridge *bridge, LLVMValueRef intrinsic, respelling *respell, const char *routine)
{
    while (LLVMGetFirstUse(intrinsic)) {
        LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(intrinsic));
        LLVMPositionBuilderBefore(bridge->builder, call);
        LLVMReplaceAllUsesWith(call, respell(bridge, call, routine));
        LLVMInstructionEraseFromParent(call);
    }
    LLVMSetCurrentDebugLocation2(bridge->builder, NULL);
}

static bool is_beyond_two_registers(struct reader *r, LLVMValueRef intrinsic)
{
    LLVMTypeRef type = LLVMCountParams(intrinsic) ? LLVMTypeOf(LLVMGetParam(intrinsic, 0))
                                                  : LLVMGetReturnType(function_type_of(intrinsic));
    return LLVMGetIntTypeWidth(type) > 2 * type_at(r->context, r->target->widest)->bits;
}

void spell_intrinsics_as_calls(struct reader *r)
{
    static const char *const states[][2] = {{"llvm.get.fpenv.", "fegetenv"},
                                            {"llvm.set.fpenv.", "fesetenv"},
                                            {"llvm.get.fpmode.", "fegetmode"},
                                            {"llvm.set.fpmode.", "fesetmode"}};
    for (LLVMValueRef f = LLVMGetFirstFunction(r->bridge->module); f && r->target; f = LLVMGetNextFunction(f)) {
        if (!LLVMGetIntrinsicID(f))
            continue;
        if (!strcmp(name_of(f), "llvm.coro.await.suspend.bool"))
            respell_calls(r->bridge, f, call_wrapper, NULL);
        if (has_prefix(name_of(f), "llvm.experimental.memset.pattern."))
            respell_calls(r->bridge, f, call_filling_loop, "lgl.memset.pattern");
        for (size_t i = 0; i < COUNT_OF(states); i++)
            if (has_prefix(name_of(f), states[i][0]) && is_beyond_two_registers(r, f))
                respell_calls(r->bridge, f, call_with_state, states[i][1]);
    }
}
