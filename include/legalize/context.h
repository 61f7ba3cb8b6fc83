/* Contexts, memory and errors. A context owns everything made in it, and one thread uses it at a time. */
#ifndef LGL_CONTEXT_H
#define LGL_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define LGL_API __attribute__((visibility("default")))
#else
#define LGL_API
#endif

/* The release of these headers. Its number is major * 1000000 + minor * 1000 + patch. */
#define LGL_VERSION "0.2.0"
#define LGL_VERSION_NUMBER 2000

#ifdef __cplusplus
extern "C" {
#endif

/* The same of the library that is running. */
LGL_API const char *lgl_version(void);
LGL_API uint32_t lgl_version_number(void);

typedef struct lgl_context lgl_context;
typedef struct lgl_module lgl_module;
typedef struct lgl_function lgl_function;
typedef struct lgl_target lgl_target;
typedef struct lgl_options lgl_options;

typedef enum lgl_status {
    LGL_OK = 0,
    LGL_ERROR_MEMORY = 1,      /* the allocator returned NULL */
    LGL_ERROR_INVALID = 2,     /* malformed input, or misuse of the API */
    LGL_ERROR_UNSUPPORTED = 3, /* well-formed, but it cannot be done for this target */
    LGL_ERROR_LIMIT = 4,       /* beyond a stated limit */
    LGL_ERROR_INVARIANT = 5    /* the checker found a fault in the library */
} lgl_status;

/* Blocks are aligned as malloc's are. `resize` is never given NULL, and leaves the block alone when it fails. */
typedef struct lgl_allocator {
    void *(*allocate)(void *user, size_t size);
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void (*release)(void *user, void *block, size_t size);
    void *user;
} lgl_allocator;

/* Takes text in pieces. Returning false stops the writing, which then fails. */
typedef bool lgl_writer(void *user, const char *bytes, size_t size);

/* A NULL allocator means malloc. Returns NULL when out of memory. */
LGL_API lgl_context *lgl_context_new(const lgl_allocator *allocator);

/* Frees the context and all that was made in it. NULL is allowed. */
LGL_API void lgl_context_free(lgl_context *context);

/* The latest failure: its status, and a message that lasts until the next one. */
LGL_API lgl_status lgl_context_status(const lgl_context *context);
LGL_API const char *lgl_context_message(const lgl_context *context);
/* Records a failure of your own, such as a hook's, and returns its status. */
LGL_API lgl_status lgl_context_report(lgl_context *context, lgl_status status, const char *message);

/* The most nodes that one function may hold, and the most records in one target description. It starts at 2^24. */
LGL_API lgl_status lgl_context_set_node_budget(lgl_context *context, size_t nodes);

#ifdef __cplusplus
}
#endif

#endif
