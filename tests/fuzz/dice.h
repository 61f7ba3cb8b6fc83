/* The source of every choice in a generated graph or target: a fuzzer's bytes while they last, then a seed. A copy of
 * the dice repeats the same choices. */
#ifndef TESTS_FUZZ_DICE_H
#define TESTS_FUZZ_DICE_H

#include "dag/graph/build.h"
#include "dag/graph/regroup.h"
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "dag/verify/verify.h"
#include "legalize/engine/options.h"
#include "legalize/reproducer/reproducer.h"
#include "targets/model/abi.h"
#include "targets/records/load.h"

#include <legalize/legalize.h>

struct dice {
    const uint8_t *bytes;
    size_t size;
    uint64_t seed;
};

/* A number below `limit`. */
static inline uint32_t roll(struct dice *dice, uint32_t limit)
{
    if (!dice->size || limit > UINT8_MAX + 1)
        return (uint32_t)(random_next(&dice->seed) % limit);
    dice->size--;
    return *dice->bytes++ % limit;
}

static inline bool one_in(struct dice *dice, uint32_t n)
{
    return roll(dice, n) == n - 1;
}

#define PICK(dice, array) ((array)[roll(dice, COUNT_OF(array))])

#endif
