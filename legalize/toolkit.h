/* What the command's tools may use beyond the public API: graph surgery, traces and faults. It is not installed, and
 * promises nothing from one release to the next. */
#ifndef LEGALIZE_TOOLKIT_H
#define LEGALIZE_TOOLKIT_H

#include <legalize/legalize.h>

#include "dag/build.h"
#include "dag/debug.h"
#include "dag/format.h"
#include "dag/format/lexer.h"
#include "dag/format/metadata.h"
#include "dag/order.h"
#include "dag/refine.h"
#include "dag/source_text.h"
#include "dag/text.h"
#include "dag/verify.h"
#include "legalize/options.h"
#include "legalize/reproducer/reproducer.h"
#include "targets/abi.h"
#include "targets/load.h"

#endif
