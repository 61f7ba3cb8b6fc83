/* Which globals are dso_local. LLVM's C API has no getter for that, so only the text tells. */
#include "tools/llvm/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool is_bitcode(const char *bytes, size_t size)
{
    return size >= 4 && (!memcmp(bytes, "BC\xc0\xde", 4) || !memcmp(bytes, "\xde\xc0\x17\x0b", 4));
}

static const char *skip_blanks(const char *p)
{
    return p + strspn(p, " \t");
}

static const char *skip_word(const char *p)
{
    return skip_blanks(p + strcspn(p, " \t\n"));
}

static bool is_word(const char *p, const char *word)
{
    return !strncmp(p, word, strlen(word)) && isblank((unsigned char)p[strlen(word)]);
}

/* Decodes the name after an at sign, and returns where it ends. */
static const char *scan_name(const char *p, struct text *name)
{
    if (*p != '"') {
        size_t length = strcspn(p, " \t\n=(");
        text_append(name, p, length);
        return p + length;
    }
    for (p++; *p && *p != '"'; p++) {
        char c = *p;
        if (c == '\\' && isxdigit((unsigned char)p[1]) && isxdigit((unsigned char)p[2])) {
            c = (char)strtol((char[]){p[1], p[2], 0}, NULL, 16);
            p += 2;
        } else if (c == '\\' && p[1] == '\\') {
            p++;
        }
        text_append(name, &c, 1);
    }
    return p + (*p == '"');
}

/* Whether the line introduces a dso_local global, and its name. The word comes first, or after the linkage. */
static bool scan_line(const char *line, struct text *name)
{
    bool is_function = is_word(line, "define") || is_word(line, "declare");
    if (!is_function && *line != '@')
        return false;
    const char *words = skip_word(is_function ? line : skip_blanks(scan_name(line + 1, name)));
    if (!is_word(words, "dso_local") && !is_word(skip_word(words), "dso_local"))
        return false;
    const char *sign = words + strcspn(words, "@\n");
    if (is_function && *sign == '@')
        scan_name(sign + 1, name);
    return true;
}

static void note_dso_local(struct bridge *bridge, const char *name)
{
    LLVMValueRef global = LLVMGetNamedFunction(bridge->module, name);
    global = global ? global : LLVMGetNamedGlobal(bridge->module, name);
    global = global ? global : LLVMGetNamedGlobalAlias(bridge->module, name, strlen(name));
    if (global && !map_find(&bridge->dso_locals, global))
        map_add(&bridge->dso_locals, global, global);
}

static void find_dso_locals(struct bridge *bridge)
{
    const char *text = bridge->input ? LLVMGetBufferStart(bridge->input) : NULL;
    if (!text || is_bitcode(text, LLVMGetBufferSize(bridge->input)))
        text = take_string(bridge->context, LLVMPrintModuleToString(bridge->module));
    struct text name = {.context = bridge->context};
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\r\n");
        name.bytes.count = 0;
        if (scan_line(line, &name))
            note_dso_local(bridge, text_string(&name));
    }
    bridge->knows_dso_locals = true;
}

bool is_dso_local(struct bridge *bridge, LLVMValueRef global)
{
    if (!bridge->knows_dso_locals)
        find_dso_locals(bridge);
    return map_find(&bridge->dso_locals, global);
}
