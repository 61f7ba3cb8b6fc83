/* Storage for lanes, and the few facts about two's complement that every operation needs. */
#include "tools/eval/datum.h"

enum { CHUNK_LANES = 256 };

_Static_assert(GMP_LIMB_BITS == 64, "addresses and words pass through GMP as single limbs");

struct datum datum_form(const lgl_target *target, type_id type)
{
    const struct type *t = type_at(target->context, type);
    struct datum datum = {NULL, t->lanes ? t->lanes : 1, t->bits, type, t->scalar, t->kind, NULL};
    if (t->kind == KIND_PTR)
        datum.bits = target_pointer_bits(target, type_at(target->context, t->scalar)->space);
    if (t->kind == KIND_GLUE)
        datum.bits = 1;
    if (t->kind == KIND_CHAIN)
        datum.count = 0;
    return datum;
}

static void add_chunk(lgl_context *context, struct pool *pool, uint32_t count)
{
    VECTOR_RESERVE(context, pool->chunks, 1);
    struct pool_chunk chunk = {memory_allocate(context, sizeof(struct lane) * count), count};
    for (uint32_t i = 0; i < count; i++)
        mpz_init(chunk.lanes[i].bits);
    VECTOR_PUSH(context, pool->chunks, chunk);
}

static struct lane *take_lanes(lgl_context *context, struct pool *pool, uint32_t count)
{
    for (;; pool->top = (struct pool_mark){pool->top.chunk + 1, 0}) {
        if (pool->top.chunk == pool->chunks.count)
            add_chunk(context, pool, count > CHUNK_LANES ? count : CHUNK_LANES);
        struct pool_chunk chunk = pool->chunks.items[pool->top.chunk];
        if (count <= chunk.count - pool->top.used) {
            pool->top.used += count;
            return chunk.lanes + pool->top.used - count;
        }
    }
}

struct datum datum_new(const lgl_target *target, struct pool *pool, type_id type)
{
    struct datum datum = datum_form(target, type);
    datum.lanes = take_lanes(target->context, pool, datum.count);
    for (uint32_t i = 0; i < datum.count; i++)
        lane_set(&datum.lanes[i], 0);
    return datum;
}

void pool_free(lgl_context *context, struct pool *pool)
{
    for (uint32_t c = 0; c < pool->chunks.count; c++) {
        struct pool_chunk chunk = pool->chunks.items[c];
        for (uint32_t i = 0; i < chunk.count; i++)
            mpz_clear(chunk.lanes[i].bits);
        memory_release(context, chunk.lanes, sizeof(struct lane) * chunk.count);
    }
    VECTOR_FREE(context, pool->chunks);
}

void datum_copy(const struct datum *to, const struct datum *from)
{
    for (uint32_t i = 0; i < to->count; i++)
        lane_copy(&to->lanes[i], &from->lanes[i]);
}

enum lane_state datum_state(const struct datum *datum)
{
    enum lane_state state = LANE_EXACT;
    for (uint32_t i = 0; i < datum->count; i++)
        if (datum->lanes[i].state > state)
            state = datum->lanes[i].state;
    return state;
}

mpz_srcptr as_signed(mpz_ptr spare, mpz_srcptr x, uint32_t bits)
{
    if (!mpz_tstbit(x, bits - 1))
        return x;
    mpz_cdiv_r_2exp(spare, x, bits);
    return spare;
}

bool fits(mpz_srcptr x, uint32_t bits, bool is_signed)
{
    size_t length = mpz_sgn(x) ? mpz_sizeinbase(x, 2) : 0;
    if (mpz_sgn(x) >= 0)
        return length + is_signed <= bits;
    return is_signed && (length < bits || (length == bits && mpz_scan1(x, 0) == bits - 1));
}

void set_ones(mpz_ptr x, uint32_t bits)
{
    mpz_set_si(x, -1);
    wrap(x, bits);
}

void saturate(mpz_ptr x, uint32_t bits, bool is_signed)
{
    if (fits(x, bits, is_signed))
        return;
    bool is_negative = mpz_sgn(x) < 0;
    set_ones(x, is_negative && !is_signed ? 0 : bits - is_signed);
    if (is_negative && is_signed)
        mpz_com(x, x);
}

void set_random(mpz_ptr x, uint32_t bits, uint64_t *random)
{
    uint32_t count = word_count(bits) + 1;
    mp_limb_t *words = mpz_limbs_write(x, count);
    for (uint32_t i = 0; i < count; i++)
        words[i] = random_next(random);
    mpz_limbs_finish(x, count);
    wrap(x, bits);
}
