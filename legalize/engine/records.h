/* The parts recorded for illegal values: all of the engine that rules see. */
#ifndef LEGALIZE_RECORDS_H
#define LEGALIZE_RECORDS_H

#include "legalize/engine/engine.h"

/* A record is a header and then an entry for each part. A Processed part can never be replaced, so its entry is the
 * value itself; any other's is its cell, with this bit. Nothing is replaced while a rule runs, so until its step ends,
 * all the entries of a record that it made are values. */
#define ENTRY_IS_CELL 0x80000000U

/* The header's low bits are an extension. */
enum { HEADER_COUNT_SHIFT = 2 };

/* A value that consists of these parts. `known` tells what the spare bits of the last hold. */
value record_parts(builder *b, type_id type, const value *parts, uint32_t count, enum extension known);

static inline bool has_record(const builder *b, value v)
{
    return node_at(b->f, v)->pass_state & MARK_PARTS;
}

static inline const uint32_t *record_of(const builder *b, value v)
{
    return &b->engine->records.items[node_at(b->f, v)->pass_word];
}

static inline enum extension recorded_extension(const builder *b, value v)
{
    return *record_of(b, v) & EXTEND_BOTH;
}

static inline uint32_t recorded_count(const builder *b, value v)
{
    return *record_of(b, v) >> HEADER_COUNT_SHIFT;
}

static inline value recorded_part(const builder *b, value v, uint32_t index)
{
    uint32_t entry = record_of(b, v)[1 + index];
    if (UNLIKELY(entry & ENTRY_IS_CELL))
        return b->engine->cells.items[cell_root(b->engine, entry & ~ENTRY_IS_CELL)].value;
    return entry;
}

#endif
