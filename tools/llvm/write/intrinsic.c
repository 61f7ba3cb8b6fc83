/* Operations that LLVM spells as intrinsics. */
#include "tools/llvm/write/writer.h"

enum { MOST_ARGUMENTS = 4, MOST_OVERLOADS = 2 };

LLVMValueRef call_function(struct writer *w, LLVMValueRef function, LLVMValueRef *arguments, unsigned count)
{
    return LLVMBuildCall2(w->builder, function_type_of(function), function, arguments, count, "");
}

LLVMValueRef call_intrinsic(struct writer *w, const char *name, LLVMTypeRef *overloads, unsigned overload_count,
                            LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(w->bridge->module, intrinsic_id(name), overloads, overload_count);
    return call_function(w, function, arguments, count);
}

static bool is_mask_operand(enum op op, uint32_t index)
{
    return index == 1 && (op == OP_COMPRESS || op == OP_LAST_ACTIVE ||
                          (op_table[op].op_class == CLASS_MEMORY && op_is(op, TRAIT_DERIVED)));
}

/* What leaves a float sum or product as it is. */
static LLVMValueRef neutral_start(struct writer *w, node_id node)
{
    return LLVMConstReal(written_type(w, node), node_at(w->f, node)->detail == OP_FADD ? -0.0 : 1.0);
}

static bool is_splat(struct writer *w, value v)
{
    const struct node *node = node_at(w->f, v);
    for (uint32_t i = 1; node->op == OP_BUILD && i < node->operand_count; i++)
        if (operand(w->f, v, i) != operand(w->f, v, 0))
            return false;
    return node->op == OP_BUILD || node->op == OP_CONST || node->op == OP_UNDEF;
}

LLVMValueRef only_exponent(struct writer *w, value exponent)
{
    if (!type_at(w->context, value_type(w->f, exponent))->lanes)
        return written(w, exponent);
    if (!is_splat(w, exponent))
        fail(w->context, LGL_ERROR_UNSUPPORTED, "LLVM IR cannot spell a 'powi' whose lanes have different exponents");
    return LLVMBuildExtractElement(w->builder, written(w, exponent), LLVMConstNull(integer_type(w, 32)), "");
}

static unsigned gather_arguments(struct writer *w, node_id node, enum form form, LLVMValueRef *arguments)
{
    const struct node *n = node_at(w->f, node);
    uint32_t first = op_is(n->op, TRAIT_CHAINED);
    unsigned count = 0;
    if (n->op == OP_REDUCE && (n->detail == OP_FADD || n->detail == OP_FMUL))
        arguments[count++] = neutral_start(w, node);
    for (uint32_t i = 0; first + i < n->operand_count; i++) {
        uint32_t index = form == FORM_STORE ? (i + 2) % 3 : i;
        value v = operand(w->f, node, first + index);
        if (n->op == OP_POWI && index == 1)
            arguments[count++] = only_exponent(w, v);
        else
            arguments[count++] = is_mask_operand(n->op, index) ? written_condition(w, v) : written(w, v);
    }
    if (form == FORM_EDGE)
        arguments[count++] = LLVMConstInt(integer_type(w, 1), (n->flags & FLAG_EDGE_POISON) != 0, false);
    if (form == FORM_MODE)
        arguments[count++] = metadata_string(w, rounding_name(n->detail));
    if (form == FORM_NUMBER)
        arguments[count++] = LLVMConstInt(integer_type(w, 32), n->detail, false);
    return count;
}

static void set_results(struct writer *w, node_id node, LLVMValueRef call)
{
    enum op op = node_at(w->f, node)->op;
    if (op == OP_IS_FPCLASS) {
        set_truth(w, node, call, false);
    } else if (op_table[op].shape == SHAPE_OVERFLOW) {
        set_value(w, node, LLVMBuildExtractValue(w->builder, call, 0, ""));
        set_truth(w, node_at(w->f, node)->next_result, LLVMBuildExtractValue(w->builder, call, 1, ""), false);
    } else {
        unpack_values(w, call, node);
    }
}

/* `reassoc` is what tells LLVM's two float reductions apart. */
static unsigned call_flags(const struct node *node)
{
    if (node->op == OP_REDUCE_ORDERED)
        return node->flags & ~(unsigned)FLAG_REASSOC;
    bool is_unordered = node->op == OP_REDUCE && (node->detail == OP_FADD || node->detail == OP_FMUL);
    return node->flags | (is_unordered ? FLAG_REASSOC : 0U);
}

bool write_intrinsic(struct writer *w, node_id node)
{
    const struct node *n = node_at(w->f, node);
    bool is_reduction = op_table[n->op].detail == DETAIL_OP;
    const struct intrinsic *intrinsic = intrinsic_for(is_reduction ? n->detail : n->op, is_reduction);
    if (!intrinsic || (n->op == OP_REDUCE_ORDERED && n->detail != OP_FADD && n->detail != OP_FMUL))
        return false;
    LLVMValueRef arguments[MOST_ARGUMENTS] = {0};
    unsigned count = gather_arguments(w, node, intrinsic->form, arguments);
    LLVMTypeRef types[MOST_OVERLOADS];
    unsigned type_count = 0;
    for (const char *c = intrinsic->overloads; *c; c++)
        types[type_count++] = *c == 'r'   ? written_type(w, node)
                              : *c == 's' ? written_type(w, n->next_result)
                                          : LLVMTypeOf(arguments[*c - '0']);
    LLVMValueRef call = call_intrinsic(w, intrinsic->name, types, type_count, arguments, count);
    set_flags(call, call_flags(n));
    if (intrinsic->form == FORM_LOAD || intrinsic->form == FORM_STORE)
        add_named_attribute(call, intrinsic->form == FORM_LOAD ? 1 : 2, "align",
                            (uint64_t)1 << (union access){.detail = n->detail}.align_log2);
    if (LLVMIsACallInst(w->origin) && LLVMGetCalledValue(w->origin) == LLVMGetCalledValue(call))
        inherit_call_metadata(w, call);
    set_results(w, node, call);
    return true;
}
