/* Lanes and shuffles. A scalar that is wider than its lane is cut going in, and extended coming out. */
#include "tools/llvm/write/regroup.h"

static LLVMValueRef lane_number(struct writer *w, uint32_t lane)
{
    LLVMTypeRef type = integer_type(w, 32);
    return lane == UNDEFINED_LANE ? LLVMGetPoison(type) : LLVMConstInt(type, lane, false);
}

/* LLVM would fold an address into a constant vector, and so convert it straight to a type that no register has. */
static LLVMValueRef as_lane(struct writer *w, LLVMValueRef scalar, LLVMTypeRef lane)
{
    return fit(w, LLVMIsAConstantExpr(scalar) ? LLVMBuildFreeze(w->builder, scalar, "") : scalar, lane);
}

/* The constant lanes make a constant, and the others are inserted into it. */
static LLVMValueRef write_build(struct writer *w, node_id node)
{
    uint32_t count = node_at(w->f, node)->operand_count;
    LLVMTypeRef lane = LLVMGetElementType(written_type(w, node));
    LLVMValueRef *lanes = written_operands(w, node, 0, count);
    LLVMValueRef *constants = SCRATCH(w->context, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++) {
        if (LLVMIsUndef(lanes[i]))
            lanes[i] = LLVMGetUndef(lane);
        else if (i && operand(w->f, node, i) == operand(w->f, node, i - 1))
            lanes[i] = lanes[i - 1];
        else
            lanes[i] = as_lane(w, lanes[i], lane);
        constants[i] = LLVMIsConstant(lanes[i]) ? lanes[i] : LLVMGetPoison(lane);
    }
    LLVMValueRef vector = LLVMConstVector(constants, count);
    for (uint32_t i = 0; i < count; i++)
        if (!LLVMIsConstant(lanes[i]))
            vector = LLVMBuildInsertElement(w->builder, vector, lanes[i], lane_number(w, i), "");
    return vector;
}

static LLVMValueRef write_extract(struct writer *w, node_id node, LLVMValueRef index)
{
    return fit(w, LLVMBuildExtractElement(w->builder, written_operand(w, node, 0), index, ""), written_type(w, node));
}

static LLVMValueRef write_insert(struct writer *w, node_id node, LLVMValueRef index)
{
    LLVMValueRef lane = as_lane(w, written_operand(w, node, 1), LLVMGetElementType(written_type(w, node)));
    return LLVMBuildInsertElement(w->builder, written_operand(w, node, 0), lane, index, "");
}

static LLVMValueRef write_shuffle(struct writer *w, node_id node)
{
    uint32_t count = type_at(w->context, value_type(w->f, node))->lanes;
    LLVMValueRef *mask = SCRATCH(w->context, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = lane_number(w, shuffle_mask(w->f, node)[i]);
    return LLVMBuildShuffleVector(w->builder, written_operand(w, node, 0), written_operand(w, node, 1),
                                  LLVMConstVector(mask, count), "");
}

/* The machine's own intrinsic for two vectors, if the description names one that has their types. LLVM does not always
 * find the instruction again in plain code. */
static bool write_own_intrinsic(struct writer *w, node_id node)
{
    const struct node *n = node_at(w->f, node);
    if (!w->target || n->operand_count != 2 || op_is(n->op, TRAIT_CHAINED) || !type_at(w->context, n->type)->lanes)
        return false;
    const struct spelling *own = target_spelling(w->target, n->op, value_type(w->f, operand(w->f, node, 0)));
    unsigned id = own && !own->constraints ? intrinsic_id(own->text) : 0;
    if (!id || LLVMIntrinsicIsOverloaded(id))
        return false;
    LLVMValueRef *in = written_operands(w, node, 0, 2);
    LLVMTypeRef type =
        LLVMFunctionType(written_type(w, node), (LLVMTypeRef[]){LLVMTypeOf(in[0]), LLVMTypeOf(in[1])}, 2, false);
    if (LLVMIntrinsicGetType(w->bridge->llvm, id, NULL, 0) != type)
        return false;
    set_value(w, node, call_intrinsic(w, own->text, NULL, 0, in, 2));
    return true;
}

static LLVMValueRef masked_arm(struct writer *w, LLVMValueRef arm, LLVMValueRef mask)
{
    arm = LLVMIsConstant(arm) ? arm : LLVMBuildFreeze(w->builder, arm, "");
    return LLVMBuildAnd(w->builder, LLVMBuildBitCast(w->builder, arm, LLVMTypeOf(mask), ""), mask, "");
}

/* LLVM forgets that a resized mask is one, and would test it again. In bits it finds the machine's select. */
static bool write_select_by_bits(struct writer *w, node_id node)
{
    value mask = operand(w->f, node, 0);
    const struct type *condition = type_at(w->context, value_type(w->f, mask));
    bool is_resized = false;
    if (!condition->lanes || condition->bits != type_at(w->context, value_type(w->f, node))->bits ||
        !is_lane_mask(w, mask, &is_resized) || !is_resized)
        return false;
    LLVMValueRef *in = written_operands(w, node, 0, 3);
    LLVMValueRef chosen = masked_arm(w, in[1], in[0]);
    chosen = LLVMBuildOr(w->builder, chosen, masked_arm(w, in[2], LLVMBuildNot(w->builder, in[0], "")), "");
    set_value(w, node, LLVMBuildBitCast(w->builder, chosen, written_type(w, node), ""));
    return true;
}

bool write_vector_operation(struct writer *w, node_id node)
{
    const struct node *n = node_at(w->f, node);
    switch (n->op) {
    case OP_BUILD: set_value(w, node, write_build(w, node)); break;
    case OP_EXTRACT: set_value(w, node, write_extract(w, node, lane_number(w, n->detail))); break;
    case OP_EXTRACT_AT: set_value(w, node, write_extract(w, node, written_operand(w, node, 1))); break;
    case OP_INSERT: set_value(w, node, write_insert(w, node, lane_number(w, n->detail))); break;
    case OP_INSERT_AT: set_value(w, node, write_insert(w, node, written_operand(w, node, 2))); break;
    case OP_SHUFFLE: set_value(w, node, write_shuffle(w, node)); break;
    case OP_SELECT: return write_select_by_bits(w, node);
    default: return write_own_intrinsic(w, node) || write_vector_helper(w, node);
    }
    return true;
}
