/* Values as bytes, in either order. Lanes that are not whole bytes are packed into one integer first.
 *
 * In the original's run, one poison byte makes a lane poison. In the legalized run it is noise, unless the whole lane
 * is poison: a wider move that carries such a byte along does not harm its neighbours. */
#include "tools/eval/memory.h"
#include "tools/eval/real.h"

enum { PLACES = 16 }; /* in a NaN's note */

/* Where the kth least significant of `size` bytes goes. ppc_fp128 is two doubles, the larger first. */
static uint64_t position(const struct machine *m, type_id type, uint64_t k, uint64_t size)
{
    if (!m->target->big_endian)
        return k;
    return type == TYPE_PPC_FP128 ? k ^ 7 : size - 1 - k;
}

static uint8_t nan_note(type_id type, uint64_t place)
{
    return (uint8_t)((uint64_t)(type - TYPE_HALF) * PLACES + place);
}

static type_id noted_type(struct byte byte)
{
    return TYPE_HALF + (type_id)byte.note / PLACES;
}

static void write_lane(struct machine *m, struct byte *bytes, const struct lane *lane, type_id type, uint64_t bits)
{
    uint64_t size = (bits + 7) / 8;
    uint8_t state = lane->state == LANE_EXACT && lane->object & ON_STACK ? BYTE_OF_STACK_ADDRESS : lane->state;
    for (uint64_t k = 0; k < size; k++) {
        uint64_t at = position(m, type, k, size);
        bytes[at] = (struct byte){(uint8_t)(mpz_getlimbn(lane->bits, (mp_size_t)(k / 8)) >> k % 8 * 8), state,
                                  state == LANE_SOME_NAN ? nan_note(lane->nan_type, at) : 0};
    }
    struct byte *top = &bytes[position(m, type, size - 1, size)];
    if (bits % 8 && state == LANE_EXACT && m->side == ORIGINAL)
        *top = (struct byte){top->bits, BYTE_LOW_BITS, (uint8_t)(bits % 8)};
    /* A zero as the smaller of two doubles has either sign. */
    if (type == TYPE_PPC_FP128 && state == LANE_EXACT && m->side == ORIGINAL && !(mpz_getlimbn(lane->bits, 1) << 1))
        *top = (struct byte){top->bits, BYTE_LOW_BITS, 7};
}

/* The bit at which lane i starts among packed lanes. */
static mp_bitcnt_t packed_offset(const struct machine *m, const struct datum *datum, uint32_t i)
{
    return (mp_bitcnt_t)(m->target->big_endian ? datum->count - 1 - i : i) * datum->bits;
}

/* These two touch only each lane's own words. Shifting the whole number for each would be quadratic. */
static void pack_lanes(struct machine *m, struct lane *packed, const struct datum *datum)
{
    mp_size_t count = (mp_size_t)(datum_bytes(datum) + 7) / 8;
    mp_limb_t *words = mpz_limbs_write(packed->bits, count);
    mpn_zero(words, count);
    for (uint32_t i = 0; i < datum->count; i++) {
        mp_bitcnt_t offset = packed_offset(m, datum, i);
        mpz_mul_2exp(m->z[0], datum->lanes[i].bits, offset % 64);
        for (size_t k = 0; k < mpz_size(m->z[0]); k++)
            words[offset / 64 + k] |= mpz_getlimbn(m->z[0], (mp_size_t)k);
        lane_worsen(packed, datum->lanes[i].state);
    }
    mpz_limbs_finish(packed->bits, count);
}

static void unpack_lanes(const struct machine *m, const struct datum *datum, const struct lane *packed)
{
    for (uint32_t i = 0; i < datum->count; i++) {
        struct lane *lane = &datum->lanes[i];
        mp_bitcnt_t offset = packed_offset(m, datum, i);
        mp_size_t count = (mp_size_t)word_count(datum->bits) + 1;
        mp_limb_t *words = mpz_limbs_write(lane->bits, count);
        for (mp_size_t k = 0; k < count; k++)
            words[k] = mpz_getlimbn(packed->bits, (mp_size_t)(offset / 64) + k);
        mpz_limbs_finish(lane->bits, count);
        mpz_fdiv_q_2exp(lane->bits, lane->bits, offset % 64);
        wrap(lane->bits, datum->bits);
        lane->state = packed->state;
    }
}

void datum_to_bytes(struct machine *m, struct byte *bytes, const struct datum *datum)
{
    if (datum->bits % 8 == 0) {
        for (uint32_t i = 0; i < datum->count; i++)
            write_lane(m, bytes + (size_t)i * (datum->bits / 8), &datum->lanes[i], datum->scalar, datum->bits);
        return;
    }
    struct pool_mark mark = m->temporaries.top;
    struct lane *packed = temporary(m, TYPE_I1).lanes;
    pack_lanes(m, packed, datum);
    write_lane(m, bytes, packed, TYPE_NONE, (uint64_t)datum->count * datum->bits);
    m->temporaries.top = mark;
}

/* Whether the bytes start with all of one NaN. */
static bool is_whole_nan(struct machine *m, const struct byte *bytes, uint64_t size)
{
    type_id type = noted_type(bytes[0]);
    uint64_t needed = bytes[0].state == LANE_SOME_NAN ? target_bits(m->target, type) / 8 : UINT64_MAX;
    for (uint64_t k = 0; k < needed; k++)
        if (k == size || bytes[k].state != LANE_SOME_NAN || bytes[k].note != nan_note(type, k))
            return false;
    return true;
}

/* `needed` is how many of the byte's bits the lane takes. */
static void take_state(struct machine *m, struct lane *lane, struct byte byte, uint64_t needed, bool is_pointer)
{
    switch (byte.state) {
    case LANE_SOME_NAN: lane_worsen(lane, LANE_UNKNOWN); break;
    case BYTE_LOW_BITS: lane_worsen(lane, needed > byte.note ? LANE_UNKNOWN : LANE_EXACT); break;
    case BYTE_UNSET: leave_open(m, lane, LANE_POISON); break;
    case BYTE_OF_STACK_ADDRESS: leave_open(m, lane, is_pointer ? LANE_EXACT : LANE_UNKNOWN); break;
    default: lane_worsen(lane, byte.state); break;
    }
}

static void read_lane(struct machine *m, struct lane *lane, const struct byte *bytes, type_id type, uint64_t bits)
{
    uint64_t size = (bits + 7) / 8;
    uint64_t poisoned = 0;
    enum type_kind kind = type_at(m->context, type)->kind;
    mp_size_t count = (mp_size_t)(size + 7) / 8;
    mp_limb_t *words = mpz_limbs_write(lane->bits, count);
    lane->state = LANE_EXACT;
    for (uint64_t k = 0; k < size; k++) {
        struct byte byte = bytes[position(m, type, k, size)];
        if (byte.state == LANE_POISON && m->side == LEGALIZED) {
            byte.bits = (uint8_t)random_next(&m->noise);
            poisoned++;
        } else if (byte.state != LANE_EXACT) {
            uint64_t needed = bits - k * 8 < 8 ? bits % 8 : 8;
            take_state(m, lane, byte, type == TYPE_PPC_FP128 && k + 1 == size ? 7 : needed, kind == KIND_PTR);
        }
        words[k / 8] = (k % 8 ? words[k / 8] : 0) | (mp_limb_t)byte.bits << k % 8 * 8;
    }
    mpz_limbs_finish(lane->bits, count);
    mpz_fdiv_r_2exp(lane->bits, lane->bits, bits);
    if (poisoned == size)
        lane->state = LANE_POISON;
    type_id nan_type = noted_type(bytes[0]);
    if (is_whole_nan(m, bytes, size) && target_bits(m->target, nan_type) == bits &&
        (type == nan_type || (kind == KIND_INT && nan_type != TYPE_PPC_FP128))) {
        lane->state = LANE_SOME_NAN;
        lane->nan_type = (uint8_t)nan_type;
    }
    lane->object = kind == KIND_PTR ? object_holding(m, lane) : 0;
    if (lane->object & ON_STACK && bytes[0].state != BYTE_OF_STACK_ADDRESS)
        leave_open(m, lane, LANE_UNKNOWN);
}

void datum_from_bytes(struct machine *m, const struct datum *datum, const struct byte *bytes)
{
    if (datum->bits % 8 == 0) {
        for (uint32_t i = 0; i < datum->count; i++)
            read_lane(m, &datum->lanes[i], bytes + (size_t)i * (datum->bits / 8), datum->scalar, datum->bits);
        return;
    }
    struct pool_mark mark = m->temporaries.top;
    struct lane *packed = temporary(m, TYPE_I1).lanes;
    read_lane(m, packed, bytes, TYPE_NONE, (uint64_t)datum->count * datum->bits);
    unpack_lanes(m, datum, packed);
    m->temporaries.top = mark;
}

void reinterpret(struct machine *m, const struct datum *to, const struct datum *from)
{
    struct arena_mark mark = arena_mark(&m->context->scratch);
    struct byte *bytes = SCRATCH(m->context, struct byte, datum_bytes(from));
    datum_to_bytes(m, bytes, from);
    datum_from_bytes(m, to, bytes);
    arena_release(m->context, &m->context->scratch, mark);
}

static bool holds_nan(struct machine *m, const struct byte *bytes, type_id type)
{
    struct pool_mark mark = m->temporaries.top;
    struct datum datum = temporary(m, type);
    datum_from_bytes(m, &datum, bytes);
    m->temporaries.top = mark;
    return real_is_nan(type, datum.lanes->bits);
}

static bool allows(struct byte expected, struct byte actual)
{
    if (expected.state == LANE_POISON || expected.state == BYTE_UNSET)
        return true;
    unsigned known = expected.state == LANE_EXACT ? 8 : expected.state == BYTE_LOW_BITS ? expected.note : 0;
    return actual.state != LANE_POISON && !((expected.bits ^ actual.bits) & low_bits_mask(known));
}

uint64_t first_wrong_byte(struct machine *m, const struct byte *expected, const struct byte *actual, uint64_t size)
{
    for (uint64_t k = 0; k < size; k++)
        if (!allows(expected[k], actual[k]) ||
            (is_whole_nan(m, expected + k, size - k) && !holds_nan(m, actual + k, noted_type(expected[k]))))
            return k;
    return size;
}
