/* Loads, stores, atomics and the stack. An aligned access of up to a word is atomic as it is, and only a store followed
 * by a load can be seen out of order. */
#include "s390x/backend.h"

#include <inttypes.h>

enum { LONGEST_MVC = 256 };

struct place memory_at(backend *b, const struct value *pointer)
{
    int64_t offset = 0;
    if (pointer->node->is_folded) {
        offset = pointer->node->in[1]->place.number;
        pointer = pointer->node->in[0];
    }
    if (pointer->place.is == ADDRESS)
        return at_memory(pointer->place.base, pointer->place.number + offset);
    return at_memory(operand_register(b, pointer, R14), offset);
}

static void access_memory(backend *b, const char *mnemonic, unsigned r, enum kind kind, struct place memory)
{
    put_rx(b, mnemonic, r, memory);
    if (kind == F128)
        put_rx(b, mnemonic, r + 2, at_memory(memory.base, memory.number + WORD));
}

void load_memory(backend *b, unsigned r, enum kind kind, struct place memory)
{
    static const char *const mnemonics[] = {"ly", "lg", "ley", "ldy", "ldy"};
    access_memory(b, mnemonics[kind], r, kind, memory);
}

void store_memory(backend *b, unsigned r, enum kind kind, struct place memory)
{
    static const char *const mnemonics[] = {"sty", "stg", "stey", "stdy", "stdy"};
    access_memory(b, mnemonics[kind], r, kind, memory);
}

static unsigned access_size(const struct node *node, const struct value *value)
{
    return node->operation->access.narrow_bytes ? node->operation->access.narrow_bytes : size_of(value->kind);
}

void emit_load(backend *b, const struct node *node)
{
    unsigned size = access_size(node, node->out);
    unsigned r = result_register(node->out);
    struct place memory = memory_at(b, node->in[0]);
    if (size < size_of(node->out->kind))
        put_rx(b, size == 1 ? "llgc" : size == 2 ? "llgh" : "llgf", r, memory);
    else
        load_memory(b, r, node->out->kind, memory);
    set_result(b, node->out, r);
}

void emit_fence(backend *b, const struct node *node)
{
    if (node->operation->access.ordering == LGL_ORDERING_SEQ_CST)
        put(b, "bcr\t15,0");
}

void emit_store(backend *b, const struct node *node)
{
    const struct value *value = node->in[1];
    unsigned size = access_size(node, value);
    unsigned r = operand_register(b, value, first_scratch(value->kind));
    struct place memory = memory_at(b, node->in[0]);
    if (size < size_of(value->kind))
        put_rx(b, size == 1 ? "stcy" : size == 2 ? "sthy" : "sty", r, memory);
    else
        store_memory(b, r, value->kind, memory);
    emit_fence(b, node);
}

/* No instruction exchanges less than 32 bits. So this rotates the field to the low end of the word around it, gives the
 * expected and new values that word's other bits, and tries again for as long as only those change. */
static void exchange_within_word(backend *b, const struct node *node, unsigned bits)
{
    struct move moves[3];
    for (unsigned i = 0; i < 3; i++)
        add_moves(&moves[i], at_register(R2 + i), node->in[i]);
    move_all(b, moves, 3);
    const char *again = new_label(b);
    const char *done = new_label(b);
    put(b, "sllg\t%%r1,%%r2,3");
    put_rr(b, "lcr", R5, R1);
    align_down(b, R2, 4);
    put_rx(b, "l", R0, at_memory(R2, 0));
    put_label(b, again);
    put_rs(b, "rll", R14, R0, at_memory(R1, bits));
    put(b, "risbg\t%%r3,%%r14,32,%u,0", 63 - bits);
    put(b, "risbg\t%%r4,%%r14,32,%u,0", 63 - bits);
    put_rr(b, "cr", R14, R3);
    jump_if(b, ALWAYS ^ IF_EQUAL, done);
    put_rs(b, "rll", R14, R4, at_memory(R5, 32 - bits));
    put_rs(b, "cs", R0, R14, at_memory(R2, 0));
    jump_if(b, ALWAYS ^ IF_EQUAL, again);
    put_label(b, done);
    put_rs(b, "rll", R0, R0, at_memory(R1, bits));
    put_rr(b, bits == 8 ? "llgcr" : "llghr", R0, R0);
}

bool overwrites_argument_registers(const struct node *node)
{
    lgl_op op = node->operation->op;
    return op == LGL_OP_CALL || op == LGL_OP_TAIL_CALL || (op == LGL_OP_CMPXCHG && access_size(node, node->out) < 4);
}

void emit_cmpxchg(backend *b, const struct node *node)
{
    unsigned size = access_size(node, node->out);
    if (size < 4) {
        exchange_within_word(b, node, 8 * size);
    } else {
        load_into(b, R0, node->in[1]);
        unsigned replacement = operand_register(b, node->in[2], R1);
        put_rs(b, size == 4 ? "csy" : "csg", R0, replacement, memory_at(b, node->in[0]));
        if (size < size_of(node->out->kind))
            put_rr(b, "llgfr", R0, R0);
    }
    set_result(b, &node->out[0], R0);
    set_from_condition(b, &node->out[1], IF_EQUAL, 1);
}

void copy_memory(backend *b, uint64_t size)
{
    if (size >= LONGEST_MVC) {
        const char *again = new_label(b);
        move(b, at_register(R0), at_constant((int64_t)(size / LONGEST_MVC)));
        put_label(b, again);
        put(b, "mvc\t0(%d,%%r1),0(%%r14)", LONGEST_MVC);
        put_ri(b, "aghi", R1, LONGEST_MVC);
        put_ri(b, "aghi", R14, LONGEST_MVC);
        put(b, "brctg\t%%r0,%s", again);
    }
    if (size % LONGEST_MVC)
        put(b, "mvc\t0(%" PRIu64 ",%%r1),0(%%r14)", size % LONGEST_MVC);
}

void align_down(backend *b, unsigned r, uint64_t align)
{
    put_ri(b, "nilf", r, (uint32_t)-align);
}

/* What calls need moves down with the stack pointer, and the new memory lies above it. */
void emit_alloca(backend *b, const struct node *node)
{
    load_into(b, R0, node->in[0]);
    put_ri(b, "agfi", R0, WORD - 1);
    align_down(b, R0, WORD);
    put_rr(b, "sgr", R15, R0);
    move(b, at_register(result_register(node->out)), at_address(R15, b->f.frame.calls_end));
    set_result(b, node->out, result_register(node->out));
}

void emit_stack_save(backend *b, const struct node *node)
{
    set_result(b, node->out, R15);
}

void emit_stack_restore(backend *b, const struct node *node)
{
    load_into(b, R15, node->in[0]);
}

/* The initial-exec model: the GOT holds an offset from the thread pointer, which is in two access registers. */
void emit_thread_local(backend *b, const struct node *node)
{
    put(b, "ear\t%%r0,%%a0");
    put(b, "sllg\t%%r0,%%r0,32");
    put(b, "ear\t%%r0,%%a1");
    put(b, "larl\t%%r1,%s@INDNTPOFF", symbol_name(b, node->operation->name));
    put_rx(b, "ag", R0, at_memory(R1, 0));
    set_result(b, node->out, R0);
}
