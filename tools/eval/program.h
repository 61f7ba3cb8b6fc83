/* A function made ready to run: its nodes in order, as steps on storage of its own. A function that is running twice
 * at once has two programs. */
#ifndef TOOLS_EVAL_PROGRAM_H
#define TOOLS_EVAL_PROGRAM_H

#include "tools/eval/machine.h"

struct program_block {
    struct step *steps; /* the last is the terminator */
    uint32_t step_count;
    uint32_t own_operands; /* of the terminator, ahead of its successors' arguments */
    uint64_t cost;
    struct data params;
    struct data incoming; /* arguments wait here, since they may be the parameters themselves */
};

struct program {
    lgl_function *f;
    enum side side;
    struct program_block *blocks;
    struct sighting *sightings; /* by node: see coverage.h */
    VECTOR(struct step) setup;  /* slots and undefs, which are made on entry */
};

/* Of making these values, in steps. */
uint64_t cost_of(const struct datum *data, uint32_t count);
/* An idle program for the function, or a new one. */
struct program *program_take(struct machine *m, lgl_function *f);
void program_give_back(struct machine *m, struct program *program);
/* Gives back the programs of a run that was stopped. */
void abandon_frames(struct machine *m);

#endif
