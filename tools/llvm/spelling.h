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
    FORM_TEST,   /* one more, which names the test: only in the other spellings */
    FORM_MODE,   /* one more, which names the rounding mode */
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

/* The other spellings of an operation have its stem after their prefix: the name of its instruction, or that of its
 * intrinsic without "llvm.". */
#define CONSTRAINED_PREFIX "llvm.experimental.constrained."
#define PREDICATED_PREFIX "llvm.vp."

/* Its `op` is OP_COUNT if no operation has this stem. "trunc" is the instruction. */
struct intrinsic intrinsic_with_stem(const char *stem);
const char *stem_of(enum op op);
/* An intrinsic's name without its types, in the scratch arena. */
const char *base_name(lgl_context *context, LLVMValueRef intrinsic);
bool has_prefix(const char *name, const char *prefix);
/* These two take any value, or NULL. */
bool is_constrained_call(LLVMValueRef v);
bool is_signalling_compare(LLVMValueRef v);
/* The string of a metadata argument; "" for any other. */
const char *metadata_argument(lgl_context *context, LLVMValueRef call, unsigned index);

/* What the detail of a `barrier` says. */
enum { BARRIER_ORDERS, BARRIER_FENCES, BARRIER_SIGNALS };

/* For binary operators and casts: OP_COUNT, or 0, for any other. */
enum op op_for_opcode(LLVMOpcode opcode);
LLVMOpcode opcode_for_op(enum op op);

unsigned flags_of(LLVMValueRef instruction);
/* Sets those that the value can hold, if it is an instruction. */
void set_flags(LLVMValueRef v, unsigned flags);

/* As "round.upward", and numbered as llvm.get.rounding does. */
unsigned rounding_named(const char *name);
const char *rounding_name(unsigned mode);
/* As "oeq" or "slt". The second is for floats. */
unsigned test_named(const char *name, bool is_float);
const char *float_test_name(unsigned test);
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
/* A call, invoke or callbr. */
bool is_call_site(LLVMValueRef v);
/* Of a call or invoke: whether it goes to neither an intrinsic nor inline assembly. */
bool is_ordinary_call(LLVMValueRef call);
/* Whether a foreign node holds this operand of its instruction. The others stay in the payload. */
bool is_carried(LLVMValueRef operand);
/* Where a call's operands for its bundles end. They start after its arguments. */
unsigned bundle_operands_end(LLVMValueRef call);

#endif
