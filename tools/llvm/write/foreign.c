/* Foreign nodes: a copy of the instruction that each stands for, with the node's operands. See read/foreign.c. */
#include "tools/llvm/pieces.h"
#include "tools/llvm/write/writer.h"

#include <string.h>

void rename_operand(struct writer *w, LLVMValueRef operand, LLVMValueRef successor)
{
    LLVMValueRef *known = map_find(&w->renamed, operand);
    known = known ? known : map_add_new(&w->renamed, operand, sizeof(LLVMValueRef));
    *known = successor;
}

LLVMValueRef kept_operand(struct writer *w, LLVMValueRef operand)
{
    LLVMValueRef *known = map_find(&w->renamed, operand);
    return known ? *known : operand;
}

node_id foreign_terminator(struct writer *w, block_id block)
{
    node_id terminator = block_at(w->f, block)->terminator;
    if (node_at(w->f, terminator)->op != OP_BR_INDIRECT)
        return 0;
    node_id source = node_of(w->f, operand(w->f, terminator, 1));
    const struct node *node = node_at(w->f, source);
    return node->op == OP_FOREIGN && LLVMIsATerminatorInst(origin_at(w, node->location)) ? source : 0;
}

static const char *name_of_foreign(struct writer *w, node_id node)
{
    return blob_at(w->f, node_at(w->f, node)->detail).bytes;
}

static _Noreturn void refuse(struct writer *w, node_id node, const char *reason)
{
    fail(w->context, LGL_ERROR_UNSUPPORTED, "cannot write foreign '%s' as LLVM IR: %s", name_of_foreign(w, node),
         reason);
}

static uint32_t first_operand(struct writer *w, node_id node)
{
    return op_is(node_at(w->f, node)->op, TRAIT_CHAINED);
}

static LLVMValueRef *all_operands(struct writer *w, node_id node)
{
    uint32_t first = first_operand(w, node);
    return written_operands(w, node, first, node_at(w->f, node)->operand_count - first);
}

/* The intrinsic of this name and type in the module being written. */
static LLVMValueRef import_intrinsic(struct writer *w, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetOrInsertFunction(w->bridge->module, name, strlen(name), type);
    if (!LLVMIsAFunction(function) || function_type_of(function) != type)
        fail(w->context, LGL_ERROR_UNSUPPORTED,
             "cannot write foreign '%s' as LLVM IR: its name is in use with other types", name);
    return function;
}

static void write_by_name(struct writer *w, node_id node, const char *name)
{
    if (!is_reserved_name(name))
        refuse(w, node, "it is no intrinsic, and has no payload");
    unsigned count = node_at(w->f, node)->operand_count - first_operand(w, node);
    LLVMValueRef *arguments = all_operands(w, node);
    LLVMTypeRef *types = SCRATCH(w->context, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    VECTOR(LLVMTypeRef) results = {0};
    FOR_EACH_RESULT (w->f, v, node)
        if (value_type(w->f, v) != TYPE_CHAIN)
            SCRATCH_PUSH(w->context, results, written_type(w, v));
    LLVMTypeRef type = LLVMFunctionType(tuple_type(w, results.items, results.count), types, count, false);
    unpack_values(w, call_function(w, import_intrinsic(w, name, type), arguments, count), node);
}

/* How a list of types stands for those of an instruction. The worse comes later. */
enum likeness { SAME_TYPES, IN_PIECES, UNLIKE };

struct type_cursor {
    const type_id *next, *end;
    enum likeness likeness;
};

static void match_type(struct writer *w, struct type_cursor *c, LLVMTypeRef type)
{
    const struct flat_type *flat = flatten(w->bridge, type);
    for (uint32_t i = 0; i < flat->count && c->likeness != UNLIKE; i++) {
        type_id piece = c->next < c->end ? *c->next : TYPE_NONE;
        uint32_t count = piece_count(w->context, flat->leaves[i], piece);
        if (piece != flat->leaves[i] || is_scalable(w->bridge, type))
            c->likeness = count ? IN_PIECES : UNLIKE;
        for (; count && c->next < c->end && *c->next == piece; count--)
            c->next++;
        if (count)
            c->likeness = UNLIKE;
    }
}

/* Of the node's operands and of the results from `result` on. A terminator's node has one result more. */
static enum likeness likeness_of(struct writer *w, node_id node, value result, LLVMValueRef model)
{
    VECTOR(type_id) types = {0};
    for (uint32_t i = first_operand(w, node); i < node_at(w->f, node)->operand_count; i++)
        SCRATCH_PUSH(w->context, types, value_type(w->f, operand(w->f, node, i)));
    uint32_t operand_count = types.count;
    for (; result && value_type(w->f, result) != TYPE_CHAIN; result = node_at(w->f, result)->next_result)
        SCRATCH_PUSH(w->context, types, value_type(w->f, result));
    SCRATCH_PUSH(w->context, types, TYPE_NONE);
    struct type_cursor in = {types.items, types.items + operand_count, SAME_TYPES};
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(model); i++)
        if (is_carried(LLVMGetOperand(model, i)))
            match_type(w, &in, LLVMTypeOf(LLVMGetOperand(model, i)));
    struct type_cursor out = {in.end, types.items + types.count - 1, in.likeness};
    match_type(w, &out, LLVMTypeOf(model));
    return in.next == in.end && (out.next == out.end || LLVMIsATerminatorInst(model)) ? out.likeness : UNLIKE;
}

/* The call in a payload. */
static LLVMValueRef parse_payload(struct writer *w, node_id node, const char *payload, size_t size)
{
    LLVMModuleRef module = parse_fragment(w->bridge, payload, size);
    LLVMValueRef wrapper = module ? LLVMGetFirstFunction(module) : NULL;
    if (module && !wrapper)
        refuse(w, node, "it can only go straight from LLVM IR to LLVM IR");
    LLVMValueRef call = NULL;
    if (wrapper && !LLVMIsDeclaration(wrapper))
        call = LLVMIsACallInst(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(wrapper)));
    if (!call || likeness_of(w, node, first_result(w->f, node), call) == UNLIKE)
        refuse(w, node, "its payload is not an LLVM call with the node's types");
    return call;
}

LLVMValueRef uncarried_operand(struct writer *w, LLVMValueRef operand)
{
    return is_intrinsic(operand) ? import_intrinsic(w, name_of(operand), function_type_of(operand))
                                 : kept_operand(w, operand);
}

static LLVMValueRef plain_copy(struct writer *w, LLVMValueRef model, LLVMValueRef *leaves)
{
    unsigned count = (unsigned)LLVMGetNumOperands(model);
    LLVMValueRef *operands = SCRATCH(w->context, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef x = LLVMGetOperand(model, i);
        operands[i] = is_carried(x) ? put_together(w, LLVMTypeOf(x), &leaves) : uncarried_operand(w, x);
    }
    LLVMValueRef copy = insert_copy(w, model);
    for (unsigned i = 0; i < count; i++)
        LLVMSetOperand(copy, i, operands[i]);
    return copy;
}

/* `result` is the first that the instruction gives. */
static LLVMValueRef copy_with_operands(struct writer *w, node_id node, value result, LLVMValueRef model)
{
    uint32_t count = node_at(w->f, node)->operand_count - first_operand(w, node);
    llvm_list pieces = {all_operands(w, node), count, count};
    LLVMValueRef copy = is_call_site(model) && likeness_of(w, node, result, model) != SAME_TYPES
                            ? write_adapted(w, model, pieces, result)
                            : plain_copy(w, model, pieces.items);
    restate_signature(w, copy);
    if (LLVMGetTypeKind(LLVMTypeOf(copy)) == LLVMTokenTypeKind)
        rename_operand(w, model, copy);
    return copy;
}

/* What follows from a callbr's outputs needs a block. All its edges meet there, and a phi tells them apart again. */
static void link_outputs(struct writer *w, node_id node, LLVMValueRef callbr)
{
    const struct block *block = block_at(w->f, w->block);
    LLVMBasicBlockRef meeting = add_block_here(w);
    LLVMPositionBuilderAtEnd(w->builder, meeting);
    LLVMValueRef destination = LLVMBuildPhi(w->builder, LLVMTypeOf(w->function), "");
    set_value(w, unpack_values(w, callbr, node), destination);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        LLVMBasicBlockRef edge = LLVMInsertBasicBlockInContext(w->bridge->llvm, meeting, "");
        LLVMValueRef address = LLVMBlockAddress(w->function, w->blocks[block->successors[i]]);
        LLVMSetSuccessor(callbr, i, edge);
        LLVMAddIncoming(destination, &address, &edge, 1);
        LLVMPositionBuilderAtEnd(w->builder, edge);
        LLVMBuildBr(w->builder, meeting);
    }
    LLVMPositionBuilderAtEnd(w->builder, meeting);
}

static void link_terminator(struct writer *w, node_id node, LLVMValueRef terminator)
{
    const struct block *block = block_at(w->f, w->block);
    if (leaf_count(w->bridge, LLVMTypeOf(terminator))) {
        link_outputs(w, node, terminator);
    } else {
        for (uint32_t i = 0; i < block->successor_count; i++)
            LLVMSetSuccessor(terminator, i, w->blocks[block->successors[i]]);
        write_edges(w);
        w->state = BLOCK_ENDED;
    }
}

static void write_copy(struct writer *w, node_id node, LLVMValueRef model)
{
    LLVMValueRef copy = copy_with_operands(w, node, first_result(w->f, node), model);
    llvm_list pieces = {0};
    if (LLVMIsATerminatorInst(copy))
        link_terminator(w, node, copy);
    else
        take_apart(w, copy, node, &pieces);
    for (uint32_t i = 0; i < pieces.count; i++, node = node_at(w->f, node)->next_result)
        set_value(w, node, pieces.items[i]);
}

bool is_foreign_invoke(struct writer *w)
{
    return LLVMIsAInvokeInst(w->origin) && !is_ordinary_call(w->origin);
}

void write_foreign_invoke(struct writer *w, node_id invoke)
{
    node_id foreign = operand(w->f, invoke, 1);
    LLVMValueRef copy = copy_with_operands(w, foreign, invoke, w->origin);
    const struct flat_type *results = flatten(w->bridge, LLVMTypeOf(copy));
    if (node_at(w->f, invoke)->detail != signature_of_types(w->context, NULL, 0, results->leaves, results->count))
        refuse(w, foreign, "the type of its result is not legal");
    link_invoke(w, copy, invoke);
}

/* A bundle only records its values, so a narrow one may stand in a whole register. */
static void note_bundles(struct writer *w, node_id node)
{
    LLVMValueRef *leaves = all_operands(w, node);
    for (unsigned i = LLVMGetNumArgOperands(w->origin); i < bundle_operands_end(w->origin); i++) {
        LLVMValueRef x = LLVMGetOperand(w->origin, i);
        if (!is_carried(x))
            continue;
        const struct flat_type *flat = flatten(w->bridge, LLVMTypeOf(x));
        for (uint32_t k = 0; k < flat->count; k++) {
            type_id piece = graph_type(w->bridge, LLVMTypeOf(leaves[k]));
            if (piece != flat->leaves[k] &&
                (is_aggregate(LLVMTypeOf(x)) || piece_count(w->context, flat->leaves[k], piece) > 1))
                fail(w->context, LGL_ERROR_UNSUPPORTED,
                     "cannot legalize a value in an operand bundle that no one register holds");
        }
        rename_operand(w, x, pack_values(w, LLVMTypeOf(x), &leaves));
    }
}

static bool is_type_id(struct writer *w, node_id node)
{
    return !strcmp(name_of_foreign(w, node), FOREIGN_TYPE_ID) && value_type(w->f, node) == TYPE_PTR &&
           node_at(w->f, node)->operand_count == 2 && LLVMIsConstant(written_operand(w, node, 1));
}

static bool passes_through_memory(struct writer *w, node_id node)
{
    const struct node *n = node_at(w->f, node);
    return can_pass_through_memory(name_of_foreign(w, node)) && n->type == TYPE_CHAIN && n->operand_count == 2 &&
           value_type(w->f, operand(w->f, node, 1)) == TYPE_PTR;
}

void write_foreign(struct writer *w, node_id node)
{
    struct blob blob = blob_at(w->f, node_at(w->f, node)->detail);
    const char *name = blob.bytes;
    size_t name_size = strlen(name) + 1;
    LLVMValueRef constant = origin_at(w, node_at(w->f, node)->location);
    if (is_foreign_invoke(w))
        return;
    if (is_type_id(w, node))
        set_value(w, node, call_function(w, type_id_helper(w, written_operand(w, node, 1)), NULL, 0));
    else if (passes_through_memory(w, node))
        call_function(w, memory_helper(w, name), all_operands(w, node), 1);
    else if (w->origin && !strcmp(name, FOREIGN_BUNDLES))
        note_bundles(w, node);
    else if (w->origin)
        write_copy(w, node, w->origin);
    else if (constant)
        set_value(w, node, constant);
    else if (blob.size > name_size)
        write_copy(w, node, parse_payload(w, node, name + name_size, blob.size - name_size));
    else
        write_by_name(w, node, name);
}
