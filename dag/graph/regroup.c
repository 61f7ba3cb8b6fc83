/* Which form each operation has. */
#include "dag/graph/regroup.h"

static struct regrouping regroups(enum regroup_form form, enum op op)
{
    return (struct regrouping){form, op, EXTEND_ANY, EXTEND_ANY};
}

struct regrouping regrouping_of(enum op op)
{
    switch (op) {
    case OP_ZEXT_LANES: return regroups(REGROUP_WIDEN, OP_ZEXT);
    case OP_SEXT_LANES: return regroups(REGROUP_WIDEN, OP_SEXT);
    case OP_FPEXT_LANES: return regroups(REGROUP_WIDEN, OP_FPEXT);
    case OP_SITOFP_LANES: return regroups(REGROUP_WIDEN, OP_SITOFP);
    case OP_UMUL_LANES: return regroups(REGROUP_PRODUCT, OP_ZEXT);
    case OP_SMUL_LANES: return regroups(REGROUP_PRODUCT, OP_SEXT);
    case OP_TRUNC_PACK: return regroups(REGROUP_PACK, OP_TRUNC);
    case OP_FPTRUNC_PACK: return regroups(REGROUP_PACK, OP_FPTRUNC);
    case OP_FPTOSI_PACK: return regroups(REGROUP_PACK, OP_FPTOSI);
    case OP_USAT_PACK: return (struct regrouping){REGROUP_PACK, OP_TRUNC, EXTEND_ZERO, EXTEND_ZERO};
    case OP_SSAT_PACK: return (struct regrouping){REGROUP_PACK, OP_TRUNC, EXTEND_SIGN, EXTEND_SIGN};
    case OP_SUSAT_PACK: return (struct regrouping){REGROUP_PACK, OP_TRUNC, EXTEND_SIGN, EXTEND_ZERO};
    case OP_UDOT: return regroups(REGROUP_DOT, OP_ZEXT);
    case OP_SDOT: return regroups(REGROUP_DOT, OP_SEXT);
    case OP_SUM_DIFFERENCES: return regroups(REGROUP_DIFFERENCES, OP_ZEXT);
    case OP_SIGN_BITS: return regroups(REGROUP_SIGNS, OP_BITCAST);
    case OP_ANY: return regroups(REGROUP_TEST, OP_OR);
    case OP_ALL: return regroups(REGROUP_TEST, OP_AND);
    case OP_REDUCE_ACROSS: return regroups(REGROUP_FOLD, OP_REDUCE);
    default: return regroups(REGROUP_NONE, op);
    }
}
