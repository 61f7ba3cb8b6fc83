/* A client of the public API: legalizes the .dag text on standard input for a built-in target, and prints it. */
#include <legalize/legalize.h>

#include <stdio.h>
#include <stdlib.h>

enum { MOST_BYTES = 1 << 16 };

static void check(lgl_context *context, bool succeeded)
{
    if (succeeded)
        return;
    fprintf(stderr, "%s\n", lgl_context_message(context));
    exit(EXIT_FAILURE);
}

static bool write_to(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

int main(int argc, char **argv)
{
    static char text[MOST_BYTES];
    size_t size = fread(text, 1, sizeof text, stdin);
    if (argc != 2 || !feof(stdin)) {
        fputs("usage: legalize-text TARGET <SMALL.dag\n", stderr);
        return EXIT_FAILURE;
    }
    lgl_context *context = lgl_context_new(NULL);
    lgl_module *module = lgl_module_parse(context, "<stdin>", text, size);
    check(context, module);
    lgl_options *options = lgl_options_new(lgl_target_named(context, argv[1]));
    check(context, options && lgl_options_set(options, LGL_OPTION_CHECK, 1) == LGL_OK);
    lgl_symbol symbol;
    for (size_t i = 0; lgl_module_symbol(module, i, &symbol); i++)
        if (symbol.function && !(symbol.flags & LGL_SYMBOL_GENERATED))
            check(context, lgl_legalize(symbol.function, options) == LGL_OK);
    check(context, lgl_module_print(module, write_to, stdout) == LGL_OK);
    lgl_context_free(context);
    return EXIT_SUCCESS;
}
