/* A target's numeric fields, for all that reads, writes or sets them. A row's place is its public property's number. */
#ifndef TARGETS_FIELDS_H
#define TARGETS_FIELDS_H

#include "targets/model/target.h"

/* How a description spells the number. */
enum field_form {
    FIELD_INT,
    FIELD_BIT,
    FIELD_DEF,         /* as a def of the class `choices[0]`; the other choices name them */
    FIELD_WORD,        /* as one of the choices, in a string */
    FIELD_INT_TESTS,   /* a set of compares, as a list of their names */
    FIELD_FLOAT_TESTS, /* the same */
    FIELD_UNWRITTEN    /* it speaks of the caller, not of the machine */
};

struct target_field {
    const char *name;
    uint16_t offset;
    uint8_t form;
    bool is_shorthand; /* for clauses of the convention */
    uint32_t most;
    const char *const *choices; /* ends with NULL */
};

extern const struct target_field target_fields[];
extern const size_t target_field_count;
extern const char *const fill_choices[];

uint32_t target_field_get(const lgl_target *target, const struct target_field *field);
void target_field_set(lgl_target *target, const struct target_field *field, uint32_t number);

#endif
