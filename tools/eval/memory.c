/* What memory holds, and who has touched it how.
 *
 * Outside the stack, a byte is drawn when the original first reads it, as part of a value of the type that is read.
 * Each run has its own copy from then on. The legalized run may read only what the original touched, write only what
 * it wrote, and claim only the alignment that it claimed. */
#include "tools/eval/memory.h"

#include <inttypes.h>
#include <string.h>

enum { PAGE_SIZE = 64, SNAPSHOT_SIZE = 256 };

enum mark {
    MARK_READ = 1 << 0,
    MARK_WRITTEN = 1 << 1,
    MARK_VOLATILE_READ = 1 << 2,
    MARK_VOLATILE_WRITE = 1 << 3,
    MARK_ATOMIC_READ = 1 << 4,
    MARK_ATOMIC_WRITE = 1 << 5,
    MARK_UNTORN = 1 << 6, /* in one atomic access with the byte before */
    MARK_ACQUIRE = 1 << 7,
    MARK_RELEASE = 1 << 8,
    MARK_SEQ_CST = 1 << 9,
    MARKS_TO_KEEP = (1 << 10) - MARK_VOLATILE_READ
};

struct page {
    uint64_t address;
    object_id object; /* the latest to be touched here, for messages */
    uint64_t drawn;   /* a bit for each of `initial` */
    uint8_t initial[PAGE_SIZE];
    uint16_t marks[SIDE_COUNT][PAGE_SIZE];
    struct byte written[SIDE_COUNT][PAGE_SIZE];
};

/* Bytes that are known to lie within one object. */
struct range {
    object_id object;
    uint64_t address, size;
};

void memory_begin_input(struct machine *m)
{
    m->pages.count = m->buffers_used = 0;
    m->page_index = (struct index){.arena = &m->input_arena};
    m->last_page = NULL;
}

void memory_forget_runs(struct machine *m)
{
    for (uint32_t i = 0; i < m->pages.count; i++)
        memset(m->pages.items[i]->marks, 0, sizeof m->pages.items[i]->marks);
    for (uint32_t i = 0; i < m->objects.count; i++) {
        struct object *object = &m->objects.items[i];
        const struct symbol *symbol = object->symbols[object->symbols[ORIGINAL] ? ORIGINAL : LEGALIZED];
        object->align = symbol ? symbol->align : 0;
    }
}

struct page_key {
    const struct machine *m;
    uint64_t address;
};

static bool is_page(const void *key, uint32_t id)
{
    const struct page_key *wanted = key;
    return wanted->m->pages.items[id - 1]->address == wanted->address;
}

static struct page *page_of(struct machine *m, uint64_t address)
{
    struct page_key key = {m, address / PAGE_SIZE * PAGE_SIZE};
    if (m->last_page && m->last_page->address == key.address)
        return m->last_page;
    uint32_t hash = (uint32_t)hash_mix(0, key.address);
    uint32_t id = index_find(&m->page_index, hash, is_page, &key);
    if (!id) {
        struct page *page = arena_zeroed(m->context, &m->input_arena, sizeof *page);
        page->address = key.address;
        VECTOR_PUSH(m->context, m->pages, page);
        id = m->pages.count;
        index_insert(m->context, &m->page_index, hash, id);
    }
    m->last_page = m->pages.items[id - 1];
    return m->last_page;
}

/* Checking an access */

static const char *describe_byte(struct machine *m, struct range range, uint64_t offset)
{
    return describe_address(m, range.object, range.address + offset);
}

/* `verb` says what the access does. */
static struct range locate(struct machine *m, const struct lane *pointer, uint64_t size, unsigned align_log2,
                           const char *verb)
{
    struct range range = {pointer->object, decide(m, pointer, "an address"), size};
    range.object = range.object ? range.object : object_holding(m, pointer);
    struct object *object = object_at(m, range.object);
    if (!object || size > object->size || range.address - object->address > object->size - size)
        stop(m, ENDING_FAULTED, "%s %" PRIu64 " bytes out of bounds, at %s", verb, size, describe_byte(m, range, 0));
    uint64_t align = (uint64_t)1 << align_log2;
    bool is_known = m->given || (m->side == ORIGINAL && !(range.object & ON_STACK)) || align <= object->align;
    if (range.address % align || (align > 1 && !is_known))
        stop(m, ENDING_FAULTED, "%s %s with an alignment of %" PRIu64 " that it does not have", verb,
             describe_byte(m, range, 0), align);
    object->align = align > object->align ? align : object->align;
    spend(m, size / 4);
    return range;
}

static unsigned marks_of(struct touch touch, bool writes)
{
    unsigned ordering = touch.access.ordering;
    unsigned marks = writes ? MARK_WRITTEN : MARK_READ;
    if (touch.access.is_volatile || touch.by_routine)
        marks |= writes ? MARK_VOLATILE_WRITE : MARK_VOLATILE_READ;
    if (ordering)
        marks |= (writes ? MARK_ATOMIC_WRITE : MARK_ATOMIC_READ) | MARK_UNTORN;
    if (ordering >= ORDERING_ACQ_REL || ordering == (writes ? ORDERING_RELEASE : ORDERING_ACQUIRE))
        marks |= writes ? MARK_RELEASE : MARK_ACQUIRE;
    return ordering == ORDERING_SEQ_CST ? marks | MARK_SEQ_CST : marks;
}

/* Notes an access to one byte outside the stack, and returns its page. */
static struct page *mark(struct machine *m, struct range range, uint64_t offset, unsigned marks)
{
    struct page *page = page_of(m, range.address + offset);
    uint64_t at = (range.address + offset) % PAGE_SIZE;
    page->object = range.object;
    page->marks[m->side][at] |= (uint16_t)(offset ? marks : marks & ~(unsigned)MARK_UNTORN);
    unsigned needed = marks & MARK_WRITTEN ? MARK_WRITTEN : MARK_READ | MARK_WRITTEN;
    if (page->marks[ORIGINAL][at] & needed)
        return page;
    const struct object *object = object_at(m, range.object);
    if (object->name && !object->symbols[ORIGINAL])
        return page;
    const char *verb = marks & MARK_WRITTEN ? "write" : "read";
    stop(m, ENDING_FAULTED, "%ss %s, which the original does not %s", verb, describe_byte(m, range, offset), verb);
}

/* What memory holds at the start */

static uint8_t relocated_byte(struct machine *m, const struct relocation *relocation, uint64_t offset)
{
    lgl_module *module = m->modules[m->side];
    struct pool_mark top = m->temporaries.top;
    struct lane *pointer = temporary(m, TYPE_PTR).lanes;
    point_at_symbol(m, pointer, symbol_at(module, relocation->symbol), relocation->block);
    uint64_t word = mpz_get_ui(pointer->bits) + (uint64_t)relocation->addend;
    if (relocation->minus) {
        point_at_symbol(m, pointer, symbol_at(module, relocation->minus), 0);
        word -= mpz_get_ui(pointer->bits);
    }
    m->temporaries.top = top;
    uint64_t place = m->target->big_endian ? relocation->size - 1 - offset : offset;
    return (uint8_t)(place < 8 ? word >> place * 8 : 0);
}

static uint8_t initializer_byte(struct machine *m, const struct symbol *symbol, uint64_t offset)
{
    for (uint32_t i = 0; i < symbol->relocation_count; i++)
        if (offset - symbol->relocations[i].offset < symbol->relocations[i].size)
            return relocated_byte(m, &symbol->relocations[i], offset - symbol->relocations[i].offset);
    return symbol->bytes && offset < symbol->size ? symbol->bytes[offset] : 0;
}

/* A variable has its initializer on some inputs, and a constant on all. */
static const struct symbol *initializer_of(const struct machine *m, object_id id)
{
    const struct object *object = object_at(m, id);
    const struct symbol *symbol = object->symbols[m->side];
    if (!symbol || !(symbol->flags & SYMBOL_DEFINED))
        return NULL;
    const struct symbol *original = object->symbols[ORIGINAL];
    return !original || original->flags & SYMBOL_CONSTANT || (!m->given && m->seed % 3 == 0) ? symbol : NULL;
}

static uint8_t given_byte(const struct eval_input *given, uint64_t address)
{
    for (uint32_t i = 0; i < given->region_count; i++)
        if (address - given->regions[i].address < given->regions[i].size)
            return given->regions[i].bytes[address - given->regions[i].address];
    return 0;
}

static bool is_drawn(struct machine *m, uint64_t address)
{
    return page_of(m, address)->drawn >> address % PAGE_SIZE & 1;
}

/* Settles the bytes of a value at `address` that nothing has settled yet. */
static void draw_memory(struct machine *m, object_id object, uint64_t address, type_id type)
{
    struct drawn drawn = {datum_new(m->target, &m->input_pool, type), object, address, 0, 0};
    uint64_t size = datum_bytes(&drawn.datum);
    struct byte *bytes = SCRATCH(m->context, struct byte, size);
    draw(m, drawn);
    datum_to_bytes(m, bytes, &drawn.datum);
    for (uint64_t i = 0; i < size; i++) {
        struct page *page = page_of(m, address + i);
        uint64_t at = (address + i) % PAGE_SIZE;
        if (!is_drawn(m, address + i))
            page->initial[at] = m->given ? given_byte(m->given, address + i) : bytes[i].bits;
        page->drawn |= (uint64_t)1 << at;
        bytes[i] = (struct byte){page->initial[at], LANE_EXACT, 0};
    }
    datum_from_bytes(m, &drawn.datum, bytes);
}

/* Reading and writing */

/* What a copy reads has no type. It is drawn in words where they fit, since some of them may be pointers. */
static void draw_untyped(struct machine *m, struct range range, uint64_t offset)
{
    uint64_t word = m->target->pointer_bits / 8;
    bool has_room = (range.address + offset) % word == 0 && range.size - offset >= word;
    draw_memory(m, range.object, range.address + offset, has_room ? type_int(m->context, word * 8) : TYPE_I8);
}

/* Fresh bytes are drawn as one value of `type`, unless that is TYPE_NONE. */
static struct byte *read_bytes(struct machine *m, struct range range, struct touch touch, type_id type)
{
    struct object object = *object_at(m, range.object);
    if (range.object & ON_STACK)
        return object.bytes + (range.address - object.address);
    struct byte *bytes = SCRATCH(m->context, struct byte, range.size);
    const struct symbol *initializer = initializer_of(m, range.object);
    unsigned marks = marks_of(touch, false);
    for (uint64_t i = 0; i < range.size; i++) {
        uint64_t address = range.address + i;
        uint64_t at = address % PAGE_SIZE;
        struct page *page = mark(m, range, i, marks);
        if (page->marks[m->side][at] & MARK_WRITTEN) {
            bytes[i] = page->written[m->side][at];
        } else if (initializer) {
            bytes[i] = (struct byte){initializer_byte(m, initializer, address - object.address), LANE_EXACT, 0};
        } else {
            if (!is_drawn(m, address) && type)
                draw_memory(m, range.object, range.address, type);
            else if (!is_drawn(m, address))
                draw_untyped(m, range, i);
            bytes[i] = (struct byte){page->initial[at], LANE_EXACT, 0};
        }
    }
    return bytes;
}

static void write_bytes(struct machine *m, const struct lane *pointer, const struct byte *bytes, uint64_t size,
                        struct touch touch)
{
    struct range range = locate(m, pointer, size, touch.access.align_log2, "writes");
    const struct object *object = object_at(m, range.object);
    if (range.object & ON_STACK) {
        memmove(object->bytes + (range.address - object->address), bytes, sizeof *bytes * size);
        return;
    }
    if (object->symbols[m->side] && object->symbols[m->side]->flags & SYMBOL_CONSTANT)
        stop(m, ENDING_FAULTED, "writes the constant @%s", object->name);
    unsigned marks = marks_of(touch, true);
    for (uint64_t i = 0; i < size; i++)
        mark(m, range, i, marks)->written[m->side][(range.address + i) % PAGE_SIZE] = bytes[i];
}

void load_datum(struct machine *m, const struct datum *datum, const struct lane *pointer, struct touch touch)
{
    struct range range = locate(m, pointer, datum_bytes(datum), touch.access.align_log2, "reads");
    datum_from_bytes(m, datum, read_bytes(m, range, touch, datum->type));
}

void store_datum(struct machine *m, const struct datum *datum, const struct lane *pointer, struct touch touch)
{
    struct byte *bytes = SCRATCH(m->context, struct byte, datum_bytes(datum));
    datum_to_bytes(m, bytes, datum);
    write_bytes(m, pointer, bytes, datum_bytes(datum), touch);
}

void copy_bytes(struct machine *m, const struct lane *to, const struct lane *from, uint64_t size, struct touch touch)
{
    if (!size)
        return;
    struct range range = locate(m, from, size, touch.access.source_align_log2, "reads");
    write_bytes(m, to, read_bytes(m, range, touch, TYPE_NONE), size, touch);
}

void fill_bytes(struct machine *m, const struct lane *to, const struct lane *byte, uint64_t size, struct touch touch)
{
    if (!size)
        return;
    locate(m, to, size, 0, "writes");
    struct byte *bytes = SCRATCH(m->context, struct byte, size);
    for (uint64_t i = 0; i < size; i++)
        bytes[i] = (struct byte){(uint8_t)mpz_get_ui(byte->bits), (uint8_t)lane_taint(byte), 0};
    write_bytes(m, to, bytes, size, touch);
}

/* Comparing the runs */

/* What one run has written in a range. The rest is unset for the original, and as it was for the legalized form. */
static void peek(struct machine *m, enum side side, struct range range, struct byte *bytes)
{
    struct object object = *object_at(m, range.object);
    if (range.object & ON_STACK) {
        memcpy(bytes, object.bytes + (range.address - object.address), sizeof *bytes * range.size);
        return;
    }
    for (uint64_t i = 0; i < range.size; i++) {
        uint64_t address = range.address + i;
        uint64_t at = address % PAGE_SIZE;
        const struct page *page = page_of(m, address);
        const struct symbol *initializer = initializer_of(m, range.object);
        if (page->marks[side][at] & MARK_WRITTEN)
            bytes[i] = page->written[side][at];
        else if (side == LEGALIZED && initializer)
            bytes[i] = (struct byte){initializer_byte(m, initializer, address - object.address), LANE_EXACT, 0};
        else if (side == LEGALIZED)
            bytes[i] = (struct byte){is_drawn(m, address) ? page->initial[at] : (uint8_t)random_next(&m->noise), 0, 0};
        else
            bytes[i] = (struct byte){0, BYTE_UNSET, 0};
    }
}

static const char *describe_bytes(struct machine *m, const struct byte *bytes, uint64_t size)
{
    struct text text = {.context = m->context};
    for (uint64_t i = 0; i < size; i++) {
        bool is_known = bytes[i].state == LANE_EXACT || bytes[i].state == BYTE_LOW_BITS;
        const char *word = bytes[i].state == LANE_POISON ? " poison" : bytes[i].state == LANE_SOME_NAN ? " NaN" : " ??";
        text_add(&text, is_known ? scratch_format(m->context, " %02x", bytes[i].bits) : word);
    }
    return text_string(&text);
}

static void check_range(struct machine *m, struct range range, const struct byte *expected, const char *when)
{
    enum { SHOWN = 16 };
    struct byte *actual = SCRATCH(m->context, struct byte, range.size);
    peek(m, LEGALIZED, range, actual);
    uint64_t wrong = first_wrong_byte(m, expected, actual, range.size);
    if (wrong == range.size)
        return;
    uint64_t shown = 1;
    while (shown < SHOWN && wrong + shown < range.size && expected[wrong + shown].state != BYTE_UNSET)
        shown++;
    stop(m, ENDING_FAULTED, "leaves the wrong bytes at %s%s\n  expected:%s\n  actual:  %s",
         describe_byte(m, range, wrong), when, describe_bytes(m, expected + wrong, shown),
         describe_bytes(m, actual + wrong, shown));
}

static struct range range_after(struct machine *m, const struct lane *pointer, uint64_t most)
{
    struct range range = {pointer->object, mpz_get_ui(pointer->bits), 0};
    const struct object *object = object_at(m, pointer->object);
    if (object && pointer->state == LANE_EXACT && is_in_bounds(m, pointer))
        range.size = object->size - (range.address - object->address);
    range.size = range.size < most ? range.size : most;
    return range;
}

struct snapshot take_snapshot(struct machine *m, const struct lane *pointer)
{
    struct range range = range_after(m, pointer, SNAPSHOT_SIZE);
    struct snapshot snapshot = {arena_allocate(m->context, &m->input_arena, sizeof(struct byte) * range.size),
                                (uint32_t)range.size};
    spend(m, range.size / 4);
    if (range.size)
        peek(m, ORIGINAL, range, snapshot.bytes);
    return snapshot;
}

void check_snapshot(struct machine *m, struct snapshot snapshot, const struct lane *pointer)
{
    struct range range = range_after(m, pointer, snapshot.size);
    if (range.size)
        check_range(m, range, snapshot.bytes, " at a call");
}

static void check_marks(struct machine *m, const struct page *page, uint64_t at)
{
    unsigned lost = page->marks[ORIGINAL][at] & ~(unsigned)page->marks[LEGALIZED][at] & MARKS_TO_KEEP;
    if (!lost)
        return;
    bool is_volatile = lost & (MARK_VOLATILE_READ | MARK_VOLATILE_WRITE);
    stop(m, ENDING_FAULTED, "%s access to %s", is_volatile ? "loses a volatile" : "splits or weakens an atomic",
         describe_address(m, page->object, page->address + at));
}

static bool is_written(struct machine *m, uint64_t address)
{
    return page_of(m, address)->marks[ORIGINAL][address % PAGE_SIZE] & MARK_WRITTEN;
}

/* Checks the run of written bytes that starts at an address, and says whether all are exact. */
static bool check_written(struct machine *m, object_id object, uint64_t address)
{
    struct range range = {object, address, 1};
    while (is_written(m, address + range.size))
        range.size++;
    struct byte *expected = SCRATCH(m->context, struct byte, range.size);
    peek(m, ORIGINAL, range, expected);
    check_range(m, range, expected, "");
    for (uint64_t i = 0; i < range.size; i++)
        if (expected[i].state == LANE_UNKNOWN || expected[i].state == LANE_POISON)
            return false;
    return true;
}

bool compare_memories(struct machine *m)
{
    bool is_exact = true;
    for (uint32_t i = 0; i < m->pages.count; i++) {
        const struct page *page = m->pages.items[i];
        for (uint64_t at = 0; at < PAGE_SIZE; at++) {
            if (page->marks[ORIGINAL][at] & MARK_WRITTEN && !is_written(m, page->address + at - 1))
                is_exact &= check_written(m, page->object, page->address + at);
            check_marks(m, page, at);
        }
    }
    return is_exact;
}
