/* LLVM recurses along chains of metadata, as it parses, verifies and prints. Real debug information has long ones, so
 * they get a large stack and no limit of their own. */
#define _XOPEN_SOURCE 700 /* NOLINT: the name is POSIX's, for sigaltstack */
#include "tools/llvm/source.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { WANTED_STACK = 64 << 20, LARGEST_FRAME = 1 << 20, HANDLER_STACK = 1 << 16 };

static uintptr_t stack_top, stack_size;
static struct sigaction usual_action;

/* Any other fault happens again on return, and then takes its usual course. */
static void stop_on_overflow(int number, siginfo_t *fault, void *machine)
{
    static const char message[] = "legalize: error: the input nests too deeply for the stack limit (ulimit -s)\n";
    (void)machine;
    if (fault->si_code > 0 && stack_top - (uintptr_t)fault->si_addr < stack_size + LARGEST_FRAME) {
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        _Exit(EXIT_FAILURE);
    }
    sigaction(number, &usual_action, NULL);
    if (fault->si_code <= 0) /* it was sent, and so will not happen again */
        (void)raise(number);
}

void guard_stack(void)
{
    static char handler_stack[HANDLER_STACK];
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur == RLIM_INFINITY)
        return;
    if (limit.rlim_cur < WANTED_STACK) {
        limit.rlim_cur = limit.rlim_max < WANTED_STACK ? limit.rlim_max : WANTED_STACK;
        setrlimit(RLIMIT_STACK, &limit);
    }
    stack_top = (uintptr_t)__builtin_frame_address(0);
    stack_size = limit.rlim_cur;
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_sigaction = stop_on_overflow, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &usual_action);
}
