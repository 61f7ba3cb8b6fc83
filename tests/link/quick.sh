#!/bin/sh
# Links legalized code with other compilers' on each machine that is installed, with a few random signatures.
"${LEGALIZE:?}" --version | grep -q LLVM || exit 77
exec python3 -B "${srcdir:?}/tests/link/check.py"
