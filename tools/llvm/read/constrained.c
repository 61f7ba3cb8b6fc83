/* Constrained floats. Each is the plain operation between barriers, which hold it in its place: all that the rules make
 * of it depends on the first, and feeds the last. Its function is strict, so the writer spells it as constrained again.
 *
 * A rounding mode here only says what the current one is, so the operation needs none of its own. */
#include "tools/llvm/read/reader.h"

#include <string.h>

struct intrinsic constrained_intrinsic(const char *stem)
{
    return intrinsic_with_stem(!strcmp(stem, "trunc") ? "ftrunc" : !strcmp(stem, "fcmps") ? "fcmp" : stem);
}

static value behind_barrier(struct reader *r, value v, unsigned kind)
{
    return build(&r->b, OP_BARRIER, type_of(&r->b, v), 0, kind, v, 0, 0);
}

/* A runtime's routines for less and greater signal on any NaN, and a quiet compare must not. */
static bool would_signal(struct reader *r, LLVMValueRef call, const struct operation *compare)
{
    type_id scalar = type_at(r->context, type_of(&r->b, compare->in[0]))->scalar;
    unsigned test = compare->detail;
    bool is_relation = test != LLVMRealOEQ && test != LLVMRealUNE && test != LLVMRealORD && test != LLVMRealUNO;
    return is_relation && r->target && !target_has(r->target, OP_FCMP, scalar) &&
           type_at(r->context, scalar)->bits > 16 && !is_signalling_compare(call);
}

static value compare_without_nans(struct reader *r, const struct operation *compare, type_id truth)
{
    builder *b = &r->b;
    type_id type = type_of(b, compare->in[0]);
    value has_nan = build(b, OP_FCMP, truth, 0, TEST_UNORDERED, compare->in[0], compare->in[1], 0);
    value x = build(b, OP_SELECT, type, 0, 0, has_nan, constant(b, type, 0), compare->in[0]);
    value y = build(b, OP_SELECT, type, 0, 0, has_nan, constant(b, type, 0), compare->in[1]);
    value of_numbers = build(b, OP_FCMP, truth, 0, compare->detail, x, y, 0);
    return build(b, OP_SELECT, truth, 0, 0, has_nan, constant(b, truth, (compare->detail & TEST_UNORDERED) != 0),
                 of_numbers);
}

static unsigned value_arguments(LLVMValueRef call)
{
    unsigned count = 0;
    while (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, count))) != LLVMMetadataTypeKind)
        count++;
    return count;
}

struct values read_constrained(struct reader *r, LLVMValueRef call, const struct intrinsic *intrinsic)
{
    r->b.f->symbol->flags |= SYMBOL_STRICT;
    value *in;
    struct operation operation =
        spelled_operation(r, call, intrinsic, value_arguments(call) + (intrinsic->form == FORM_TEST), &in);
    for (uint32_t i = 0; i < operation.count; i++)
        in[i] = behind_barrier(r, in[i], is_signalling_compare(call) ? BARRIER_SIGNALS : BARRIER_ORDERS);
    value result = operation.op == OP_FCMP && would_signal(r, call, &operation)
                       ? compare_without_nans(r, &operation, read_type(r, call))
                       : build_like(r, operation, LLVMTypeOf(call)).items[0];
    return one_value(r, behind_barrier(r, result, BARRIER_ORDERS));
}
