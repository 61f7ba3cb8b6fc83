/* What the files of the C backend share. After a failure the printer goes on, to no purpose, and keeps the first
 * reason.
 *
 * In the C, every integer is unsigned, and so is every address, so that no arithmetic can overflow. The printer's own
 * names start with lgl_ or LGL_, or are an underscore and the number of a value. */
#ifndef TOOLS_C_PRINTER_H
#define TOOLS_C_PRINTER_H

#include "tools/c/c.h"

struct c_printer {
    lgl_context *context;
    lgl_module *module;
    FILE *out;
    unsigned pointer_bytes, most_align; /* that a type of C gives */
    lgl_status status;
    const char *place;     /* the symbol that is being written */
    lgl_location location; /* of the node at hand */
    bool has_late_relocations, computes_floats, has_long_double;

    lgl_function *f;
    size_t *numbers, last_number; /* of values, by index, in the order of their first mention */
    bool has_alloca;
};

/* How C spells a legal type. */
struct c_type {
    const char *name, *signed_name, *suffix; /* the last is a constant's */
    const char *tag;                         /* in the names of helpers */
    unsigned bytes;
};

struct c_signature {
    lgl_param *params, *results;
    size_t param_count, fixed_count, result_count;
    bool is_variadic;
    bool is_main; /* its pointers must be char ** */
};

/* printer.c */
void c_print(struct c_printer *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* "C99 cannot say ..." */
void c_refuse(struct c_printer *p, const char *what, const char *name);
/* Keeps the context's failure, unless the call succeeded. */
bool c_succeeded(struct c_printer *p, bool succeeded);
size_t c_number(struct c_printer *p, lgl_value value);
/* Keeps the failure, and returns NULL, if there is no memory. */
void *c_allocate(struct c_printer *p, size_t count, size_t size);
/* These three give something harmless after a failure. */
const lgl_node_info *c_read(struct c_printer *p, lgl_node node);
lgl_symbol c_symbol(struct c_printer *p, const char *name);
const struct c_type *c_type_of(struct c_printer *p, lgl_type type);
/* The type whose alignment is that, or the most that any has. */
const char *c_aligned_type(const struct c_printer *p, uint64_t align);

/* names.c */
void c_print_name(struct c_printer *p, const lgl_symbol *symbol);
void c_print_string(struct c_printer *p, const char *text);
/* The symbol that an internal alias stands for, with the alias's offset added to `addend`. */
lgl_symbol c_resolve(struct c_printer *p, const char *name, int64_t *addend);
/* As an lgl_ptr. */
void c_print_address(struct c_printer *p, const char *name, int64_t addend);

/* signature.c */
struct c_signature c_signature_of(struct c_printer *p, lgl_signature signature);
struct c_signature c_signature_of_symbol(struct c_printer *p, const lgl_symbol *symbol);
void c_signature_free(struct c_signature signature);
bool c_returns_pointer(const struct c_signature *signature);
/* Whether code from any other compiler passes its arguments and results as the C does. */
bool c_crosses_natively(struct c_printer *p, const char *function);
/* Defines the structs and unions that the signature needs. */
void c_print_aggregates(struct c_printer *p, const struct c_signature *signature);
void c_print_param_type(struct c_printer *p, const struct c_signature *signature, lgl_param param);
void c_print_result_type(struct c_printer *p, const struct c_signature *signature);
/* In parentheses. If they are named, the nth is lgl_argN. */
void c_print_params(struct c_printer *p, const struct c_signature *signature, bool is_named);

/* operation.c */
void c_print_value(struct c_printer *p, lgl_value value);
/* Declares it, up to its initializer. */
void c_print_variable(struct c_printer *p, lgl_value value);
/* Any node but a call or a terminator. */
void c_print_operation(struct c_printer *p, const lgl_node_info *node);

/* function.c */
void c_print_function(struct c_printer *p, const lgl_symbol *symbol);

/* data.c */
void c_declare_data(struct c_printer *p, const lgl_symbol *symbol, size_t number);
void c_define_data(struct c_printer *p, const lgl_symbol *symbol, size_t number);
/* Statements that store the addresses that no initializer can hold. */
void c_print_late_relocations(struct c_printer *p, const lgl_symbol *symbol);

/* module.c */
/* Its storage class, with `usual` for that of an external symbol. */
void c_print_storage(struct c_printer *p, const lgl_symbol *symbol, const char *usual);
void c_print_attributes(struct c_printer *p, const lgl_symbol *symbol);

/* prelude.c */
void c_print_types(struct c_printer *p);
void c_print_helpers(struct c_printer *p);
void c_print_float_checks(struct c_printer *p);

#endif
