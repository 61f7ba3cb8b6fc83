/* Debug information across the bridge. LLVM's metadata nodes and the graph's entries correspond one to one. */
#ifndef TOOLS_LLVM_DEBUG_H
#define TOOLS_LLVM_DEBUG_H

#include "tools/llvm/source.h"

/* debug_metadata.c */
/* The entry for a node, made with all that it refers to; 0 for NULL. */
type_id import_metadata(struct bridge *bridge, LLVMMetadataRef node);
/* For a module that this bridge did not read: makes the nodes for all of its entries. */
void export_metadata(struct bridge *bridge, lgl_module *module);
/* The node of an entry that was imported or exported; NULL for 0. */
LLVMMetadataRef metadata_of(struct bridge *bridge, type_id entry);
/* The nodes of named metadata and then NULL, in the scratch arena. */
const LLVMValueRef *named_list(lgl_context *context, LLVMModuleRef module, const char *name);
/* Reads a node's text. Nodes that it refers to appear as their addresses. */
struct lexer metadata_lexer(struct bridge *bridge, LLVMMetadataRef node);

/* debug_homes.c: what the C API does not tell of debug records. */
struct record_facts {
    struct map homes; /* for each #dbg_assign that introduces a variable's stack slot, the alloca */
    struct map empty; /* those with `!DIArgList()`: asking one for its value crashes LLVM */
};

struct record_facts find_record_facts(struct bridge *bridge);

/* For a module whose #dbg_assign records are all gone. */
void end_assignment_tracking(struct bridge *bridge);

#endif
