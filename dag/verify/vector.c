/* Operations that move lanes or fold them. Lanewise ones follow from their shape. */
#include "dag/verify/checker.h"

static bool is_lane(const struct checker *c, type_id scalar, type_id vector)
{
    return lanes_of(c, vector) && type_at(c->context, vector)->scalar == scalar;
}

/* The lane's type or, for integers, a wider one. */
static bool holds_lane(const struct checker *c, type_id scalar, type_id vector)
{
    return is_lane(c, scalar, vector) || (lanes_of(c, vector) && is_kind(c, vector, KIND_INT) &&
                                          is_scalar(c, scalar, KIND_INT) && bits_of(c, scalar) > bits_of(c, vector));
}

static void check_build(const struct checker *c)
{
    bool fits = lanes_of(c, out(c, 0)) && has_counts(c, lanes_of(c, out(c, 0)), 1);
    for (uint32_t i = 0; fits && i < c->operation.count; i++)
        fits = holds_lane(c, in(c, i), out(c, 0));
    require(c, fits, "takes a scalar for each lane of the vector that it gives");
}

static void check_lane_access(const struct checker *c, bool inserts, bool takes_index)
{
    uint32_t count = 1U + inserts + takes_index;
    require(c, has_counts(c, count, 1) && (!takes_index || is_scalar(c, in(c, count - 1), KIND_INT)),
            takes_index ? "takes a vector, a scalar if it inserts, and an integer index"
                        : "takes a vector, and a scalar if it inserts");
    if (inserts)
        require(c, holds_lane(c, in(c, 1), in(c, 0)) && out(c, 0) == in(c, 0),
                "takes a vector and a scalar that holds a lane, and gives the vector's type");
    else
        require(c, holds_lane(c, out(c, 0), in(c, 0)), "takes a vector and gives a scalar that holds a lane");
    if (!takes_index)
        check_number(c, "lane", 0, lanes_of(c, in(c, 0)) - 1);
}

static void check_shuffle(const struct checker *c)
{
    require(c,
            has_counts(c, 2, 1) && lanes_of(c, in(c, 0)) && in(c, 1) == in(c, 0) &&
                is_lane(c, type_at(c->context, in(c, 0))->scalar, out(c, 0)),
            "takes two vectors of one type and gives a vector of such lanes");
    struct blob mask = blob_at(c->f, c->operation.detail);
    const uint32_t *sources = mask.bytes;
    uint32_t lanes = lanes_of(c, out(c, 0)), limit = 2 * lanes_of(c, in(c, 0));
    if (mask.size != lanes * sizeof *sources)
        reject(c, "shuffle gives %u lanes, but its mask has %zu", lanes, mask.size / sizeof *sources);
    for (uint32_t i = 0; i < lanes; i++)
        if (sources[i] >= limit && sources[i] != UNDEFINED_LANE)
            reject(c, "the mask of shuffle names lane %u, but the operands have only %u", sources[i], limit);
}

/* The kind of lane that a reduction by this operation takes, or KIND_NONE. */
static enum type_kind reduced_kind(uint32_t op, bool ordered)
{
    switch (op) {
    case OP_ADD:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_UMIN:
    case OP_UMAX:
    case OP_SMIN:
    case OP_SMAX: return ordered ? KIND_NONE : KIND_INT;
    case OP_FADD:
    case OP_FMUL: return KIND_FLOAT;
    case OP_MINNUM:
    case OP_MAXNUM:
    case OP_MINIMUM:
    case OP_MAXIMUM:
    case OP_MINIMUMNUM:
    case OP_MAXIMUMNUM: return ordered ? KIND_NONE : KIND_FLOAT;
    default: return KIND_NONE;
    }
}

static void check_reduce(const struct checker *c, bool ordered)
{
    require(c,
            has_counts(c, 1U + ordered, 1) && is_lane(c, out(c, 0), in(c, ordered)) &&
                (!ordered || in(c, 0) == out(c, 0)),
            ordered ? "takes a lane and a vector of such lanes, and gives a lane" : "takes a vector and gives a lane");
    if (!is_kind(c, out(c, 0), reduced_kind(c->operation.detail, ordered)))
        reject(c, "%s cannot fold lanes of %s with %s", op_table[c->operation.op].name,
               type_name(c->context, out(c, 0)), op_table[c->operation.detail].name);
}

void check_vector_operation(const struct checker *c)
{
    bool takes_mask = has_counts(c, 3, 1) && lanes_of(c, in(c, 0)) && is_like(c, in(c, 1), KIND_INT, in(c, 0)) &&
                      in(c, 2) == out(c, 0);
    switch (c->operation.op) {
    case OP_BUILD: check_build(c); break;
    case OP_EXTRACT: check_lane_access(c, false, false); break;
    case OP_INSERT: check_lane_access(c, true, false); break;
    case OP_EXTRACT_AT: check_lane_access(c, false, true); break;
    case OP_INSERT_AT: check_lane_access(c, true, true); break;
    case OP_SHUFFLE: check_shuffle(c); break;
    case OP_REDUCE: check_reduce(c, false); break;
    case OP_REDUCE_ORDERED: check_reduce(c, true); break;
    case OP_COMPRESS:
        require(c, takes_mask && out(c, 0) == in(c, 0), "takes a vector, a mask and a vector, and gives their type");
        break;
    case OP_LAST_ACTIVE:
        require(c, takes_mask && is_lane(c, out(c, 0), in(c, 0)),
                "takes a vector, a mask and a lane, and gives a lane");
        break;
    default: check_regrouping(c);
    }
}
