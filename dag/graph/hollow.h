/* Superseded by node_morph. */
#include "dag/graph/cse.h"
#define node_hollow(f, node, count) node_morph(f, node, OP_PARTS)
