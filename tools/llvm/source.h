/* The LLVM module that the reader and the writer share, and what reading it has taught the writer. */
#ifndef TOOLS_LLVM_SOURCE_H
#define TOOLS_LLVM_SOURCE_H

#include "tools/llvm/bridge.h"
#include "tools/llvm/map.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

/* Where one of the graph's symbols came from. */
struct source_symbol {
    LLVMValueRef global;                     /* NULL if the reader made the symbol up */
    signature_id signature;                  /* a function's, as it was read */
    LLVMBasicBlockRef *blocks;               /* by block_id */
    uint32_t block_count, instruction_count; /* those that can be reached */
    uint32_t vscale;
    bool is_refused;
};

enum { PARAM_FLAG_ATTRIBUTES = 7 };

struct bridge {
    struct owned owned;
    lgl_context *context;
    struct arena arena;
    struct arena function_arena; /* emptied between functions */

    struct refusal_listener *listener; /* or NULL */
    uint32_t given_vscale;             /* or 0 */

    LLVMContextRef llvm;
    LLVMModuleRef module;
    bool is_borrowed;          /* LLVM's context is another's to free */
    bool has_source;           /* the module is not one that the writer began */
    LLVMMemoryBufferRef input; /* or NULL */
    LLVMBuilderRef builder;
    LLVMTargetDataRef layout;
    const char *layout_text;
    unsigned flag_attributes[PARAM_FLAG_ATTRIBUTES]; /* the kind that spells each bit of `enum param_flag`; or 0 */

    uint32_t vscale;                       /* of the function at hand */
    struct map outlines, sizes, scalables; /* by type */
    struct map symbols;                    /* by global */
    struct map dso_locals;
    bool knows_dso_locals;
    bool may_have_empty_lists;            /* `!DIArgList()` is in the text, or the input is bitcode */
    VECTOR(struct source_symbol) sources; /* symbol n is at n - 1 */

    struct numbering debug_nodes, debug_entries; /* a metadata node and its entry have the same number */
    LLVMDIBuilderRef debug_builder;              /* or NULL */
};

/* With an empty module. */
struct bridge *bridge_new(lgl_context *context);

/* For a compiler's own module. It leaves the process's handlers and options alone. */
struct bridge *bridge_borrow(lgl_context *context, LLVMModuleRef module);

/* A further module in the same LLVM context, which frees it; or NULL if the text does not parse and verify. */
LLVMModuleRef parse_fragment(struct bridge *bridge, const char *text, size_t size);

/* Moves a string that LLVM allocated to the scratch arena. */
const char *take_string(lgl_context *context, char *message);
const char *name_of(LLVMValueRef v);
/* An empty map in `function_arena`. */
struct map function_map(struct bridge *bridge);

LLVMValueRef add_function_in(struct bridge *bridge, const char *name, LLVMTypeRef type, unsigned space);
/* pick.c: leaves only `unreachable`. */
void empty_block(struct bridge *bridge, LLVMBasicBlockRef block);

/* Questions about the input's text, which LLVM's C API cannot answer (scan.c). */
bool is_bitcode(const char *bytes, size_t size);
bool is_dso_local(struct bridge *bridge, LLVMValueRef global);

/* limits.c: these refuse what would cost LLVM's parser, and then its verifier, too much. The text is terminated. */
void check_text_limits(struct bridge *bridge, const char *name, const char *text, size_t size);
void check_alias_chains(struct bridge *bridge, const char *name);

/* stack.c: gives LLVM's recursion more room, and ends the process with a message if that runs out. */
void guard_stack(void);

#endif
