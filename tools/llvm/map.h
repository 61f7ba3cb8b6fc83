/* A map from LLVM's handles to whatever the bridge knows about them. It lives in an arena. */
#ifndef TOOLS_LLVM_MAP_H
#define TOOLS_LLVM_MAP_H

#include "dag/debug/debug.h"
#include "dag/graph/build.h"
#include "dag/graph/regroup.h"
#include "dag/order/order.h"
#include "dag/support/text.h"
#include "dag/text/lexer.h"
#include "dag/text/metadata.h"
#include "dag/types/refine.h"
#include "legalize/engine/options.h"
#include "targets/model/abi.h"
#include "targets/records/load.h"

#include <legalize/legalize.h>

struct map {
    lgl_context *context;
    struct index index;
    VECTOR(struct map_entry {
        const void *key;
        void *item;
    }) entries;
};

struct map map_new(lgl_context *context, struct arena *arena);
/* An arena keeps what a map outgrows, so a large one is best sized first. */
void map_reserve(struct map *map, size_t extra);
/* NULL if the key is not there. */
void *map_find(const struct map *map, const void *key);
/* The key is not there yet. */
void map_add(struct map *map, const void *key, void *item);
/* Adds a zeroed item, and returns it. */
void *map_add_new(struct map *map, const void *key, size_t size);

#endif
