/* How the description language's types relate, and how values move between them. A NULL type is that of `?`. */
#ifndef RECORDS_TYPING_H
#define RECORDS_TYPING_H

#include "targets/records/records.h"

struct term *td_list_type(struct records *records, struct term *element);
/* Of the values that have this class. */
struct term *td_class_type(struct records *records, const struct record *class);

static inline bool is_numeric(const struct term *type)
{
    return term_is(type, TERM_BIT_TYPE) || term_is(type, TERM_INT_TYPE);
}

/* Every value of the one type is a value of the other. */
bool td_is_subtype(struct records *records, const struct term *type, const struct term *of);
/* The same, if bits and ints may stand for each other. */
bool td_is_convertible(struct records *records, const struct term *type, const struct term *to);
/* A type to which both convert, or NULL. */
struct term *td_common_type(struct records *records, struct term *a, struct term *b);
/* NULL if the value, or else its type, has no such field. */
struct term *td_field_type(const struct term *value, const struct term *name);

/* The value in that type, if that takes no further evaluation; or NULL. */
struct term *td_convert_now(struct records *records, struct term *value, struct term *type);
/* The value in that type, perhaps through a !cast that waits for it; or NULL if the types do not allow it. */
struct term *td_convert(struct records *records, place_id place, struct term *value, struct term *type);

#endif
