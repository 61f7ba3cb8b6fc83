/* Arithmetic, compares and casts, each in the few types that a legal module may name. */
#include "tools/llvm/write/long_compare.h"

/* LLVM's builder gives back a constant where it can fold, and the operand for a cast that changes nothing. */
static void finish(struct writer *w, node_id node, LLVMValueRef result)
{
    set_value(w, node, result);
    if (!LLVMIsAInstruction(result) || result == w->values[operand(w->f, node, 0)].llvm)
        return;
    set_flags(result, node_at(w->f, node)->flags);
    inherit_metadata(w, result);
}

static LLVMValueRef write_instruction(struct writer *w, node_id node, LLVMOpcode opcode)
{
    uint32_t first = op_is(node_at(w->f, node)->op, TRAIT_CHAINED);
    LLVMValueRef x = written_operand(w, node, first);
    if (node_at(w->f, node)->operand_count == 1)
        return LLVMBuildCast(w->builder, opcode, x, written_type(w, node), "");
    LLVMValueRef y = written_operand(w, node, first + 1);
    return LLVMBuildBinOp(w->builder, opcode, x,
                          op_is(node_at(w->f, node)->op, TRAIT_SHIFTS) ? fit(w, y, LLVMTypeOf(x)) : y, "");
}

static void write_compare(struct writer *w, node_id node)
{
    const struct node *n = node_at(w->f, node);
    LLVMValueRef x = written_operand(w, node, 0);
    LLVMValueRef y = written_operand(w, node, 1);
    LLVMValueRef condition = n->op == OP_ICMP || n->op == OP_ICMP_MASK
                                 ? LLVMBuildICmp(w->builder, predicate_for_test(n->detail), x, y, "")
                                 : LLVMBuildFCmp(w->builder, (LLVMRealPredicate)n->detail, x, y, "");
    set_flags(condition, n->flags);
    set_truth(w, node, condition, n->op == OP_ICMP_MASK || n->op == OP_FCMP_MASK);
}

static LLVMValueRef write_select(struct writer *w, node_id node)
{
    LLVMValueRef condition = written_condition(w, operand(w->f, node, 0));
    return LLVMBuildSelect(w->builder, condition, written_operand(w, node, 1), written_operand(w, node, 2), "");
}

static LLVMValueRef write_sext_low(struct writer *w, node_id node)
{
    uint32_t bits = type_at(w->context, value_type(w->f, node))->bits;
    LLVMValueRef spare = LLVMConstInt(integer_type(w, bits), bits - node_at(w->f, node)->detail, false);
    spare = splat(w, written_type(w, node), spare);
    return LLVMBuildAShr(w->builder, LLVMBuildShl(w->builder, written_operand(w, node, 0), spare, ""), spare, "");
}

/* The integers as wide as a float, or as the floats in a vector. */
static LLVMTypeRef bits_type(struct writer *w, value v)
{
    return shaped_like(written_type(w, v), integer_type(w, type_at(w->context, value_type(w->f, v))->bits));
}

static LLVMValueRef write_to_bits(struct writer *w, node_id node)
{
    value x = operand(w->f, node, 0);
    return fit(w, LLVMBuildBitCast(w->builder, written(w, x), bits_type(w, x), ""), written_type(w, node));
}

static LLVMValueRef write_from_bits(struct writer *w, node_id node)
{
    LLVMValueRef bits = fit(w, written_operand(w, node, 0), bits_type(w, node));
    return LLVMBuildBitCast(w->builder, bits, written_type(w, node), "");
}

static LLVMValueRef write_ptradd(struct writer *w, node_id node)
{
    LLVMValueRef offset = written_operand(w, node, 1);
    LLVMGEPNoWrapFlags flags = node_at(w->f, node)->flags & FLAG_INBOUNDS ? LLVMGEPFlagInBounds : 0;
    return LLVMBuildGEPWithNoWrapFlags(w->builder, integer_type(w, 8), written_operand(w, node, 0), &offset, 1, "",
                                       flags);
}

static LLVMValueRef write_high_product(struct writer *w, node_id node)
{
    LLVMValueRef helper = high_product_helper(w, value_type(w->f, node), node_at(w->f, node)->op == OP_SMULH);
    return call_function(w, helper, written_operands(w, node, 0, 2), 2);
}

/* The node that gives the other half of the same scalar product, if it is soon found; or 0. */
static node_id other_half(const struct writer *w, node_id id)
{
    enum { MOST_USERS_TRIED = 64 };
    const struct node *node = node_at(w->f, id);
    uint32_t tried = 0;
    FOR_EACH_USE (w->f, u, operand(w->f, id, 0)) {
        node_id user = use_at(w->f, u)->user;
        enum op op = node_at(w->f, user)->op;
        if (tried++ == MOST_USERS_TRIED)
            break;
        if ((node->op == OP_MUL ? op == OP_UMULH || op == OP_SMULH : op == OP_MUL) && !w->values[user].llvm &&
            node_at(w->f, user)->block == node->block && operand(w->f, user, 0) == operand(w->f, id, 0) &&
            operand(w->f, user, 1) == operand(w->f, id, 1))
            return user;
    }
    return 0;
}

/* The machine's widening multiply: (x, y) to (low, high). */
static LLVMValueRef whole_product_helper(struct writer *w, LLVMTypeRef limb, bool is_signed)
{
    unsigned bits = LLVMGetIntTypeWidth(limb);
    const char *name = scratch_format(w->context, "lgl.%cmul.wide.i%u", is_signed ? 's' : 'u', bits);
    LLVMValueRef known = find_helper(w, name);
    if (known)
        return known;
    LLVMTypeRef limbs[] = {limb, limb};
    LLVMTypeRef result = tuple_type(w, limbs, 2);
    LLVMTypeRef wide = integer_type(w, 2 * (uint64_t)bits);
    struct helper helper = begin_helper(w, name, LLVMFunctionType(result, limbs, 2, false));
    LLVMValueRef x = LLVMBuildIntCast2(w->builder, LLVMGetParam(helper.function, 0), wide, is_signed, "");
    LLVMValueRef y = LLVMBuildIntCast2(w->builder, LLVMGetParam(helper.function, 1), wide, is_signed, "");
    LLVMValueRef product = LLVMBuildMul(w->builder, x, y, "");
    LLVMValueRef halves[] = {fit(w, product, limb), NULL};
    halves[1] = fit(w, LLVMBuildLShr(w->builder, product, LLVMConstInt(wide, bits, false), ""), limb);
    return end_helper(w, helper, pack_values(w, result, &(LLVMValueRef *){halves}));
}

/* Not every code generator sees that two halves are one instruction, so the first of them writes both. */
static bool write_whole_product(struct writer *w, node_id node)
{
    if (w->values[node].llvm)
        return true;
    node_id other = type_at(w->context, value_type(w->f, node))->lanes ? 0 : other_half(w, node);
    if (!other)
        return false;
    bool is_low = node_at(w->f, node)->op == OP_MUL;
    bool is_signed = node_at(w->f, is_low ? other : node)->op == OP_SMULH;
    LLVMValueRef helper = whole_product_helper(w, written_type(w, node), is_signed);
    LLVMValueRef call = call_function(w, helper, written_operands(w, node, 0, 2), 2);
    set_value(w, is_low ? node : other, LLVMBuildExtractValue(w->builder, call, 0, ""));
    set_value(w, is_low ? other : node, LLVMBuildExtractValue(w->builder, call, 1, ""));
    return true;
}

/* NULL for an operation with other than one plain result. */
static LLVMValueRef write_simple(struct writer *w, node_id node, enum op op)
{
    switch (op) {
    case OP_SELECT: return write_select(w, node);
    case OP_PTRADD: return write_ptradd(w, node);
    case OP_SEXT_LOW: return write_sext_low(w, node);
    case OP_TO_BITS: return write_to_bits(w, node);
    case OP_FROM_BITS: return write_from_bits(w, node);
    case OP_UMULH:
    case OP_SMULH: return write_high_product(w, node);
    case OP_FNEG: return LLVMBuildFNeg(w->builder, written_operand(w, node, 0), "");
    case OP_FREEZE: return LLVMBuildFreeze(w->builder, written_operand(w, node, 0), "");
    default: return opcode_for_op(op) ? write_instruction(w, node, opcode_for_op(op)) : NULL;
    }
}

bool write_arithmetic(struct writer *w, node_id node)
{
    enum op op = node_at(w->f, node)->op;
    switch (op_table[op].shape) {
    case SHAPE_CARRY:
    case SHAPE_GLUE_START:
    case SHAPE_GLUE_NEXT: write_carry(w, node); return true;
    default: break;
    }
    if (op_table[op].detail == DETAIL_INT_TEST || op_table[op].detail == DETAIL_FLOAT_TEST) {
        if (!write_long_equality(w, node))
            write_compare(w, node);
        return true;
    }
    if ((op == OP_MUL || op == OP_UMULH || op == OP_SMULH) && write_whole_product(w, node))
        return true;
    if (op == OP_OR && write_joined_carries(w, node))
        return true;
    LLVMValueRef result = write_simple(w, node, op);
    if (result)
        finish(w, node, result);
    return result;
}
