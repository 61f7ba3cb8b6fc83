/* Targets: what a machine holds and does, and how each type reaches its registers.
 *
 * A target can be changed at any time. If its description then cannot work, its next use fails with the reason. */
#ifndef LGL_TARGET_H
#define LGL_TARGET_H

#include <legalize/operation.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The name of a built-in target, or NULL past the last. */
LGL_API const char *lgl_target_builtin(size_t index);
/* Each of these makes a new target, or returns NULL. */
LGL_API lgl_target *lgl_target_named(lgl_context *context, const char *name);
/* From a description in the .td language. `path` names it in messages, and its includes are sought beside it. */
LGL_API lgl_target *lgl_target_parse(lgl_context *context, const char *path, const char *text, size_t length);
/* Little-endian, with 32-bit pointers and ints, no carry, no legal types and no routines. */
LGL_API lgl_target *lgl_target_new(lgl_context *context, const char *name);
LGL_API lgl_target *lgl_target_copy(const lgl_target *target);
/* NULL is allowed. */
LGL_API void lgl_target_free(lgl_target *target);

LGL_API lgl_context *lgl_target_context(const lgl_target *target);
/* These last as long as the target. All but the name are LLVM's, and NULL if the description gives none. */
LGL_API const char *lgl_target_name(const lgl_target *target);
LGL_API const char *lgl_target_triple(const lgl_target *target);
LGL_API const char *lgl_target_cpu(const lgl_target *target);
LGL_API const char *lgl_target_layout(const lgl_target *target);

typedef enum lgl_target_property {
    LGL_TARGET_BIG_ENDIAN = 0, /* 0 or 1 */
    LGL_TARGET_POINTER_BITS = 1,
    LGL_TARGET_INT_BITS = 2,               /* C's int, for routines that take one */
    LGL_TARGET_COMPARE_RESULT_BITS = 3,    /* what the float comparison routines return */
    LGL_TARGET_ATOMIC_BITS = 4,            /* the widest atomic access */
    LGL_TARGET_MAX_ALIGN = 5,              /* in bytes: no scalar is aligned to more */
    LGL_TARGET_CARRY = 6,                  /* LGL_CARRY_* */
    LGL_TARGET_SCALAR_TRUTH = 7,           /* LGL_TRUTH_*: what a true compare holds */
    LGL_TARGET_VECTOR_TRUTH = 8,           /* the same for each lane */
    LGL_TARGET_INDIRECT_ARGUMENT_BITS = 9, /* wider illegal scalars pass by pointer; 0: none do */
    LGL_TARGET_INDIRECT_RESULT_BITS = 10,
    LGL_TARGET_PAIRS = 11,             /* LGL_PAIRS_*: where an integer of two registers goes among the arguments */
    LGL_TARGET_INTEGER_REGISTERS = 12, /* for arguments; only LGL_TARGET_PAIRS needs these two */
    LGL_TARGET_FLOAT_REGISTERS = 13,
    /* Set it to LGL_OP_COUNT to get the target's extras. Until then, the output holds none. */
    LGL_TARGET_KNOWN_OPS = 14,
    LGL_TARGET_PREFERS_SIZE = 15,          /* 1: a call to a shared routine beats inline code */
    LGL_TARGET_LACKS_MEMORY_ROUTINES = 16, /* 1: memcpy, memmove and memset are generated where they are needed */

    /* The shape of the code. With 0, each asks for nothing. */
    LGL_TARGET_ONE_RESULT = 17,
    LGL_TARGET_NO_SWITCH = 18,
    LGL_TARGET_NO_SELECT = 19,
    LGL_TARGET_BLOCK_PARAMS = 20, /* LGL_PARAMS_* */
    LGL_TARGET_INT_TESTS = 21,    /* the compares that it has: bit n for the test n, made of LGL_TEST_* */
    LGL_TARGET_FLOAT_TESTS = 22,
    LGL_TARGET_CONDITION_BITS = 23,
    LGL_TARGET_SHIFT_COUNT_BITS = 24,
    LGL_TARGET_POINTER_OFFSET_BITS = 25,
    LGL_TARGET_NARROW_ACCESSES = 26,     /* LGL_NARROW_* */
    LGL_TARGET_INLINE_MEMORY_BYTES = 27, /* a memcpy, memmove or memset up to this size becomes loads and stores */
    LGL_TARGET_NO_LIFETIMES = 28,
    LGL_TARGET_VA_LIST_BYTES = 29, /* va_copy is a copy of that many bytes, and va_end is dropped */
    LGL_TARGET_SLOTS_IN_ENTRY = 30,
    LGL_TARGET_SLOT_ALIGN = 31, /* no slot or alloca asks for more */

    LGL_TARGET_UNALIGNED_ATOMICS = 32, /* 1: an atomic access needs no alignment */
    LGL_TARGET_EARLY_COMPARE_BITS = 33 /* for the command's LLVM IR: a compare so long may branch; 0: none does */
} lgl_target_property;

enum lgl_block_params { LGL_PARAMS_ON_EDGES = 0, LGL_PARAMS_AS_COPIES = 1, LGL_PARAMS_IN_SLOTS = 2 };

enum lgl_narrow_accesses { LGL_NARROW_AS_NEEDED = 0, LGL_NARROW_FUSED = 1, LGL_NARROW_NEVER = 2 };

enum lgl_carry {
    LGL_CARRY_NONE = 0,  /* a carry is found by comparing */
    LGL_CARRY_VALUE = 1, /* uaddo, usubo, add_carry and sub_borrow */
    LGL_CARRY_GLUE = 2   /* addc, adde, subc and sube */
};

enum lgl_truth { LGL_TRUTH_ONE = 0, LGL_TRUTH_ALL_ONES = 1 };

enum lgl_pairs {
    LGL_PAIRS_ANYWHERE = 0,
    LGL_PAIRS_UNSPLIT = 1,       /* never half in registers, and aligned to its size on the stack */
    LGL_PAIRS_EVEN_VARIADIC = 2, /* if variadic, it starts at an even register */
    LGL_PAIRS_ALIGN_128 = 3      /* all is on the stack, and 128 bits are aligned to 16 bytes */
};

/* Where a float's bits lie in its carrier: low; low with ones above; or high. */
typedef enum lgl_fill { LGL_FILL_LOW = 0, LGL_FILL_NAN_BOX = 1, LGL_FILL_HIGH = 2 } lgl_fill;

LGL_API lgl_status lgl_target_set(lgl_target *target, lgl_target_property property, uint64_t value);
LGL_API uint64_t lgl_target_get(const lgl_target *target, lgl_target_property property);
LGL_API lgl_status lgl_target_add_legal(lgl_target *target, lgl_type type);
/* No such operation will have an operand or a result of this type, or of any type if it is 0. */
LGL_API lgl_status lgl_target_add_lack(lgl_target *target, lgl_op op, lgl_type type);
/* It has the operation once LGL_TARGET_KNOWN_OPS is set. A derived or a newer one is lacked unless it is added so. */
LGL_API lgl_status lgl_target_add_extra(lgl_target *target, lgl_op op, lgl_type type);
/* The runtime has the routine with this usual name, such as "__muldi3". It calls it `symbol`, unless that is NULL. */
LGL_API lgl_status lgl_target_add_routine(lgl_target *target, const char *name, const char *symbol);
/* An illegal float crosses calls inside a legal float or vector. */
LGL_API lgl_status lgl_target_add_carrier(lgl_target *target, lgl_type type, lgl_type carrier, lgl_fill fill);
/* One more clause of the calling convention, such as "argument integer-parts: integer-registers=6". Clauses take the
 * place of carriers and of the properties from LGL_TARGET_INDIRECT_ARGUMENT_BITS to LGL_TARGET_FLOAT_REGISTERS, and a
 * change to one of those drops them all. */
LGL_API lgl_status lgl_target_add_clause(lgl_target *target, const char *clause);
/* The routine with this symbol has a convention of its own, by LLVM's number. */
LGL_API lgl_status lgl_target_add_routine_convention(lgl_target *target, const char *symbol, uint32_t convention);
/* An ordinary pointer cannot reach this address space. */
LGL_API lgl_status lgl_target_add_separate_space(lgl_target *target, uint32_t space);
/* On an integer of several limbs, the vector unit does this in fewer instructions. */
LGL_API lgl_status lgl_target_add_shorter_in_vectors(lgl_target *target, lgl_op op);

/* Writes all that the target says, as a description that includes nothing. */
LGL_API lgl_status lgl_target_print(const lgl_target *target, lgl_writer *write, void *user);

/* Whether every target must have the operation. The others can be lacked. */
LGL_API bool lgl_op_is_base(lgl_op op);
/* Whether the type is legal, and the target has the operation for it. */
LGL_API bool lgl_target_has(lgl_target *target, lgl_op op, lgl_type type);

/* How a value, or an aggregate, breaks down: stores the types of at most `room` of its legal parts, in memory order,
 * and returns how many there are. A legal type is its own one part. */
LGL_API size_t lgl_target_parts(lgl_target *target, lgl_type type, lgl_type *parts, size_t room);

#ifdef __cplusplus
}
#endif

#endif
