/* Rewritings that depend on how a value is used, which no rule can see. They come before the engine. Each returns
 * whether it has left dead nodes. */
#ifndef LEGALIZE_AHEAD_H
#define LEGALIZE_AHEAD_H

#include "legalize/rules/rules.h"

/* Due before the engine begins. */
void look_ahead(builder *b);

/* editing.c */

/* The one user of a value, debug values aside, if it is this operation; or 0. */
node_id only_user(const builder *b, value v, enum op op);
/* In the node's block and location, and before it in the chain. */
builder builder_beside(const builder *b, node_id node);
/* Each value in the list by the one after it. The pairs are in the order of their making. */
void replace_pairs(builder *b, id_list pairs);
/* A compare, or the like, by an i1. Returns true. */
bool replace_by_truth(builder *here, node_id node, value truth);

/* vectors.c */
bool join_inserts(builder *b, node_id insert);
bool find_mask_test(builder *b, node_id bits);

/* packed.c */
bool pack_lanes_in_words(builder *b);

/* idioms.c: by the node that starts each. */
bool shorten_bit_count(builder *b, node_id count);
bool test_divisibility(builder *b, node_id remainder);
bool find_sign_extension(builder *b, node_id shift);
bool find_bit_test(builder *b, node_id extract);

/* dot.c */
bool find_dot_product(builder *b, node_id sum);

/* loads.c: by the node that takes a part of what was loaded. */
bool load_one_lane(builder *b, node_id extract);
bool load_one_field(builder *b, node_id shift);
bool load_one_arm(builder *b, node_id select);

/* shared_division.c. Pairing schedules the whole function, so the first asks whether that may pay. */
bool may_have_quotient(const builder *b, node_id remainder);
SELDOM void pair_divisions(builder *b);

#endif
