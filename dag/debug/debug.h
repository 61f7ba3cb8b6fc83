/* Debug information: what a debugger is told of the source, and which values its variables have.
 *
 * Files, scopes, variables and source types are all *entries*: composites in the type table whose label holds their
 * kind and plain fields, and whose edges are their references. So they may form any cycle, and equal types merge. The
 * kinds and fields are those of LLVM's metadata, such as a DIBasicType with a name, a size and an encoding. An entry's
 * id may be that of a placeholder, refined since.
 *
 * A location's `scope` is a subprogram or a lexical block; for inlined code, a DILocation with that `scope` and an
 * `inlinedAt`; or, where no more is known, a file. */
#ifndef DAG_DEBUG_H
#define DAG_DEBUG_H

#include "dag/graph/graph.h"
#include "dag/support/text.h"

struct debug_field {
    const char *name;  /* empty in a list */
    const char *text;  /* a plain value, as LLVM spells it; NULL for a reference */
    type_id reference; /* an entry or a placeholder */
};

struct debug_entry {
    const char *kind; /* empty for a list */
    bool distinct;    /* unless it is a type, it equals no other entry */
    VECTOR(struct debug_field) fields;
};

type_id debug_entry_make(lgl_context *context, const struct debug_entry *entry);
/* The fields are in the scratch arena, and their strings last. */
struct debug_entry debug_entry_at(lgl_context *context, type_id entry);

/* These allocate nothing. They take 0 and placeholders for entries with no kind and no fields. */
bool debug_is(lgl_context *context, type_id entry, const char *kind);
/* All zeros if there is no such field. */
struct debug_field debug_field(lgl_context *context, type_id entry, const char *name);

/* A string as a field's text, in the scratch arena. */
const char *debug_quote(lgl_context *context, const char *bytes, size_t length);
/* The string that a field holds, in the scratch arena; empty if it holds none. */
const char *debug_string(lgl_context *context, type_id entry, const char *name);
/* The scope that says only which file a location is in. */
type_id debug_file(lgl_context *context, const char *path);
/* The path of the file that a scope is in, in the scratch arena; NULL if it names none. */
const char *debug_file_name(lgl_context *context, type_id scope);

/* What a type's own `size` says, and a variable's size past any typedefs and qualifiers. 0 if it is not known. */
uint64_t debug_own_bits(lgl_context *context, type_id type);
uint64_t debug_variable_bits(lgl_context *context, type_id variable);
bool debug_variable_is_signed(lgl_context *context, type_id variable);

/* The detail of a `debug_value`: how its operand gives a variable, or a fragment of one. */
struct debug_use {
    type_id variable;
    bool is_address;       /* the variable lives at the operand's address, throughout its scope */
    uint64_t offset, bits; /* of the fragment, in the order of memory; `bits` is 0 for the whole variable */
    const uint64_t *words; /* a DWARF expression to apply to the operand: each opcode, then its arguments */
    uint32_t word_count;
};

blob_id debug_use_intern(lgl_function *f, const struct debug_use *use);
struct debug_use debug_use_at(const lgl_function *f, blob_id detail);

enum {
    DW_OP_constu = 0x10,
    DW_OP_and = 0x1a,
    DW_OP_minus = 0x1c,
    DW_OP_xor = 0x27,
    DW_OP_stack_value = 0x9f,
    DW_OP_LLVM_fragment = 0x1000,
    DW_OP_LLVM_convert = 0x1001
};

struct dwarf_op {
    char name[32];
    uint16_t code;
    uint8_t argument_count;
    int8_t stack_growth;
    bool needs_own_type; /* it would give another answer on the operand zero-extended in another register */
};

/* NULL for an operation that is not known. */
const struct dwarf_op *dwarf_op_coded(uint64_t code);
const struct dwarf_op *dwarf_op_named(const char *name, size_t length);

struct expression_facts {
    bool computes;       /* the variable is not simply the operand */
    bool uses_operand;   /* its result is not just pushed on top of it */
    bool needs_own_type; /* one of its operations does */
};

struct expression_facts expression_facts(const struct debug_use *use);

#endif
