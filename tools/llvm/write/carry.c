/* Carries. LLVM IR has no flag, so they are spelled in the forms that its code generators turn back into one. */
#include "tools/llvm/write/long_compare.h"

#include <string.h>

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

static LLVMValueRef call_step(struct writer *w, struct step step)
{
    LLVMValueRef arguments[] = {step.x, step.y, fit(w, step.carry, LLVMTypeOf(step.x))};
    return call_function(w, step_helper(w, step), arguments, 3);
}

static void write_whole_step(struct writer *w, struct step step, node_id node)
{
    LLVMValueRef call = call_step(w, step);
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

static LLVMValueRef unflipped(struct writer *w, value v)
{
    if (has_flipped_sign(w, v))
        return written_operand(w, v, 0);
    LLVMTypeRef limb = written_type(w, v);
    return LLVMBuildXor(w->builder, written(w, v),
                        LLVMConstInt(limb, (uint64_t)1 << (LLVMGetIntTypeWidth(limb) - 1), false), "");
}

/* LLVM finds the borrow flag for a signed step only if it sees a step before as well. If that is the first, it has been
 * written already, and the code generator shares it. Else 0 less the borrow stands in for it. */
static bool write_signed_compare(struct writer *w, struct step step, node_id node)
{
    node_id first = first_of_two(w, node);
    if (!ends_signed_compare(w, node) || (!first && (node_at(w->f, node)->op == OP_SUBE)))
        return false;
    LLVMTypeRef limb = LLVMTypeOf(step.x);
    LLVMValueRef arguments[] = {first ? written_operand(w, first, 0) : LLVMConstNull(limb), NULL,
                                first ? written_operand(w, first, 1) : fit(w, step.carry, limb), NULL};
    arguments[1] = unflipped(w, operand(w->f, node, 0));
    arguments[3] = unflipped(w, operand(w->f, node, 1));
    LLVMValueRef less = call_function(w, signed_pair_helper(w, limb), arguments, 4);
    set_value(w, node, LLVMGetPoison(limb));
    set_value(w, node_at(w->f, node)->next_result, fit(w, less, step.flag));
    return true;
}

/* LLVM takes two halves for a subtract with borrow only while their borrow out is used. So a last step adds a zero that
 * is made from it, in a way that LLVM sees through only after it has joined them. GlobalISel has no such multiply, so
 * this is for s390x alone, which has no GlobalISel. */
static LLVMValueRef last_borrow_helper(struct writer *w, struct step step)
{
    LLVMTypeRef limb = LLVMTypeOf(step.x);
    const char *name = scratch_format(w->context, "lgl.sbb.last.i%u", LLVMGetIntTypeWidth(limb));
    LLVMValueRef known = find_helper(w, name);
    if (known)
        return known;
    struct helper helper = begin_helper(w, name, LLVMFunctionType(limb, (LLVMTypeRef[]){limb, limb, limb}, 3, false));
    LLVMValueRef borrow, one = LLVMConstInt(limb, 1, false), in[3];
    LLVMGetParams(helper.function, in);
    LLVMValueRef result = take_step(w, (struct step){false, in[0], in[1], in[2], limb}, &borrow);
    LLVMValueRef factors[] = {fit(w, borrow, limb), one, LLVMConstNull(integer_type(w, 32))};
    LLVMValueRef none = LLVMBuildLShr(w->builder, call_intrinsic(w, "llvm.umul.fix", &limb, 1, factors, 3), one, "");
    return end_helper(w, helper, LLVMBuildOr(w->builder, result, none, ""));
}

/* Elsewhere, the last of two steps is written again with the first, which the code generator shares. */
static bool write_second_borrow(struct writer *w, struct step step, node_id node)
{
    node_id first = first_of_two(w, node);
    if (!first)
        return false;
    LLVMValueRef arguments[] = {written_operand(w, first, 0), step.x, written_operand(w, first, 1), step.y};
    step.carry = NULL;
    set_value(w, node, LLVMBuildExtractValue(w->builder, call_function(w, pair_helper(w, step), arguments, 4), 1, ""));
    return true;
}

static bool is_for_s390x(const struct writer *w)
{
    return w->target->triple && !strncmp(w->target->triple, "s390x", strlen("s390x"));
}

static bool write_last_borrow(struct writer *w, struct step step, node_id node)
{
    if (step.adds || !step.carry || !w->target || value_type(w->f, node) != w->target->widest)
        return false;
    if (step.flag)
        return write_signed_compare(w, step, node);
    if (!is_for_s390x(w))
        return write_second_borrow(w, step, node);
    if (LLVMIsNull(step.x) && LLVMIsNull(step.y))
        return false;
    LLVMValueRef arguments[] = {step.x, step.y, fit(w, step.carry, LLVMTypeOf(step.x))};
    set_value(w, node, call_function(w, last_borrow_helper(w, step), arguments, 3));
    return true;
}

/* The step that takes this one's borrow, if nothing else is wanted of either; or 0. */
static node_id next_of_compare(const lgl_function *f, node_id node)
{
    value out = node_at(f, node)->next_result;
    if (node_at(f, node)->first_use || !node_at(f, out)->first_use || use_at(f, node_at(f, out)->first_use)->next)
        return 0;
    node_id next = use_at(f, node_at(f, out)->first_use)->user;
    const struct node *n = node_at(f, next);
    bool is_step = (n->op == OP_SUBE || n->op == OP_SUB_BORROW) && operand(f, next, 2) == out;
    return is_step && !n->first_use && n->type == value_type(f, node) && n->block == node_at(f, node)->block ? next : 0;
}

/* The highest limbs of a long compare nearly always decide it, unless one is a constant. Its steps are then put off
 * until the last. */
static bool put_off_long_compare(struct writer *w, node_id first)
{
    if (!may_answer_early(w))
        return false;
    uint64_t limb_bits = type_at(w->context, value_type(w->f, first))->bits, bits = limb_bits;
    node_id last = first;
    for (node_id next; (next = next_of_compare(w->f, last)); last = next)
        bits += limb_bits;
    if (last == first || bits < w->target->early_compare_bits ||
        node_at(w->f, operand(w->f, last, 0))->op == OP_CONST || node_at(w->f, operand(w->f, last, 1))->op == OP_CONST)
        return false;
    for (node_id step = first; step != last; step = next_of_compare(w->f, step))
        set_value(w, step, LLVMGetPoison(written_type(w, step)));
    return true;
}

static bool was_put_off(const struct writer *w, value borrow)
{
    return node_at(w->f, borrow)->block != NO_BLOCK && !w->values[borrow].llvm && !w->values[borrow].condition;
}

/* The borrow that the steps before `last` give it. */
static LLVMValueRef write_steps_before(struct writer *w, node_id last)
{
    node_id first = last;
    while (node_at(w->f, first)->operand_count == 3 && was_put_off(w, operand(w->f, first, 2)))
        first = node_of(w->f, operand(w->f, first, 2));
    LLVMTypeRef limb = written_type(w, last);
    LLVMValueRef borrow = NULL;
    for (node_id node = first; node != last; node = next_of_compare(w->f, node)) {
        struct step step = {false, written_operand(w, node, 0), written_operand(w, node, 1), borrow, limb};
        if (borrow)
            borrow = LLVMBuildExtractValue(w->builder, call_step(w, step), 1, "");
        else
            take_step(w, step, &borrow);
    }
    return borrow;
}

static void write_long_compare(struct writer *w, node_id last)
{
    bool is_signed = has_flipped_sign(w, operand(w->f, last, 0)) && has_flipped_sign(w, operand(w->f, last, 1));
    LLVMValueRef top[2];
    for (uint32_t k = 0; k < 2; k++)
        top[k] = is_signed ? unflipped(w, operand(w->f, last, k)) : written_operand(w, last, k);
    struct early_answer early = answer_if_limbs_differ(w, is_signed ? LLVMIntSLT : LLVMIntULT, top[0], top[1]);
    LLVMValueRef less = join_answers(w, early, write_steps_before(w, last));
    value out = node_at(w->f, last)->next_result;
    set_value(w, last, LLVMGetPoison(LLVMTypeOf(less)));
    set_value(w, out, value_type(w->f, out) == TYPE_GLUE ? less : fit(w, less, written_type(w, out)));
}

static bool is_carry_out(const struct writer *w, value v)
{
    enum op op = node_at(w->f, node_of(w->f, v))->op;
    return (op == OP_UADDO || op == OP_USUBO) && node_of(w->f, v) != v;
}

/* The source's own add with carry is two halves too, and their flags must be joined as i1 again. */
bool write_joined_carries(struct writer *w, node_id node)
{
    if (!w->target || !is_carry_out(w, operand(w->f, node, 0)) || !is_carry_out(w, operand(w->f, node, 1)))
        return false;
    LLVMTypeRef type = written_type(w, node), bit = integer_type(w, 1);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return false;
    const char *name = scratch_format(w->context, "lgl.or.carries.i%u", LLVMGetIntTypeWidth(type));
    LLVMValueRef function = find_helper(w, name);
    if (!function) {
        struct helper helper = begin_helper(w, name, LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, 2, false));
        LLVMValueRef first = fit(w, LLVMGetParam(helper.function, 0), bit);
        LLVMValueRef either = LLVMBuildOr(w->builder, first, fit(w, LLVMGetParam(helper.function, 1), bit), "");
        function = end_helper(w, helper, fit(w, either, type));
    }
    set_value(w, node, call_function(w, function, written_operands(w, node, 0, 2), 2));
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
        if (was_put_off(w, in)) {
            write_long_compare(w, node);
            return;
        }
        step.carry = w->values[in].condition ? w->values[in].condition : written(w, in);
        step.carry = is_no_carry(step.carry) ? NULL : step.carry;
    }
    if (!step.adds && !step.carry && put_off_long_compare(w, node))
        return;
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
