/* The text that every output has. What it assumes of its compiler, it checks as it is compiled. */
#include "tools/c/printer.h"

static const char types[] =
    "#include <float.h>\n"
    "#include <stdarg.h>\n"
    "#include <stddef.h>\n"
    "#undef linux\n"
    "#undef unix\n"
    "#undef i386\n"
    "\n"
    "/* Only what C has no word for needs these: weak and thread-local symbols, sections, and a rare alignment. */\n"
    "#if !defined LGL_ATTRIBUTE && (defined __GNUC__ || defined __TINYC__)\n"
    "#define LGL_ATTRIBUTE(attribute) __attribute((attribute))\n"
    "#endif\n"
    "#if !defined LGL_THREAD_LOCAL && defined __GNUC__\n"
    "#define LGL_THREAD_LOCAL __thread\n"
    "#endif\n"
    "\n"
    "/* Prototypes are made from the widths of their types, and each float operation rounds by itself. */\n"
    "#if defined __clang__\n"
    "#pragma clang diagnostic ignored \"-Wincompatible-library-redeclaration\"\n"
    "#pragma clang diagnostic ignored \"-Wbuiltin-requires-header\"\n"
    "#elif defined __GNUC__\n"
    "#pragma GCC diagnostic ignored \"-Wbuiltin-declaration-mismatch\"\n"
    "#if defined __FP_FAST_FMA && !defined __STRICT_ANSI__\n"
    "#pragma GCC optimize(\"fp-contract=off\")\n"
    "#endif\n"
    "#endif\n"
    "\n"
    "typedef unsigned char lgl_u8;\n"
    "typedef unsigned short lgl_u16;\n"
    "typedef unsigned lgl_u32;\n"
    "typedef unsigned long long lgl_u64;\n"
    "typedef signed char lgl_s8;\n"
    "typedef short lgl_s16;\n"
    "typedef int lgl_s32;\n"
    "typedef long long lgl_s64;\n"
    "typedef unsigned long lgl_ptr;\n"
    "typedef float lgl_float;\n"
    "typedef double lgl_double;\n"
    "typedef long double lgl_x87;\n"
    "typedef void (*lgl_code)(void);\n"
    "\n"
    "#if defined __BYTE_ORDER__ && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__\n"
    "#error \"this needs a little-endian host\"\n"
    "#endif\n"
    "typedef char lgl_needs_usual_widths[sizeof(short) == 2 && sizeof(int) == 4 && sizeof(long long) == 8 ? 1 : -1];\n"
    "typedef char lgl_needs_ieee_floats[FLT_MANT_DIG == 24 && DBL_MANT_DIG == 53 ? 1 : -1];\n"
    "typedef char lgl_needs_twos_complement[(signed char)128 == -128 && -4 >> 1 == -2 ? 1 : -1];\n";

static const char copy_helpers[] =
    "\n"
    "static inline void lgl_copy_volatile(volatile void *to, const volatile void *from, size_t size)\n"
    "{\n"
    "    size_t i;\n"
    "    for (i = 0; i < size; i++)\n"
    "        ((volatile lgl_u8 *)to)[i] = ((const volatile lgl_u8 *)from)[i];\n"
    "}\n"
    "#define LGL_ACCESS(way, tag, size, copy) \\\n"
    "    static inline lgl_##tag lgl_load##way##tag(lgl_ptr p) { lgl_##tag x; copy(&x, (void *)p, size); return x; } "
    "\\\n"
    "    static inline void lgl_store##way##tag(lgl_ptr p, lgl_##tag x) { copy((void *)p, &x, size); }\n"
    "#define LGL_TYPE(tag, size, variadic) \\\n"
    "    LGL_ACCESS(_, tag, size, LGL_COPY) LGL_ACCESS(_volatile_, tag, size, lgl_copy_volatile) \\\n"
    "    typedef variadic lgl_variadic_##tag;\n"
    "LGL_TYPE(u8, 1, int) LGL_TYPE(u16, 2, int) LGL_TYPE(u32, 4, int) LGL_TYPE(u64, 8, long long)\n"
    "LGL_TYPE(ptr, sizeof(lgl_ptr), void *) LGL_TYPE(float, 4, double) LGL_TYPE(double, 8, double)\n"
    "#if LDBL_MANT_DIG == 64\n"
    "LGL_TYPE(x87, 10, long double)\n"
    "static inline lgl_x87 lgl_x87_of(lgl_u64 low, lgl_u64 high)\n"
    "{\n"
    "    union { lgl_u64 words[2]; lgl_x87 x; } u;\n"
    "    u.words[0] = low, u.words[1] = high;\n"
    "    return u.x;\n"
    "}\n"
    "#endif\n"
    "#define LGL_CAST(to, from) \\\n"
    "    static inline lgl_##to lgl_##to##_of_##from(lgl_##from x) \\\n"
    "    { union { lgl_##from x; lgl_##to y; } u; u.x = x; return u.y; }\n"
    "LGL_CAST(float, u32) LGL_CAST(u32, float) LGL_CAST(double, u64) LGL_CAST(u64, double)\n"
    "static inline void lgl_store_bytes(lgl_ptr p, size_t size, lgl_u64 x) { LGL_COPY((void *)p, &x, size); }\n";

/* By the size of a pointer. A variadic float goes as its bits, since C would make it a double. */
static const char *const variadic_helpers[] = {
    "#define LGL_UNPROMOTED(x) lgl_u32_of_float(x)\n"
    "#define LGL_NEXT_FLOAT(list) lgl_float_of_u32(va_arg(list, lgl_u32))\n",
    "#define LGL_UNPROMOTED(x) lgl_double_of_u64(lgl_u32_of_float(x))\n"
    "#define LGL_NEXT_FLOAT(list) lgl_float_of_u32((lgl_u32)lgl_u64_of_double(va_arg(list, double)))\n"};

static const char stack_helpers[] = "\n"
                                    "/* Stack of a size that is computed is a list on the heap. */\n"
                                    "static inline lgl_ptr lgl_alloca(lgl_ptr *top, lgl_ptr size)\n"
                                    "{\n"
                                    "    lgl_ptr block = size + 16 < size ? 0 : (lgl_ptr)malloc(size + 16);\n"
                                    "    if (!block)\n"
                                    "        abort();\n"
                                    "    lgl_store_ptr(block, *top);\n"
                                    "    return (*top = block) + 16;\n"
                                    "}\n"
                                    "static inline void lgl_release(lgl_ptr *top, lgl_ptr kept)\n"
                                    "{\n"
                                    "    while (*top != kept) {\n"
                                    "        lgl_ptr block = *top;\n"
                                    "        *top = lgl_load_ptr(block);\n"
                                    "        free((void *)block);\n"
                                    "    }\n"
                                    "}\n";

void c_print_types(struct c_printer *p)
{
    c_print(p, "/* ISO C99, written by legalize for a host whose pointers have %u bits. */\n%s", 8 * p->pointer_bytes,
            types);
    c_print(p, "typedef char lgl_needs_%u_bit_pointers[sizeof(void *) == %u && sizeof(long) == %u ? 1 : -1];\n",
            8 * p->pointer_bytes, p->pointer_bytes, p->pointer_bytes);
    c_print(p, "struct lgl_aligned { char c; %s x; };\n", c_aligned_type(p, p->most_align));
    c_print(p, "typedef char lgl_needs_alignment[sizeof(struct lgl_aligned) >= 2 * %u ? 1 : -1];\n\n", p->most_align);
}

/* The module's own declaration of a function of libc serves, if it has one. */
static void borrow(struct c_printer *p, const char *name, const char *prototype)
{
    lgl_symbol symbol;
    if (!lgl_module_find(p->module, name, &symbol) || symbol.linkage == LGL_LINKAGE_INTERNAL)
        c_print(p, "%s;\n", prototype);
}

void c_print_helpers(struct c_printer *p)
{
    lgl_symbol own_copy = c_symbol(p, "memmove");
    c_print(p, "\n");
    borrow(p, "abort", "void abort(void)");
    borrow(p, "malloc", "void *malloc(size_t)");
    borrow(p, "free", "void free(void *)");
    borrow(p, "memmove", "void *memmove(void *, const void *, size_t)");
    c_print(p, "#define LGL_COPY %s\n",
            own_copy.function && own_copy.linkage != LGL_LINKAGE_INTERNAL ? "lgl_copy_volatile" : "memmove");
    c_print(p, "%s%s%s\n", copy_helpers, variadic_helpers[p->pointer_bytes == 8], stack_helpers);
}

void c_print_float_checks(struct c_printer *p)
{
    if (p->has_long_double)
        c_print(p, "\n#if LDBL_MANT_DIG != 64\n#error \"x86_fp80 needs a long double of that format\"\n#endif\n");
    if (p->computes_floats)
        c_print(p, "\n#if defined FLT_EVAL_METHOD && FLT_EVAL_METHOD == 2 && !defined LGL_MAY_ROUND_TWICE\n"
                   "#error \"floats would round twice: use -msse2 -mfpmath=sse, or -DLGL_MAY_ROUND_TWICE\"\n#endif\n");
}
