/* Objects, pointers and the log of bytes. A read is a chain of conditions over the earlier writes, so the solver needs
 * no theory of arrays, and bytes at known distances from one pointer never reach it. */
#include "tools/prove/memory.h"

#include <string.h>

static uint32_t pointer_width(const struct side *side)
{
    return side->query->target->pointer_bits;
}

static term object_number(terms *t, uint32_t number)
{
    return bv_number(t, OBJECT_NUMBER_BITS, number);
}

/* Simplifying rules out the objects that a chosen pointer cannot be into, and so most of the log. */
static term same_object(terms *t, term a, term b)
{
    term same = term_equal(t, a, b);
    return same == t->yes || same == t->no ? same : term_simplified(t, same);
}

static term fresh_address(struct side *side, uint32_t align)
{
    uint32_t zeros = align ? (uint32_t)__builtin_ctz(align) : 0;
    if (zeros >= pointer_width(side))
        side_cannot_model(side, "an alignment as large as the address space");
    return bv_concat(side->t, bv_fresh(side->t, pointer_width(side) - zeros),
                     zeros ? bv_number(side->t, zeros, 0) : NULL);
}

struct lane memory_new_object(struct side *side, term size, uint32_t align)
{
    terms *t = side->t;
    if (side->objects.count + 1 == 1U << OBJECT_NUMBER_BITS)
        side_cannot_model(side, "so many stack slots");
    struct object object = {fresh_address(side, align), bv_resize(t, size, pointer_width(side), false), false};
    SCRATCH_PUSH(t->context, side->objects, object);
    return (struct lane){.bits = object.base, .poison = t->no, .object = object_number(t, side->objects.count)};
}

struct lane memory_symbol(struct side *side, const struct symbol *symbol)
{
    struct query *query = side->query;
    for (uint32_t i = 0; i < query->globals.count; i++)
        if (!strcmp(query->globals.items[i].name, symbol->name))
            return lane_of_bits(side->t, query->globals.items[i].address);
    term address = fresh_address(side, symbol->align);
    SCRATCH_PUSH(query->context, query->globals, (struct global){symbol->name, address});
    return lane_of_bits(side->t, address);
}

static struct place place_of(terms *t, struct lane pointer)
{
    struct place place = {.object = lane_object(t, pointer)};
    place.base = bv_without_offset(t, pointer.bits, &place.offset);
    return place;
}

term memory_address(const struct side *side, struct place place)
{
    return bv_offset(side->t, place.base ? place.base : bv_number(side->t, pointer_width(side), 0), place.offset);
}

term memory_is_outside(terms *t, struct place place)
{
    return term_equal(t, place.object, object_number(t, 0));
}

struct place memory_place_outside(terms *t, struct place place)
{
    place.object = object_number(t, 0);
    return place;
}

/* All the bytes at two bases are compared through one difference, so the solver has one subtraction to reason about. */
static term same_place(const struct side *side, struct place a, struct place b)
{
    terms *t = side->t;
    terms_spend(t, 1);
    term in_one_object = same_object(t, a.object, b.object);
    uint64_t distance = (b.offset - a.offset) & low_bits_mask(pointer_width(side));
    if (in_one_object == t->no || a.base == b.base)
        return distance ? t->no : in_one_object;
    if (!a.base || (b.base && Z3_get_ast_id(t->z3, a.base) > Z3_get_ast_id(t->z3, b.base)))
        return same_place(side, b, a);
    term difference = b.base ? bv_apply(t, Z3_mk_bvsub, a.base, b.base) : a.base;
    return bool_and(t, in_one_object, term_equal(t, difference, bv_number(t, pointer_width(side), distance)));
}

/* Whether the `size` bytes at an address are within the object. With none, that includes its end. */
static term is_within(terms *t, const struct object *object, term address, uint32_t size)
{
    uint32_t width = bv_width(t, address);
    uint64_t distance;
    term offset = bv_without_offset(t, address, &distance) == object->base
                      ? bv_number(t, width, distance)
                      : bv_apply(t, Z3_mk_bvsub, address, object->base);
    term end = bv_apply(t, Z3_mk_bvadd, bv_resize(t, offset, width + 32, false), bv_number(t, width + 32, size));
    return bv_apply(t, Z3_mk_bvule, end, bv_resize(t, object->size, width + 32, false));
}

static term leaves_its_object(const struct side *side, struct lane pointer, uint32_t size)
{
    terms *t = side->t;
    term leaves = t->no;
    for (uint32_t i = 0; pointer.object && i < side->objects.count; i++) {
        term is_this = same_object(t, pointer.object, object_number(t, i + 1));
        if (is_this != t->no)
            leaves =
                term_if(t, is_this, bool_not(t, is_within(t, &side->objects.items[i], pointer.bits, size)), leaves);
    }
    return leaves;
}

struct lane memory_ptradd(struct side *side, struct lane pointer, struct lane offset, unsigned flags)
{
    terms *t = side->t;
    uint64_t number;
    term bytes = bv_resize(t, offset.bits, pointer_width(side), true);
    struct lane moved = {.poison = bool_or(t, pointer.poison, offset.poison), .object = pointer.object};
    moved.bits = bv_is_number(t, bytes, &number) ? bv_offset(t, pointer.bits, number)
                                                 : bv_apply(t, Z3_mk_bvadd, pointer.bits, bytes);
    if (flags & FLAG_NUW)
        moved = lane_poisoned_if(t, bv_less(t, moved.bits, pointer.bits, false), moved);
    if (flags & FLAG_NSW) /* LLVM's `nusw`: the address goes down exactly when the offset is negative */
        moved = lane_poisoned_if(
            t, term_differs(t, bv_less(t, moved.bits, pointer.bits, false), bv_is_negative(t, bytes)), moved);
    if (!(flags & FLAG_INBOUNDS))
        return moved;
    term is_outside = memory_is_outside(t, place_of(t, moved));
    term is_unfounded = is_outside == t->no ? t->no : bool_not(t, side_promise(side, FLAG_INBOUNDS, moved.bits));
    return lane_poisoned_if(t, term_if(t, is_outside, is_unfounded, leaves_its_object(side, moved, 0)), moved);
}

struct lane memory_expose(struct side *side, struct lane pointer)
{
    for (uint32_t i = 0; pointer.object && i < side->objects.count; i++)
        if (same_object(side->t, pointer.object, object_number(side->t, i + 1)) != side->t->no)
            side->objects.items[i].escaped = true;
    pointer.object = NULL;
    return pointer;
}

struct lane memory_resolve(struct side *side, struct lane address)
{
    terms *t = side->t;
    address.bits = term_simplified(t, address.bits);
    for (uint32_t i = 0; i < side->objects.count; i++)
        if (side->objects.items[i].escaped)
            address.object = term_if(t, is_within(t, &side->objects.items[i], address.bits, 0), object_number(t, i + 1),
                                     lane_object(t, address));
    return address;
}

static struct lane initial_outside_byte(struct side *side, struct place place)
{
    terms *t = side->t;
    struct query *query = side->query;
    struct lane byte = lane_of_bits(t, bv_fresh(t, 8));
    for (uint32_t i = query->initial_bytes.count; i--;) {
        const struct touch *known = &query->initial_bytes.items[i];
        term same = same_place(side, place, known->place);
        if (same == t->yes)
            return known->byte;
        byte = lane_if(t, same, known->byte, byte);
    }
    SCRATCH_PUSH(t->context, query->initial_bytes, (struct touch){.place = place, .byte = byte});
    return byte;
}

static struct lane initial_byte(struct side *side, struct place place)
{
    term is_outside = memory_is_outside(side->t, place);
    if (is_outside == side->t->no)
        return lane_of_undef(side, 8);
    struct lane outside = initial_outside_byte(side, memory_place_outside(side->t, place));
    return is_outside == side->t->yes ? outside : lane_if(side->t, is_outside, outside, lane_of_undef(side, 8));
}

static term hits(const struct side *side, const struct touch *touch, struct place place, bool only_writes)
{
    if (only_writes && !touch->is_write)
        return side->t->no;
    return bool_and(side->t, touch->guard, same_place(side, place, touch->place));
}

struct lane memory_byte(struct side *side, struct place place)
{
    terms *t = side->t;
    const struct touch *touches = side->touches.items;
    uint32_t next = side->touches.count;
    while (next && hits(side, &touches[next - 1], place, true) != t->yes)
        next--;
    struct lane byte = next ? touches[next - 1].byte : initial_byte(side, place);
    for (; next < side->touches.count; next++)
        byte = lane_if(t, hits(side, &touches[next], place, true), touches[next].byte, byte);
    return byte;
}

term memory_touched(const struct side *side, struct place place, bool only_writes)
{
    term touched = side->t->no;
    for (uint32_t i = 0; i < side->touches.count && touched != side->t->yes; i++)
        touched = bool_or(side->t, touched, hits(side, &side->touches.items[i], place, only_writes));
    return touched;
}

term memory_conflict(const struct side *side, const struct touch *a, const struct touch *b)
{
    return bool_and(side->t, a->guard, hits(side, b, a->place, !a->is_write));
}

term memory_overlap_in_part(const struct side *side, struct lane a, struct lane b, uint32_t size)
{
    terms *t = side->t;
    term distance = bv_apply(t, Z3_mk_bvsub, a.bits, b.bits);
    term limit = bv_number(t, pointer_width(side), size);
    term is_near = bool_or(t, bv_less(t, distance, limit, false), bv_less(t, bv_negate(t, distance), limit, false));
    return bool_and(t, term_equal(t, lane_object(t, a), lane_object(t, b)),
                    bool_and(t, is_near, term_differs(t, a.bits, b.bits)));
}

static term is_misaligned(terms *t, term address, uint32_t align)
{
    uint32_t zeros = (uint32_t)__builtin_ctz(align);
    return zeros ? bool_not(t, bv_is_zero(t, bv_resize(t, address, zeros, false))) : t->no;
}

/* Checks the extent, and returns the touch of its first byte. */
static struct touch begin_access(struct side *side, struct extent extent)
{
    terms *t = side->t;
    struct lane pointer = extent.pointer;
    struct touch touch = {.guard = bool_and(t, side->reach, extent.guard), .place = place_of(t, pointer)};
    term wraps = bv_less(t, bv_offset(t, pointer.bits, extent.size), pointer.bits, false);
    term is_beyond =
        term_if(t, memory_is_outside(t, touch.place), wraps, leaves_its_object(side, pointer, extent.size));
    term is_bad = bool_or(t, pointer.poison, bool_or(t, is_beyond, is_misaligned(t, pointer.bits, extent.align)));
    side_forbid(side, bool_and(t, extent.guard, is_bad));
    for (uint32_t i = 0; side_is_original(side) && !pointer.object && i < extent.size; i++)
        side_promise(side, FLAG_INBOUNDS, bv_offset(t, pointer.bits, i));
    return touch;
}

lanes memory_read(struct side *side, struct extent extent)
{
    struct lane *bytes = side_new_lanes(side, extent.size);
    struct touch touch = begin_access(side, extent);
    for (uint32_t i = 0; i < extent.size; i++, touch.place.offset++) {
        bytes[i] = memory_byte(side, touch.place);
        SCRATCH_PUSH(side->t->context, side->touches, touch);
    }
    return bytes;
}

void memory_write(struct side *side, struct extent extent, lanes bytes)
{
    struct touch touch = begin_access(side, extent);
    touch.is_write = true;
    for (uint32_t i = 0; i < extent.size; i++, touch.place.offset++) {
        touch.byte = bytes[i];
        SCRATCH_PUSH(side->t->context, side->touches, touch);
    }
}

/* Whether something that is not this object has a byte, or another object has its start, within it. */
static term is_overlapped(const struct side *side, const struct object *object)
{
    terms *t = side->t;
    const struct side *original = &side->query->original;
    term overlapped = t->no;
    for (uint32_t i = 0; i < side->objects.count; i++)
        if (side->objects.items[i].escaped && &side->objects.items[i] != object)
            overlapped = bool_or(t, overlapped, is_within(t, object, side->objects.items[i].base, 0));
    for (uint32_t i = 0; i < original->touches.count; i++) {
        const struct touch *touch = &original->touches.items[i];
        term is_inside = is_within(t, object, memory_address(side, touch->place), 0);
        overlapped = bool_or(t, overlapped,
                             bool_and(t, bool_and(t, touch->guard, memory_is_outside(t, touch->place)), is_inside));
    }
    return overlapped;
}

term memory_objects_are_apart(const struct side *side)
{
    terms *t = side->t;
    term apart = t->yes;
    /* If there were no room for them all, this would be false, and anything would follow from it. */
    uint64_t room = low_bits_mask(pointer_width(side) - 2);
    for (uint32_t i = 0; i < side->objects.count; i++) {
        const struct object *object = &side->objects.items[i];
        uint64_t size;
        if (!object->escaped)
            continue;
        if (!bv_is_number(t, object->size, &size) || size >= room)
            side_cannot_model(side, "a large or variable stack object whose address escapes");
        room -= size + 1;
        apart = bool_and(t, apart, bool_not(t, is_overlapped(side, object)));
    }
    return apart;
}
