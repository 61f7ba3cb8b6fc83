/* What a machine holds and does, and from that, how each type reaches its registers. */
#ifndef TARGETS_TARGET_H
#define TARGETS_TARGET_H

#include "dag/graph/ops.h"
#include "dag/support/context.h"
#include "targets/model/code_shape.h"

enum { MOST_LEGAL_TYPES = 200 };

/* How many operations the first release has. A target has a later one only as an extra. */
enum { FIRST_RELEASE_OPS = 188 };

enum carry { CARRY_NONE, CARRY_VALUE, CARRY_GLUE };

/* What a true compare holds. */
enum truth { TRUTH_ONE, TRUTH_ALL_ONES };

/* Where an integer of two registers, or of 128 bits, goes among the arguments. */
enum pair_rule {
    PAIRS_ANYWHERE,
    PAIRS_UNSPLIT,       /* never half in registers, and aligned to its size on the stack (x86-64) */
    PAIRS_EVEN_VARIADIC, /* if variadic, it starts at an even register (RISC-V) */
    PAIRS_ALIGN_128      /* all is on the stack, and 128 bits are aligned to 16 bytes (i686) */
};

/* How an illegal float crosses a call in a legal type that is not an integer. */
enum carrier_fill { FILL_LOW, FILL_NAN_BOX, FILL_HIGH, FILL_CONVERTED };

struct carrier {
    type_id type, carrier;
    enum carrier_fill fill; /* its bits are the low ones; the same with ones above; or the high ones */
};

struct op_on_type {
    enum op op;
    type_id type; /* TYPE_NONE: every type */
};

/* How LLVM IR spells an operation whose first operand has this type. */
struct spelling {
    struct op_on_type of;
    const char *text;        /* an intrinsic's name, or one instruction of assembly */
    const char *constraints; /* of the assembly; NULL for an intrinsic */
};

/* A routine that has a convention of its own, by LLVM's number for that. */
struct routine_convention {
    const char *symbol;
    uint32_t number;
};

struct layout_summary {
    bool big_endian;
    uint32_t pointer_bits;
};

struct pointer_space {
    uint32_t space, bits;
};

struct routine {
    const char *name;   /* the usual one: see docs/targets.md */
    const char *symbol; /* what this target calls it */
};

enum action {
    ACTION_LEGAL,
    ACTION_PROMOTE,       /* one wider integer; the bits above may hold anything */
    ACTION_EXPAND,        /* limbs of the widest integer, lowest first; the last may have spare bits */
    ACTION_SOFTEN,        /* one integer with its bits */
    ACTION_PAIR,          /* ppc_fp128: two doubles, the larger first */
    ACTION_SCALARIZE,     /* its lanes */
    ACTION_SPLIT,         /* several legal vectors; the last may have spare lanes */
    ACTION_WIDEN,         /* one legal vector with spare lanes */
    ACTION_PROMOTE_LANES, /* one vector with as many lanes, each wider */
};

/* One step from a type towards registers: `count` parts of type `part`, which may take further steps. */
struct breakdown {
    enum action action;
    type_id part;
    uint32_t count;
};

enum { MASK_ALWAYS = 1, MASK_PTR = 2, MASK_FIRST_LEGAL = 4 };
#define MASK_ILLEGAL 0x80000000U

struct lgl_target {
    struct owned owned;
    lgl_context *context;
    struct arena arena; /* for the strings */

    /* The description. Set these, then call target_finish. */
    const char *name, *triple, *cpu, *data_layout; /* all but the name may be NULL */
    uint32_t big_endian;
    uint32_t pointer_bits;
    uint32_t int_bits;            /* C's int, for routines that take one */
    uint32_t compare_result_bits; /* what the float comparison routines return */
    uint32_t atomic_bits;         /* the widest atomic access; no wider than the widest integer */
    uint32_t unaligned_atomics;   /* they need no alignment */
    uint32_t max_align;           /* in bytes: no scalar is aligned to more in memory */
    enum carry carry;
    enum truth scalar_truth, vector_truth;
    uint32_t indirect_argument_bits, indirect_result_bits; /* wider illegal scalars go by pointer; 0: none do */
    enum pair_rule pairs;
    uint32_t integer_registers, float_registers; /* for arguments; only `pairs` needs them */
    uint32_t prefers_size;                       /* a call to a shared routine beats inline code */
    uint32_t early_compare_bits;                 /* in LLVM IR, a compare so long may branch; 0: none does */
    uint32_t lacks_memory_routines;              /* memcpy, memmove and memset */
    uint32_t known_ops;                          /* to the caller, who meets no extra from that number on */
    struct code_shape shape;
    bool shorter_in_vectors[OP_COUNT]; /* on integers of several limbs */
    type_id legal[MOST_LEGAL_TYPES];
    uint32_t legal_count;
    uint8_t first_places[256]; /* of the first types: 1 more than the place in `legal`, or 0 */
    VECTOR(struct op_on_type) lacks, extras;
    VECTOR(struct spelling) spellings;
    VECTOR(const char *) convention; /* clauses; if there are none, the shorthands stand for them */
    VECTOR(struct carrier) carriers;
    VECTOR(struct routine) routines; /* in the order of their names */
    VECTOR(struct routine_convention) routine_conventions;
    id_list separate_spaces; /* address spaces that an ordinary pointer cannot reach */

    /* What follows from it. */
    bool finished;
    bool asks_for_shape;       /* of code, in any way */
    uint32_t fingerprint;      /* 0 until it is asked for */
    type_id narrowest, widest; /* legal integers */
    type_id offset_type;       /* of sizes and offsets: the legal integer that holds a pointer */
    uint32_t has[OP_COUNT];    /* a node is legal if this holds the masks of all its operands and results */
    uint32_t legal_masks[MOST_LEGAL_TYPES];
    VECTOR(struct breakdown) breakdowns; /* by type; grows on demand */
    id_list masks;                       /* with it: a bit in `has`, which types with the same operations share */
    id_list illegal_registers;           /* with it: target_registers, at most UINT32_MAX; 0 for a legal type */

    /* The convention's clauses are read when they are first needed. */
    bool spills_arguments; /* so even a signature of legal types may have to change */
    struct arena calls_arena;
    const struct convention *interpreter;
    VECTOR(const struct abi_plan *) plans; /* by signature */

    /* The layout of the module at hand: see target_adopt_layout. */
    VECTOR(char) adopted_layout;
    struct layout_summary adopted_summary;
    VECTOR(struct pointer_space) pointer_spaces;
};

/* Little-endian, with 32-bit pointers and ints, no carry, and no types yet. */
lgl_target *target_new(lgl_context *context, const char *name);
/* Whoever changes the copy clears its `finished`. */
lgl_target *target_copy(const lgl_target *target);
void target_free(lgl_target *target);
const char *target_string(lgl_target *target, const char *string);

void target_add_legal(lgl_target *target, type_id type);
/* A node lacks if any operand or result has the type. */
void target_add_lack(lgl_target *target, enum op op, type_id type);
/* It has the operation, but only for a caller who knows of extras. */
void target_add_extra(lgl_target *target, enum op op, type_id type);
void target_add_spelling(lgl_target *target, struct spelling spelling);
void target_add_clause(lgl_target *target, const char *clause);
void target_add_routine_convention(lgl_target *target, const char *symbol, uint32_t number);
/* A later routine of the same name replaces an earlier. A NULL symbol is the name itself. */
void target_add_routine(lgl_target *target, const char *name, const char *symbol);
void target_keep_routines(lgl_target *target, bool (*is_kept)(const void *user, const char *name), const void *user);
/* Fails, with the reason, if the description cannot work. Does nothing the second time. */
void target_finish(lgl_target *target);
/* A hash of a finished description; never 0. */
uint32_t target_fingerprint(lgl_target *target);
_Noreturn void target_refuse(const lgl_target *target, const char *reason);

/* The routine's symbol, or NULL. */
const char *target_routine(const lgl_target *target, const char *name);

/* LLVM's number for the convention of the routine with this symbol; 0 is C's. */
uint32_t target_routine_convention(const lgl_target *target, const char *symbol);
/* NULL if the description gives none. */
const struct spelling *target_spelling(const lgl_target *target, enum op op, type_id type);

/* A type's place in `legal`, or `legal_count`. */
static inline uint32_t target_legal_place(const lgl_target *target, type_id type)
{
    if (type < COUNT_OF(target->first_places))
        return target->first_places[type] ? target->first_places[type] - 1U : target->legal_count;
    uint32_t place = 0;
    while (place < target->legal_count && target->legal[place] != type)
        place++;
    return place;
}

static inline bool target_lists(const lgl_target *target, type_id type)
{
    return target_legal_place(target, type) < target->legal_count;
}

/* A listed legal type's bit in `has`, or 0. The target must be finished. */
static inline uint32_t target_legal_mask(const lgl_target *target, type_id type)
{
    uint32_t place = target_legal_place(target, type);
    return place < target->legal_count ? target->legal_masks[place] : 0;
}

/* Takes the widths of pointers outside address space 0 from a module's data layout, or with NULL, from its own. */
void target_adopt_layout(lgl_target *target, const char *layout);
bool target_space_is_apart(const lgl_target *target, uint32_t space);
uint32_t target_pointer_bits(const lgl_target *target, uint32_t space);

void target_learn_types(lgl_target *target);

/* The pointer lasts until the next call. */
static inline const struct breakdown *target_breakdown(lgl_target *target, type_id type)
{
    if (UNLIKELY(type >= target->breakdowns.count))
        target_learn_types(target);
    return &target->breakdowns.items[type];
}

static inline bool target_holds(lgl_target *target, type_id type)
{
    return target_breakdown(target, type)->action == ACTION_LEGAL;
}

static inline bool target_has(lgl_target *target, enum op op, type_id type)
{
    target_breakdown(target, type);
    return target->has[op] & target->masks.items[type];
}

/* The end of all the steps: a type's legal parts all have one type. Returns how many there are. */
uint64_t target_registers(lgl_target *target, type_id type, type_id *part);

/* The bits that a value fills in memory; vectors are packed. */
static inline uint64_t target_bits(const lgl_target *target, type_id type)
{
    const struct type *t = type_at(target->context, type);
    return (uint64_t)(t->kind == KIND_PTR ? target_pointer_bits(target, t->space) : t->bits) *
           (t->lanes ? t->lanes : 1);
}

const char *action_name(enum action action);

#endif
