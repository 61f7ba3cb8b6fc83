/* An operation that the description spells as one instruction of assembly, since LLVM would make a call of it. */
#include "tools/llvm/write/writer.h"

#include <string.h>

bool write_own_instruction(struct writer *w, node_id node)
{
    const struct node *n = node_at(w->f, node);
    uint32_t first = op_is(n->op, TRAIT_CHAINED);
    if (!w->target || op_table[n->op].op_class != CLASS_LANEWISE || result_count(w->f, node) != 1 + first)
        return false;
    const struct spelling *own = target_spelling(w->target, n->op, value_type(w->f, operand(w->f, node, first)));
    if (!own || !own->constraints)
        return false;
    uint32_t count = n->operand_count - first;
    LLVMValueRef *in = written_operands(w, node, first, count);
    LLVMTypeRef *types = SCRATCH(w->context, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = LLVMTypeOf(in[i]);
    LLVMTypeRef type = LLVMFunctionType(written_type(w, node), types, count, false);
    /* One that is chained may trap, so it must stay where it is. */
    LLVMValueRef code = LLVMGetInlineAsm(type, own->text, strlen(own->text), own->constraints, strlen(own->constraints),
                                         first != 0, false, LLVMInlineAsmDialectATT, false);
    set_value(w, node, LLVMBuildCall2(w->builder, type, code, in, count, ""));
    return true;
}
