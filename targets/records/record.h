/* Classes, multiclasses and defs, from their first field to their last resolution. */
#ifndef RECORDS_RECORD_H
#define RECORDS_RECORD_H

#include "targets/records/term.h"

struct bindings;

/* What a multiclass or a foreach holds: a def that is not yet complete, or else a loop over more entries. */
typedef VECTOR(struct entry) entry_list;

struct entry {
    struct record *def;
    struct term *variable, *list;
    entry_list body;
    place_id place;
};

/* What a class or a multiclass has, and a def has not. */
struct generic {
    struct table parameters; /* by qualified name; a value is the default */
    struct term *own_name;   /* the variable for which NAME stands */
    const char *separator;   /* in a qualified name */
    entry_list entries;      /* of a multiclass */
};

struct record {
    struct term *name;  /* an expression, until a def is complete */
    struct term *term;  /* the record as a value */
    struct term *bases; /* a record type: its direct superclasses */
    struct table fields;
    struct generic *generic;
    id_list places; /* its own, then that of each defm that made it */
    uint32_t stamp;
    bool anonymous;
    bool is_instance; /* made by a value such as `Class<1>`, not by a statement */
    bool has_subclasses;
    bool complete;
};

struct record *record_new(struct records *records, struct term *name, place_id place);
struct record *record_new_template(struct records *records, struct term *name, place_id place, const char *separator);
/* The next of anonymous_0, anonymous_1 and so on. */
struct term *td_provisional_name(struct records *records);
/* The name of a parameter's variable, such as `Class:size`. */
struct term *td_qualified_name(struct records *records, const struct record *owner, const struct term *name);

/* Adds the field, or sets the value of the one that has its name. */
void record_declare(struct records *records, struct record *record, struct slot field);
/* A `let`. */
void record_assign(struct records *records, struct record *record, struct slot assignment);

/* A class or a multiclass with arguments, as in TERM_INSTANCE. */
struct reference {
    struct record *record;
    struct term *const *arguments;
    uint32_t count;
    place_id place;
};

/* A value for each parameter, and `name` for NAME unless it is NULL. */
struct bindings reference_bind(struct records *records, struct reference reference, struct term *name);
void record_inherit(struct records *records, struct record *record, struct reference base);
/* The anonymous def for a TERM_INSTANCE whose arguments are known. Equal instances share one. */
struct term *record_instantiate(struct records *records, struct head head, struct term *const *arguments);
/* A copy of the def with the bindings put in, and with `place` added to its own unless it is NULL. */
struct record *record_specialize(struct records *records, const struct record *def, const struct bindings *bindings,
                                 const place_id *place);

/* Gives a field a value that came from resolving its old one. */
void td_field_update(struct records *records, struct slot *field, struct term *value);
/* Adds the def to the description, and resolves its fields against each other. */
void record_complete(struct records *records, struct record *def);

#endif
