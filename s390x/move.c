/* Moving words between registers, the frame and constants: one at a time, or many at once. */
#include "s390x/backend.h"

/* A register or a word of the frame, while move_all runs. */
struct cell {
    unsigned readers;
    struct move *writer;
};

static bool is_same_place(struct place x, struct place y)
{
    return x.is == y.is && x.base == y.base && x.number == y.number;
}

static void load_constant(backend *b, unsigned r, int64_t bits)
{
    if (fits_signed(bits, 32)) {
        put_ri(b, fits_signed(bits, 16) ? "lghi" : "lgfi", r, bits);
        return;
    }
    put_ri(b, "llihf", r, (int64_t)((uint64_t)bits >> 32));
    if ((uint32_t)bits)
        put_ri(b, "iilf", r, (uint32_t)bits);
}

static void load_general(backend *b, unsigned r, struct place from)
{
    switch (from.is) {
    case REGISTER: put_rr(b, from.base < F0 ? "lgr" : "lgdr", r, from.base); break;
    case MEMORY: put_rx(b, "lg", r, from); break;
    case ADDRESS: put_rx(b, "lay", r, from); break;
    case CONSTANT: load_constant(b, r, from.number); break;
    case NEAR_SYMBOL: put(b, "larl\t%s,%s", register_name(r), from.symbol); break;
    case GOT_SYMBOL: put(b, "lgrl\t%s,%s@GOTENT", register_name(r), from.symbol); break;
    case NOWHERE: break;
    }
}

static void load_float(backend *b, unsigned r, struct place from)
{
    if (from.is == REGISTER) {
        put_rr(b, from.base < F0 ? "ldgr" : "ldr", r, from.base);
    } else if (from.is == MEMORY) {
        put_rx(b, "ldy", r, from);
    } else {
        load_general(b, R14, from);
        put_rr(b, "ldgr", r, R14);
    }
}

void move(backend *b, struct place to, struct place from)
{
    if (to.is == NOWHERE || is_same_place(to, from))
        return;
    if (to.is == REGISTER) {
        (to.base < F0 ? load_general : load_float)(b, to.base, from);
    } else if (from.is == REGISTER) {
        put_rx(b, from.base < F0 ? "stg" : "stdy", from.base, to);
    } else {
        load_general(b, R0, from);
        put_rx(b, "stg", R0, to);
    }
}

/* What nothing writes shares the cell of r0, which no move names. */
static struct cell *cell_of(backend *b, struct place place)
{
    size_t index = place.is == REGISTER ? place.base : R0;
    return &b->f.cells[place.is == MEMORY ? REGISTER_COUNT + (size_t)place.number / WORD : index];
}

/* Does a move if nothing still needs what it overwrites, and then the one that was waiting for its source. */
static void move_when_free(backend *b, struct move *next)
{
    while (next && !next->is_done && !cell_of(b, next->to)->readers) {
        move(b, next->to, next->from);
        next->is_done = true;
        cell_of(b, next->to)->writer = NULL;
        cell_of(b, next->from)->readers--;
        next = cell_of(b, next->from)->writer;
    }
}

static void break_cycle(backend *b, struct move *link)
{
    struct cell *source = cell_of(b, link->from);
    move(b, at_register(F1), link->from);
    source->readers--;
    link->from = at_register(F1);
    cell_of(b, link->from)->readers++;
    move_when_free(b, source->writer);
}

void move_all(backend *b, struct move *moves, size_t count)
{
    if (!b->f.cells)
        b->f.cells = NEW(b, struct cell, REGISTER_COUNT + (size_t)b->f.frame.spills_end / WORD);
    for (struct move *next = moves; next < moves + count; next++) {
        next->is_done = next->to.is == NOWHERE || is_same_place(next->to, next->from);
        if (!next->is_done) {
            cell_of(b, next->to)->writer = next;
            cell_of(b, next->from)->readers++;
        }
    }
    for (size_t i = 0; i < count; i++)
        move_when_free(b, &moves[i]);
    for (size_t i = 0; i < count; i++)
        if (!moves[i].is_done)
            break_cycle(b, &moves[i]);
}

/* Of an F128. The registers of a pair are two apart. */
static struct place second_word(struct place place)
{
    if (place.is == REGISTER)
        return at_register(place.base + 2);
    place.number = place.is == CONSTANT ? place.rest : place.number + WORD;
    return place;
}

struct move *add_moves(struct move *moves, struct place to, const struct value *from)
{
    *moves++ = (struct move){.to = to, .from = from->place};
    if (from->kind == F128)
        *moves++ = (struct move){.to = second_word(to), .from = second_word(from->place)};
    return moves;
}

void copy_value(backend *b, struct place to, const struct value *from)
{
    move(b, to, from->place);
    if (from->kind == F128)
        move(b, second_word(to), second_word(from->place));
}

void load_into(backend *b, unsigned r, const struct value *value)
{
    copy_value(b, at_register(r), value);
}

unsigned operand_register(backend *b, const struct value *value, unsigned scratch)
{
    if (value->place.is == REGISTER)
        return value->place.base;
    load_into(b, scratch, value);
    return scratch;
}

unsigned result_register(const struct value *result)
{
    return result->place.is == REGISTER ? result->place.base : first_scratch(result->kind);
}

void set_result(backend *b, const struct value *result, unsigned r)
{
    copy_value(b, result->place, &(struct value){.kind = result->kind, .place = at_register(r)});
}
