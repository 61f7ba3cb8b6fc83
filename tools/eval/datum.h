/* Values as the evaluator holds them: each lane is a GMP integer, and a note of how far its bits can be trusted. */
#ifndef TOOLS_EVAL_DATUM_H
#define TOOLS_EVAL_DATUM_H

#include "dag/graph/build.h"
#include "dag/graph/regroup.h"
#include "dag/order/order.h"
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "legalize/engine/options.h"
#include "targets/model/abi.h"

#include <gmp.h>

/* Only the original's run has lanes that are open, since the legalized run makes every choice. */
enum lane_state {
    LANE_EXACT,
    LANE_SOME_NAN, /* open: any NaN of `nan_type`, or its bits */
    LANE_UNKNOWN,  /* open: anything but poison */
    LANE_POISON
};

/* What a pointer was derived from: 0 if that is not known, else a place in the stack or among the other objects. */
typedef uint32_t object_id;

#define ON_STACK 0x80000000U

struct lane {
    mpz_t bits; /* never negative, and no wider than the lane */
    object_id object;
    uint8_t state;
    uint8_t nan_type;
};

struct datum {
    struct lane *lanes;
    uint32_t count; /* 1 for a scalar or glue, and 0 for a chain */
    uint32_t bits;  /* of a lane */
    type_id type, scalar;
    enum type_kind kind;
    struct sources *sources; /* of the original's registers, while inputs are steered: see coverage.h */
};

struct data {
    struct datum *items;
    uint32_t count;
};

/* A stack of lanes. A released lane keeps its digits, so steady work allocates nothing. */
struct pool {
    VECTOR(struct pool_chunk {
        struct lane *lanes;
        uint32_t count;
    }) chunks;
    struct pool_mark {
        uint32_t chunk, used;
    } top;
};

/* A datum with no lanes yet. */
struct datum datum_form(const lgl_target *target, type_id type);
/* An exact zero. */
struct datum datum_new(const lgl_target *target, struct pool *pool, type_id type);
void pool_free(lgl_context *context, struct pool *pool);

void datum_copy(const struct datum *to, const struct datum *from);
/* The highest state of any lane. */
enum lane_state datum_state(const struct datum *datum);

/* Lane i as a scalar that shares its storage. */
static inline struct datum datum_lane(const struct datum *datum, uint32_t i)
{
    return (struct datum){&datum->lanes[i], 1, datum->bits, datum->scalar, datum->scalar, datum->kind, NULL};
}

static inline uint64_t datum_bytes(const struct datum *datum)
{
    return ((uint64_t)datum->count * datum->bits + 7) / 8;
}

static inline void lane_copy(struct lane *to, const struct lane *from)
{
    mpz_set(to->bits, from->bits);
    to->object = from->object;
    to->state = from->state;
    to->nan_type = from->nan_type;
}

static inline void lane_set(struct lane *lane, uint64_t bits)
{
    mpz_set_ui(lane->bits, bits);
    lane->object = 0;
    lane->state = LANE_EXACT;
}

static inline void lane_worsen(struct lane *lane, enum lane_state state)
{
    if (state > lane->state)
        lane->state = (uint8_t)state;
}

/* The state of anything but a float that is computed from this lane. */
static inline enum lane_state lane_taint(const struct lane *lane)
{
    return lane->state == LANE_SOME_NAN ? LANE_UNKNOWN : lane->state;
}

/* Reduces x modulo 2^bits. */
static inline void wrap(mpz_ptr x, uint32_t bits)
{
    mpz_fdiv_r_2exp(x, x, bits);
}

/* The value of `bits` bits in two's complement: either x itself, or `spare`. */
mpz_srcptr as_signed(mpz_ptr spare, mpz_srcptr x, uint32_t bits);
bool fits(mpz_srcptr x, uint32_t bits, bool is_signed);
/* Moves x to the nearest value that fits. */
void saturate(mpz_ptr x, uint32_t bits, bool is_signed);
/* Ones below bit `bits`. */
void set_ones(mpz_ptr x, uint32_t bits);
void set_random(mpz_ptr x, uint32_t bits, uint64_t *random);

#endif
