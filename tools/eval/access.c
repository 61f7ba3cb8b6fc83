/* Memory operations: plain, narrow, atomic and masked ones, and the stack. */
#include "tools/eval/memory.h"

/* The type that memory holds for a value. */
static type_id memory_type(const struct datum *datum, union access access)
{
    return access.narrow ? narrow_bytes(access) * 8 : datum->type;
}

/* The datum itself, or its low bytes for a narrow access. */
static struct datum narrowed(struct machine *m, const struct datum *datum, union access access)
{
    if (memory_type(datum, access) == datum->type)
        return *datum;
    struct datum narrow = temporary(m, memory_type(datum, access));
    apply(m, OP_TRUNC, 0, datum, 1, narrow);
    return narrow;
}

static void load_widened(struct machine *m, const struct datum *out, const struct lane *pointer, struct touch touch)
{
    struct datum view = datum_form(m->target, memory_type(out, touch.access));
    view.lanes = out->lanes;
    load_datum(m, &view, pointer, touch);
    for (uint32_t i = 0; i < out->count && view.bits != out->bits; i++)
        out->lanes[i].state = (uint8_t)lane_taint(&out->lanes[i]);
}

/* The operations that wrap or stop at a bound, and nand. */
static void modify_specially(enum rmw rmw, const struct datum in[2], struct datum updated)
{
    mpz_srcptr old = in[0].lanes->bits;
    mpz_srcptr given = in[1].lanes->bits;
    mpz_ptr result = updated.lanes->bits;
    int order = mpz_cmp(old, given);
    if (rmw == RMW_NAND) {
        mpz_and(result, old, given);
        mpz_com(result, result);
    } else if (rmw == RMW_UINC_WRAP && order < 0) {
        mpz_add_ui(result, old, 1);
    } else if (rmw == RMW_UDEC_WRAP && mpz_sgn(old) && order <= 0) {
        mpz_sub_ui(result, old, 1);
    } else if (rmw == RMW_USUB_COND && order >= 0) {
        mpz_sub(result, old, given);
    } else if (rmw != RMW_UINC_WRAP) {
        mpz_set(result, rmw == RMW_UDEC_WRAP ? given : old);
    }
    wrap(result, updated.bits);
    lane_worsen(updated.lanes, lane_taint(in[0].lanes));
    lane_worsen(updated.lanes, lane_taint(in[1].lanes));
}

static void read_modify_write(struct machine *m, const struct step *step, struct touch touch)
{
    static const uint16_t ops[RMW_COUNT] = {
        [RMW_ADD] = OP_ADD,     [RMW_SUB] = OP_SUB,          [RMW_AND] = OP_AND,          [RMW_OR] = OP_OR,
        [RMW_XOR] = OP_XOR,     [RMW_MAX] = OP_SMAX,         [RMW_MIN] = OP_SMIN,         [RMW_UMAX] = OP_UMAX,
        [RMW_UMIN] = OP_UMIN,   [RMW_FADD] = OP_FADD,        [RMW_FSUB] = OP_FSUB,        [RMW_FMAX] = OP_MAXNUM,
        [RMW_FMIN] = OP_MINNUM, [RMW_FMAXIMUM] = OP_MAXIMUM, [RMW_FMINIMUM] = OP_MINIMUM, [RMW_USUB_SAT] = OP_USUB_SAT};
    enum rmw rmw = touch.access.rmw;
    load_widened(m, step->out, step->in[0].lanes, touch);
    struct datum in[2] = {narrowed(m, step->out, touch.access), narrowed(m, &step->in[1], touch.access)};
    struct datum updated = temporary(m, in[0].type);
    if (rmw == RMW_XCHG)
        datum_copy(&updated, &in[1]);
    else if (ops[rmw])
        apply(m, ops[rmw], 0, in, 2, updated);
    else
        modify_specially(rmw, in, updated);
    store_datum(m, &updated, step->in[0].lanes, touch);
}

/* A weak one never fails spuriously here. One that fails counts as writing the old value back. */
static void compare_exchange(struct machine *m, const struct step *step, struct touch touch)
{
    load_widened(m, step->out, step->in[0].lanes, touch);
    struct datum in[2] = {narrowed(m, step->out, touch.access), narrowed(m, &step->in[1], touch.access)};
    apply(m, OP_ICMP, TEST_EQ, in, 2, step->out[1]);
    bool succeeds = decide(m, step->out[1].lanes, "what a cmpxchg compares");
    struct datum updated = succeeds ? narrowed(m, &step->in[2], touch.access) : in[0];
    store_datum(m, &updated, step->in[0].lanes, touch);
}

static void copy(struct machine *m, const struct step *step, struct touch touch)
{
    uint64_t size = decide(m, step->in[2].lanes, "a size");
    copy_bytes(m, step->in[0].lanes, step->in[1].lanes, size, touch);
    mpz_sub(m->z[0], step->in[0].lanes->bits, step->in[1].lanes->bits);
    if (step->op == OP_MEMCPY && mpz_sgn(m->z[0]) && mpz_cmpabs_ui(m->z[0], size) < 0)
        stop(m, ENDING_FAULTED, "calls memcpy on ranges that overlap");
}

static void restore_stack(struct machine *m, const struct lane *saved)
{
    decide(m, saved, "a stack pointer");
    if (!(saved->object & ON_STACK) || !object_at(m, saved->object))
        stop(m, ENDING_FAULTED, "restores a stack that it did not save");
    m->stack.count = (saved->object & ~ON_STACK) + 1;
}

void perform_access(struct machine *m, const struct step *step, bool by_routine)
{
    struct touch touch = {{step->detail}, by_routine && m->side == LEGALIZED};
    struct datum stored;
    switch (step->op) {
    case OP_SLOT:
    case OP_ALLOCA:
        point_at_new_stack(m, step->out->lanes, decide(m, step->in->lanes, "a size"),
                           (uint64_t)1 << touch.access.align_log2);
        break;
    case OP_STACK_SAVE: point_at_new_stack(m, step->out->lanes, 0, 1); break;
    case OP_STACK_RESTORE: restore_stack(m, step->in->lanes); break;
    case OP_LOAD: load_widened(m, step->out, step->in->lanes, touch); break;
    case OP_LOAD_SIGNED:
        stored = temporary(m, step->out->type);
        load_widened(m, &stored, step->in->lanes, touch);
        apply(m, OP_SEXT_LOW, 8 * narrow_bytes(touch.access), &stored, 1, *step->out);
        break;
    case OP_STORE:
        stored = narrowed(m, &step->in[1], touch.access);
        store_datum(m, &stored, step->in->lanes, touch);
        break;
    case OP_ATOMIC_RMW: read_modify_write(m, step, touch); break;
    case OP_CMPXCHG: compare_exchange(m, step, touch); break;
    case OP_FENCE: m->fence_counts[m->side]++; break;
    case OP_MEMCPY:
    case OP_MEMMOVE: copy(m, step, touch); break;
    case OP_MEMSET:
        fill_bytes(m, step->in[0].lanes, step->in[1].lanes, decide(m, step->in[2].lanes, "a size"), touch);
        break;
    default: stop_at_unknown(m, step->op);
    }
}

void run_access(struct machine *m, const struct step *step)
{
    struct arena_mark scratch = arena_mark(&m->context->scratch);
    struct pool_mark mark = m->temporaries.top;
    perform_access(m, step, false);
    m->temporaries.top = mark;
    arena_release(m->context, &m->context->scratch, scratch);
}

/* A lane that shares its bytes with others. The bytes are one number, with the first lane at the first address. */
static void access_packed_lane(struct machine *m, const struct step *step, uint32_t i, struct datum lane)
{
    uint64_t vector_bits = (uint64_t)step->in[2].count * lane.bits;
    uint64_t lowest = (uint64_t)(m->target->big_endian ? step->in[2].count - 1 - i : i) * lane.bits;
    uint64_t low_byte = lowest / 8;
    uint64_t end_byte = (lowest + lane.bits + 7) / 8;
    struct datum bytes = temporary(m, type_int(m->context, 8 * (end_byte - low_byte)));
    struct lane *pointer = temporary(m, TYPE_PTR).lanes;
    lane_copy(pointer, step->in[0].lanes);
    mpz_add_ui(pointer->bits, pointer->bits, m->target->big_endian ? (vector_bits + 7) / 8 - end_byte : low_byte);
    load_datum(m, &bytes, pointer, (struct touch){0});
    if (step->out_count) {
        lane_copy(lane.lanes, bytes.lanes);
        mpz_fdiv_q_2exp(lane.lanes->bits, lane.lanes->bits, lowest % 8);
        wrap(lane.lanes->bits, lane.bits);
        lane.lanes->state = (uint8_t)lane_taint(bytes.lanes);
        return;
    }
    for (uint32_t bit = 0; bit < lane.bits; bit++)
        (mpz_tstbit(lane.lanes->bits, bit) ? mpz_setbit : mpz_clrbit)(bytes.lanes->bits, lowest % 8 + bit);
    lane_worsen(bytes.lanes, lane_taint(lane.lanes));
    store_datum(m, &bytes, pointer, (struct touch){0});
}

/* Lanes lie one after another, and only the first can have the whole alignment. Those of a plain vector are packed;
 * others have their own bytes. */
static void access_lane(struct machine *m, const struct step *step, uint32_t i, uint32_t place)
{
    bool is_scattered = step->op == OP_GATHER || step->op == OP_SCATTER;
    struct datum lane = datum_lane(step->out_count ? step->out : &step->in[2], i);
    if (lane.bits % 8 && (step->op == OP_MASKED_LOAD || step->op == OP_MASKED_STORE)) {
        access_packed_lane(m, step, i, lane);
        return;
    }
    struct touch touch = {.access = {step->detail}};
    struct lane *pointer = temporary(m, TYPE_PTR).lanes;
    uint64_t offset = is_scattered ? 0 : place * datum_bytes(&lane);
    lane_copy(pointer, &step->in[0].lanes[is_scattered ? i : 0]);
    mpz_add_ui(pointer->bits, pointer->bits, offset);
    while (offset % ((uint64_t)1 << touch.access.align_log2))
        touch.access.align_log2--;
    (step->out_count ? load_datum : store_datum)(m, &lane, pointer, touch);
}

/* The base's alignment holds even if its first lane is masked off. */
static void promise_alignment(struct machine *m, const struct step *step)
{
    struct object *object = object_at(m, step->in[0].lanes->object);
    uint64_t align = (uint64_t)1 << (union access){step->detail}.align_log2;
    if (m->side == LEGALIZED || !object)
        return;
    if (decide(m, step->in[0].lanes, "an address") % align)
        stop(m, ENDING_FAULTED, "claims an alignment that a masked access does not have");
    object->align = align > object->align ? align : object->align;
}

static void access_low(struct machine *m, const struct step *step)
{
    struct touch touch = {.access = {step->detail}};
    struct datum low = step->out_count ? *step->out : step->in[1];
    for (uint32_t i = 0; step->out_count && i < low.count; i++)
        set_poison(m, &low.lanes[i], low.bits);
    low.count = 8 * narrow_bytes(touch.access) / low.bits;
    low.type = type_vector(m->context, low.scalar, low.count);
    touch.access.narrow = 0;
    (step->out_count ? load_datum : store_datum)(m, &low, step->in->lanes, touch);
}

static void access_interleaved(struct machine *m, const struct step *step)
{
    const struct datum *fields = step->out_count ? step->out : step->in + 1;
    uint32_t ways = step->out_count ? step->out_count : step->in_count - 1;
    struct datum whole = temporary(m, type_vector(m->context, fields->scalar, (uint64_t)ways * fields->count));
    struct touch touch = {.access = {step->detail}};
    if (step->out_count)
        load_datum(m, &whole, step->in->lanes, touch);
    for (uint32_t i = 0; i < whole.count; i++) {
        struct lane *own = &fields[i % ways].lanes[i / ways];
        lane_copy(step->out_count ? own : &whole.lanes[i], step->out_count ? &whole.lanes[i] : own);
    }
    if (!step->out_count)
        store_datum(m, &whole, step->in->lanes, touch);
}

static void access_masked(struct machine *m, const struct step *step)
{
    bool is_dense = step->op == OP_EXPAND_LOAD || step->op == OP_COMPRESS_STORE;
    uint32_t active = 0;
    if (step->op != OP_GATHER && step->op != OP_SCATTER)
        promise_alignment(m, step);
    if (step->out_count)
        datum_copy(step->out, &step->in[2]);
    for (uint32_t i = 0; i < step->in[1].count; i++)
        if (decide(m, &step->in[1].lanes[i], "a mask"))
            access_lane(m, step, i, is_dense ? active++ : i);
}

void run_masked(struct machine *m, const struct step *step)
{
    struct arena_mark scratch = arena_mark(&m->context->scratch);
    struct pool_mark mark = m->temporaries.top;
    if (step->op == OP_LOAD_INTERLEAVED || step->op == OP_STORE_INTERLEAVED)
        access_interleaved(m, step);
    else
        (step->op == OP_LOAD_LOW || step->op == OP_STORE_LOW ? access_low : access_masked)(m, step);
    m->temporaries.top = mark;
    arena_release(m->context, &m->context->scratch, scratch);
}
