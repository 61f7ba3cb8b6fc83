/* The machine's memory: objects in an address space, the bytes that they hold, and values as bytes. */
#ifndef TOOLS_EVAL_MEMORY_H
#define TOOLS_EVAL_MEMORY_H

#include "tools/eval/machine.h"

/* objects.c */

struct object *object_at(const struct machine *m, object_id id);
/* The object that the pointer points into or just past, or 0. */
object_id object_holding(struct machine *m, const struct lane *pointer);
/* True too if its object is not known. */
bool is_in_bounds(struct machine *m, const struct lane *pointer);
/* Such as "buffer 1 + 16", in the scratch arena. */
const char *describe_address(struct machine *m, object_id id, uint64_t address);

/* Places the given symbols, and makes every other address valid. */
void objects_take_given(struct machine *m);
void point_at_symbol(struct machine *m, struct lane *pointer, const struct symbol *symbol, block_id block);
/* The nth buffer, from 0, or an earlier one if there is no room. */
void point_at_buffer(struct machine *m, struct lane *pointer, uint32_t n);
/* Fresh stack, with no more alignment than is asked for. */
void point_at_new_stack(struct machine *m, struct lane *pointer, uint64_t size, uint64_t align);

/* memory.c */

/* How memory is touched. */
struct touch {
    union access access;
    bool by_routine; /* a routine's accesses are volatile enough */
};

void memory_begin_input(struct machine *m);
void memory_forget_runs(struct machine *m);

void load_datum(struct machine *m, const struct datum *datum, const struct lane *pointer, struct touch touch);
void store_datum(struct machine *m, const struct datum *datum, const struct lane *pointer, struct touch touch);
void copy_bytes(struct machine *m, const struct lane *to, const struct lane *from, uint64_t size, struct touch touch);
void fill_bytes(struct machine *m, const struct lane *to, const struct lane *byte, uint64_t size, struct touch touch);

/* What the original has written near a pointer, at the time of a call. */
struct snapshot {
    struct byte *bytes;
    uint32_t size;
};

struct snapshot take_snapshot(struct machine *m, const struct lane *pointer);
/* These two stop the legalized run if memory does not hold what it should. */
void check_snapshot(struct machine *m, struct snapshot snapshot, const struct lane *pointer);
/* Returns whether all that the original wrote is exact. */
bool compare_memories(struct machine *m);

/* bytes.c */

/* Each takes datum_bytes of them, in the target's order. */
void datum_to_bytes(struct machine *m, struct byte *bytes, const struct datum *datum);
void datum_from_bytes(struct machine *m, const struct datum *datum, const struct byte *bytes);
/* As if by a store and a load. */
void reinterpret(struct machine *m, const struct datum *to, const struct datum *from);
/* The index of the first of the legalized run's bytes that the original's do not allow, or else `size`. */
uint64_t first_wrong_byte(struct machine *m, const struct byte *expected, const struct byte *actual, uint64_t size);

/* access.c */

/* Runs a memory operation. A routine's access is as its name says. */
void perform_access(struct machine *m, const struct step *step, bool by_routine);

/* run.c */

/* A blob of the function that is running. */
const void *running_blob(const struct machine *m, blob_id blob);

#endif
