/* Gives keys the numbers 0, 1, 2... in the order in which they are first seen. So it is a map, with its values in
 * arrays by number, and also a worklist that visits each key once. */
#ifndef DAG_NUMBERING_H
#define DAG_NUMBERING_H

#include "dag/support/memory.h"

/* Empty when zeroed. It grows where `index.arena` says. */
struct numbering {
    VECTOR(uint64_t) keys; /* by number */
    struct index index;
};

/* A new key gets what `keys.count` was. */
uint32_t numbering_add(lgl_context *context, struct numbering *numbering, uint64_t key);
/* Of one on the heap; it is empty afterwards. */
void numbering_free(lgl_context *context, struct numbering *numbering);

#endif
