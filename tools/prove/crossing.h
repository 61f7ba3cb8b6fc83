/* Values crossing a call as targets/model/abi.h plans it. The prover plays the caller of the legalized function, and
 * the callee of each runtime routine. What it sends has anything in its spare bits and lanes; what it takes must have
 * the extension that the signature promises, or is poison. */
#ifndef TOOLS_PROVE_CROSSING_H
#define TOOLS_PROVE_CROSSING_H

#include "tools/prove/side.h"

struct crossing {
    struct side *side;
    const struct signature *source, *lowered;
    struct abi_plan plan;
    bool is_direct; /* the values cross as they are */
};

/* False if `actual` is neither the source's signature nor what the target makes of it. */
bool crossing_plan(struct crossing *crossing, struct side *side, signature_id source, signature_id actual);

/* `parts` are the lowered arguments, which hold the pointers for indirect results. */
const lanes *crossing_send_arguments(const struct crossing *crossing, const lanes *arguments);
const lanes *crossing_take_arguments(const struct crossing *crossing, const lanes *parts);
void crossing_send_results(const struct crossing *crossing, const lanes *parts, const lanes *results,
                           lanes *result_parts);
const lanes *crossing_take_results(const struct crossing *crossing, const lanes *parts, const lanes *result_parts);

#endif
