/* What the legalizer reads from LLVM's data layout strings. */
#ifndef TARGETS_DATA_LAYOUT_H
#define TARGETS_DATA_LAYOUT_H

#include "targets/model/target.h"

/* What a layout leaves unsaid is little-endian, with pointers of 64 bits. */
struct layout_summary layout_summary(const char *layout);

/* The alignment of a value type in bytes, by the target's layout if it has one. */
uint64_t target_alignment(const lgl_target *target, type_id id);
/* The same by its size alone, up to the target's largest. */
uint32_t natural_alignment(const lgl_target *target, type_id type);

#endif
