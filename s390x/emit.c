/* Writing a function: the table of all the operations that the backend knows, and the walk over the steps. */
#include "s390x/backend.h"

#include <string.h>

/* Which operand an emitter has read for the last time when it first writes its result. */
enum overwrites { NONE, FIRST, SECOND, THIRD };

static void emit_nothing(backend *b, const struct node *node)
{
    (void)b, (void)node;
}

static void refuse_exception(backend *b, const struct node *node)
{
    give_up(b, LGL_ERROR_UNSUPPORTED, "the s390x backend cannot emit exceptions (%s)",
            lgl_op_name(node->operation->op));
}

static void emit_foreign(backend *b, const struct node *node)
{
    const lgl_operation *operation = node->operation;
    if (!strcmp(operation->name, "llvm.debugtrap") || !strcmp(operation->name, "llvm.ubsantrap")) {
        emit_trap(b, node);
        return;
    }
    if (!strcmp(operation->name, "asm"))
        give_up(b, LGL_ERROR_UNSUPPORTED, "the s390x backend cannot emit inline assembly");
    give_up(b, LGL_ERROR_UNSUPPORTED, "the s390x backend cannot emit the foreign operation '%s'", operation->name);
}

static const struct row {
    emitter *emit;
    enum overwrites overwrites;
} rows[LGL_OP_COUNT] = {
    [LGL_OP_ADDRESS] = {emit_thread_local, NONE},
    [LGL_OP_ENTRY] = {emit_nothing, NONE},
    [LGL_OP_PARAMS] = {emit_nothing, NONE},
    [LGL_OP_JOIN] = {emit_nothing, NONE},
    [LGL_OP_FOREIGN] = {emit_foreign, NONE},
    [LGL_OP_FOREIGN_PURE] = {emit_foreign, NONE},

    [LGL_OP_BR] = {emit_br, NONE},
    [LGL_OP_BR_IF] = {emit_br_if, NONE},
    [LGL_OP_SWITCH] = {emit_switch, NONE},
    [LGL_OP_BR_INDIRECT] = {emit_br_indirect, NONE},
    [LGL_OP_RET] = {emit_ret, NONE},
    [LGL_OP_UNREACHABLE] = {emit_trap, NONE},
    [LGL_OP_TRAP] = {emit_trap, NONE},
    [LGL_OP_INVOKE] = {refuse_exception, NONE},
    [LGL_OP_BR_UNWIND] = {refuse_exception, NONE},
    [LGL_OP_LANDING_PAD] = {refuse_exception, NONE},
    [LGL_OP_RESUME] = {refuse_exception, NONE},

    [LGL_OP_CALL] = {emit_call, NONE},
    [LGL_OP_TAIL_CALL] = {emit_tail_call, NONE},
    [LGL_OP_VA_START] = {emit_va_start, NONE},
    [LGL_OP_VA_ARG] = {emit_va_arg, NONE},

    [LGL_OP_SLOT] = {emit_nothing, NONE},
    [LGL_OP_ALLOCA] = {emit_alloca, FIRST},
    [LGL_OP_STACK_SAVE] = {emit_stack_save, NONE},
    [LGL_OP_STACK_RESTORE] = {emit_stack_restore, NONE},
    [LGL_OP_LOAD] = {emit_load, FIRST},
    [LGL_OP_STORE] = {emit_store, NONE},
    [LGL_OP_CMPXCHG] = {emit_cmpxchg, NONE},
    [LGL_OP_FENCE] = {emit_fence, NONE},

    [LGL_OP_ADD] = {emit_binary, FIRST},
    [LGL_OP_SUB] = {emit_binary, FIRST},
    [LGL_OP_MUL] = {emit_binary, FIRST},
    [LGL_OP_AND] = {emit_binary, FIRST},
    [LGL_OP_OR] = {emit_binary, FIRST},
    [LGL_OP_XOR] = {emit_binary, FIRST},
    [LGL_OP_PTRADD] = {emit_binary, FIRST},
    [LGL_OP_ADDC] = {emit_binary, FIRST},
    [LGL_OP_ADDE] = {emit_binary, FIRST},
    [LGL_OP_SUBC] = {emit_binary, FIRST},
    [LGL_OP_SUBE] = {emit_binary, FIRST},
    [LGL_OP_SHL] = {emit_shift, FIRST},
    [LGL_OP_LSHR] = {emit_shift, FIRST},
    [LGL_OP_ASHR] = {emit_shift, FIRST},
    [LGL_OP_UMULH] = {emit_umulh, FIRST},
    [LGL_OP_UDIV] = {emit_divide, FIRST},
    [LGL_OP_SDIV] = {emit_divide, FIRST},
    [LGL_OP_UREM] = {emit_divide, FIRST},
    [LGL_OP_SREM] = {emit_divide, FIRST},
    [LGL_OP_CTLZ] = {emit_ctlz, FIRST},
    [LGL_OP_ABS] = {emit_unary, FIRST},
    [LGL_OP_BSWAP] = {emit_unary, FIRST},

    [LGL_OP_FADD] = {emit_binary, FIRST},
    [LGL_OP_FSUB] = {emit_binary, FIRST},
    [LGL_OP_FMUL] = {emit_binary, FIRST},
    [LGL_OP_FDIV] = {emit_binary, FIRST},
    [LGL_OP_FNEG] = {emit_sign, FIRST},
    [LGL_OP_FABS] = {emit_sign, FIRST},
    [LGL_OP_SQRT] = {emit_unary, FIRST},
    [LGL_OP_FMA] = {emit_fma, THIRD},

    [LGL_OP_ICMP] = {emit_compare, FIRST},
    [LGL_OP_ICMP_MASK] = {emit_compare, FIRST},
    [LGL_OP_FCMP] = {emit_compare, FIRST},
    [LGL_OP_FCMP_MASK] = {emit_compare, FIRST},
    [LGL_OP_SELECT] = {emit_select, SECOND},

    [LGL_OP_FREEZE] = {emit_copy, FIRST},
    [LGL_OP_BARRIER] = {emit_copy, FIRST},
    [LGL_OP_TRUNC] = {emit_copy, FIRST},
    [LGL_OP_PTRTOINT] = {emit_copy, FIRST},
    [LGL_OP_INTTOPTR] = {emit_copy, FIRST},
    [LGL_OP_ADDRSPACECAST] = {emit_copy, FIRST},
    [LGL_OP_ZEXT] = {emit_unary, FIRST},
    [LGL_OP_SEXT] = {emit_unary, FIRST},
    [LGL_OP_SEXT_LOW] = {emit_sext_low, FIRST},
    [LGL_OP_BITCAST] = {emit_bitcast, FIRST},
    [LGL_OP_FPEXT] = {emit_conversion, FIRST},
    [LGL_OP_FPTRUNC] = {emit_conversion, FIRST},
    [LGL_OP_FPTOSI] = {emit_conversion, FIRST},
    [LGL_OP_SITOFP] = {emit_conversion, FIRST},
};

bool knows_operation(lgl_op op)
{
    return op < LGL_OP_COUNT && rows[op].emit;
}

const struct value *overwritten_operand(const struct node *node)
{
    enum overwrites which = rows[node->operation->op].overwrites;
    return which == NONE ? NULL : node->in[which - FIRST];
}

/* Whether legalizing for the backend's target could have left the node. Offsets and sizes are then whole words. */
static bool is_known(const struct node *node)
{
    switch (node->operation->op) {
    case LGL_OP_PTRADD: return node->in[0]->kind == node->in[1]->kind;
    case LGL_OP_INTTOPTR: return node->in[0]->kind == I64;
    case LGL_OP_ALLOCA: return node->in[0]->kind == I64 && node->operation->access.align <= WORD;
    case LGL_OP_SLOT: return node->operation->access.align <= WORD;
    case LGL_OP_BR_IF:
    case LGL_OP_BR_INDIRECT: return node->operation->operand_count == 1;
    case LGL_OP_SWITCH: return node->operation->operand_count == node->operation->successor_count;
    case LGL_OP_FMA: return node->out->kind != F128;
    default: return knows_operation(node->operation->op);
    }
}

static void emit_step(backend *b, const struct node *node)
{
    lgl_op op = node->operation->op;
    b->f.at_hand = node->info;
    if (!is_known(node))
        give_up(b, LGL_ERROR_UNSUPPORTED, "the s390x backend cannot emit this '%s': legalize for its target",
                lgl_op_name(op));
    if (op == LGL_OP_ENTRY)
        put_label(b, b->f.blocks[node->info->block].label);
    put_location(b, node->info->location);
    rows[op].emit(b, node);
}

/* The prologue belongs to the first line that has any code. */
static void put_first_location(backend *b)
{
    for (size_t i = 0; i < b->f.step_count && !b->f.location.line; i++)
        put_location(b, b->f.steps[i]->info->location);
}

void emit_function(backend *b, lgl_function *graph)
{
    b->f.graph = graph;
    b->f.schedule = lgl_schedule_new(graph);
    check_call(b, b->f.schedule);
    select_instructions(b);
    start_frame(b);
    allocate_registers(b);
    finish_frame(b);

    put(b, ".cfi_startproc");
    put_first_location(b);
    emit_prologue(b);
    for (size_t i = 0; i < b->f.step_count; i++)
        if (!b->f.steps[i]->is_folded)
            emit_step(b, b->f.steps[i]);
    put(b, ".cfi_endproc");
}
