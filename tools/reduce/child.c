/* Child processes, interrupts, and the folder that holds candidates. */
#include "tools/reduce/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

static volatile sig_atomic_t interrupted, is_out_of_time, running_child;

/* A child leads a process group, so that what a test command started ends with it. */
static void stop_child(void)
{
    if (running_child)
        kill(-running_child, SIGKILL);
}

static void note_signal(int signal_number)
{
    int saved = errno;
    if (signal_number == SIGALRM)
        is_out_of_time = true;
    else
        interrupted = true;
    stop_child();
    errno = saved;
}

static void catch_signal(int signal_number)
{
    sigaction(signal_number, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
}

void catch_interrupts(void)
{
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        catch_signal(interrupts[i]);
}

/* The parent keeps the time, since an alarm in the child would end a test's shell and leave the test running. */
static void limit_time(unsigned seconds)
{
    is_out_of_time = false;
    catch_signal(SIGALRM);
    alarm(seconds);
}

bool was_interrupted(void)
{
    return interrupted;
}

static void detach(int report)
{
    setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    fcntl(report, F_SETFD, FD_CLOEXEC);
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = STDIN_FILENO; nowhere >= 0 && stream <= STDERR_FILENO; stream++)
        dup2(nowhere, stream);
}

static _Noreturn void be_the_child(lgl_context *context, void (*work)(void *, int), void *user, int report)
{
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        dprintf(report, "%s", context->message);
    else
        work(user, report);
    _exit(0);
}

static const char *collect(lgl_context *context, pid_t child, int report)
{
    struct text text = {.context = context};
    char bytes[512];
    for (ssize_t size; (size = read(report, bytes, sizeof bytes)) > 0;)
        text_append(&text, bytes, (size_t)size);
    int status = 0;
    waitpid(child, &status, 0);
    alarm(0);
    if (WIFSIGNALED(status) && is_out_of_time)
        text_add(&text, "a hang");
    else if (WIFSIGNALED(status))
        text_format(&text, "a crash (%s)", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status))
        text_format(&text, "exit status %d", WEXITSTATUS(status));
    return text_string(&text);
}

const char *run_in_child(lgl_context *context, void (*work)(void *user, int report), void *user, unsigned seconds)
{
    int ends[2];
    pid_t child = pipe(ends) ? -1 : fork();
    if (child < 0)
        fail(context, LGL_ERROR_MEMORY, "cannot start a process: %s", strerror(errno));
    if (!child) {
        close(ends[0]);
        detach(ends[1]);
        be_the_child(context, work, user, ends[1]);
    }
    setpgid(child, child); /* whichever of the two runs first */
    running_child = child;
    limit_time(seconds);
    if (interrupted)
        stop_child();
    close(ends[1]);
    const char *report = collect(context, child, ends[0]);
    running_child = 0;
    close(ends[0]);
    return report;
}

struct folder {
    struct owned owned;
    char path[PATH_MAX];
};

static void remove_folder(lgl_context *context, struct owned *owned)
{
    struct folder *folder = (struct folder *)owned;
    DIR *listing = opendir(folder->path);
    if (listing) {
        for (struct dirent *entry; (entry = readdir(listing));) {
            char path[2 * PATH_MAX];
            snprintf(path, sizeof path, "%s/%s", folder->path, entry->d_name);
            unlink(path);
        }
        closedir(listing);
        rmdir(folder->path);
    }
    memory_release(context, folder, sizeof *folder);
}

const char *temporary_folder(lgl_context *context)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    struct folder *folder = owned_new(context, sizeof *folder, remove_folder);
    snprintf(folder->path, sizeof folder->path, "%s/legalize-reduce-XXXXXX", parent);
    if (mkdtemp(folder->path))
        return folder->path;
    folder->path[0] = '\0';
    fail(context, LGL_ERROR_INVALID, "cannot make a folder in %s: %s", parent, strerror(errno));
}
