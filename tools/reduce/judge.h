/* Decides whether a candidate still shows what the input showed. */
#ifndef TOOLS_REDUCE_JUDGE_H
#define TOOLS_REDUCE_JUDGE_H

#include "tools/command/command.h"

struct judge {
    const struct command *command;
    const char *folder;
    const char *candidate; /* the path of the reproducer to judge */
    const char *translated;
    bool tests_llvm; /* a test gets LLVM IR, not the reproducer */
    bool evaluates;
    uint32_t haste;              /* the most that still shows the wrong result */
    const char *failure, *cause; /* to keep, in full and without its particulars */
    unsigned seconds;            /* after which a candidate counts as hung; 0 for never */
};

/* Runs in a child: writes the candidate, or returns false if there is none worth judging. It may fail. */
typedef bool candidate_maker(void *user);

/* Writes its files in a temporary folder. */
struct judge judge_new(const struct command *command);
/* Finds what there is to keep in the first candidate, or fails. `name` is the input's. */
void judge_learn(struct judge *judge, const char *name, bool came_from_llvm);
bool judge_accepts(const struct judge *judge, candidate_maker *make, void *user);
/* Whether the failure's message names this function as its place. */
bool judge_suspects(const struct judge *judge, const char *function);

/* What becomes of a candidate as LLVM IR, from worst to best. */
enum translation { TRANSLATION_INVALID, TRANSLATION_VALID, TRANSLATION_FAITHFUL };

/* Writes the candidate to `translated` in that format. It is faithful if the failure shows there too. `complaint` gets
 * the reason that it is invalid. */
enum translation judge_translate(const struct judge *judge, enum emit format, bool asks_if_faithful,
                                 const char **complaint);
bool judge_keeps_wrong_result(const struct judge *judge);

#endif
