/* Carries. LLVM IR has no flag, so they are spelled in the forms that its code generators turn back into one. */
#include "tools/llvm/write/writer.h"

/* The code generators for machines with limbs this narrow chain a carry only within one addition. */
enum { WIDEST_PAIRED_LIMB = 16 };

struct step {
    bool adds;
    LLVMValueRef x, y;
    LLVMValueRef carry; /* 0 or 1 in any integer; or NULL */
    LLVMTypeRef flag;   /* the type for a carry out that is no mere condition; NULL if none is wanted */
};

/* Returns the sum or difference, and leaves its flag in *carry if that is not NULL. */
static LLVMValueRef half_step(struct writer *w, bool adds, LLVMValueRef x, LLVMValueRef y, LLVMValueRef *carry)
{
    if (!carry)
        return LLVMBuildBinOp(w->builder, adds ? LLVMAdd : LLVMSub, x, y, "");
    LLVMValueRef pair = call_intrinsic(w, adds ? "llvm.uadd.with.overflow" : "llvm.usub.with.overflow",
                                       (LLVMTypeRef[]){LLVMTypeOf(x)}, 1, (LLVMValueRef[]){x, y}, 2);
    LLVMValueRef result = LLVMBuildExtractValue(w->builder, pair, 0, "");
    *carry = LLVMBuildExtractValue(w->builder, pair, 1, "");
    return result;
}

/* With a carry in, it is two halves whose flags are joined. Without one, the carry out is a condition. */
static LLVMValueRef take_step(struct writer *w, struct step step, LLVMValueRef *carry)
{
    LLVMValueRef result = half_step(w, step.adds, step.x, step.y, step.flag ? carry : NULL);
    if (!step.carry)
        return result;
    LLVMValueRef second = NULL;
    result = half_step(w, step.adds, result, fit(w, step.carry, LLVMTypeOf(result)), step.flag ? &second : NULL);
    if (step.flag) {
        LLVMValueRef first = fit(w, *carry, step.flag);
        *carry = LLVMBuildOr(w->builder, first, fit(w, second, step.flag), "");
    }
    return result;
}

static LLVMValueRef join_limbs(struct writer *w, LLVMValueRef function, unsigned first, LLVMTypeRef wide)
{
    LLVMValueRef low = fit(w, LLVMGetParam(function, first), wide);
    LLVMValueRef high = fit(w, LLVMGetParam(function, first + 1), wide);
    high = LLVMBuildShl(w->builder, high, LLVMConstInt(wide, LLVMGetIntTypeWidth(wide) / 2, false), "");
    return LLVMBuildOr(w->builder, low, high, "");
}

/* Two steps as one of twice the width: (x low, x high, y low, y high, carry?) to (low, high, carry?). */
static LLVMValueRef pair_helper(struct writer *w, struct step step)
{
    LLVMTypeRef limb = LLVMTypeOf(step.x);
    unsigned bits = LLVMGetIntTypeWidth(limb);
    const char *name = scratch_format(w->context, "lgl.%s%s%s.2xi%u", step.adds ? "add" : "sub",
                                      step.carry ? ".in" : "", step.flag ? ".out" : "", bits);
    LLVMValueRef known = find_helper(w, name);
    if (known)
        return known;
    LLVMTypeRef limbs[] = {limb, limb, limb, limb, limb};
    LLVMTypeRef result = tuple_type(w, limbs, step.flag ? 3 : 2);
    LLVMTypeRef wide = integer_type(w, 2 * (uint64_t)bits);
    struct helper helper = begin_helper(w, name, LLVMFunctionType(result, limbs, step.carry ? 5 : 4, false));
    step.x = join_limbs(w, helper.function, 0, wide);
    step.y = join_limbs(w, helper.function, 2, wide);
    step.carry = step.carry ? LLVMGetParam(helper.function, 4) : NULL;
    LLVMValueRef parts[3] = {0};
    LLVMValueRef whole = take_step(w, step, &parts[2]);
    parts[0] = fit(w, whole, limb);
    parts[1] = fit(w, LLVMBuildLShr(w->builder, whole, LLVMConstInt(wide, bits, false), ""), limb);
    parts[2] = step.flag ? fit(w, parts[2], limb) : NULL;
    return end_helper(w, helper, pack_values(w, result, &(LLVMValueRef *){parts}));
}

/* A glued run follows the operands of all its members, so the first of two can write both. */
static void write_pair(struct writer *w, struct step step, node_id low, node_id high)
{
    value glue = node_at(w->f, high)->next_result;
    step.flag = node_at(w->f, glue)->first_use ? step.flag : NULL;
    LLVMValueRef arguments[] = {step.x, written_operand(w, high, 0), step.y, written_operand(w, high, 1),
                                step.carry ? fit(w, step.carry, LLVMTypeOf(step.x)) : NULL};
    LLVMValueRef call = call_function(w, pair_helper(w, step), arguments, step.carry ? 5 : 4);
    set_value(w, low, LLVMBuildExtractValue(w->builder, call, 0, ""));
    set_value(w, high, LLVMBuildExtractValue(w->builder, call, 1, ""));
    if (step.flag)
        set_value(w, glue, LLVMBuildExtractValue(w->builder, call, 2, ""));
}

/* The next node of the run, if the two are better written as one; or 0. */
static node_id partner(struct writer *w, node_id node)
{
    type_id type = value_type(w->f, node);
    node_id next = type <= WIDEST_PAIRED_LIMB && w->target && type == w->target->widest ? glued_after(w->f, node) : 0;
    return next && value_type(w->f, next) == type ? next : 0;
}

void write_carry(struct writer *w, node_id node)
{
    const struct node *n = node_at(w->f, node);
    value out = n->next_result;
    if (w->values[node].llvm)
        return;
    struct step step = {.adds = n->op == OP_ADDC || n->op == OP_ADDE || n->op == OP_ADD_CARRY,
                        .x = written_operand(w, node, 0),
                        .y = written_operand(w, node, 1)};
    if (n->operand_count == 3) {
        value in = operand(w->f, node, 2);
        step.carry = w->values[in].condition ? w->values[in].condition : written(w, in);
    }
    if (node_at(w->f, out)->first_use)
        step.flag = written_type(w, value_type(w->f, out) == TYPE_GLUE ? node : out);
    if (partner(w, node)) {
        write_pair(w, step, node, partner(w, node));
        return;
    }
    LLVMValueRef carry = NULL;
    set_value(w, node, take_step(w, step, &carry));
    if (carry && step.carry)
        set_value(w, out, carry);
    else if (carry)
        set_truth(w, out, carry, false);
}
