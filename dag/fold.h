/* Constant folding and identities, for the builder. */
#ifndef DAG_FOLD_H
#define DAG_FOLD_H

#include "dag/build.h"

/* A value equal to the node that `fields` and `in` describe, or 0. It may instead put them in a simpler form of the
 * same operation on the same types, so it never makes an operation that the target lacks. */
value fold(builder *b, struct node *fields, value *in);
value fold_build(builder *b, type_id type, const value *lanes);

#endif
