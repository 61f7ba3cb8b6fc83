/* The operations of real vector units that are not lane for lane. They come in a few forms, which differ only in how
 * each lane is converted. */
#ifndef DAG_REGROUP_H
#define DAG_REGROUP_H

#include "dag/graph/ops.h"

enum { MOST_INTERLEAVED = 4 };

enum regroup_form {
    REGROUP_NONE,
    REGROUP_WIDEN,       /* some lanes of x, converted */
    REGROUP_PRODUCT,     /* some lanes of x and of y, converted and multiplied */
    REGROUP_PACK,        /* all lanes of x and then of y, converted */
    REGROUP_DOT,         /* the products of converted lanes, added in pairs */
    REGROUP_DIFFERENCES, /* the distances between lanes, converted and added in groups */
    REGROUP_SIGNS,       /* a sign bit for each lane */
    REGROUP_TEST,        /* the sign bits, folded */
    REGROUP_FOLD         /* the lanes, folded by the operation in the detail */
};

struct regrouping {
    enum regroup_form form;
    enum op op;              /* that converts a lane, or folds the sign bits */
    enum extension from, to; /* if it saturates: how it reads a lane, and which range it keeps that in */
};

struct regrouping regrouping_of(enum op op);

#endif
