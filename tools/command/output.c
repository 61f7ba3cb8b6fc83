/* Output that is whole or absent. A regular file is written under another name and then renamed into place. Whatever
 * cannot be replaced that way (a device, a FIFO, an open descriptor such as /dev/stdout) is written to directly. */
#include "tools/command/command.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* The functions here return 0, or else the `errno` of what went wrong. */
static int write_all(int descriptor, const char *bytes, size_t size)
{
    while (size) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
    return 0;
}

static int write_and_close(int descriptor, const char *bytes, size_t size)
{
    if (descriptor < 0)
        return errno;
    int error = write_all(descriptor, bytes, size);
    return close(descriptor) && !error ? errno : error;
}

static const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static char *beside(lgl_context *context, const char *path, const char *name)
{
    const char *joined = scratch_format(context, "%.*s%s", (int)(last_component(path) - path), path, name);
    return arena_string(context, &context->scratch, joined, strlen(joined));
}

/* The descriptor that a link such as /dev/fd/3 stands for, or -1. */
static int descriptor_behind(const char *link)
{
    char *end;
    long number = strtol(last_component(link), &end, 10);
    struct stat named, opened;
    if (*end || number < 0 || number > INT_MAX || stat(link, &named) || fstat((int)number, &opened))
        return -1;
    return named.st_dev == opened.st_dev && named.st_ino == opened.st_ino ? (int)number : -1;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int write_and_rename(char *temporary, const char *path, const struct stat *old, const char *bytes, size_t size)
{
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return errno;
    /* Only root can give a file away, and some file systems have no modes: neither stops the output. */
    if (old && fchown(descriptor, old->st_uid, old->st_gid))
        errno = 0;
    fchmod(descriptor, old ? old->st_mode & 0777 : new_file_mode());
    int error = write_and_close(descriptor, bytes, size);
    if (!error && rename(temporary, path))
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

/* `old` is NULL if there is no file yet. Signals wait, so that they leave no temporary behind. */
static int replace_file(lgl_context *context, const char *path, const struct stat *old, const char *bytes, size_t size)
{
    if (old && access(path, W_OK))
        return errno;
    char *temporary = beside(context, path, ".legalize-XXXXXX");
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int error = write_and_rename(temporary, path, old, bytes, size);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

/* A symbolic link stays, and what it leads to is written. */
static int write_through_links(lgl_context *context, const char *path, const char *bytes, size_t size)
{
    for (int links = 0; links < MOST_LINKS; links++) {
        struct stat old;
        if (lstat(path, &old))
            return errno == ENOENT ? replace_file(context, path, NULL, bytes, size) : errno;
        if (S_ISREG(old.st_mode))
            return replace_file(context, path, &old, bytes, size);
        if (!S_ISLNK(old.st_mode))
            return write_and_close(open(path, O_WRONLY | O_NOCTTY), bytes, size);
        int descriptor = descriptor_behind(path);
        if (descriptor >= 0)
            return write_all(descriptor, bytes, size);
        char *destination = SCRATCH_ZEROED(context, char, PATH_MAX + 1);
        if (readlink(path, destination, PATH_MAX) < 0)
            return errno;
        path = *destination == '/' ? destination : beside(context, path, destination);
    }
    return ELOOP;
}

bool output_is_replaceable(const char *path)
{
    struct stat found;
    return !is_standard_stream(path) && (lstat(path, &found) || S_ISREG(found.st_mode));
}

static void flush_stream(lgl_context *context, FILE *stream, const char *name)
{
    if (fflush(stream) || ferror(stream))
        fail(context, LGL_ERROR_INVALID, "cannot write %s: %s", name, strerror(errno));
}

void output_flush(lgl_context *context)
{
    flush_stream(context, stdout, "standard output");
}

void output_check_reports(const struct command *command)
{
    const char *statistics = command->given[OPTION_STATS];
    if (command->given[OPTION_TRACE] || (statistics && !*statistics))
        flush_stream(command->context, stderr, "standard error");
}

void output_write(lgl_context *context, const char *path, const char *bytes, size_t size)
{
    if (is_standard_stream(path)) {
        fwrite(bytes, 1, size, stdout);
        output_flush(context);
        return;
    }
    int error = write_through_links(context, path, bytes, size);
    if (error)
        fail(context, LGL_ERROR_INVALID, "cannot write %s: %s", path, strerror(error));
}
