/* For debug-info.sh: recursive types of each shape, and a variable that needs two registers. */
#include <stdio.h>

struct list {
    int item;
    struct list *next;
};

struct team {
    struct player *captain;
    struct {
        struct team *rival;
    } league;
};

struct player {
    struct team *team;
    unsigned number : 7;
};

struct team home; /* NOLINT(misc-use-internal-linkage): the compiler must keep it */

__attribute__((noinline)) static void pause_here(const void *seen)
{
    __asm__ volatile("" : : "r"(seen) : "memory");
}

/* NOLINTNEXTLINE(misc-use-internal-linkage): the compiler must keep its parameters */
__attribute__((noinline)) unsigned long fold(struct list *head, unsigned long high, unsigned long low)
{
    /* Its scope is this function, whose variables lead back to it. */
    struct local {
        struct local *self;
    } local = {&local};
    unsigned __int128 wide = (unsigned __int128)high << 64 | low;
    for (struct list *at = head; at; at = at->next)
        wide = wide * 3 + (unsigned)at->item;
    wide += low;
    pause_here(&local);
    pause_here(head);
    return (unsigned long)(wide >> 61) ^ (unsigned long)wide;
}

int main(int count, char **words)
{
    (void)words;
    struct list third = {30, NULL};
    struct list second = {20, &third};
    struct list first = {10, &second};
    struct player captain = {&home, 9};
    home.captain = &captain;
    home.league.rival = &home;
    printf("%lx\n", fold(&first, 0x0123456789abcdefUL * (unsigned)count, 0xfedcba9876543210UL * (unsigned)count));
    return 0;
}
