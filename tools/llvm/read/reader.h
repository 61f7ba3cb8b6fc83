/* What the files of the reader share. */
#ifndef TOOLS_LLVM_READ_READER_H
#define TOOLS_LLVM_READ_READER_H

#include "tools/llvm/attributes.h"
#include "tools/llvm/debug.h"
#include "tools/llvm/shapes.h"
#include "tools/llvm/spelling.h"

/* What one LLVM value flattens to. They last while the function is read. */
struct values {
    value *items;
    uint32_t count;
};

/* An aggregate with more is not described to a debugger, and its list may be changed in place. */
enum { FEW_LEAVES = 64 };

typedef VECTOR(value) value_list;

/* A debug record, and the place among the nodes that it had. */
typedef VECTOR(struct noted_record {
    LLVMDbgRecordRef record;
    block_id block;
    value chain;
    uint32_t location;
}) record_list;

struct reader {
    struct bridge *bridge;
    lgl_context *context;
    lgl_module *module;
    lgl_target *target; /* or NULL */
    bool whole;
    struct record_facts record_facts;
    struct map intrinsics; /* by callee */
    struct map blocks;     /* by LLVM block, for all functions so far */
    struct map weights;    /* by type: see budget.c */
    uint64_t foreseen;     /* in words: see budget.c */
    unsigned depth;        /* of constant expressions */

    LLVMValueRef function, instruction; /* being read */
    builder b;
    record_list records;
    struct map bindings; /* by LLVM value */
};

/* values.c */
struct values new_values(struct reader *r, uint32_t count);
struct values one_value(struct reader *r, value v);
void bind_values(struct reader *r, LLVMValueRef v, struct values values);
struct values read_values(struct reader *r, LLVMValueRef v);
void append_values(struct reader *r, value_list *list, LLVMValueRef v);
/* These two are for what is no aggregate. */
value read_operand(struct reader *r, LLVMValueRef user, unsigned index);
type_id read_type(struct reader *r, LLVMValueRef v);
/* An integer or float constant's bits, low word first, in the scratch arena. */
const uint64_t *constant_bits(struct reader *r, LLVMValueRef constant);
/* Whether a constant is all zeros, or all undefined. */
bool is_uniform(LLVMValueRef v);
void enter_constant(struct reader *r);
/* Builds an operation whose results are those of an LLVM type. */
struct values build_like(struct reader *r, struct operation operation, LLVMTypeRef type);
value build_vector(struct reader *r, const value *lanes, uint32_t count);
/* A scalar in every lane of a vector like `shape`. Anything else stays as it is. */
value splat_like(struct reader *r, value v, type_id shape);
/* Cuts an integer to a type, or extends it with `extend`. */
value resize_integer(struct reader *r, value v, type_id type, enum op extend);

/* budget.c: each adds to what the module is expected to take, and fails if that is beyond the node budget. */
void foresee_signature(struct reader *r, LLVMValueRef function);
void foresee_initializer(struct reader *r, LLVMValueRef variable);
void foresee_instruction(struct reader *r, LLVMValueRef instruction);
/* For an intrinsic that is spelled in steps, each with a mask or a constant of its own. */
void foresee_steps(struct reader *r, uint64_t steps, uint64_t words_each);

/* function.c. Every function is surveyed before any is read. */
void survey_function(struct reader *r, LLVMValueRef function, struct source_symbol *source);
void read_function(struct reader *r, LLVMValueRef function, struct symbol *symbol);
/* NO_BLOCK if it was dropped. */
block_id block_for(struct reader *r, LLVMBasicBlockRef block);

/* instruction.c: also a constant expression. */
struct values read_operation(struct reader *r, LLVMValueRef v, LLVMOpcode opcode);
/* Whether an insertvalue can take over the list of its aggregate's values. */
bool inserts_in_place(struct reader *r, LLVMValueRef insertion);

/* memory.c */
struct values read_memory_operation(struct reader *r, LLVMValueRef v, LLVMOpcode opcode);
value read_address(struct reader *r, LLVMValueRef gep);
unsigned alignment_log2(uint64_t alignment);

/* call.c */
struct values read_call(struct reader *r, LLVMValueRef call);
struct values read_landing_pad(struct reader *r, LLVMValueRef pad);

/* intrinsic.c: whether the graph has operations for this call. */
bool read_intrinsic(struct reader *r, LLVMValueRef call, struct values *results);

/* Spells an intrinsic that has no operation of its own. */
struct expansion {
    const char *name;
    struct values (*read)(struct reader *r, LLVMValueRef call);
};

/* vector.c; the last has no name. */
extern const struct expansion vector_expansions[];
uint64_t immediate_argument(LLVMValueRef call, unsigned index);

/* foreign.c. A terminator has one more result, which says where to go; an invoke gives only what to call. */
struct values read_foreign(struct reader *r, LLVMValueRef instruction);
value read_foreign_constant(struct reader *r, LLVMValueRef constant);
void read_bundles(struct reader *r, LLVMValueRef call);

/* debug.c */
void read_symbol_debug(struct reader *r, LLVMValueRef global, struct symbol *symbol);
/* The DILocation and the origin may be NULL. The second of these adds the location to the function. */
struct location location_of(struct reader *r, LLVMMetadataRef node, LLVMValueRef origin);
uint32_t read_location(struct reader *r, LLVMMetadataRef node, LLVMValueRef origin);
/* The records that come just before an instruction. Their nodes are made after the whole function's, so that those
 * have the same order without them. */
void note_debug_records(struct reader *r, LLVMValueRef instruction);
void read_noted_records(struct reader *r);

/* data.c */
void read_contents(struct reader *r, LLVMValueRef global, struct symbol *symbol);
/* Of `llvm.global_ctors` or `llvm.global_dtors`, into sections of this name. */
void read_constructors(struct reader *r, LLVMValueRef list, const char *section);

/* module.c: a symbol of the reader's own making, with a name like this that is free. */
struct symbol *invent_symbol(struct reader *r, const char *stem, enum symbol_kind kind);

#endif
