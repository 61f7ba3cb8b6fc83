/* The machine that runs graphs, shared by the evaluator's files.
 *
 * An input is run twice: by the original, and then by the legalized form. The original's run draws memory and the
 * results of unknown calls as it first needs them, and notes what it touches and calls. The legalized run is held to
 * those notes as it goes. Where LLVM leaves a result open, the original's run marks the lane or follows a tape of
 * choices, and the legalized run takes noise. */
#ifndef TOOLS_EVAL_MACHINE_H
#define TOOLS_EVAL_MACHINE_H

#include "tools/eval/datum.h"
#include "tools/eval/eval.h"

#include <mpfr.h>

struct machine;
struct step;

typedef void step_runner(struct machine *m, const struct step *step);

/* An operation on data, with its chains left out. Its results never share storage with its operands. */
struct step {
    step_runner *run;
    const struct datum *in, *out;
    uint32_t in_count, out_count;
    enum op op;
    unsigned flags;
    uint32_t detail;
    node_id node;
};

enum ending {
    ENDING_RETURNED,
    ENDING_UNWOUND,
    ENDING_TRAPPED,
    ENDING_LEFT,       /* in an unknown call, which must not have returned, since `unreachable` follows */
    ENDING_FAULTED,    /* the original is undefined on this input, or the legalized form is wrong */
    ENDING_EXHAUSTED,  /* out of steps or stack */
    ENDING_UNSUPPORTED /* it met something that cannot be run */
};

enum side { ORIGINAL, LEGALIZED, SIDE_COUNT };

/* A byte of memory. Its state is a lane's, or one of these. */
enum byte_state {
    BYTE_UNSET = LANE_POISON + 1, /* of the stack, never written */
    BYTE_OF_STACK_ADDRESS,        /* the two runs lay out their stacks differently */
    BYTE_LOW_BITS                 /* only its low `note` bits are specified */
};

struct byte {
    uint8_t bits, state;
    uint8_t note; /* of a NaN: its type and this byte's place in it */
};

/* Something that a pointer may point into. */
struct object {
    uint64_t address, size;
    uint64_t align;     /* the most that an access may claim */
    struct byte *bytes; /* on the stack only */
    const char *name;   /* of a symbol */
    block_id block;     /* not 0: this is the address of a block of that function */
    uint32_t buffer;    /* not 0: this is the nth buffer */
    struct symbol *symbols[SIDE_COUNT];
    struct runtime_routine *routine; /* once it has been called */
};

/* An argument, or a value that memory held at the start. */
struct drawn {
    struct datum datum;
    object_id object; /* 0 for an argument, or the result of a call */
    uint64_t address;
    uint32_t call; /* not 0: a result of the nth call */
    uint32_t site; /* see coverage.h */
};

/* A call of a function that has no body and is no runtime routine. */
struct outside_call {
    object_id callee;
    uint64_t address;
    signature_id signature;
    struct data arguments, results;
    struct snapshot *pointees; /* for each argument */
    bool unwinds;
};

/* How values are drawn. Those from STYLE_ORDINARY on have floats of ordinary size and few digits. */
enum input_style {
    STYLE_EDGES,
    STYLE_SMALL,
    STYLE_MIXED,
    STYLE_PLAIN,
    STYLE_ORDINARY,  /* integers with random bits */
    STYLE_LOW_BYTES, /* the same, but for the top bit of each byte, so that packed arithmetic does not overflow */
    STYLE_POINTERS,  /* integers that are the address of a buffer */
    STYLE_STRIDES,   /* multiples of 16 */
    STYLE_WORDS,     /* small multiples of 4 */
    STYLE_COUNTS,    /* from 1 to 8 */
    STYLE_ZERO,
    STYLE_COUNT
};

enum { SPARE_INTEGERS = 5, SPARE_REALS = 5 };

/* What the original's run takes as unknown, rather than as it happens to come. */
enum vagueness {
    VAGUE_NOWHERE,
    VAGUE_OF_OPEN,   /* unwritten stack, addresses in it, and what fast-math flags let vary */
    VAGUE_OF_CHOICES /* those too */
};

struct machine {
    struct owned owned;
    lgl_context *context;
    lgl_target *target;
    lgl_module *modules[SIDE_COUNT];
    mpz_t z[SPARE_INTEGERS]; /* working space, within one lane's operation */
    mpfr_t r[SPARE_REALS];

    /* These last for the whole comparison. */
    struct arena arena;
    struct pool registers;
    uint64_t register_bits;
    VECTOR(struct program *) idle_programs;
    VECTOR(struct object) objects;
    uint64_t next_address;
    id_list buffers;
    VECTOR(struct datum) constants; /* of the original, as likely inputs */
    const struct eval_input *given;
    struct coverage *coverage; /* these two are NULL if the input is given */
    struct steering *steering;
    uint64_t total_steps;
    bool modelled_calls;

    /* These last for one input. */
    struct arena input_arena;
    struct pool input_pool;
    uint64_t seed, random;
    VECTOR(struct drawn) drawn;
    uint32_t buffers_used;
    VECTOR(struct page *) pages;
    struct index page_index;
    struct page *last_page;
    VECTOR(struct outside_call) calls;

    /* These last for one run of each side. */
    uint32_t tape, choice_count;
    enum vagueness vague;
    bool met_open;        /* so a vague run would differ from this one */
    bool has_odd_choices; /* other than whether to fuse a multiply-add of inputs, in a format that the target has */
    uint32_t call_counts[SIDE_COUNT], fence_counts[SIDE_COUNT];
    id_list variadic_calls; /* the signatures of the original's, where the callee has a body */
    uint32_t variadic_calls_matched;

    /* These last for one run. */
    enum side side;
    uint64_t noise, steps_left;
    struct pool temporaries; /* released after each step that takes any */
    struct arena stack_arena;
    VECTOR(struct object) stack;
    VECTOR(struct argument_list) argument_lists;
    struct frame *frame;
    const struct step *step; /* the latest to start */
    bool has_just_called;    /* an unknown function, and has only branched since */
    jmp_buf stopped;
    enum ending ending;
    char reason[MESSAGE_SIZE / 2];
};

/* A function that is running. */
struct frame {
    struct frame *caller;
    struct program *program;
    uint32_t depth;
    struct data variadic;
    bool catches;      /* its latest call is an invoke */
    bool is_unwinding; /* its latest call threw */
};

/* Where a va_list stands. */
struct argument_list {
    uint64_t address;
    struct data rest;
};

/* machine.c */

struct machine *machine_new(lgl_target *target, lgl_module *original, lgl_module *legalized);
void machine_begin_input(struct machine *m, uint64_t seed);
void machine_begin_run(struct machine *m, enum side side, uint64_t steps);
/* Ends the run. The reason is a phrase with the function as its subject. */
_Noreturn void stop(struct machine *m, enum ending ending, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void stop_at_unknown(struct machine *m, enum op op);
void spend(struct machine *m, uint64_t steps);
struct datum temporary(struct machine *m, type_id type);
/* The items are in the scratch arena. */
struct data temporaries(struct machine *m, const struct param *params, uint32_t count);
/* A copy that lasts as long as the input. */
struct data keep(struct machine *m, struct data data);

/* One of two results that are both allowed. */
bool choose(struct machine *m, struct lane *result);
/* What `choose` gives throughout the legalized run. */
bool takes_second_choices(const struct machine *m);
/* Any value is allowed. */
void leave_unknown(struct machine *m, struct lane *lane, uint32_t bits);
/* Its bits are a likely result, but others are allowed. */
void leave_open(struct machine *m, struct lane *lane, enum lane_state state);
void set_poison(struct machine *m, struct lane *lane, uint32_t bits);
/* The low word of a lane on which behaviour depends, or UINT64_MAX if it has more. `use` says what depends on it. */
uint64_t decide(struct machine *m, const struct lane *lane, const char *use);

/* program.c and run.c */

/* NULL for what the interpreter does itself, or has nothing to do for. */
step_runner *runner_of(enum op op);
/* Runs an operation with one result. */
void apply(struct machine *m, enum op op, uint32_t detail, const struct datum *in, uint32_t count, struct datum out);
/* Returns false if it unwinds. */
bool run_function(struct machine *m, lgl_function *f, struct data arguments, struct data results);

/* integer.c, float.c, vector.c, access.c and call.c */

step_runner run_integer, run_float, run_pointer, run_select, run_freeze, run_vector, run_access, run_masked, run_call,
    run_variadic;

/* Applies a node's fast-math promises to a float result. */
void apply_fast_math(struct machine *m, unsigned flags, struct datum result);
/* Whether adding or multiplying the lanes is exact in every order. */
bool is_exact_in_any_order(struct machine *m, enum op op, const struct datum *data, uint32_t count);

/* draw.c */

/* Fills an argument, a call's result or fresh memory, and notes it. The datum is from the input's pool. */
void draw(struct machine *m, struct drawn drawn);

#endif
