/* Atomic accesses, which are never split. A narrow one stays one narrow access, and one that is too wide or
 * underaligned, or that the target lacks, becomes a call to libatomic or a loop around a compare-and-exchange. */
#include "dag/support/text.h"
#include "legalize/rules/rules.h"

static type_id accessed_type(builder *b, const operation *o)
{
    return o->op == OP_STORE ? type_of(b, o->in[1]) : o->types[0];
}

static type_id lanes_as_integers(builder *b, type_id type)
{
    return integer_like(b, type, target_bits(b->target, type_scalar(b, type)));
}

/* A bitcast, in which pointers among lanes count as their addresses, and no lane's poison spreads. */
static value same_bits(builder *b, value x, type_id type)
{
    if (type_of(b, x) == type)
        return x;
    if (type_lanes(b, type_of(b, x)))
        x = unary(b, OP_FREEZE, x);
    if (!bits_of(b, x))
        x = cast(b, OP_PTRTOINT, lanes_as_integers(b, type_of(b, x)), x);
    if (type_bits(b, type))
        return bitcast(b, x, type);
    return cast(b, OP_INTTOPTR, type, bitcast(b, x, lanes_as_integers(b, type)));
}

/* The same access on an integer of the same or a smaller size. */
static value retyped(builder *b, const operation *o, type_id type, union access access)
{
    type_id original = accessed_type(b, o);
    bool is_same_size = access.detail == o->detail;
    access.has_lanes = access.has_lanes || (o->op == OP_LOAD && type_lanes(b, original) > 1);
    value in[] = {o->in[0], 0, 0};
    for (uint32_t i = 1; i < o->count; i++)
        in[i] = is_same_size ? same_bits(b, o->in[i], type) : resize(b, o->in[i], type, EXTEND_ANY);
    value old = rebuild(b, &(operation){o->op, 0, access.detail, o->count, o->result_count, NULL, NULL}, in,
                        (type_id[]){type, o->result_count > 1 ? o->types[1] : TYPE_NONE});
    if (!old)
        return b->chain;
    value success = o->result_count > 1 ? second_of(b, old) : 0;
    return both(b, is_same_size ? same_bits(b, old, original) : resize(b, old, original, EXTEND_ZERO), success);
}

static value in_one_register(builder *b, const operation *o, uint32_t bytes)
{
    type_id type = accessed_type(b, o);
    type_id held = register_for(b, type);
    value in[] = {o->in[0], 0, 0};
    for (uint32_t i = 1; i < o->count; i++)
        in[i] = is_integer(b, type) ? in_register(b, o->in[i], held, EXTEND_ZERO) : o->in[i];
    union access access = narrow_access(b, (union access){.detail = o->detail}, held, bytes);
    type_id types[] = {held, o->result_count > 1 ? register_for(b, o->types[1]) : TYPE_NONE};
    value old = rebuild(b, &(operation){o->op, 0, access.detail, o->count, o->result_count, NULL, NULL}, in, types);
    if (!old)
        return b->chain;
    value success = o->result_count > 1 ? from_register(b, o->types[1], second_of(b, old), EXTEND_ZERO) : 0;
    return both(b, from_register(b, type, old, EXTEND_ZERO), success);
}

static value updated_value(builder *b, enum rmw rmw, value old, value x)
{
    static const uint16_t operations[RMW_COUNT] = {
        [RMW_ADD] = OP_ADD,     [RMW_SUB] = OP_SUB,           [RMW_AND] = OP_AND,          [RMW_OR] = OP_OR,
        [RMW_XOR] = OP_XOR,     [RMW_MAX] = OP_SMAX,          [RMW_MIN] = OP_SMIN,         [RMW_UMAX] = OP_UMAX,
        [RMW_UMIN] = OP_UMIN,   [RMW_FADD] = OP_FADD,         [RMW_FSUB] = OP_FSUB,        [RMW_FMAX] = OP_MAXNUM,
        [RMW_FMIN] = OP_MINNUM, [RMW_USUB_SAT] = OP_USUB_SAT, [RMW_FMAXIMUM] = OP_MAXIMUM, [RMW_FMINIMUM] = OP_MINIMUM};
    switch (rmw) {
    case RMW_XCHG: return x;
    case RMW_NAND: return bit_not(b, bit_and(b, old, x));
    case RMW_UINC_WRAP: return choose(b, compare(b, TEST_UGE, old, x), number(b, x, 0), add(b, old, number(b, x, 1)));
    case RMW_UDEC_WRAP: return binary(b, OP_UMIN, subtract(b, old, number(b, x, 1)), x);
    case RMW_USUB_COND: return choose(b, compare(b, TEST_UGE, old, x), subtract(b, old, x), old);
    default: return binary(b, operations[rmw], old, x);
    }
}

/* Floats are exchanged as their bits, or a NaN would never compare equal. */
static value exchange_loop(builder *b, const operation *o)
{
    type_id type = o->types[0];
    type_id bits = type_bits(b, type) ? type_int(b->context, target_bits(b->target, type)) : type;
    union access exchange = {.detail = o->detail};
    enum rmw rmw = exchange.rmw;
    exchange.rmw = 0;
    union access first = exchange;
    first.ordering = exchange.failure_ordering = ORDERING_MONOTONIC;
    first.has_lanes = type_lanes(b, type) > 1;
    value old = unary(b, OP_FREEZE, load(b, bits, o->in[0], first));
    block_id head = loop_begin(b, &old, 1);
    value in[] = {o->in[0], old, same_bits(b, updated_value(b, rmw, bitcast(b, old, type), o->in[1]), bits)};
    value seen =
        rebuild(b, &(operation){OP_CMPXCHG, 0, exchange.detail, 3, 2, NULL, NULL}, in, (type_id[]){bits, TYPE_I1});
    loop_end(b, head, bit_not(b, second_of(b, seen)), &seen, 1);
    return bitcast(b, old, type);
}

static value by_exchange_loop(builder *b, const operation *o)
{
    uint32_t space = type_at(b->context, type_of(b, o->in[0]))->space;
    return call_generated(b, scratch_format(b->context, "atomic_rmw.%x.%u", o->detail, space), o, exchange_loop);
}

static value c_ordering(builder *b, enum ordering ordering)
{
    static const uint8_t numbers[] = {
        [ORDERING_ACQUIRE] = 2, [ORDERING_RELEASE] = 3, [ORDERING_ACQ_REL] = 4, [ORDERING_SEQ_CST] = 5};
    return constant(b, type_int(b->context, b->target->int_bits), numbers[ordering]);
}

/* NULL if libatomic has none. */
static const char *routine_stem(const operation *o, bool is_sized)
{
    static const char stems[][12] = {"exchange",   "fetch_add", "fetch_sub", "fetch_and",
                                     "fetch_nand", "fetch_or",  "fetch_xor"};
    enum rmw rmw = ((union access){.detail = o->detail}).rmw;
    if (o->op != OP_ATOMIC_RMW)
        return o->op == OP_CMPXCHG ? "compare_exchange" : op_table[o->op].name;
    return rmw == RMW_XCHG || (is_sized && rmw <= RMW_XOR) ? stems[rmw] : NULL;
}

static value spilled(builder *b, value x)
{
    value slot = slot_for(b, type_of(b, x));
    store(b, slot, x, natural_access(b, type_of(b, x)));
    return slot;
}

/* A sized routine takes and gives values; the general one takes the size, and pointers to them. */
static value by_libatomic(builder *b, const operation *o, uint32_t bytes, bool is_sized)
{
    type_id type = accessed_type(b, o);
    union access access = {.detail = o->detail};
    value in[8];
    uint32_t count = 0;
    if (target_space_is_apart(b->target, type_at(b->context, type_of(b, o->in[0]))->space))
        refuse(b, o, "it needs libatomic, which cannot reach this address space");
    if (!is_sized)
        in[count++] = constant(b, address_type(b), bytes);
    in[count++] = type_of(b, o->in[0]) == TYPE_PTR ? o->in[0] : cast(b, OP_ADDRSPACECAST, TYPE_PTR, o->in[0]);
    value old = o->op == OP_CMPXCHG ? in[count++] = spilled(b, o->in[1]) : 0;
    if (o->op != OP_LOAD)
        in[count++] = is_sized ? o->in[o->count - 1] : spilled(b, o->in[o->count - 1]);
    if (!is_sized && !old && o->result_count)
        old = in[count++] = slot_for(b, type);
    in[count++] = c_ordering(b, access.ordering);
    if (o->op == OP_CMPXCHG)
        in[count++] = c_ordering(b, access.failure_ordering);
    const char *stem = routine_stem(o, is_sized);
    const char *name = is_sized ? scratch_format(b->context, "__atomic_%s_%u", stem, bytes)
                                : scratch_format(b->context, "__atomic_%s", stem);
    type_id returned = o->op == OP_CMPXCHG ? TYPE_I8 : is_sized && o->result_count ? type : TYPE_NONE;
    value result = call_runtime(b, name, returned, in, count, EXTEND_ZERO);
    if (!old)
        return result;
    value success = o->op == OP_CMPXCHG ? resize(b, low_bits(b, result, 1), o->types[1], EXTEND_ZERO) : 0;
    return both(b, load(b, type, old, natural_access(b, type)), success);
}

value lower_atomic(builder *b, const operation *o)
{
    union access access = {.detail = o->detail};
    if (access.ordering == ORDERING_NONE)
        return 0;
    type_id type = accessed_type(b, o);
    if (access.narrow) {
        type = type_int(b->context, 8 * (uint64_t)narrow_bytes(access));
        access.narrow = 0;
        return retyped(b, o, type, access);
    }
    uint32_t bytes = (uint32_t)(target_bits(b->target, type) / 8);
    bool computes = o->op == OP_ATOMIC_RMW && access.rmw != RMW_XCHG;
    bool is_scalar = !type_lanes(b, type) && !is_float(b, type);
    if (!is_scalar)
        return computes ? by_exchange_loop(b, o) : retyped(b, o, type_int(b->context, 8 * (uint64_t)bytes), access);
    bool is_aligned = (uint64_t)1 << access.align_log2 >= bytes;
    bool fits = (is_aligned || b->target->unaligned_atomics) && 8 * bytes <= b->target->atomic_bits;
    bool has_flag = o->result_count < 2 || has(b, o->op, register_for(b, o->types[1]));
    if (fits && has_flag && target_does(b, o->op, register_for(b, type), type_of(b, o->in[0])))
        return in_one_register(b, o, bytes);
    /* A sized routine takes integers, which a pointer does not become. Only 64-bit machines have them for 16 bytes. */
    bool is_sized = is_integer(b, type) && is_aligned && bytes <= (b->target->pointer_bits < 64 ? 8 : 16);
    if (!routine_stem(o, is_sized) || (o->op == OP_ATOMIC_RMW && fits && has(b, OP_CMPXCHG, register_for(b, type))))
        return by_exchange_loop(b, o);
    return by_libatomic(b, o, bytes, is_sized);
}
