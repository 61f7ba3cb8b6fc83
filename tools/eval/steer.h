/* Choosing each input from what the earlier ones did. */
#ifndef TOOLS_EVAL_STEER_H
#define TOOLS_EVAL_STEER_H

#include "tools/eval/coverage.h"

/* Makes the machine measure coverage, and steer by it. */
void steer_start(struct machine *m, uint64_t seed, const lgl_function *original);
/* Begins the next input, and returns how many steps the original gets for it, up to `most_steps`. */
uint64_t steer_next_input(struct machine *m, uint64_t most_steps);
/* After each step of the original, and before each of its terminators. */
void steer_step(struct machine *m, const struct step *step);
/* When the original's run has been stopped, and its registers are as it left them. */
void steer_fault(struct machine *m);
void steer_end_input(struct machine *m, bool agreed);
/* Whether every block and output of the original has been compared. */
bool steer_is_satisfied(const struct machine *m);

/* Around the drawing of a value. The first seeds it and chooses its style; the second may overrule it. */
enum input_style steer_before_draw(struct machine *m, struct drawn *drawn);
void steer_after_draw(struct machine *m, const struct drawn *drawn);

#endif
