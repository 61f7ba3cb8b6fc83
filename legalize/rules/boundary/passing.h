/* One value on its way across a call. `lowered` holds all the lowered arguments, or all the results. */
#ifndef LEGALIZE_PASSING_H
#define LEGALIZE_PASSING_H

#include "legalize/rules/rule.h"
#include "targets/model/abi.h"

/* Puts its parts in their places. If it goes by pointer, the pointer is there already. */
void send_value(builder *b, value x, struct param param, const struct passing *passing, value *lowered);
value receive_value(builder *b, struct param param, const struct passing *passing, const value *lowered);

#endif
