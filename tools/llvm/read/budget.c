/* Refusing ahead what a few words of IR can ask for, and no machine can hold.
 *
 * `freeze [4000000 x i8]` is one line, and millions of nodes. The graph meets its budget only once they have taken
 * their memory, and does not count operands, signatures or data at all. So whatever takes more room than its text is
 * added up first, for the whole module. The unit is a word of four bytes, and each node of the budget allows eight. */
#include "tools/llvm/read/reader.h"

enum {
    COPY = 1,              /* a place in a list of values */
    NODE = 8,              /* also an operand, or a parameter */
    ACCESS = 5 * NODE / 2, /* a load or store, its address, and an offset that another may share */
    DATA_BYTE = 2,         /* itself, and its escape in a text that grows by doubling */
    ZEROS_A_WORD = 4,      /* they take their own room, and no text */
    /* An aggregate up to this weight takes room in proportion to its text, which is the graph's business. */
    LIGHT = 64
};

static void foresee(struct reader *r, uint64_t words, const char *what)
{
    if (words > budget_for_estimates(r->context) * NODE - r->foreseen)
        fail_beyond_budget(r->context, what);
    r->foreseen += words;
}

static uint64_t leaf_weight(struct reader *r, type_id type)
{
    type_id part;
    return !r->target || target_holds(r->target, type) ? 1 : 1 + target_registers(r->target, type, &part);
}

/* One for each leaf, for each part of an illegal one, and for each inner aggregate; at most UINT32_MAX. */
static uint64_t weight_of(struct reader *r, LLVMTypeRef type)
{
    if (!leaf_count(r->bridge, type))
        return 1;
    if (!is_aggregate(type))
        return leaf_weight(r, flatten(r->bridge, type)->leaves[0]);
    uint64_t *known = map_find(&r->weights, type);
    if (known)
        return *known;
    uint64_t times = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? member_count(type) : 1;
    uint64_t weight = 1;
    for (unsigned i = 0; i < LLVMGetNumContainedTypes(type); i++)
        weight += times * weight_of(r, member_type(type, i));
    known = map_add_new(&r->weights, type, sizeof *known);
    *known = weight < UINT32_MAX ? weight : UINT32_MAX;
    return *known;
}

static bool is_heavy(struct reader *r, LLVMTypeRef type)
{
    return is_aggregate(type) && weight_of(r, type) > LIGHT;
}

static void foresee_members(struct reader *r, LLVMTypeRef type, unsigned words_each)
{
    if (is_heavy(r, type))
        foresee(r, weight_of(r, type) * words_each, "the members of the aggregates would exceed");
}

static void foresee_copy(struct reader *r, LLVMTypeRef type)
{
    if (is_heavy(r, type))
        foresee(r, (uint64_t)leaf_count(r->bridge, type) * COPY, "the copies of the aggregates would exceed");
}

void foresee_signature(struct reader *r, LLVMValueRef function)
{
    foresee_members(r, LLVMGetReturnType(function_type_of(function)), NODE);
    for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
        foresee_members(r, LLVMTypeOf(p), NODE);
}

static void foresee_bytes(struct reader *r, LLVMValueRef constant, const char *what)
{
    if (LLVMIsAConstantArray(constant) || LLVMIsAConstantStruct(constant))
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++)
            foresee_bytes(r, LLVMGetOperand(constant, i), what);
    else
        foresee(r, is_uniform(constant) ? COPY : size_of(r->bridge, LLVMTypeOf(constant)) * DATA_BYTE, what);
}

/* Data has either no bytes or all of them, however few are not zero. */
void foresee_initializer(struct reader *r, LLVMValueRef variable)
{
    static const char what[] = "the bytes of the data would exceed";
    LLVMValueRef initializer = LLVMGetInitializer(variable);
    if (is_uniform(initializer))
        return;
    foresee(r, size_of(r->bridge, LLVMTypeOf(initializer)) / ZEROS_A_WORD, what);
    foresee_bytes(r, initializer, what);
}

/* extractvalue and insertvalue make no nodes, but a constant is listed anew in each block. */
static void foresee_constants(struct reader *r, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        if (LLVMIsConstant(LLVMGetOperand(instruction, i)))
            foresee_members(r, LLVMTypeOf(LLVMGetOperand(instruction, i)), NODE / 2);
}

static void foresee_insertion(struct reader *r, LLVMValueRef insertion)
{
    foresee_constants(r, insertion);
    foresee_copy(r, LLVMTypeOf(inserts_in_place(r, insertion) ? LLVMGetOperand(insertion, 1) : insertion));
}

void foresee_instruction(struct reader *r, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad: foresee_members(r, LLVMTypeOf(instruction), ACCESS); break;
    case LLVMStore: foresee_members(r, LLVMTypeOf(LLVMGetOperand(instruction, 0)), ACCESS); break;
    case LLVMExtractValue: foresee_constants(r, instruction); break;
    case LLVMInsertValue: foresee_insertion(r, instruction); break;
    default:
        foresee_members(r, LLVMTypeOf(instruction), NODE);
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
            foresee_members(r, LLVMTypeOf(LLVMGetOperand(instruction, i)), NODE);
    }
}

void foresee_steps(struct reader *r, uint64_t steps, uint64_t words_each)
{
    if (steps > LIGHT)
        foresee(r, steps * words_each, "the steps of the intrinsics would exceed");
}
