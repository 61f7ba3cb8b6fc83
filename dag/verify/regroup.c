/* The operations that regroup lanes. */
#include "dag/graph/regroup.h"

#include "dag/verify/checker.h"

/* Whether the result's lanes are what this conversion can make of the first operand's. */
static bool converts_lanes(const struct checker *c, enum op op)
{
    bool from_float = op == OP_FPEXT || op == OP_FPTRUNC || op == OP_FPTOSI;
    bool to_float = op == OP_FPEXT || op == OP_FPTRUNC || op == OP_SITOFP;
    uint32_t from = bits_of(c, in(c, 0)), to = bits_of(c, out(c, 0));
    return lanes_of(c, in(c, 0)) && lanes_of(c, out(c, 0)) &&
           is_kind(c, in(c, 0), from_float ? KIND_FLOAT : KIND_INT) &&
           is_kind(c, out(c, 0), to_float ? KIND_FLOAT : KIND_INT) &&
           (from_float != to_float || (op == OP_TRUNC || op == OP_FPTRUNC ? to < from : to > from));
}

static void check_to_scalar(const struct checker *c, enum regroup_form form)
{
    uint32_t least = form == REGROUP_SIGNS ? lanes_of(c, in(c, 0)) : form == REGROUP_FOLD ? bits_of(c, in(c, 0)) : 1;
    enum op op = c->operation.detail;
    require(c,
            has_counts(c, 1, 1) && lanes_of(c, in(c, 0)) && is_kind(c, in(c, 0), KIND_INT) &&
                is_scalar(c, out(c, 0), KIND_INT) && bits_of(c, out(c, 0)) >= least,
            "takes a vector of integers and gives an integer that holds the answer");
    if (form == REGROUP_FOLD && op != OP_ADD && op != OP_UMIN && op != OP_UMAX && op != OP_SMIN && op != OP_SMAX)
        reject(c, "reduce_across cannot fold lanes with %s", op_table[op].name);
}

void check_regrouping(const struct checker *c)
{
    struct regrouping r = regrouping_of(c->operation.op);
    uint32_t given = lanes_of(c, in(c, 0)), made = lanes_of(c, out(c, 0));
    bool fits = converts_lanes(c, r.op) &&
                (r.form == REGROUP_WIDEN ? has_counts(c, 1, 1) : has_counts(c, 2, 1) && in(c, 1) == in(c, 0));
    switch (r.form) {
    case REGROUP_NONE: break;
    case REGROUP_WIDEN:
    case REGROUP_PRODUCT:
        require(c, fits && made <= given, "takes vectors of one type, and gives some of their lanes, widened");
        check_number(c, "lane", 0, given - made);
        break;
    case REGROUP_PACK:
        require(c, fits && made == 2 * given, "takes two vectors of one type, and gives all their lanes, narrowed");
        break;
    case REGROUP_DOT:
        require(c, fits && given == 2 * made, "takes two vectors of one type, and gives a wider lane for each pair");
        break;
    case REGROUP_DIFFERENCES:
        require(c, fits && given % made == 0, "takes two vectors of one type, and gives a wider lane for each group");
        break;
    default: check_to_scalar(c, r.form);
    }
}
