/* The graph's values as LLVM's: leaves, conditions and aggregates. */
#include "tools/llvm/write/writer.h"

enum { LONGEST_LITERAL_STRUCT = 256 };

LLVMTypeRef written_type(struct writer *w, value v)
{
    return llvm_type(w->bridge, value_type(w->f, v));
}

LLVMTypeRef integer_type(struct writer *w, uint64_t bits)
{
    return LLVMIntTypeInContext(w->bridge->llvm, (unsigned)bits);
}

static bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

LLVMTypeRef shaped_like(LLVMTypeRef shape, LLVMTypeRef scalar)
{
    return is_vector(shape) ? LLVMVectorType(scalar, LLVMGetVectorSize(shape)) : scalar;
}

LLVMValueRef splat(struct writer *w, LLVMTypeRef shape, LLVMValueRef scalar)
{
    if (!is_vector(shape))
        return scalar;
    unsigned count = LLVMGetVectorSize(shape);
    LLVMValueRef *lanes = SCRATCH(w->context, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = scalar;
    return LLVMConstVector(lanes, count);
}

static LLVMValueRef write_constant(struct writer *w, value v)
{
    struct type type = *type_at(w->context, value_type(w->f, v));
    LLVMTypeRef scalar = llvm_type(w->bridge, type.scalar);
    const uint64_t *words = constant_words(w->f, v);
    LLVMValueRef lane;
    if (type.kind == KIND_INT)
        lane = LLVMConstIntOfArbitraryPrecision(scalar, word_count(type.bits), words);
    else if (type.kind == KIND_FLOAT)
        lane = LLVMConstFPFromBits(scalar, words);
    else
        lane = LLVMConstIntToPtr(LLVMConstInt(integer_type(w, 64), words[0], false), scalar);
    return splat(w, written_type(w, v), lane);
}

static LLVMValueRef write_leaf(struct writer *w, value v)
{
    const struct node *node = node_at(w->f, v);
    switch (node->op) {
    case OP_CONST: return write_constant(w, v);
    case OP_UNDEF: return LLVMGetUndef(written_type(w, v));
    case OP_ADDRESS: return w->globals[node->detail];
    case OP_BLOCK_ADDRESS: return LLVMBlockAddress(w->function, w->blocks[node->detail]);
    default: fail(w->context, LGL_ERROR_UNSUPPORTED, "LLVM IR cannot use a value on the path that lacks it");
    }
}

LLVMValueRef written(struct writer *w, value v)
{
    if (!w->values[v].llvm)
        w->values[v].llvm = write_leaf(w, v);
    return w->values[v].llvm;
}

LLVMValueRef written_operand(struct writer *w, node_id node, uint32_t index)
{
    return written(w, operand(w->f, node, index));
}

LLVMValueRef *written_operands(struct writer *w, node_id node, uint32_t first, uint32_t count)
{
    LLVMValueRef *values = SCRATCH(w->context, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = written_operand(w, node, first + i);
    return values;
}

LLVMValueRef written_condition(struct writer *w, value v)
{
    if (w->values[v].condition)
        return w->values[v].condition;
    LLVMValueRef x = written(w, v);
    if (type_at(w->context, value_type(w->f, v))->bits == 1)
        return x;
    return LLVMBuildICmp(w->builder, LLVMIntNE, x, LLVMConstNull(LLVMTypeOf(x)), "");
}

void set_truth(struct writer *w, value v, LLVMValueRef condition, bool is_mask)
{
    w->values[v].condition = condition;
    if (value_type(w->f, v) == TYPE_GLUE)
        return;
    LLVMValueRef extended = (is_mask ? LLVMBuildSExt : LLVMBuildZExt)(w->builder, condition, written_type(w, v), "");
    set_value(w, v, extended);
    if (extended != condition && LLVMIsAInstruction(extended))
        ARENA_PUSH(w->context, &w->bridge->function_arena, w->extensions, extended);
}

LLVMValueRef fit(struct writer *w, LLVMValueRef v, LLVMTypeRef type)
{
    return LLVMTypeOf(v) == type ? v : LLVMBuildIntCast2(w->builder, v, type, false, "");
}

/* LLVM prints a literal struct in full at each insertvalue and extractvalue, which makes the text quadratic. */
static LLVMTypeRef named_tuple(struct writer *w, LLVMTypeRef literal, LLVMTypeRef *types, unsigned count)
{
    LLVMTypeRef named = map_find(&w->named_tuples, literal);
    if (named)
        return named;
    named = LLVMStructCreateNamed(w->bridge->llvm, "lgl.parts");
    LLVMStructSetBody(named, types, count, false);
    map_add(&w->named_tuples, literal, named);
    return named;
}

LLVMTypeRef tuple_type(struct writer *w, LLVMTypeRef *types, unsigned count)
{
    if (count < 2)
        return count ? types[0] : LLVMVoidTypeInContext(w->bridge->llvm);
    LLVMTypeRef literal = LLVMStructTypeInContext(w->bridge->llvm, types, count, false);
    return count > LONGEST_LITERAL_STRUCT ? named_tuple(w, literal, types, count) : literal;
}

static LLVMValueRef constant_aggregate(LLVMTypeRef type, LLVMValueRef *members, unsigned count)
{
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMConstArray2(member_type(type, 0), members, count)
                                                      : LLVMConstNamedStruct(type, members, count);
}

/* The constant members go in all at once. LLVM would fold each insertion into a new constant, and keep them all. */
LLVMValueRef pack_values(struct writer *w, LLVMTypeRef type, LLVMValueRef **leaves)
{
    if (!is_aggregate(type))
        return *(*leaves)++;
    if (!leaf_count(w->bridge, type))
        return LLVMConstNull(type);
    struct arena_mark mark = arena_mark(&w->context->scratch);
    unsigned count = (unsigned)member_count(type);
    LLVMValueRef *members = SCRATCH(w->context, LLVMValueRef, count);
    LLVMValueRef *constants = SCRATCH(w->context, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        members[i] = pack_values(w, member_type(type, i), leaves);
        constants[i] = LLVMIsConstant(members[i]) ? members[i] : LLVMGetPoison(member_type(type, i));
    }
    LLVMValueRef whole = constant_aggregate(type, constants, count);
    for (unsigned i = 0; i < count; i++)
        if (!LLVMIsConstant(members[i]))
            whole = LLVMBuildInsertValue(w->builder, whole, members[i], i, "");
    arena_release(w->context, &w->context->scratch, mark);
    return whole;
}

value unpack_values(struct writer *w, LLVMValueRef whole, value first)
{
    LLVMTypeRef type = LLVMTypeOf(whole);
    if (!leaf_count(w->bridge, type))
        return first;
    if (!is_aggregate(type)) {
        set_value(w, first, whole);
        return node_at(w->f, first)->next_result;
    }
    for (unsigned i = 0; i < member_count(type); i++) {
        if (is_aggregate(member_type(type, i)) || value_is_needed(w->f, first))
            first = unpack_values(w, LLVMBuildExtractValue(w->builder, whole, i, ""), first);
        else
            first = node_at(w->f, first)->next_result;
    }
    return first;
}
