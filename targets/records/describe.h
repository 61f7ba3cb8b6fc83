/* What reading a Target def and writing one share: the vocabulary of Target.td. */
#ifndef TARGETS_DESCRIBE_H
#define TARGETS_DESCRIBE_H

#include "targets/model/target.h"
#include "targets/records/records.h"

/* Target.td and the built-in targets, ending with a NULL name. The build makes it. */
extern const struct embedded_file builtin_files[];

/* The defs of a class that stands for an enum, in the enum's order. */
struct choices {
    const char *class_name;
    const char *names[5]; /* ends with NULL */
};

extern const struct choices carry_choices, truth_choices, pair_choices, fill_choices;

/* Target's int fields, each with the offset of its uint32_t in a target. Ends with a NULL name. */
extern const struct number_field {
    const char *name;
    size_t offset;
} number_fields[];

/* The finished target for the one Target def among the records, which are of no use afterwards. */
lgl_target *target_from_records(struct records *records);

#endif
