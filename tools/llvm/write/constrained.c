/* In a strict function, LLVM wants every float operation spelled as constrained. See read/constrained.c. */
#include "tools/llvm/write/writer.h"

#include <string.h>

enum { MOST_CONSTRAINED_ARGUMENTS = 5 };

/* LLVM keeps constrained operations in order by itself. */
void write_barrier(struct writer *w, node_id node)
{
    value x = operand(w->f, node, 1);
    LLVMValueRef held = written(w, x);
    LLVMTypeRef type = LLVMTypeOf(held);
    bool fences =
        node_at(w->f, node)->detail == BARRIER_FENCES && type_at(w->context, value_type(w->f, x))->kind == KIND_FLOAT;
    set_value(w, node, fences ? call_intrinsic(w, "llvm.arithmetic.fence", &type, 1, &held, 1) : held);
    w->values[node].condition = w->values[x].condition;
}

void note_signalling(struct writer *w, node_id id)
{
    const struct node *node = node_at(w->f, id);
    bool signals = node->op == OP_BARRIER && node->detail == BARRIER_SIGNALS;
    for (uint32_t i = 0; node->op != OP_BARRIER && i < node->operand_count; i++)
        signals |= value_type(w->f, operand(w->f, id, i)) != TYPE_CHAIN &&
                   w->values[node_of(w->f, operand(w->f, id, i))].signals;
    w->values[id].signals = signals;
}

/* What the origin says of the rounding mode or the exceptions; or else what assumes the least. */
static LLVMValueRef setting(struct writer *w, const char *prefix, const char *least)
{
    unsigned count = is_constrained_call(w->origin) ? LLVMGetNumArgOperands(w->origin) : 0;
    for (unsigned i = 0; i < count; i++)
        if (has_prefix(metadata_argument(w->context, w->origin, i), prefix))
            return LLVMGetOperand(w->origin, i);
    return metadata_string(w, least);
}

/* NULL if there is none. */
static LLVMValueRef constrained_form(struct writer *w, node_id node, LLVMValueRef *in)
{
    enum op op = node_at(w->f, node)->op;
    LLVMTypeRef types[] = {written_type(w, node), LLVMTypeOf(in[op == OP_LDEXP])};
    const char *stem = stem_of(op);
    unsigned count = 2;
    switch (op_table[op].shape) {
    case SHAPE_FLOAT_COMPARE:
        stem = w->values[node].signals ? "fcmps" : "fcmp";
        types[0] = types[1];
        count = 1;
        break;
    case SHAPE_FLOAT_SCALE: count = op == OP_LDEXP ? 2 : 1; break;
    case SHAPE_FLOAT_UNARY:
    case SHAPE_FLOAT_BINARY:
    case SHAPE_FLOAT_TERNARY: count = 1; break;
    case SHAPE_INT_TO_FLOAT:
    case SHAPE_FLOAT_TO_INT:
    case SHAPE_FLOAT_TO_FLOAT: break;
    default: return NULL;
    }
    unsigned id = strchr(stem, '.') ? 0 : intrinsic_id(scratch_format(w->context, CONSTRAINED_PREFIX "%s", stem));
    return id ? LLVMGetIntrinsicDeclaration(w->bridge->module, id, types, count) : NULL;
}

bool write_constrained(struct writer *w, node_id node)
{
    const struct node *n = node_at(w->f, node);
    bool is_compare = op_table[n->op].shape == SHAPE_FLOAT_COMPARE;
    bool is_fixed_answer = is_compare && (n->detail == LLVMRealPredicateFalse || n->detail == LLVMRealPredicateTrue);
    if (op_table[n->op].op_class != CLASS_LANEWISE || op_is(n->op, TRAIT_CHAINED) || is_fixed_answer)
        return false;
    LLVMValueRef arguments[MOST_CONSTRAINED_ARGUMENTS] = {0};
    unsigned count = 0;
    for (; count < n->operand_count && count < MOST_CONSTRAINED_ARGUMENTS - 2; count++)
        arguments[count] = written_operand(w, node, count);
    LLVMValueRef function = constrained_form(w, node, arguments);
    if (!function)
        return false;
    if (n->op == OP_POWI)
        arguments[1] = only_exponent(w, operand(w->f, node, 1));
    if (count + 1 < LLVMCountParams(function))
        arguments[count++] =
            is_compare ? metadata_string(w, float_test_name(n->detail)) : setting(w, "round.", "round.dynamic");
    arguments[count++] = setting(w, "fpexcept.", "fpexcept.strict");
    LLVMValueRef call = call_function(w, function, arguments, count);
    set_flags(call, n->flags);
    if (is_compare)
        set_truth(w, node, call, n->op == OP_FCMP_MASK);
    else
        set_value(w, node, call);
    return true;
}
