/* How LLVM spells the graph's operations, flags and tests. The reader and the writer use the same tables. */
#ifndef TOOLS_LLVM_SPELLING_H
#define TOOLS_LLVM_SPELLING_H

#include "tools/llvm/source.h"

/* Foreign nodes that stand for no intrinsic. */
#define FOREIGN_BUNDLES "operand_bundles" /* the values that the next call's bundles hold */
#define FOREIGN_CONSTANT "llvm_constant"  /* a constant that the graph has no leaf for */
#define FOREIGN_TYPE_ID "llvm.eh.typeid.for"

/* How an intrinsic's arguments differ from its operation's operands. */
enum form {
    FORM_PLAIN,
    FORM_EDGE,   /* one more, for FLAG_EDGE_POISON */
    FORM_NUMBER, /* one more, for the detail */
    FORM_REDUCE, /* a reduction by `op`; fadd and fmul take a start */
    FORM_LOAD,   /* the first has the alignment */
    FORM_STORE   /* the value comes first, and the second has the alignment */
};

struct intrinsic {
    const char *name;
    enum op op;
    enum form form;
    const char *overloads; /* the types in its name: `r` and `s` for the results, and digits for the arguments */
};

unsigned intrinsic_id(const char *name);
/* NULL if there is none. */
const struct intrinsic *intrinsic_with_id(unsigned id);
const struct intrinsic *intrinsic_for(enum op op, bool is_reduction);

/* For binary operators and casts: OP_COUNT, or 0, for any other. */
enum op op_for_opcode(LLVMOpcode opcode);
LLVMOpcode opcode_for_op(enum op op);

unsigned flags_of(LLVMValueRef instruction);
/* Sets those that the value can hold, if it is an instruction. */
void set_flags(LLVMValueRef v, unsigned flags);

unsigned test_for_predicate(LLVMIntPredicate predicate);
LLVMIntPredicate predicate_for_test(unsigned test);
enum ordering ordering_from_llvm(LLVMAtomicOrdering ordering);
LLVMAtomicOrdering ordering_to_llvm(enum ordering ordering);

bool is_reserved_name(const char *name);
/* Whether the function is LLVM's own, and so no symbol of the module. */
bool is_intrinsic(LLVMValueRef v);
/* Whether the intrinsic takes or gives one integer of a fixed type. Where that is not legal, its foreign node has
 * the address of the integer for its only operand, and a helper makes the call. */
bool can_pass_through_memory(const char *name);
/* Of a call or invoke: whether it goes to neither an intrinsic nor inline assembly. */
bool is_ordinary_call(LLVMValueRef call);
/* Whether a foreign node holds this operand of its instruction. The others stay in the payload. */
bool is_carried(LLVMValueRef operand);
/* Where a call's operands for its bundles end. They start after its arguments. */
unsigned bundle_operands_end(LLVMValueRef call);

#endif
