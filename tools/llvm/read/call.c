/* Calls, invokes and landing pads. */
#include "tools/llvm/read/reader.h"

static struct values read_ordinary_call(struct reader *r, LLVMValueRef call)
{
    check_scalable_call(r, call);
    bool is_invoke = LLVMIsAInvokeInst(call);
    LLVMTailCallKind tail = is_invoke ? LLVMTailCallKindNone : LLVMGetTailCallKind(call);
    value_list in = {0};
    append_values(r, &in, LLVMGetCalledValue(call));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        append_values(r, &in, LLVMGetOperand(call, i));
    read_bundles(r, call);
    struct operation operation = {.op = is_invoke ? OP_INVOKE : OP_CALL,
                                  .flags = tail == LLVMTailCallKindTail ? FLAG_TAIL : 0,
                                  .detail = signature_of(r->bridge, call),
                                  .count = in.count,
                                  .in = in.items};
    if (tail == LLVMTailCallKindMustTail)
        operation.op = OP_TAIL_CALL;
    return build_like(r, operation, LLVMTypeOf(call));
}

/* A foreign node gives the callee, and an invoke without arguments gives the results. */
static struct values read_foreign_invoke(struct reader *r, LLVMValueRef invoke)
{
    struct flat_type results = pieces_of(r, LLVMTypeOf(invoke));
    struct values pieces = new_values(r, results.count);
    struct operation operation = {.op = OP_INVOKE,
                                  .detail = signature_of_types(r->context, NULL, 0, results.leaves, results.count),
                                  .count = 1,
                                  .result_count = results.count,
                                  .in = read_foreign(r, invoke).items,
                                  .types = results.leaves};
    build_operation(&r->b, &operation, pieces.items);
    return join_pieces(r, LLVMTypeOf(invoke), pieces);
}

struct values read_call(struct reader *r, LLVMValueRef call)
{
    struct values results;
    if (is_ordinary_call(call) && leaves_with_scalables(r, call) && LLVMIsAInvokeInst(call))
        fail(r->context, LGL_ERROR_UNSUPPORTED,
             "cannot legalize an invoke that passes scalable vectors to code outside the module");
    if (is_ordinary_call(call) && !leaves_with_scalables(r, call))
        return read_ordinary_call(r, call);
    if (LLVMIsAInvokeInst(call))
        return read_foreign_invoke(r, call);
    bool is_known = is_intrinsic(LLVMGetCalledValue(call)) && read_intrinsic(r, call, &results);
    return is_known ? results : read_foreign(r, call);
}

/* A filter of n types becomes the address n + 1, which no type has, and then the types. */
struct values read_landing_pad(struct reader *r, LLVMValueRef pad)
{
    value_list in = {0};
    for (unsigned i = 0; i < LLVMGetNumClauses(pad); i++) {
        LLVMValueRef clause = LLVMGetClause(pad, i);
        if (is_aggregate(LLVMTypeOf(clause))) {
            value mark = constant(&r->b, TYPE_PTR, member_count(LLVMTypeOf(clause)) + 1);
            SCRATCH_PUSH(r->context, in, mark);
        }
        append_values(r, &in, clause);
    }
    struct operation operation = {
        .op = OP_LANDING_PAD, .detail = LLVMIsCleanup(pad) != 0, .count = in.count, .in = in.items};
    return build_like(r, operation, LLVMTypeOf(pad));
}
