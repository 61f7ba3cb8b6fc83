/* What the backend's files share. A function goes through three stages:
 *
 *     select.c    walks the schedule, and folds offsets, compares and loads into the nodes that use them
 *     allocate.c  gives each value a register or a place in the frame
 *     emit.c      writes each node that is left, through a table with one row an operation
 *
 * target.c tells the legalizer that the machine lacks whatever has no row, so nothing else ever arrives. */
#ifndef S390X_BACKEND_H
#define S390X_BACKEND_H

#include "s390x/s390x.h"

#include <setjmp.h>

#define FORMAT_AT(index) __attribute__((format(printf, index, (index) + 1)))

/* Registers 0 to 15 are general, and 16 to 31 hold floats.
 *
 * r0, r1 and f0 to f3 are never allocated: each node may use them. Nor is r14, which serves to reach a far address or
 * to make a float constant. So whatever is put in r14 is put there last. */
enum {
    R0 = 0,
    R1 = 1,
    R2 = 2,
    R3 = 3,
    R4 = 4,
    R5 = 5,
    R6 = 6,
    R11 = 11,
    R14 = 14,
    R15 = 15,
    F0 = 16,
    F1 = 17,
    F8 = 24,
    REGISTER_COUNT = 32
};

/* Every frame starts with room for its callees to save registers. */
enum { WORD = 8, SAVED_FLOAT_ARGUMENTS = 128, SAVE_AREA = 160, LARGEST_FRAME = 1 << 30 };

/* Arguments go in r2 to r6 and in f0, f2, f4 and f6. Results go in the same, but for r6. */
enum { GENERAL_ARGUMENTS = 5, FLOAT_ARGUMENTS = 4, GENERAL_RESULTS = 4 };

/* A branch's mask: the outcomes of a compare that take it. */
enum { IF_EQUAL = 8, IF_LESS = 4, IF_GREATER = 2, IF_UNORDERED = 1, ALWAYS = 15 };

/* The legal types. A pointer is an I64. */
enum kind { I32, I64, F32, F64, F128, GLUE };

/* Where 64 bits are. An I32 is their low half, and an F32 their high half; the other half holds anything.
 * An F128 is two words of memory or of a constant, and visits a pair of float registers only to be worked on. */
struct place {
    enum { NOWHERE, REGISTER, MEMORY, ADDRESS, CONSTANT, NEAR_SYMBOL, GOT_SYMBOL } is;
    unsigned base;  /* the register, or the one that MEMORY and ADDRESS count from */
    int64_t number; /* their offset, or a constant's bits */
    int64_t rest;   /* an F128 constant's second word */
    const char *symbol;
};

struct value {
    struct node *node;
    enum kind kind;
    struct place place;
    unsigned uses, uses_as_address;
    unsigned hint; /* the register that would save a move, or 0 */
    size_t end;    /* when it is last needed: see allocate.c */
};

struct node {
    const lgl_node_info *info;
    const lgl_operation *operation;
    struct value **in, *out;
    size_t position;               /* among the steps */
    bool is_folded;                /* its user does its work */
    bool is_held_up;               /* while select.c moves a load down */
    int64_t offset;                /* a slot's, in the frame */
    struct convention *convention; /* a call's */
};

struct block {
    const char *label;
    struct node *params; /* or NULL */
    size_t first;        /* its first step */
};

/* Where a signature's values cross a call. Memory counts from the caller's stack pointer. */
struct convention {
    struct argument {
        lgl_param param;
        enum kind kind;
        struct place place;
        int64_t copy; /* where the caller keeps what it passes by reference */
    } *params, *results;
    size_t param_count, result_count;
    bool has_results_in_memory;          /* their address is in r2, and their places count from it */
    unsigned general_count, float_count; /* the registers that the parameters take */
    int64_t arguments_end;               /* where the results in memory start; the copies follow them */
    int64_t end;
};

/* From the stack pointer up: the save area, what calls need, spilled values, saved float registers, and slots. */
struct frame {
    unsigned base;      /* r15; or r11, if alloca moves r15 */
    uint32_t registers; /* the set that the function writes */
    int64_t calls_end, spills_end, saved_floats, results_address, size;
};

struct function {
    lgl_function *graph;
    const lgl_node_info *at_hand; /* the node that is being emitted, for a refusal; or NULL */
    lgl_schedule *schedule;
    struct convention *convention;
    struct value **values; /* by lgl_value_index */
    struct node **nodes;   /* the same */
    struct block *blocks;
    struct node **steps; /* the nodes in the order of their code */
    size_t step_count;
    struct frame frame;
    struct cell *cells; /* for move_all */
    lgl_location location;
};

typedef struct backend {
    lgl_context *context;
    lgl_module *module;
    FILE *out;
    jmp_buf failure;
    struct allocation *memory;
    unsigned label_count;
    struct source_file *files;
    struct function f;
} backend;

/* support.c. Failure unwinds to s390x_emit, so nothing else checks for it. */

_Noreturn void give_up(backend *b, lgl_status status, const char *format, ...) FORMAT_AT(3);
/* Passes on the library's own failure, unless the call succeeded. */
void check_call(backend *b, bool succeeded);
/* Zeroed memory that lasts until the current symbol is written. */
void *allocate(backend *b, size_t count, size_t size);
const char *format_string(backend *b, const char *format, ...) FORMAT_AT(2);
/* Frees that memory, and the schedule. */
void forget_symbol(backend *b);

#define NEW(b, type, count) ((type *)allocate(b, count, sizeof(type)))

/* assembly.c: names, labels and instruction formats. */

const char *register_name(unsigned r);
/* Without the mark by which LLVM says that a name is not to be mangled. */
const char *unmarked(const char *name);
const char *symbol_name(backend *b, const char *name);
const char *block_label(backend *b, const char *function, lgl_block block);
const char *new_label(backend *b);
/* Whether either of those two could make this name. */
bool may_be_label(const char *name);
void put_label(backend *b, const char *label);
void put(backend *b, const char *format, ...) FORMAT_AT(2);
void put_string(backend *b, const char *directive, const uint8_t *bytes, size_t size);
void put_location(backend *b, lgl_location location);
void forget_source_files(backend *b);
void put_rr(backend *b, const char *mnemonic, unsigned r1, unsigned r2);
void put_ri(backend *b, const char *mnemonic, unsigned r, int64_t immediate);
/* These two reach any offset. Their instructions take 20 bits of it. */
void put_rx(backend *b, const char *mnemonic, unsigned r, struct place memory);
void put_rs(backend *b, const char *mnemonic, unsigned r1, unsigned r3, struct place memory);
/* The same memory, for an instruction that takes 12 bits. */
struct place within_short_reach(backend *b, struct place memory);
void jump_if(backend *b, unsigned mask, const char *label);

/* move.c. None of this changes the condition code, so it may come between glued nodes. */

struct move {
    struct place to, from;
    bool is_done;
};

/* From memory or a constant to memory, it goes through r0. */
void move(backend *b, struct place to, struct place from);
/* As if all at once, between registers and spilled values. */
void move_all(backend *b, struct move *moves, size_t count);
/* Adds the one or two moves that copy a value, and returns their end. */
struct move *add_moves(struct move *moves, struct place to, const struct value *from);
void copy_value(backend *b, struct place to, const struct value *from);
void load_into(backend *b, unsigned r, const struct value *value);
/* The register that holds the value: its own, or else `scratch`. */
unsigned operand_register(backend *b, const struct value *value, unsigned scratch);
/* Where to compute a result: its own register, or else r0 or f0. Then call set_result. */
unsigned result_register(const struct value *result);
void set_result(backend *b, const struct value *result, unsigned r);

/* The stages. */

enum kind kind_of(backend *b, lgl_type type);
void select_instructions(backend *b);
/* The operand whose register a node's result may take over, or NULL. */
const struct value *overwritten_operand(const struct node *node);
void allocate_registers(backend *b);
void emit_function(backend *b, lgl_function *graph);
bool knows_operation(lgl_op op);

/* frame.c */

struct convention *convention_of(backend *b, lgl_signature signature);
/* Before and after registers are allocated. */
void start_frame(backend *b);
void finish_frame(backend *b);
int64_t reserve_frame(backend *b, uint64_t size);
void emit_prologue(backend *b);
/* Restores the caller's registers, and leaves by a branch instruction. */
void emit_epilogue(backend *b, const char *leave);

/* What the emitters share. */

bool takes_memory_operand(const struct node *node);
bool commutes(lgl_op op);
bool overwrites_argument_registers(const struct node *node);
/* The memory that a pointer points at. It may take r14. */
struct place memory_at(backend *b, const struct value *pointer);
void load_memory(backend *b, unsigned r, enum kind kind, struct place memory);
void store_memory(backend *b, unsigned r, enum kind kind, struct place memory);
/* Copies from where r14 points to where r1 does. */
void copy_memory(backend *b, uint64_t size);
/* Rounds a register down to a multiple of a power of two. */
void align_down(backend *b, unsigned r, uint64_t align);
/* Sets a result to `truth` if the mask holds, or else to 0. */
void set_from_condition(backend *b, const struct value *result, unsigned mask, int truth);
void receive_params(backend *b);

typedef void emitter(backend *b, const struct node *node);

emitter emit_binary, emit_unary, emit_copy, emit_shift, emit_sext_low, emit_ctlz, emit_umulh, emit_divide;
emitter emit_sign, emit_fma, emit_conversion, emit_bitcast;
emitter emit_compare, emit_select, emit_br, emit_br_if, emit_switch, emit_br_indirect, emit_trap;
emitter emit_load, emit_store, emit_cmpxchg, emit_fence, emit_alloca, emit_stack_save, emit_stack_restore;
emitter emit_thread_local, emit_call, emit_tail_call, emit_ret, emit_va_start, emit_va_copy, emit_va_arg;

static inline bool is_float(enum kind kind)
{
    return kind == F32 || kind == F64 || kind == F128;
}

static inline unsigned size_of(enum kind kind)
{
    return kind == F128 ? 16 : kind == I32 || kind == F32 ? 4 : 8;
}

static inline bool fits_signed(int64_t number, unsigned bits)
{
    return number >= -((int64_t)1 << (bits - 1)) && number < (int64_t)1 << (bits - 1);
}

static inline uint64_t round_up(uint64_t size, uint64_t align)
{
    return (size + align - 1) & ~(align - 1);
}

static inline struct place at_register(unsigned r)
{
    return (struct place){.is = REGISTER, .base = r};
}

static inline struct place at_memory(unsigned base, int64_t offset)
{
    return (struct place){.is = MEMORY, .base = base, .number = offset};
}

static inline struct place at_address(unsigned base, int64_t offset)
{
    return (struct place){.is = ADDRESS, .base = base, .number = offset};
}

static inline struct place at_constant(int64_t bits)
{
    return (struct place){.is = CONSTANT, .number = bits};
}

/* The first and second registers that a node may use for values of this kind. */
static inline unsigned first_scratch(enum kind kind)
{
    return is_float(kind) ? F0 : R0;
}

static inline unsigned second_scratch(enum kind kind)
{
    return first_scratch(kind) + 1;
}

#endif
