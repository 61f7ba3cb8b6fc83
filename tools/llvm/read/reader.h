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
    struct map intrinsics;   /* by callee */
    struct map blocks;       /* by LLVM block, for all functions so far */
    struct map weights;      /* by type: see budget.c */
    struct map vscale_users; /* by function: see scalable.c */
    struct map entries;      /* those of entry.c */
    bool has_scalable_unit;  /* some function names one */
    uint64_t foreseen;       /* in words: see budget.c */
    unsigned depth;          /* of constant expressions */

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
/* A pointer or pointers, moved by `index` times `size` bytes. Either may be a vector. */
value add_elements(struct reader *r, value pointer, value index, uint64_t size, unsigned flags);

/* call.c */
struct values read_call(struct reader *r, LLVMValueRef call);
struct values read_landing_pad(struct reader *r, LLVMValueRef pad);

/* intrinsic.c: whether the graph has operations for this call. */
bool read_intrinsic(struct reader *r, LLVMValueRef call, struct values *results);

/* The operation that a call's first arguments spell. The caller may change the operands before it builds it. */
struct operation spelled_operation(struct reader *r, LLVMValueRef call, const struct intrinsic *intrinsic,
                                   unsigned argument_count, value **operands);
/* The detail for an access through this argument. */
uint32_t masked_access(LLVMValueRef call, unsigned address);
/* `start` may be 0, but for a float sum or product. */
value build_reduction(struct reader *r, enum op op, unsigned flags, value start, value vector);

typedef struct values intrinsic_reader(struct reader *r, LLVMValueRef call, const struct intrinsic *intrinsic);

/* sincospi.c */
struct values read_sincospi(struct reader *r, LLVMValueRef call);

/* constrained.c */
struct intrinsic constrained_intrinsic(const char *stem);
intrinsic_reader read_constrained;

/* Spells an intrinsic that has no operation of its own. */
struct expansion {
    const char *name;
    struct values (*read)(struct reader *r, LLVMValueRef call);
};

/* predicated.c. The last expansion has no name. */
extern const struct expansion predicated_expansions[];
struct intrinsic predicated_intrinsic(lgl_context *context, const char *stem);
intrinsic_reader read_predicated;

/* vector.c */
extern const struct expansion vector_expansions[];
uint32_t lane_count(struct reader *r, value v);
/* `count` lanes of x and then y, from `first` on and `step` apart. y may be 0, and lanes beyond both are undefined. */
value take_lanes(struct reader *r, value x, value y, uint32_t count, int64_t first, int64_t step);
/* `whole`, with the lanes of `part` from `first` on and `step` apart. Those that do not fit are left out. */
value put_lanes(struct reader *r, value whole, value part, uint64_t first, uint32_t step);
value lane_numbers(struct reader *r, type_id scalar, uint32_t count);
/* A mask with the first `count` lanes set. */
value first_lanes(struct reader *r, type_id mask, value count);
value nonzero_lanes(struct reader *r, value x);
/* The least number among the lanes that are set, or else their count. */
value first_set_lane(struct reader *r, value mask, type_id type);
uint64_t immediate_argument(LLVMValueRef call, unsigned index);

/* foreign.c. A terminator has one more result, which says where to go; an invoke gives only what to call. */
struct values read_foreign(struct reader *r, LLVMValueRef instruction);
value read_foreign_constant(struct reader *r, LLVMValueRef constant);
void read_bundles(struct reader *r, LLVMValueRef call);

/* pieces.c. A foreign node takes and gives an illegal value as legal pieces: see tools/llvm/pieces.h. */
void append_pieces(struct reader *r, value_list *list, value v, bool is_signed);
struct flat_type pieces_of(struct reader *r, LLVMTypeRef type);
struct values join_pieces(struct reader *r, LLVMTypeRef type, struct values pieces);

/* respell.c: before anything is read. */
void spell_intrinsics_as_calls(struct reader *r);
/* A function for the model's machine, with the builder in its only block. */
LLVMValueRef begin_like(struct bridge *bridge, LLVMValueRef model, const char *name, LLVMTypeRef type);

/* scalable.c */
bool names_scalable_unit(LLVMValueRef function);
bool has_fixed_vscale(const struct bridge *bridge, LLVMValueRef function);
bool can_be_called_from_outside(LLVMValueRef function);
/* Once the symbols are declared. */
void choose_vscales(struct reader *r);
/* These refuse what would be wrong at the vscale that was chosen. */
void check_scalable_function(struct reader *r, LLVMValueRef function);
void check_scalable_call(struct reader *r, LLVMValueRef call);
/* Whether a call must hand real scalable vectors to other code. */
bool leaves_with_scalables(struct reader *r, LLVMValueRef call);

/* entry.c */
void add_scalable_entries(struct reader *r);
/* Whether the function is left as it is, and so is only an address to the graph. */
bool keeps_scalable_signature(struct reader *r, LLVMValueRef function);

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
