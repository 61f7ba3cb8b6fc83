/* Work done in a child process, which may change anything, crash or hang without harm to the reduction. */
#ifndef TOOLS_REDUCE_CHILD_H
#define TOOLS_REDUCE_CHILD_H

#include "dag/graph/graph.h"
#include "dag/support/text.h"

/* From now on Ctrl-C, SIGTERM and SIGHUP end the child, if there is one, and are remembered. */
void catch_interrupts(void);
bool was_interrupted(void);

/* Runs `work` in a child with no input and no output but `report`, a descriptor. Returns what it wrote there, and then
 * how it ended unless that was with status 0, in the scratch arena. `work` may fail, which reports the message. With
 * `seconds` not 0, it gets no more time than that. */
const char *run_in_child(lgl_context *context, void (*work)(void *user, int report), void *user, unsigned seconds);

/* A new folder that goes, with its files, when the context does. */
const char *temporary_folder(lgl_context *context);

#endif
