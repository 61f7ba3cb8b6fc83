/* What the files of the writer share. */
#ifndef TOOLS_LLVM_WRITE_WRITER_H
#define TOOLS_LLVM_WRITE_WRITER_H

#include "tools/llvm/attributes.h"
#include "tools/llvm/shapes.h"
#include "tools/llvm/spelling.h"

typedef VECTOR(LLVMValueRef) llvm_list;

struct written {
    LLVMValueRef llvm;
    LLVMValueRef condition; /* the i1 that a truth value or glue was made from; or NULL */
    bool signals;           /* of a node: it is part of a signalling compare */
};

struct writer {
    struct bridge *bridge;
    lgl_context *context;
    lgl_module *module;
    lgl_target *target; /* NULL if nothing was legalized */
    LLVMBuilderRef builder;
    LLVMValueRef *globals;      /* by symbol_id */
    LLVMBasicBlockRef **bodies; /* by symbol_id, then by block_id; NULL for a declaration */
    VECTOR(struct named_helper {
        const char *name;
        LLVMValueRef function;
    }) helpers;
    struct map legal_aggregates; /* by type: whether it names only legal ones */
    struct map named_tuples;     /* by literal struct */

    /* The function being written. */
    lgl_function *f;
    LLVMValueRef function;
    LLVMBasicBlockRef *blocks;
    struct written *values; /* by value */
    const bool *to_freeze;  /* by value; NULL if nothing was legalized */
    struct map renamed;     /* from the source's tokens and bundle operands to their successors */
    llvm_list extensions;   /* of conditions; the unused ones are erased at the end */
    LLVMValueRef last_slot;
    uint32_t location;
    LLVMValueRef origin; /* the source's instruction for the node being written; or NULL */

    /* The block being written. */
    block_id block;
    enum { BLOCK_OPEN, BLOCK_AFTER_INVOKE, BLOCK_ENDED } state;
};

/* How a signature is spelled, and what it keeps of a function or call of the source. */
struct prototype {
    const struct signature *signature;
    LLVMTypeRef type;
    LLVMTypeRef *arguments; /* the variadic ones too */
    unsigned count;
    LLVMValueRef source;  /* NULL if the signature does not come from one */
    bool is_unchanged;    /* it is the source's */
    struct abi_plan plan; /* else, how it comes from the source's */
};

/* A helper being written, and the place where the writer was. */
struct helper {
    LLVMValueRef function;
    LLVMBasicBlockRef block;
    LLVMMetadataRef location;
};

/* values.c */
LLVMValueRef written(struct writer *w, value v);
LLVMValueRef written_operand(struct writer *w, node_id node, uint32_t index);
/* In the scratch arena. */
LLVMValueRef *written_operands(struct writer *w, node_id node, uint32_t first, uint32_t count);
LLVMTypeRef written_type(struct writer *w, value v);
/* Whether a value is not zero, as i1. */
LLVMValueRef written_condition(struct writer *w, value v);
/* Gives a value as 0 or 1, or as a mask, from i1. */
void set_truth(struct writer *w, value v, LLVMValueRef condition, bool is_mask);
/* Cuts or zero-extends an integer. Anything of that type already stays as it is. */
LLVMValueRef fit(struct writer *w, LLVMValueRef v, LLVMTypeRef type);
LLVMTypeRef integer_type(struct writer *w, uint64_t bits);
/* `scalar`, or a vector of it with as many lanes as `shape`. */
LLVMTypeRef shaped_like(LLVMTypeRef shape, LLVMTypeRef scalar);
LLVMValueRef splat(struct writer *w, LLVMTypeRef shape, LLVMValueRef scalar);
/* Void, the one type, or a struct. */
LLVMTypeRef tuple_type(struct writer *w, LLVMTypeRef *types, unsigned count);
/* Builds a value of any type from the next leaves. */
LLVMValueRef pack_values(struct writer *w, LLVMTypeRef type, LLVMValueRef **leaves);
/* Gives the leaves of `whole` to a result and those after it. Returns the next result. */
value unpack_values(struct writer *w, LLVMValueRef whole, value first);

/* function.c */
void write_function(struct writer *w, const struct symbol *symbol);
/* control.c */
void write_terminator(struct writer *w, node_id node);
/* Gives the phis of all successors what the current LLVM block passes them. */
void write_edges(struct writer *w);
/* What a landing pad gives, and `resume` takes, if it has leaves like these. */
LLVMTypeRef exception_type(struct writer *w, LLVMValueRef *leaves, uint32_t count);
/* Sends an invoke, just written, to the block's successors, and goes on where it returns to. */
void link_invoke(struct writer *w, LLVMValueRef invoke, node_id node);
LLVMBasicBlockRef add_block_here(struct writer *w);

/* arithmetic.c, vector.c, memory.c: each returns false for a node that is not its own. */
bool write_arithmetic(struct writer *w, node_id node);
bool write_own_instruction(struct writer *w, node_id node);
bool write_vector_operation(struct writer *w, node_id node);
bool write_memory_operation(struct writer *w, node_id node);

/* intrinsic.c */
bool write_intrinsic(struct writer *w, node_id node);
/* LLVM's powi has one exponent for all lanes. */
LLVMValueRef only_exponent(struct writer *w, value exponent);
LLVMValueRef call_intrinsic(struct writer *w, const char *name, LLVMTypeRef *overloads, unsigned overload_count,
                            LLVMValueRef *arguments, unsigned count);
LLVMValueRef call_function(struct writer *w, LLVMValueRef function, LLVMValueRef *arguments, unsigned count);

/* prototype.c: `source` may be NULL, or turn out to have nothing to do with the signature. */
struct prototype prototype_for(struct writer *w, signature_id signature, LLVMValueRef source);
/* Of a function or call. Its signature in the graph may not tell, since `[0 x i128]` has no leaves. */
bool has_illegal_aggregate(struct writer *w, LLVMValueRef holder);
/* The convention and attributes, for a function or call that was made from the prototype. */
void decorate(struct writer *w, LLVMValueRef holder, const struct prototype *prototype);

/* call.c */
void write_call(struct writer *w, node_id node);
void write_landing_pad(struct writer *w, node_id node);

/* surroundings.c: for the function that was just written. */
void suit_calls_to_function(struct writer *w);
void bound_temporaries(struct writer *w);
bool is_funclet_bundle(LLVMValueRef call, unsigned index);

/* baseline.c: the CPU, the features and the ways of making code that suit every function of the source. */
void give_baseline(struct writer *w, LLVMValueRef function, const struct symbol *symbol);

/* constrained.c. The first returns false for an operation that LLVM has no constrained form of. */
bool write_constrained(struct writer *w, node_id node);
void note_signalling(struct writer *w, node_id id);
void write_barrier(struct writer *w, node_id node);

/* carry.c */
void write_carry(struct writer *w, node_id node);
/* Returns false for any other `or`. */
bool write_joined_carries(struct writer *w, node_id node);

/* helper.c. The builder is in the helper until it ends, with a result that may be NULL. */
LLVMValueRef find_helper(struct writer *w, const char *name);
struct helper begin_helper(struct writer *w, const char *name, LLVMTypeRef type);
LLVMValueRef end_helper(struct writer *w, struct helper helper, LLVMValueRef result);
LLVMValueRef high_product_helper(struct writer *w, type_id id, bool is_signed);
LLVMValueRef type_id_helper(struct writer *w, LLVMValueRef type_info);
/* For an intrinsic of which `can_pass_through_memory` holds. */
LLVMValueRef memory_helper(struct writer *w, const char *intrinsic);

/* foreign.c */
void write_foreign(struct writer *w, node_id node);
/* Whether the origin invokes an intrinsic or inline assembly. Its foreign node then waits for its `invoke` node. */
bool is_foreign_invoke(struct writer *w);
void write_foreign_invoke(struct writer *w, node_id invoke);
/* The foreign node that stands for the block's terminator; or 0. */
node_id foreign_terminator(struct writer *w, block_id block);
/* What stands now for an operand of the source that its node does not hold. */
void rename_operand(struct writer *w, LLVMValueRef operand, LLVMValueRef successor);
LLVMValueRef kept_operand(struct writer *w, LLVMValueRef operand);

/* What stands now for an operand of a foreign instruction that its node does not hold. */
LLVMValueRef uncarried_operand(struct writer *w, LLVMValueRef operand);

/* pieces.c. The second adds to the list the pieces that a result and those after it stand for, and returns the next. */
LLVMValueRef put_together(struct writer *w, LLVMTypeRef type, LLVMValueRef **pieces);
value take_apart(struct writer *w, LLVMValueRef v, value first, llvm_list *pieces);

/* adapt.c: a call for the model, from the pieces of its operands. It gives the model's own type, or its pieces. */
LLVMValueRef write_adapted(struct writer *w, LLVMValueRef model, llvm_list pieces, value first_result);
/* A statepoint repeats its callee's signature, which must follow its arguments and its gc.result. Any other instruction
 * is left alone. */
void restate_signature(struct writer *w, LLVMValueRef statepoint);

/* metadata.c */
void set_location(struct writer *w, uint32_t location);
/* Copies from the origin, if that is the same kind of instruction, the metadata that still holds. */
void inherit_metadata(struct writer *w, LLVMValueRef instruction);
/* The same for a call that is known to stand for the origin. */
void inherit_call_metadata(struct writer *w, LLVMValueRef call);
/* The convention, and the attributes that still hold, for a call with as many arguments as its model. */
void inherit_call_attributes(struct writer *w, LLVMValueRef call, LLVMValueRef model);
/* Inserts a copy of an instruction, which the caller gives new operands. */
LLVMValueRef insert_copy(struct writer *w, LLVMValueRef instruction);
LLVMValueRef metadata_string(struct writer *w, const char *string);
unsigned metadata_kind(struct writer *w, const char *name);

/* debug.c */
void write_symbol_debug(struct writer *w, const struct symbol *symbol);
/* NULL if it has no scope in the function. */
LLVMMetadataRef written_location(struct writer *w, uint32_t number);
void write_debug_value(struct writer *w, node_id node);

/* symbol.c */
LLVMValueRef declare_function(struct writer *w, const struct symbol *symbol);
/* For a function of the source whose signature has changed. The old one stays, without its name. */
LLVMValueRef redeclare_function(struct writer *w, const struct symbol *symbol, LLVMValueRef old);
/* A function with the CPU of its caller agrees with it on how floats and vectors pass. */
void inherit_cpu(LLVMValueRef function, LLVMValueRef caller);
bool has_same_cpu(LLVMValueRef function, LLVMValueRef other);
void set_linkage(LLVMValueRef global, const struct symbol *symbol);

/* data.c */
LLVMValueRef declare_data(struct writer *w, const struct symbol *symbol);
void define_data(struct writer *w, const struct symbol *symbol);

/* NULL if the symbol was not read from the bridge's module. */
static inline const struct source_symbol *source_of(const struct writer *w, symbol_id id)
{
    return id <= w->bridge->sources.count ? &w->bridge->sources.items[id - 1] : NULL;
}

/* What a node was read from; or NULL. An origin means nothing without the module that it is in. */
static inline LLVMValueRef origin_at(const struct writer *w, uint32_t location)
{
    return w->bridge->has_source ? location_at(w->f, location).origin : NULL;
}

static inline void set_value(struct writer *w, value v, LLVMValueRef llvm)
{
    w->values[v].llvm = llvm;
}

#endif
