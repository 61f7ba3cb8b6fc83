/* The address space. Symbols and buffers have the same addresses in both runs, with gaps between them; the top quarter
 * is the stack. A buffer has room on both sides of where its pointer points. */
#include "tools/eval/memory.h"

#include <inttypes.h>

enum { GAP = 16, MOST_BUFFERS = 256 };

/* The address that lies so many sixteenths of the way up. */
static uint64_t sixteenths(const struct machine *m, uint64_t count)
{
    return (low_bits_mask(m->target->pointer_bits) / 16 + 1) * count;
}

/* Where pointers are wide, any 32-bit index is within it, so the two ways of extending one can be told apart. Only the
 * bytes that are touched cost anything. */
static uint64_t buffer_size(const struct machine *m)
{
    uint64_t size = sixteenths(m, 1) / 2, most = (uint64_t)1 << (m->target->pointer_bits >= 64 ? 40 : 20);
    return size < most ? size : most;
}

static uint64_t align_up(uint64_t address, uint64_t align)
{
    return (address + align - 1) & ~(align - 1);
}

struct object *object_at(const struct machine *m, object_id id)
{
    if (id & ON_STACK)
        return (id & ~ON_STACK) < m->stack.count ? &m->stack.items[id & ~ON_STACK] : NULL;
    return id ? &m->objects.items[id - 1] : NULL;
}

static bool reaches(const struct object *object, const struct lane *pointer)
{
    return mpz_get_ui(pointer->bits) - object->address <= object->size;
}

/* The stack's objects lie apart, at rising addresses. An `alloca` in a loop makes very many. */
static uint32_t stack_objects_up_to(const struct machine *m, uint64_t address)
{
    uint32_t low = 0, high = m->stack.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (m->stack.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

object_id object_holding(struct machine *m, const struct lane *pointer)
{
    uint32_t below = stack_objects_up_to(m, mpz_get_ui(pointer->bits));
    if (below && reaches(&m->stack.items[below - 1], pointer))
        return (below - 1) | ON_STACK;
    for (uint32_t i = m->objects.count; i--;)
        if (reaches(&m->objects.items[i], pointer))
            return i + 1;
    return 0;
}

bool is_in_bounds(struct machine *m, const struct lane *pointer)
{
    const struct object *object = object_at(m, pointer->object);
    return !object || reaches(object, pointer);
}

/* Where pointers to the object point. */
static uint64_t origin_of(const struct object *object)
{
    return object->address + (object->buffer ? object->size / 8 : 0);
}

const char *describe_address(struct machine *m, object_id id, uint64_t address)
{
    const struct object *object = object_at(m, id);
    if (!object || !(id & ON_STACK || object->name || object->buffer))
        return scratch_format(m->context, "0x%" PRIx64, address);
    const char *name = object->buffer ? scratch_format(m->context, "buffer %u", object->buffer)
                       : object->name ? scratch_format(m->context, "@%s", object->name)
                                      : scratch_format(m->context, "a stack object of %" PRIu64 " bytes", object->size);
    uint64_t origin = origin_of(object);
    if (address == origin)
        return name;
    return scratch_format(m->context, "%s %c %" PRIu64, name, address < origin ? '-' : '+',
                          address < origin ? origin - address : address - origin);
}

/* Gives the object an address, unless there is no room. */
static bool place(struct machine *m, struct object *object, uint64_t align)
{
    uint64_t limit = sixteenths(m, 12);
    object->address = align_up(m->next_address ? m->next_address : sixteenths(m, 1), align);
    if (object->address >= limit || object->size >= limit - object->address)
        return false;
    m->next_address = object->address + object->size + GAP;
    return true;
}

static object_id add_object(struct machine *m, struct object object)
{
    VECTOR_PUSH(m->context, m->objects, object);
    return m->objects.count;
}

static void point_at(struct machine *m, struct lane *pointer, object_id id)
{
    lane_set(pointer, origin_of(object_at(m, id)));
    pointer->object = id;
}

static struct object symbol_object(struct machine *m, const char *name, block_id block)
{
    struct object object = {.name = name, .block = block};
    for (enum side side = ORIGINAL; side < SIDE_COUNT; side++)
        object.symbols[side] = module_find(m->modules[side], name);
    const struct symbol *symbol = object.symbols[object.symbols[ORIGINAL] ? ORIGINAL : LEGALIZED];
    if (symbol && symbol->kind == SYMBOL_DATA)
        object.size = symbol->flags & SYMBOL_DEFINED ? symbol->size : buffer_size(m) / 2;
    return object;
}

void objects_take_given(struct machine *m)
{
    add_object(m, (struct object){.size = low_bits_mask(m->target->pointer_bits)});
    for (uint32_t i = 0; i < m->given->region_count; i++) {
        const struct eval_region *region = &m->given->regions[i];
        if (!region->symbol)
            continue;
        struct object object = symbol_object(m, region->symbol, 0);
        object.address = region->address;
        add_object(m, object);
    }
}

static object_id object_named(struct machine *m, const struct symbol *symbol, block_id block)
{
    enum { LIKELY_ALIGNMENT = 64 };
    for (uint32_t i = 0; i < m->objects.count; i++) {
        const struct object *object = &m->objects.items[i];
        if (object->symbols[m->side] == symbol && object->block == block)
            return i + 1;
    }
    struct object object = symbol_object(m, symbol->name, block);
    uint64_t align = symbol->kind == SYMBOL_DATA ? LIKELY_ALIGNMENT : 1;
    if (!place(m, &object, symbol->align > align ? symbol->align : align))
        stop(m, ENDING_UNSUPPORTED, "needs @%s, for which there is no room", symbol->name);
    return add_object(m, object);
}

void point_at_symbol(struct machine *m, struct lane *pointer, const struct symbol *symbol, block_id block)
{
    uint64_t offset = 0;
    for (uint32_t depth = 0; symbol->kind == SYMBOL_ALIAS && symbol->relocation_count; depth++) {
        if (depth == LIMIT_NESTING)
            stop(m, ENDING_UNSUPPORTED, "needs @%s, an alias of itself", symbol->name);
        offset += (uint64_t)symbol->relocations->addend;
        symbol = symbol_at(m->modules[m->side], symbol->relocations->symbol);
    }
    point_at(m, pointer, object_named(m, symbol, block));
    mpz_add_ui(pointer->bits, pointer->bits, offset);
    wrap(pointer->bits, m->target->pointer_bits < 64 ? m->target->pointer_bits : 64);
}

void point_at_buffer(struct machine *m, struct lane *pointer, uint32_t n)
{
    struct object buffer = {.size = buffer_size(m), .buffer = m->buffers.count + 1};
    bool leaves_room_for_symbols = m->next_address < sixteenths(m, 8) || !n;
    if (n >= m->buffers.count && n < MOST_BUFFERS && leaves_room_for_symbols && place(m, &buffer, buffer.size / 8)) {
        object_id id = add_object(m, buffer);
        VECTOR_PUSH(m->context, m->buffers, id);
    }
    if (!m->buffers.count)
        stop(m, ENDING_UNSUPPORTED, "needs a buffer, for which there is no room");
    point_at(m, pointer, m->buffers.items[n % m->buffers.count]);
}

void point_at_new_stack(struct machine *m, struct lane *pointer, uint64_t size, uint64_t align)
{
    const struct object *top = m->stack.count ? &m->stack.items[m->stack.count - 1] : NULL;
    uint64_t start = top ? top->address + top->size + 1 : sixteenths(m, 12);
    uint64_t address = align_up(start, align) | align;
    uint64_t limit = low_bits_mask(m->target->pointer_bits) - GAP;
    if (address < start || address >= limit || size >= limit - address)
        stop(m, ENDING_EXHAUSTED, "runs out of stack");
    spend(m, size / 8);
    struct byte *bytes = arena_allocate(m->context, &m->stack_arena, sizeof *bytes * size);
    uint64_t random = m->seed; /* both runs find the same garbage */
    uint64_t garbage = 0;
    for (uint64_t i = 0; i < size; i++) {
        garbage = i % 8 ? garbage >> 8 : random_next(&random);
        bytes[i] = (struct byte){(uint8_t)garbage, BYTE_UNSET, 0};
    }
    VECTOR_PUSH(m->context, m->stack, (struct object){address, size, align, .bytes = bytes});
    point_at(m, pointer, (m->stack.count - 1) | ON_STACK);
}
