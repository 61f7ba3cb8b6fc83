// Released with 0.1: a built-in target with a field overridden. Later releases must accept this file unchanged.
include "s390x-z13.td"

def slow : S390xZ13 {
  let Lacks = S390xZ13<>.Lacks # [Ops<["ctpop"]>];
}
