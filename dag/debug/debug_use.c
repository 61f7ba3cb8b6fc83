/* The detail of a `debug_value`, and the DWARF operations that its expression may hold. */
#include "dag/debug/debug.h"

#include <string.h>

/* A blob is words: these, then the expression. */
enum { WORD_VARIABLE, WORD_IS_ADDRESS, WORD_OFFSET, WORD_BITS, FIXED_WORDS };

blob_id debug_use_intern(lgl_function *f, const struct debug_use *use)
{
    struct arena_mark scratch = arena_mark(&f->context->scratch);
    size_t count = FIXED_WORDS + (size_t)use->word_count;
    uint64_t *words = SCRATCH(f->context, uint64_t, count);
    words[WORD_VARIABLE] = use->variable;
    words[WORD_IS_ADDRESS] = use->is_address;
    words[WORD_OFFSET] = use->offset;
    words[WORD_BITS] = use->bits;
    for (uint32_t i = 0; i < use->word_count; i++)
        words[FIXED_WORDS + i] = use->words[i];
    blob_id blob = blob_intern(f, words, count * sizeof *words);
    arena_release(f->context, &f->context->scratch, scratch);
    return blob;
}

struct debug_use debug_use_at(const lgl_function *f, blob_id detail)
{
    struct blob blob = blob_at(f, detail);
    const uint64_t *words = blob.bytes;
    return (struct debug_use){.variable = (type_id)words[WORD_VARIABLE],
                              .is_address = words[WORD_IS_ADDRESS],
                              .offset = words[WORD_OFFSET],
                              .bits = words[WORD_BITS],
                              .words = words + FIXED_WORDS,
                              .word_count = (uint32_t)(blob.size / sizeof *words - FIXED_WORDS)};
}

static const struct dwarf_op dwarf_ops[] = {
    {"DW_OP_deref", 0x06, 0, 0, false},
    {"DW_OP_constu", DW_OP_constu, 1, 1, false},
    {"DW_OP_consts", 0x11, 1, 1, false},
    {"DW_OP_dup", 0x12, 0, 1, false},
    {"DW_OP_drop", 0x13, 0, -1, false},
    {"DW_OP_over", 0x14, 0, 1, false},
    {"DW_OP_swap", 0x16, 0, 0, false},
    {"DW_OP_rot", 0x17, 0, 0, false},
    {"DW_OP_xderef", 0x18, 0, -1, false},
    {"DW_OP_abs", 0x19, 0, 0, true},
    {"DW_OP_and", DW_OP_and, 0, -1, false},
    {"DW_OP_div", 0x1b, 0, -1, true},
    {"DW_OP_minus", DW_OP_minus, 0, -1, false},
    {"DW_OP_mod", 0x1d, 0, -1, true},
    {"DW_OP_mul", 0x1e, 0, -1, false},
    {"DW_OP_neg", 0x1f, 0, 0, false},
    {"DW_OP_not", 0x20, 0, 0, false},
    {"DW_OP_or", 0x21, 0, -1, false},
    {"DW_OP_plus", 0x22, 0, -1, false},
    {"DW_OP_plus_uconst", 0x23, 1, 0, false},
    {"DW_OP_shl", 0x24, 0, -1, false},
    {"DW_OP_shr", 0x25, 0, -1, false},
    {"DW_OP_shra", 0x26, 0, -1, true},
    {"DW_OP_xor", DW_OP_xor, 0, -1, false},
    {"DW_OP_eq", 0x29, 0, -1, false},
    {"DW_OP_ge", 0x2a, 0, -1, true},
    {"DW_OP_gt", 0x2b, 0, -1, true},
    {"DW_OP_le", 0x2c, 0, -1, true},
    {"DW_OP_lt", 0x2d, 0, -1, true},
    {"DW_OP_ne", 0x2e, 0, -1, false},
    {"DW_OP_lit0", 0x30, 0, 1, false},
    {"DW_OP_deref_size", 0x94, 1, 0, false},
    {"DW_OP_stack_value", DW_OP_stack_value, 0, 0, false},
    {"DW_OP_LLVM_fragment", DW_OP_LLVM_fragment, 2, 0, false},
    {"DW_OP_LLVM_convert", DW_OP_LLVM_convert, 2, 0, false},
    {"DW_OP_LLVM_tag_offset", 0x1002, 1, 0, true},
    {"DW_OP_LLVM_entry_value", 0x1003, 1, 0, true},
    {"DW_OP_LLVM_implicit_pointer", 0x1004, 0, 0, true},
    {"DW_OP_LLVM_extract_bits_sext", 0x1006, 2, 0, true},
    {"DW_OP_LLVM_extract_bits_zext", 0x1007, 2, 0, true},
};

const struct dwarf_op *dwarf_op_coded(uint64_t code)
{
    for (size_t i = 0; i < COUNT_OF(dwarf_ops); i++)
        if (dwarf_ops[i].code == code)
            return &dwarf_ops[i];
    return NULL;
}

const struct dwarf_op *dwarf_op_named(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(dwarf_ops); i++)
        if (strlen(dwarf_ops[i].name) == length && !memcmp(dwarf_ops[i].name, name, length))
            return &dwarf_ops[i];
    return NULL;
}

struct expression_facts expression_facts(const struct debug_use *use)
{
    struct expression_facts facts = {0};
    int64_t depth = 1;
    for (uint32_t i = 0; i < use->word_count;) {
        const struct dwarf_op *op = dwarf_op_coded(use->words[i]);
        depth += op->stack_growth;
        facts.needs_own_type |= op->needs_own_type;
        facts.computes |= op->code != DW_OP_stack_value;
        i += 1U + op->argument_count;
    }
    facts.uses_operand = depth == 1;
    return facts;
}
