/* Memory operations: their types, and which parts of an access each may have. */
#include "dag/verify/checker.h"

enum { MOST_ALIGN_LOG2 = 32 };

static bool is_address(const struct checker *c, uint32_t index)
{
    return is_scalar(c, in(c, index), KIND_PTR);
}

static bool is_integer(const struct checker *c, uint32_t index)
{
    return is_scalar(c, in(c, index), KIND_INT);
}

static void check_masked(const struct checker *c)
{
    enum op op = c->operation.op;
    bool loads = op == OP_MASKED_LOAD || op == OP_GATHER || op == OP_EXPAND_LOAD;
    bool many = op == OP_GATHER || op == OP_SCATTER;
    type_id vector = in(c, 2);
    require(c,
            lanes_of(c, vector) && is_like(c, in(c, 1), KIND_INT, vector) &&
                (many ? is_like(c, in(c, 0), KIND_PTR, vector) : is_address(c, 0)),
            many ? "takes addresses, a mask and a vector, with equal lanes"
                 : "takes an address, and a mask and a vector with equal lanes");
    require(c, has_counts(c, 3, loads) && (!loads || out(c, 0) == vector),
            loads ? "takes three operands and gives the last one's type" : "takes three operands and gives nothing");
}

static void check_low(const struct checker *c, bool loads)
{
    type_id vector = loads ? out(c, 0) : in(c, 1);
    uint32_t bits = 8 * narrow_bytes((union access){.detail = c->operation.detail}), lane = bits_of(c, vector);
    require(c,
            has_counts(c, loads ? 1 : 2, loads) && is_address(c, 0) && lane >= 8 && bits && bits % lane == 0 &&
                bits / lane <= lanes_of(c, vector),
            "takes an address, and moves as many whole lanes of a vector as fill its narrow size");
}

static void check_interleaved(const struct checker *c, bool loads)
{
    type_id vector = loads ? out(c, 0) : in(c, 1);
    uint32_t ways = loads ? c->operation.result_count : c->operation.count - 1;
    bool fits = is_address(c, 0) && has_counts(c, loads ? 1 : 1 + ways, loads ? ways : 0) && ways >= 2 && ways <= 4 &&
                lanes_of(c, vector) && bits_of(c, vector) && bits_of(c, vector) % 8 == 0;
    for (uint32_t i = 1; fits && i < ways; i++)
        fits = (loads ? out(c, i) : in(c, 1 + i)) == vector;
    require(c, fits, "takes an address, and moves two to four vectors of one type, whose lanes are whole bytes");
}

static void check_stack(const struct checker *c)
{
    require(c, has_counts(c, 1, 1) && is_integer(c, 0) && is_scalar(c, out(c, 0), KIND_PTR),
            "takes an integer size and gives a pointer");
    if (c->operation.op == OP_SLOT && c->mode == VERIFY_FINISHED && node_at(c->f, c->operation.in[0])->op != OP_CONST)
        reject(c, "the size of a slot must be a constant; alloca takes any");
}

static void check_types(const struct checker *c)
{
    bool stores = is_address(c, 0) && is_value_type(c->context, in(c, 1));
    switch (c->operation.op) {
    case OP_SLOT:
    case OP_ALLOCA: check_stack(c); break;
    case OP_STACK_SAVE:
        require(c, has_counts(c, 0, 1) && is_scalar(c, out(c, 0), KIND_PTR), "takes nothing and gives a pointer");
        break;
    case OP_STACK_RESTORE:
        require(c, has_counts(c, 1, 0) && is_address(c, 0), "takes a pointer and gives nothing");
        break;
    case OP_LOAD:
    case OP_LOAD_SIGNED:
        require(c, has_counts(c, 1, 1) && is_address(c, 0) && is_value_type(c->context, out(c, 0)),
                "takes an address and gives a value");
        break;
    case OP_STORE: require(c, has_counts(c, 2, 0) && stores, "takes an address and a value, and gives nothing"); break;
    case OP_LOAD_INTERLEAVED:
    case OP_STORE_INTERLEAVED: check_interleaved(c, c->operation.op == OP_LOAD_INTERLEAVED); break;
    case OP_LOAD_LOW:
    case OP_STORE_LOW: check_low(c, c->operation.op == OP_LOAD_LOW); break;
    case OP_ATOMIC_RMW:
        require(c, has_counts(c, 2, 1) && stores && out(c, 0) == in(c, 1),
                "takes an address and a value, and gives the value's type");
        break;
    case OP_CMPXCHG:
        require(c,
                has_counts(c, 3, 2) && stores && (is_integer(c, 1) || is_address(c, 1)) && in(c, 2) == in(c, 1) &&
                    out(c, 0) == in(c, 1) && is_scalar(c, out(c, 1), KIND_INT),
                "takes an address and two integers or pointers of one type, and gives that type and an integer");
        break;
    case OP_FENCE: require(c, has_counts(c, 0, 0), "takes nothing and gives nothing"); break;
    case OP_MEMCPY:
    case OP_MEMMOVE:
        require(c, has_counts(c, 3, 0) && is_address(c, 0) && is_address(c, 1) && is_integer(c, 2),
                "takes two addresses and an integer size, and gives nothing");
        break;
    case OP_MEMSET:
        require(c, has_counts(c, 3, 0) && is_address(c, 0) && is_integer(c, 1) && is_integer(c, 2),
                "takes an address, an integer byte and an integer size, and gives nothing");
        break;
    default: check_masked(c);
    }
}

static bool moves_one_value(enum op op)
{
    return op == OP_LOAD || op == OP_LOAD_SIGNED || op == OP_STORE || op == OP_ATOMIC_RMW || op == OP_CMPXCHG;
}

static void forbid(const struct checker *c, bool present, const char *what)
{
    if (present)
        reject(c, "%s cannot have %s", op_table[c->operation.op].name, what);
}

static void check_fields(const struct checker *c, union access access)
{
    enum op op = c->operation.op;
    forbid(c, access.align_log2 > MOST_ALIGN_LOG2 || access.source_align_log2 > MOST_ALIGN_LOG2,
           "an alignment above 2^32");
    forbid(c, access.source_align_log2 && op != OP_MEMCPY && op != OP_MEMMOVE, "a source alignment");
    forbid(c, access.narrow && !moves_one_value(op) && op != OP_LOAD_LOW && op != OP_STORE_LOW, "a narrow size");
    forbid(c, op == OP_LOAD_SIGNED && (!access.narrow || access.ordering), "its whole width, or an ordering");
    forbid(c, access.has_lanes && op != OP_LOAD, "the word lanes");
    forbid(c, access.is_volatile && (op == OP_SLOT || op == OP_ALLOCA || op == OP_FENCE), "the word volatile");
    forbid(c, (access.ordering || access.single_thread) && !moves_one_value(op) && op != OP_FENCE, "an ordering");
    forbid(c, (access.failure_ordering || access.weak) && op != OP_CMPXCHG, "a way to fail");
    forbid(c, access.rmw && op != OP_ATOMIC_RMW, "an update");
    forbid(c, access.ordering > ORDERING_SEQ_CST || access.failure_ordering > ORDERING_SEQ_CST, "an unknown ordering");
    forbid(c, access.rmw >= RMW_COUNT, "an unknown update");
    union access known = {.detail = 0};
    known.align_log2 = access.align_log2, known.source_align_log2 = access.source_align_log2;
    known.narrow = access.narrow, known.is_volatile = access.is_volatile, known.ordering = access.ordering;
    known.failure_ordering = access.failure_ordering, known.single_thread = access.single_thread;
    known.weak = access.weak, known.rmw = access.rmw, known.has_lanes = access.has_lanes;
    forbid(c, known.detail != access.detail, "spare bits set in its access");
}

static bool releases(unsigned ordering)
{
    return ordering == ORDERING_RELEASE || ordering == ORDERING_ACQ_REL;
}

static void check_ordering(const struct checker *c, union access access)
{
    enum op op = c->operation.op;
    forbid(c, op == OP_LOAD && releases(access.ordering), "a releasing ordering");
    forbid(c, op == OP_STORE && (access.ordering == ORDERING_ACQUIRE || access.ordering == ORDERING_ACQ_REL),
           "an acquiring ordering");
    forbid(c, (op == OP_ATOMIC_RMW || op == OP_CMPXCHG) && access.ordering < ORDERING_MONOTONIC,
           "an ordering weaker than monotonic");
    forbid(c, op == OP_FENCE && access.ordering < ORDERING_ACQUIRE, "an ordering weaker than acquire or release");
    forbid(c, op == OP_CMPXCHG && (access.failure_ordering < ORDERING_MONOTONIC || releases(access.failure_ordering)),
           "a failure ordering other than monotonic, acquire or seq_cst");
}

static bool updates_float(unsigned rmw)
{
    return (rmw >= RMW_FADD && rmw <= RMW_FMIN) || rmw == RMW_FMAXIMUM || rmw == RMW_FMINIMUM;
}

static void check_value_moved(const struct checker *c, union access access)
{
    type_id type = c->operation.count == 1 ? out(c, 0) : in(c, 1);
    uint64_t bits = access.narrow ? 8 * (uint64_t)narrow_bytes(access) : total_bits_of(c, type);
    if (access.narrow && (!is_scalar(c, type, KIND_INT) || bits > bits_of(c, type)))
        reject(c, "a narrow access of %u bytes needs an integer at least that wide, not %s", narrow_bytes(access),
               type_name(c->context, type));
    bool is_whole =
        bits ? bits >= 8 && is_power_of_two(bits) : !lanes_of(c, type) || is_power_of_two(lanes_of(c, type));
    if (access.ordering && !is_whole)
        reject(c, "an atomic access must cover a power of two of bytes, which %s does not",
               type_name(c->context, type));
    if (updates_float(access.rmw))
        require(c, is_kind(c, type, KIND_FLOAT), "with this update takes a float");
    else if (access.rmw != RMW_XCHG)
        require(c, is_scalar(c, type, KIND_INT), "with this update takes a scalar integer");
}

void check_memory_operation(const struct checker *c)
{
    union access access = {.detail = c->operation.detail};
    check_types(c);
    check_fields(c, access);
    check_ordering(c, access);
    if (moves_one_value(c->operation.op))
        check_value_moved(c, access);
}
