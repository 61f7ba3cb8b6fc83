/* Symbolic memory: a log of the bytes that each side touches.
 *
 * The memory outside is one flat space, the same for both sides, into which any argument or symbol may point. Each
 * private object is a space of its own, which only pointers made from it can reach. */
#ifndef TOOLS_PROVE_MEMORY_H
#define TOOLS_PROVE_MEMORY_H

#include "tools/prove/side.h"

/* `size` bytes that are touched if `guard` holds. It is undefined if they are misaligned or outside their object. */
struct extent {
    struct lane pointer;
    uint32_t size, align;
    term guard;
};

struct lane memory_new_object(struct side *side, term size, uint32_t align);
struct lane memory_symbol(struct side *side, const struct symbol *symbol);
struct lane memory_ptradd(struct side *side, struct lane pointer, struct lane offset, unsigned flags);
/* A pointer's bits alone, and back. */
struct lane memory_expose(struct side *side, struct lane pointer);
struct lane memory_resolve(struct side *side, struct lane address);

lanes memory_read(struct side *side, struct extent extent);
void memory_write(struct side *side, struct extent extent, lanes bytes);
/* Of a whole value, laid out as LLVM does it. These two are in access.c, and set the extent's size. */
lanes memory_load(struct side *side, struct extent extent, type_id type);
void memory_store(struct side *side, struct extent extent, type_id type, lanes in);

/* What a place holds now. */
struct lane memory_byte(struct side *side, struct place place);
term memory_address(const struct side *side, struct place place);
term memory_is_outside(terms *t, struct place place);
/* The same address in the memory outside. */
struct place memory_place_outside(terms *t, struct place place);
/* Whether the side has written the place; or, if not `only_writes`, read it. */
term memory_touched(const struct side *side, struct place place, bool only_writes);
/* Whether both happen, to one byte, and the order matters. */
term memory_conflict(const struct side *side, const struct touch *a, const struct touch *b);
/* Whether two runs of `size` bytes share some, but not all. */
term memory_overlap_in_part(const struct side *side, struct lane a, struct lane b, uint32_t size);
/* That the objects whose addresses escaped are clear of each other, and of all that the original touches outside. */
term memory_objects_are_apart(const struct side *side);

#endif
