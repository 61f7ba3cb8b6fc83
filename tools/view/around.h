/* --around: narrows a trace or a drawing to the nodes near one value, and to all that those become. */
#ifndef TOOLS_VIEW_AROUND_H
#define TOOLS_VIEW_AROUND_H

#include "tools/command/command.h"

/* Before legalizing. It takes over the input's trace. Without --around it returns NULL, which shows all. */
struct around *around_start(const struct command *command, const struct source *source, const struct input *input);
/* Afterwards: fails if the value was never there. */
void around_finish(struct around *around);
/* A node_filter, for a drawing. */
bool around_shows(void *around, const lgl_function *f, node_id node);

#endif
