/* legalize records: a description's defs as JSON. */
#include "tools/command/command.h"

enum exit_status records_command(const struct command *command)
{
    struct source source = source_read(command->context, command->files[0]);
    struct text json = {.context = command->context};
    description_write_json(&json, source.name, source.bytes, source.size);
    output_write(command->context, NULL, json.bytes.items, json.bytes.count);
    return EXIT_DONE;
}
