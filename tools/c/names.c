/* Symbols' names. One that C can take stays as it is, so that it links with other code. Any other is escaped, always in
 * the same way, so that it links with other output of this backend. */
#include "tools/c/printer.h"

#include <inttypes.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

/* The keywords of every edition and of the usual extensions, and what the three included headers define. */
static const char reserved_words[] =
    " auto break case char const continue default do double else enum extern float for goto if inline int long register"
    " restrict return short signed sizeof static struct switch typedef union unsigned void volatile while defined"
    " alignas alignof bool constexpr false nullptr static_assert thread_local true typeof typeof_unqual asm"
    " _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Countof _Decimal32 _Decimal64 _Decimal128 _Generic _Imaginary"
    " _Noreturn _Pragma _Static_assert _Thread_local _Accum _Fract _Sat _Nonnull _Nullable _LP64 _ILP32"
    " __asm __attribute __alignof __auto_type __bf16 __cdecl __complex __const __declspec __float80 __float128 __fp16"
    " __imag __inline __int128 __int128_t __uint128_t __real __restrict __signed __thread __typeof __volatile"
    " __amd64 __i386 __linux __unix __x86_64 __gnuc_va_list"
    " NULL offsetof unreachable size_t ssize_t ptrdiff_t wchar_t max_align_t nullptr_t intptr_t uintptr_t DECIMAL_DIG"
    " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t va_list va_start va_arg va_copy va_end ";
static const char *const reserved_starts[] = {"lgl_", "LGL_", "__builtin_", "__va_", "_Float", "FLT_", "DBL_", "LDBL_"};
/* The helpers call these, so a module's own must not hide them. */
static const char borrowed_words[] = " abort free malloc memmove ";

static bool is_among(const char *name, const char *words)
{
    for (const char *at = words; (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return true;
    return false;
}

static bool is_plain(const char *name)
{
    size_t length = strlen(name);
    if (!length || name[strspn(name, LETTERS DIGITS "_")] || strchr(DIGITS, name[*name == '_']))
        return false;
    for (size_t i = 0; i < sizeof reserved_starts / sizeof *reserved_starts; i++)
        if (!strncmp(name, reserved_starts[i], strlen(reserved_starts[i])))
            return false;
    bool may_be_macro = length > 4 && !strncmp(name, "__", 2) && !strcmp(name + length - 2, "__");
    return !may_be_macro && !is_among(name, reserved_words);
}

static void print_escaped(struct c_printer *p, const char *start, const char *name)
{
    c_print(p, "%s", start);
    for (const char *c = name; *c; c++)
        if (strchr(LETTERS DIGITS, *c))
            c_print(p, "%c", *c);
        else
            c_print(p, *c == '_' ? "__" : "_%02x", (unsigned char)*c);
}

/* LLVM marks with a byte of 1 a name that is the linker's as it stands. */
void c_print_name(struct c_printer *p, const lgl_symbol *symbol)
{
    bool is_internal = symbol->linkage == LGL_LINKAGE_INTERNAL;
    const char *name = symbol->name + (*symbol->name == '\1' && !lgl_module_find(p->module, symbol->name + 1, NULL));
    if (!strcmp(name, "bcmp") && !(symbol->flags & LGL_SYMBOL_DEFINED) && !c_symbol(p, "memcmp").function)
        name = "memcmp"; /* LLVM turns this into bcmp, which ISO C lacks */
    if (!is_internal && symbol->kind == LGL_SYMBOL_FUNCTION && !c_crosses_natively(p, symbol->name))
        print_escaped(p, "lgl_not_native_", name);
    else if (!is_plain(name) || (is_internal && (is_among(name, borrowed_words) || !strcmp(name, "main"))))
        print_escaped(p, "lgl__", name);
    else
        c_print(p, "%s", name);
}

void c_print_string(struct c_printer *p, const char *text)
{
    c_print(p, "\"");
    for (const char *c = text; *c; c++)
        c_print(p, strchr(LETTERS DIGITS "._", *c) ? "%c" : "\\%03o", (unsigned char)*c);
    c_print(p, "\"");
}

lgl_symbol c_resolve(struct c_printer *p, const char *name, int64_t *addend)
{
    lgl_symbol symbol = c_symbol(p, name);
    lgl_relocation meaning;
    while (symbol.kind == LGL_SYMBOL_ALIAS && symbol.linkage == LGL_LINKAGE_INTERNAL &&
           lgl_module_relocation(p->module, symbol.name, 0, &meaning)) {
        if (meaning.block || meaning.minus)
            c_refuse(p, "an alias of a block or of a difference", symbol.name);
        *addend = (int64_t)((uint64_t)*addend + (uint64_t)meaning.addend);
        symbol = c_symbol(p, meaning.symbol);
    }
    return symbol;
}

void c_print_address(struct c_printer *p, const char *name, int64_t addend)
{
    lgl_symbol symbol = c_resolve(p, name, &addend);
    c_print(p, addend ? "((lgl_ptr)&" : "(lgl_ptr)&");
    c_print_name(p, &symbol);
    if (addend)
        c_print(p, " + (lgl_ptr)%" PRIu64 "ull)", (uint64_t)addend);
}
