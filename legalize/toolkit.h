/* What the command's tools may use beyond the public API: graph surgery, traces and faults. It is not installed, and
 * promises nothing from one release to the next. */
#ifndef LEGALIZE_TOOLKIT_H
#define LEGALIZE_TOOLKIT_H

#include <legalize/legalize.h>

#include "dag/debug/debug.h"
#include "dag/graph/build.h"
#include "dag/graph/regroup.h"
#include "dag/order/order.h"
#include "dag/support/source_text.h"
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "dag/text/lexer.h"
#include "dag/text/metadata.h"
#include "dag/types/refine.h"
#include "dag/verify/verify.h"
#include "legalize/engine/options.h"
#include "legalize/reproducer/reproducer.h"
#include "targets/model/abi.h"
#include "targets/records/load.h"

#endif
