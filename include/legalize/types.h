/* Types: those of values, and the structs, arrays, functions and typed pointers that a front end builds from them.
 *
 * Types are structural. Two are equal when their infinite unfoldings are, so a cycle equals its unrolled twin. A
 * recursive or unfinished type is built round an opaque placeholder, which is refined later:
 *
 *     lgl_type list = lgl_type_opaque(context);
 *     lgl_type members[] = {lgl_type_int(context, 32), lgl_type_pointer_to(context, list)};
 *     lgl_type_refine(context, list, lgl_type_struct(context, members, 2));
 *
 * A call that fails leaves every type as it was, and its reason in the context. */
#ifndef LGL_TYPES_H
#define LGL_TYPES_H

#include <legalize/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Valid for the life of the context that made it; 0 is what a failed call returns. Refinement can make different
 * handles mean one type, so compare with lgl_type_equal. For integers, floats, plain pointers and vectors, as their
 * constructors return them, == also works. */
typedef uint64_t lgl_type;

typedef enum lgl_type_kind {
    LGL_TYPE_INVALID = 0,
    LGL_TYPE_VOID = 1,
    LGL_TYPE_INT = 2,
    LGL_TYPE_HALF = 3,
    LGL_TYPE_BFLOAT = 4,
    LGL_TYPE_FLOAT = 5,
    LGL_TYPE_DOUBLE = 6,
    LGL_TYPE_X86_FP80 = 7,
    LGL_TYPE_FP128 = 8,
    LGL_TYPE_PPC_FP128 = 9,
    LGL_TYPE_POINTER = 10, /* plain or typed */
    LGL_TYPE_CHAIN = 11,
    LGL_TYPE_GLUE = 12,
    LGL_TYPE_VECTOR = 13,
    LGL_TYPE_STRUCT = 14,
    LGL_TYPE_ARRAY = 15,
    LGL_TYPE_FUNCTION = 16,
    LGL_TYPE_OPAQUE = 17
} lgl_type_kind;

/* The type that its kind alone describes: void, a float format, the plain pointer, chain or glue. */
LGL_API lgl_type lgl_type_simple(lgl_context *context, lgl_type_kind kind);
LGL_API lgl_type lgl_type_int(lgl_context *context, unsigned bits);
/* A plain pointer. Address space 0 is the usual one. */
LGL_API lgl_type lgl_type_pointer(lgl_context *context, unsigned address_space);
/* Of integers, floats or pointers. A typed pointer's lanes are plain pointers. */
LGL_API lgl_type lgl_type_vector(lgl_context *context, lgl_type lane, size_t lanes);

/* A value of it is a plain pointer in address space 0. */
LGL_API lgl_type lgl_type_pointer_to(lgl_context *context, lgl_type pointee);
/* Members, elements and parameters are values, aggregates or placeholders: never void, a function, chain or glue. */
LGL_API lgl_type lgl_type_struct(lgl_context *context, const lgl_type *members, size_t count);
LGL_API lgl_type lgl_type_packed_struct(lgl_context *context, const lgl_type *members, size_t count);
LGL_API lgl_type lgl_type_array(lgl_context *context, lgl_type element, uint64_t length);
/* The result may also be void. */
LGL_API lgl_type lgl_type_function(lgl_context *context, lgl_type result, const lgl_type *params, size_t count);
LGL_API lgl_type lgl_type_variadic_function(lgl_context *context, lgl_type result, const lgl_type *params,
                                            size_t count);

/* A new placeholder, equal to no other type until it is refined. */
LGL_API lgl_type lgl_type_opaque(lgl_context *context);
/* Makes a placeholder mean `definition`, which may mention it, and merges all the types that this makes equal. It
 * refuses a second refinement, a type that would hold itself by value, and a definition that the placeholder's users
 * could not have been built with. */
LGL_API lgl_status lgl_type_refine(lgl_context *context, lgl_type opaque, lgl_type definition);
/* False if either is invalid. */
LGL_API bool lgl_type_equal(lgl_context *context, lgl_type a, lgl_type b);

LGL_API lgl_type_kind lgl_type_kind_of(lgl_context *context, lgl_type type);
/* The width of an integer or a float, or of one lane of a vector of them; else 0. */
LGL_API unsigned lgl_type_bits(lgl_context *context, lgl_type type);
/* How many elements it has: lanes, members or array elements; a function's result and then its parameters; a typed
 * pointer's pointee. */
LGL_API uint64_t lgl_type_element_count(lgl_context *context, lgl_type type);
LGL_API lgl_type lgl_type_element(lgl_context *context, lgl_type type, uint64_t index);

/* In bytes, as the target lays it out in an array. Either pointer may be NULL. Fails for a type that has no size, or
 * that holds a placeholder by value. */
LGL_API lgl_status lgl_type_size(lgl_target *target, lgl_type type, uint64_t *size, uint64_t *alignment);
/* Where a struct's member or an array's element starts, in bytes. */
LGL_API lgl_status lgl_type_offset(lgl_target *target, lgl_type aggregate, uint64_t index, uint64_t *offset);

#ifdef __cplusplus
}
#endif

#endif
