/* What reading a Target def and writing one share: the vocabulary of Target.td. */
#ifndef TARGETS_DESCRIBE_H
#define TARGETS_DESCRIBE_H

#include "targets/model/target.h"
#include "targets/records/records.h"

/* Target.td and the built-in targets, ending with a NULL name. The build makes it. */
extern const struct embedded_file builtin_files[];

/* The finished target for the one Target def among the records, which are of no use afterwards. */
lgl_target *target_from_records(struct records *records);

#endif
