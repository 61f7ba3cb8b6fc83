/* GNU assembly as text: names, labels, source lines and the instruction formats. */
#include "s390x/backend.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_."

enum { LONG_REACH_BITS = 20, SHORT_REACH = 4096 };

struct source_file {
    struct source_file *previous;
    unsigned number;
    char name[];
};

const char *register_name(unsigned r)
{
    static const char names[REGISTER_COUNT][5] = {"%r0", "%r1", "%r2",  "%r3",  "%r4",  "%r5",  "%r6",  "%r7",
                                                  "%r8", "%r9", "%r10", "%r11", "%r12", "%r13", "%r14", "%r15",
                                                  "%f0", "%f1", "%f2",  "%f3",  "%f4",  "%f5",  "%f6",  "%f7",
                                                  "%f8", "%f9", "%f10", "%f11", "%f12", "%f13", "%f14", "%f15"};
    return names[r];
}

const char *unmarked(const char *name)
{
    return name + (*name == '\1');
}

/* Quotes a name where it must. The assembler cannot spell a control character in one, so that becomes `\0A` or the
 * like in the symbol itself. */
const char *symbol_name(backend *b, const char *name)
{
    name = unmarked(name);
    size_t length = strlen(name);
    if (length && !strchr(DIGITS, name[0]) && strspn(name, NAME_CHARACTERS) == length)
        return name;
    char *quoted = NEW(b, char, 4 * length + 3);
    char *end = quoted;
    *end++ = '"';
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        end += sprintf(end, *c < ' ' ? "\\\\%02X" : *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    *end = '"';
    return quoted;
}

const char *block_label(backend *b, const char *function, lgl_block block)
{
    return symbol_name(b, format_string(b, ".L%s.%u", unmarked(function), block));
}

const char *new_label(backend *b)
{
    return format_string(b, ".L%u", b->label_count++);
}

bool may_be_label(const char *name)
{
    return !strncmp(name, ".L", strlen(".L")) && strchr(DIGITS, name[strlen(name) - 1]);
}

void put_label(backend *b, const char *label)
{
    fprintf(b->out, "%s:\n", label);
}

void put(backend *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputc('\t', b->out);
    vfprintf(b->out, format, arguments);
    fputc('\n', b->out);
    va_end(arguments);
}

void put_string(backend *b, const char *directive, const uint8_t *bytes, size_t size)
{
    fprintf(b->out, "\t%s\"", directive);
    for (size_t i = 0; i < size; i++) {
        bool is_plain = bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != '"' && bytes[i] != '\\';
        fprintf(b->out, is_plain ? "%c" : "\\%03o", bytes[i]);
    }
    fputs("\"\n", b->out);
}

static unsigned file_number(backend *b, const char *name)
{
    for (const struct source_file *file = b->files; file; file = file->previous)
        if (!strcmp(file->name, name))
            return file->number;
    size_t length = strlen(name);
    struct source_file *file = malloc(sizeof *file + length + 1);
    if (!file)
        give_up(b, LGL_ERROR_MEMORY, "out of memory");
    *file = (struct source_file){b->files, b->files ? b->files->number + 1 : 1};
    memcpy(file->name, name, length + 1);
    b->files = file;
    put_string(b, format_string(b, ".file\t%u ", file->number), (const uint8_t *)name, length);
    return file->number;
}

void put_location(backend *b, lgl_location location)
{
    lgl_location last = b->f.location;
    if (!location.line || !location.file)
        return;
    if (location.line == last.line && location.column == last.column && !strcmp(location.file, last.file))
        return;
    b->f.location = location;
    put(b, ".loc\t%u %u %u", file_number(b, location.file), location.line, location.column);
}

void forget_source_files(backend *b)
{
    while (b->files) {
        struct source_file *file = b->files;
        b->files = file->previous;
        free(file);
    }
}

void put_rr(backend *b, const char *mnemonic, unsigned r1, unsigned r2)
{
    put(b, "%s\t%s,%s", mnemonic, register_name(r1), register_name(r2));
}

void put_ri(backend *b, const char *mnemonic, unsigned r, int64_t immediate)
{
    put(b, "%s\t%s,%" PRId64, mnemonic, register_name(r), immediate);
}

/* Only the frame is ever out of reach, and its size fits 32 bits. */
static struct place within_long_reach(backend *b, struct place memory)
{
    if (fits_signed(memory.number, LONG_REACH_BITS))
        return memory;
    put_ri(b, "lgfi", R14, memory.number);
    put(b, "la\t%%r14,0(%%r14,%s)", register_name(memory.base));
    return at_memory(R14, 0);
}

struct place within_short_reach(backend *b, struct place memory)
{
    if (memory.number >= 0 && memory.number < SHORT_REACH)
        return memory;
    put_rx(b, "lay", R14, memory);
    return at_memory(R14, 0);
}

void put_rx(backend *b, const char *mnemonic, unsigned r, struct place memory)
{
    memory = within_long_reach(b, memory);
    put(b, "%s\t%s,%" PRId64 "(%s)", mnemonic, register_name(r), memory.number, register_name(memory.base));
}

void put_rs(backend *b, const char *mnemonic, unsigned r1, unsigned r3, struct place memory)
{
    memory = within_long_reach(b, memory);
    put(b, "%s\t%s,%s,%" PRId64 "(%s)", mnemonic, register_name(r1), register_name(r3), memory.number,
        register_name(memory.base));
}

/* Always the long form, which reaches across any function. */
void jump_if(backend *b, unsigned mask, const char *label)
{
    static const char suffixes[ALWAYS + 1][4] = {"nop", "o",   "h",  "nle", "l",  "nhe", "lh", "ne",
                                                 "e",   "nlh", "he", "nl",  "le", "nh",  "no", ""};
    put(b, "jg%s\t%s", suffixes[mask], label);
}
