/* In LLVM IR each use of undef, or of anything computed from it, may see another value. A rule that reads its operand
 * twice needs the two to agree. So whatever may bring undef to such a rule is frozen where it enters the function: at a
 * parameter, a load or a call. That is also where a code generator sees through a freeze, so it costs no instruction.
 */
#include "tools/llvm/write/freeze.h"

struct trail {
    struct writer *w;
    value **last_read; /* by location: the value that a node of its instruction was last seen to read */
    id_list *callers;  /* by block: pairs of a terminator and the operand where its arguments for the block start */
    bool *is_reached;
    id_list unvisited;
};

/* Whether the source has this very operation. CSE can share the rest of an expansion with another instruction's. */
static bool is_as_written(struct writer *w, const struct node *node)
{
    LLVMValueRef origin = LLVMIsAInstruction(origin_at(w, node->location));
    if (!origin)
        return false;
    switch (LLVMGetInstructionOpcode(origin)) {
    case LLVMGetElementPtr: return true;
    case LLVMICmp: return node->op == OP_ICMP || node->op == OP_ICMP_MASK;
    case LLVMFCmp: return node->op == OP_FCMP || node->op == OP_FCMP_MASK;
    case LLVMSelect: return node->op == OP_SELECT;
    case LLVMFNeg: return node->op == OP_FNEG;
    case LLVMCall: {
        const struct intrinsic *intrinsic = intrinsic_with_id(LLVMGetIntrinsicID(LLVMGetCalledValue(origin)));
        return intrinsic && intrinsic->op == node->op;
    }
    default: return LLVMGetInstructionOpcode(origin) == opcode_for_op(node->op);
    }
}

/* Each of these reads lanes of its own. */
static bool picks_lanes(enum op op)
{
    return op == OP_EXTRACT || op == OP_SHUFFLE || regrouping_of(op).form == REGROUP_WIDEN ||
           regrouping_of(op).form == REGROUP_PRODUCT || regrouping_of(op).form == REGROUP_PACK;
}

static bool is_read_twice(struct trail *s, value v)
{
    const lgl_function *f = s->w->f;
    uint32_t readers = 0;
    bool is_by_rule = false;
    node_id previous = 0;
    FOR_EACH_USE (f, u, v) {
        node_id id = use_at(f, u)->user;
        const struct node *user = node_at(f, id);
        if (user->op == OP_DEBUG_VALUE || picks_lanes(user->op) || user->op == OP_FREEZE)
            continue;
        is_by_rule = is_by_rule || (*s->last_read[user->location] == v && id != previous) ||
                     (op_table[user->op].op_class == CLASS_LANEWISE && !is_as_written(s->w, user));
        *s->last_read[user->location] = v;
        previous = id;
        readers++;
    }
    return readers > 1 && is_by_rule;
}

/* An undefined address is undefined behaviour already. */
static void reach(struct trail *s, value v)
{
    enum type_kind kind = type_at(s->w->context, value_type(s->w->f, v))->kind;
    if (s->is_reached[v] || (kind != KIND_INT && kind != KIND_FLOAT && value_type(s->w->f, v) != TYPE_GLUE))
        return;
    s->is_reached[v] = true;
    SCRATCH_PUSH(s->w->context, s->unvisited, v);
}

static void find_callers(struct trail *s)
{
    const lgl_function *f = s->w->f;
    for (block_id id = 0; id < f->blocks.count; id++) {
        const struct block *block = block_at(f, id);
        uint32_t first = block->terminator ? terminator_own_operands(f, block->terminator) : 0;
        for (uint32_t i = 0; i < block->successor_count; i++) {
            SCRATCH_PUSH(f->context, s->callers[block->successors[i]], block->terminator);
            SCRATCH_PUSH(f->context, s->callers[block->successors[i]], first);
            first += result_count(f, block_at(f, block->successors[i])->params);
        }
    }
}

/* Goes on to what the value is made from. False if it comes from outside. */
static bool reach_operands(struct trail *s, value v)
{
    const lgl_function *f = s->w->f;
    node_id id = node_of(f, v);
    const struct node *node = node_at(f, id);
    if (node->op == OP_PARAMS && node->block) {
        const id_list *callers = &s->callers[node->block];
        for (uint32_t i = 0; i < callers->count; i += 2)
            reach(s, operand(f, callers->items[i], callers->items[i + 1] + result_index(f, v)));
        return true;
    }
    if (op_table[node->op].op_class == CLASS_MEMORY || op_table[node->op].op_class == CLASS_BOUNDARY)
        return false;
    for (uint32_t i = 0; i < node->operand_count && node->op != OP_FREEZE; i++)
        reach(s, operand(f, id, i));
    return true;
}

static value **cells_by_instruction(struct writer *w)
{
    uint32_t count = w->f->location_count + 1;
    value *room = SCRATCH_ZEROED(w->context, value, count), **cells = SCRATCH(w->context, value *, count);
    struct map by_origin = map_new(w->context, &w->context->scratch);
    for (uint32_t i = 0; i < count; i++) {
        LLVMValueRef origin = origin_at(w, i);
        value *shared = origin ? map_find(&by_origin, origin) : NULL;
        cells[i] = shared ? shared : &room[i];
        if (origin && !shared)
            map_add(&by_origin, origin, cells[i]);
    }
    return cells;
}

/* A code generator does not join a frozen narrow load with its extension. So the result of arithmetic on a promoted
 * integer is frozen itself, in place of what it is made from. */
static bool is_promoted_value(struct writer *w, value v)
{
    LLVMValueRef origin = LLVMIsAInstruction(origin_at(w, node_at(w->f, node_of(w->f, v))->location));
    if (!origin || LLVMGetTypeKind(LLVMTypeOf(origin)) != LLVMIntegerTypeKind || value_type(w->f, v) > TYPE_I128)
        return false;
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(origin));
    enum op op = node_at(w->f, v)->op;
    return bits > 1 && bits < value_type(w->f, v) && (op_table[op].shape == SHAPE_INT_BINARY || op == OP_SELECT);
}

const bool *find_values_to_freeze(struct writer *w)
{
    const lgl_function *f = w->f;
    bool *marks = arena_zeroed(w->context, &w->bridge->function_arena, f->nodes.count * sizeof *marks);
    struct arena_mark mark = arena_mark(&w->context->scratch);
    struct trail s = {w, cells_by_instruction(w), SCRATCH_ZEROED(w->context, id_list, f->blocks.count),
                      SCRATCH_ZEROED(w->context, bool, f->nodes.count), (id_list){0}};
    find_callers(&s);
    FOR_EACH_NODE (f, n)
        FOR_EACH_RESULT (f, v, n)
            if (node_at(f, n)->block != NO_BLOCK && is_read_twice(&s, v)) {
                marks[v] = is_promoted_value(w, v);
                if (!marks[v])
                    reach(&s, v);
            }
    while (s.unvisited.count) {
        value v = VECTOR_POP(s.unvisited);
        if (node_at(f, v)->op == OP_UNDEF)
            set_value(w, v, LLVMConstNull(written_type(w, v)));
        else
            marks[v] |= !reach_operands(&s, v);
    }
    arena_release(w->context, &w->context->scratch, mark);
    return marks;
}

static bool is_known_defined(struct writer *w, LLVMValueRef v, uint32_t index)
{
    if (LLVMIsAArgument(v))
        return LLVMGetEnumAttributeAtIndex(w->function, index + 1, attribute_kind("noundef")) &&
               LLVMGetParam(w->function, index) == v;
    if (LLVMIsACallInst(v))
        return LLVMGetCallSiteEnumAttribute(v, LLVMAttributeReturnIndex, attribute_kind("noundef"));
    return LLVMIsALoadInst(w->origin) && LLVMGetMetadata(w->origin, metadata_kind(w, "noundef"));
}

void freeze_results(struct writer *w, node_id node, const bool *marks)
{
    FOR_EACH_RESULT (w->f, v, node) {
        LLVMValueRef plain = w->values[v].llvm;
        if (marks[v] && plain && !is_known_defined(w, plain, result_index(w->f, v)))
            set_value(w, v, LLVMBuildFreeze(w->builder, plain, ""));
    }
}
