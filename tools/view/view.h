#ifndef TOOLS_VIEW_VIEW_H
#define TOOLS_VIEW_VIEW_H

#include "tools/command/command.h"

enum exit_status view_command(const struct command *command); /* FILE */

#endif
