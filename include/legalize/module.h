/* Modules: named functions, declarations and data. A symbol is known by its name. */
#ifndef LGL_MODULE_H
#define LGL_MODULE_H

#include <legalize/signature.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NULL when out of memory. */
LGL_API lgl_module *lgl_module_new(lgl_context *context);
/* Frees its functions too. NULL is allowed. */
LGL_API void lgl_module_free(lgl_module *module);
LGL_API lgl_context *lgl_module_context(const lgl_module *module);

typedef enum lgl_module_property {
    LGL_MODULE_TRIPLE = 0,
    LGL_MODULE_CPU = 1,
    LGL_MODULE_LAYOUT = 2,   /* LLVM's data layout */
    LGL_MODULE_FEATURES = 3, /* such as "+avx,-sse4a" */
    LGL_MODULE_ABI = 4       /* such as "lp64d" */
} lgl_module_property;

/* What the front end compiled for. Each is NULL until it is set. */
LGL_API lgl_status lgl_module_set(lgl_module *module, lgl_module_property property, const char *text);
LGL_API const char *lgl_module_get(lgl_module *module, lgl_module_property property);

/* Reads .dag text, or returns NULL. `path` names the text in messages. A reproducer's options are skipped. */
LGL_API lgl_module *lgl_module_parse(lgl_context *context, const char *path, const char *text, size_t length);
LGL_API lgl_status lgl_module_print(lgl_module *module, lgl_writer *write, void *user);

/* A function whose entry block has the signature's parameters, and is ready to be built in; or NULL. No other function
 * of the module may have the name. */
LGL_API lgl_function *lgl_function_new(lgl_module *module, const char *name, lgl_signature signature);
/* Gives back all its memory, and its name. NULL is allowed. */
LGL_API void lgl_function_free(lgl_function *function);
LGL_API const char *lgl_function_name(const lgl_function *function);
/* Legalization changes it, as lgl_signature_lower says. */
LGL_API lgl_signature lgl_function_signature(const lgl_function *function);

/* Legalization adds routines named lgl.* for what the target has neither an instruction nor a routine. This hands over
 * the next one, already legal, or returns NULL. Each comes once in the module's life, even if you then free it. */
LGL_API lgl_function *lgl_module_next_routine(lgl_module *module);

typedef enum lgl_symbol_kind { LGL_SYMBOL_FUNCTION = 0, LGL_SYMBOL_DATA = 1, LGL_SYMBOL_ALIAS = 2 } lgl_symbol_kind;

typedef enum lgl_linkage {
    LGL_LINKAGE_EXTERNAL = 0,
    LGL_LINKAGE_INTERNAL = 1,
    LGL_LINKAGE_WEAK = 2,
    LGL_LINKAGE_COMMON = 3
} lgl_linkage;

enum lgl_symbol_flag {
    LGL_SYMBOL_DEFINED = 1 << 0,
    LGL_SYMBOL_CONSTANT = 1 << 1,
    LGL_SYMBOL_THREAD_LOCAL = 1 << 2,
    LGL_SYMBOL_HIDDEN = 1 << 3,
    LGL_SYMBOL_LOCAL = 1 << 4,     /* resolves within the same linked object */
    LGL_SYMBOL_RUNTIME = 1 << 5,   /* a routine of the target's, which legalization declared */
    LGL_SYMBOL_GENERATED = 1 << 6, /* an lgl.* routine */
    LGL_SYMBOL_STRICT = 1 << 7     /* a function that may read the floating-point flags, or change the rounding mode */
};

/* What a name stands for. The name of a mere declaration that no function mentions may not outlast the next call that
 * builds; the other pointers last as long as what they describe. */
typedef struct lgl_symbol {
    const char *name;
    lgl_symbol_kind kind;
    lgl_linkage linkage;
    uint32_t flags;
    uint32_t align;         /* in bytes, or 0 */
    const char *section;    /* or NULL */
    lgl_function *function; /* or NULL */
    uint64_t size;          /* of data, in bytes */
    const uint8_t *bytes;   /* in the target's order; NULL for zeros */
    size_t relocation_count;
} lgl_symbol;

/* `size` bytes at `offset` hold the address of `symbol` (of its `block`, if that is not 0) plus `addend`, less the
 * address of `minus` unless that is NULL. They come by rising offset. An alias has one, which it stands for. */
typedef struct lgl_relocation {
    uint64_t offset;
    uint32_t size, block;
    const char *symbol, *minus;
    int64_t addend;
} lgl_relocation;

/* An entry of debug information (see debug.h), valid for the life of its context; 0 is none. */
typedef uint64_t lgl_debug_entry;

/* The rest of what a symbol has. Whatever it lacks is 0. */
typedef struct lgl_symbol_details {
    lgl_signature signature;        /* of a function */
    lgl_signature source_signature; /* as it was, if legalization changed it */
    const char *personality;        /* the function that unwinding consults */
    lgl_debug_entry debug;          /* its DISubprogram or DIGlobalVariableExpression */
    uint32_t address_space;
    const char *attributes; /* a function's, one a line, such as "returns_twice\ntarget-cpu=z13"; only passed on */
} lgl_symbol_details;

/* Declares a function or data, defines data (with LGL_SYMBOL_DEFINED) or an alias, or gives a function with a body its
 * linkage and the like. It copies all, and ignores `symbol->function`. `details` may be NULL, but a declared function
 * needs a signature. A relocation may name what is yet to be defined, unless it names a block. */
LGL_API lgl_status lgl_module_define(lgl_module *module, const lgl_symbol *symbol, const lgl_symbol_details *details,
                                     const lgl_relocation *relocations);

/* Each returns false if there is no such thing. Symbols are numbered from 0; legalization adds more at the end. */
LGL_API bool lgl_module_symbol(const lgl_module *module, size_t index, lgl_symbol *symbol);
LGL_API bool lgl_module_find(const lgl_module *module, const char *name, lgl_symbol *symbol);
LGL_API bool lgl_module_details(const lgl_module *module, const char *name, lgl_symbol_details *details);
LGL_API bool lgl_module_relocation(const lgl_module *module, const char *name, size_t index,
                                   lgl_relocation *relocation);

#ifdef __cplusplus
}
#endif

#endif
