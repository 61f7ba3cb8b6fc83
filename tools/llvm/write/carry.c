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

/* With a carry in, it is two halves. The code generators know them for one only if their flags are joined as i1. */
static LLVMValueRef take_step(struct writer *w, struct step step, LLVMValueRef *carry)
{
    LLVMValueRef result = half_step(w, step.adds, step.x, step.y, step.flag ? carry : NULL);
    if (!step.carry)
        return result;
    LLVMValueRef second = NULL;
    result = half_step(w, step.adds, result, fit(w, step.carry, LLVMTypeOf(result)), step.flag ? &second : NULL);
    if (step.flag)
        *carry = LLVMBuildOr(w->builder, *carry, second, "");
    return result;
}

/* The machine's add with carry, or subtract with borrow: (x, y, carry) to (result, carry). */
static LLVMValueRef step_helper(struct writer *w, struct step step)
{
    LLVMTypeRef limb = LLVMTypeOf(step.x);
    const char *name = scratch_format(w->context, "lgl.%s.i%u", step.adds ? "adc" : "sbb", LLVMGetIntTypeWidth(limb));
    LLVMValueRef known = find_helper(w, name);
    if (known)
        return known;
    LLVMTypeRef limbs[] = {limb, limb, limb};
    LLVMTypeRef result = tuple_type(w, limbs, 2);
    struct helper helper = begin_helper(w, name, LLVMFunctionType(result, limbs, 3, false));
    step.x = LLVMGetParam(helper.function, 0);
    step.y = LLVMGetParam(helper.function, 1);
    step.carry = LLVMGetParam(helper.function, 2);
    LLVMValueRef parts[2];
    parts[0] = take_step(w, step, &parts[1]);
    parts[1] = fit(w, parts[1], limb);
    return end_helper(w, helper, pack_values(w, result, &(LLVMValueRef *){parts}));
}

static void write_whole_step(struct writer *w, struct step step, node_id node)
{
    LLVMValueRef arguments[] = {step.x, step.y, fit(w, step.carry, LLVMTypeOf(step.x))};
    LLVMValueRef call = call_function(w, step_helper(w, step), arguments, 3);
    set_value(w, node, LLVMBuildExtractValue(w->builder, call, 0, ""));
    set_value(w, node_at(w->f, node)->next_result, fit(w, LLVMBuildExtractValue(w->builder, call, 1, ""), step.flag));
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

/* Whether some use surely needs every bit of the value, looking up to `steps` additions further on. */
static bool is_read_whole(const lgl_function *f, value v, uint32_t steps)
{
    FOR_EACH_USE (f, u, v) {
        node_id id = use_at(f, u)->user;
        const struct node *user = node_at(f, id);
        bool passes_on = user->op == OP_ADD || user->op == OP_ADDE || user->op == OP_SUB || user->op == OP_SUBE;
        if (user->op == OP_STORE ? !(union access){.detail = user->detail}.narrow
                                 : user->op == OP_CALL || user->op == OP_RET || user->op == OP_BR)
            return true;
        if (passes_on && steps && is_read_whole(f, id, steps - 1))
            return true;
    }
    return false;
}

/* LLVM 22 for AVR cuts an add with carry to the byte that is needed, and then takes one of a constant for a subtract
 * with borrow, though the carry came from an add. A carry in is added as a pair whose high half is the constant 0. */
static bool would_be_miscompiled(const lgl_function *f, node_id low, node_id high)
{
    enum { MOST_STEPS = 2 };
    bool has_constant =
        node_at(f, operand(f, high, 0))->op == OP_CONST || node_at(f, operand(f, high, 1))->op == OP_CONST;
    return node_at(f, high)->op == OP_ADDE && (has_constant || node_at(f, low)->op == OP_ADDE) &&
           !node_at(f, node_at(f, high)->next_result)->first_use && !is_read_whole(f, high, MOST_STEPS);
}

/* The next node of the run, if the two are better written as one; or 0. */
static node_id partner(struct writer *w, node_id node)
{
    type_id type = value_type(w->f, node);
    node_id next = type <= WIDEST_PAIRED_LIMB && w->target && type == w->target->widest ? glued_after(w->f, node) : 0;
    return next && value_type(w->f, next) == type && !would_be_miscompiled(w->f, node, next) ? next : 0;
}

static bool is_no_carry(LLVMValueRef carry)
{
    return LLVMIsAConstantInt(carry) && LLVMIsNull(carry);
}

/* The step that gives this one its borrow, if that starts the chain; or 0. */
static node_id first_of_two(const struct writer *w, node_id node)
{
    node_id first = node_of(w->f, operand(w->f, node, 2));
    const struct node *n = node_at(w->f, first);
    if (n->type != value_type(w->f, node) || (n->op != OP_SUBC && n->op != OP_SUB_BORROW) ||
        first == operand(w->f, node, 2))
        return 0;
    return n->op == OP_SUBC || is_no_carry(w->values[operand(w->f, first, 2)].llvm) ? first : 0;
}

static bool has_flipped_sign(struct writer *w, value v)
{
    const struct node *mask = node_at(w->f, v)->op == OP_XOR ? node_at(w->f, operand(w->f, v, 1)) : NULL;
    uint32_t bits = type_at(w->context, value_type(w->f, v))->bits;
    return mask && mask->op == OP_CONST && bits <= 64 && mask->bits == (uint64_t)1 << (bits - 1);
}

/* The machine's subtract and subtract with borrow, read as a signed compare: (x low, x high, y low, y high) to less. */
static LLVMValueRef signed_pair_helper(struct writer *w, LLVMTypeRef limb)
{
    unsigned bits = LLVMGetIntTypeWidth(limb);
    const char *name = scratch_format(w->context, "lgl.sub.less.2xi%u", bits);
    LLVMValueRef known = find_helper(w, name);
    if (known)
        return known;
    LLVMTypeRef limbs[] = {limb, limb, limb, limb};
    LLVMTypeRef wide = integer_type(w, 2 * (uint64_t)bits);
    struct helper helper = begin_helper(w, name, LLVMFunctionType(limb, limbs, 4, false));
    LLVMValueRef x = join_limbs(w, helper.function, 0, wide);
    LLVMValueRef y = join_limbs(w, helper.function, 2, wide);
    return end_helper(w, helper, fit(w, LLVMBuildICmp(w->builder, LLVMIntSLT, x, y, ""), limb));
}

/* The last step of a signed compare, which the rules make unsigned by flipping the signs. */
static bool ends_signed_compare(struct writer *w, node_id node)
{
    return !value_is_needed(w->f, node) &&
           (has_flipped_sign(w, operand(w->f, node, 0)) || has_flipped_sign(w, operand(w->f, node, 1)));
}

/* `arguments` has the low halves. LLVM folds the signs back. */
static void write_signed_compare(struct writer *w, struct step step, node_id node, LLVMValueRef *arguments)
{
    LLVMTypeRef limb = LLVMTypeOf(step.x);
    LLVMValueRef sign = LLVMConstInt(limb, (uint64_t)1 << (LLVMGetIntTypeWidth(limb) - 1), false);
    arguments[1] = LLVMBuildXor(w->builder, step.x, sign, "");
    arguments[3] = LLVMBuildXor(w->builder, step.y, sign, "");
    LLVMValueRef less = call_function(w, signed_pair_helper(w, limb), arguments, 4);
    set_value(w, node, LLVMGetPoison(limb));
    set_value(w, node_at(w->f, node)->next_result, fit(w, less, step.flag));
}

/* LLVM finds the borrow flag for neither a last step nor a signed one, unless it sees a step before as well. If that is
 * the first, it has been written already, and the code generator shares it. Else 0 less the borrow stands in for it. */
static bool write_last_borrow(struct writer *w, struct step step, node_id node)
{
    if (step.adds || !step.carry || !w->target || value_type(w->f, node) != w->target->widest ||
        w->target->shorter_in_vectors[OP_SUB])
        return false;
    node_id first = first_of_two(w, node);
    LLVMTypeRef limb = LLVMTypeOf(step.x);
    if (step.flag ? !ends_signed_compare(w, node) || (!first && node_at(w->f, node)->op == OP_SUBE) : !first)
        return false;
    LLVMValueRef arguments[] = {first ? written_operand(w, first, 0) : LLVMConstNull(limb), step.x,
                                first ? written_operand(w, first, 1) : fit(w, step.carry, limb), step.y};
    step.carry = NULL;
    if (step.flag)
        write_signed_compare(w, step, node, arguments);
    else
        set_value(w, node,
                  LLVMBuildExtractValue(w->builder, call_function(w, pair_helper(w, step), arguments, 4), 1, ""));
    return true;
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
        step.carry = is_no_carry(step.carry) ? NULL : step.carry;
    }
    if (node_at(w->f, out)->first_use)
        step.flag = written_type(w, value_type(w->f, out) == TYPE_GLUE ? node : out);
    if (partner(w, node)) {
        write_pair(w, step, node, partner(w, node));
        return;
    }
    if (write_last_borrow(w, step, node))
        return;
    if (step.carry && step.flag && LLVMGetTypeKind(step.flag) == LLVMIntegerTypeKind) {
        write_whole_step(w, step, node);
        return;
    }
    LLVMValueRef carry = NULL;
    set_value(w, node, take_step(w, step, &carry));
    if (carry)
        set_truth(w, out, carry, false);
}
