#!/bin/sh
# Runs the manual's `console` blocks. A line that starts with `$ ` is a command. The lines after it must each be found,
# in order, in what it prints; `...` stands for anything. It must exit with 0, or with the status in a last line `[N]`.
# shellcheck source=tests/run/command-harness.sh
. "${srcdir:?}/tests/run/command-harness.sh"

# Splits a page's examples into the files N.command, N.expected and N.status.
split_examples() {
    awk '/^```/ { inside = $0 == "```console"; next }
         !inside { next }
         /^\$ / { name = sprintf("steps/%03d", ++count); print substr($0, 3) >(name ".command")
                  printf "" >(name ".expected"); next }
         /^\[[0-9]+\]$/ { print substr($0, 2, length - 2) >(name ".status"); next }
         { print >(name ".expected") }' "$1"
}

# shows EXPECTED ACTUAL
shows() {
    awk 'function holds(line, pattern,    pieces, count, i, at) {
             count = split(pattern, pieces, /\.\.\./)
             for (i = 1; i <= count; i++) {
                 if (pieces[i] != "" && !(at = index(line, pieces[i]))) return 0
                 if (pieces[i] != "") line = substr(line, at + length(pieces[i]))
             }
             return 1
         }
         FILENAME == ARGV[1] { if ($0 !~ /^ *\.\.\.$/) wanted[++total] = $0; next }
         found < total && holds($0, wanted[found + 1]) { found++ }
         END { if (found < total) print "missing: " wanted[found + 1]; exit found < total }' "$1" "$2"
}

run_page() {
    ln -s "$srcdir/docs" docs
    mkdir steps
    split_examples "docs/$1"
    for step in steps/*.command; do
        step=${step%.command}
        exits "$(cat "$step.status" 2>/dev/null || echo 0)" sh -ec "{ $(cat "$step.command"); } 2>&1"
        shows "$step.expected" out || die "$(cat "$step.command") printed: $(head -n 40 out)"
    done
}

# The words of a drawing, without the numbers that name its values.
labels() {
    sed -n 's/.*>\(.*\)<\/text>/\1/p' "$1" | sed 's/%[0-9]*/%/g' | sort
}

# pictures IMAGE OPTION...
pictures() {
    labels "$srcdir/docs/images/$1" >shown
    shift
    legalize --target=avr --emit=dot "$@" "$srcdir/docs/examples/add.dag" | dot -Tsvg >drawn.svg
    has shown ' = add'
    labels drawn.svg | diff shown -
}

test_the_readme_pictures_what_the_command_draws() {
    pictures before.svg --no-legalize
    pictures after.svg
}

test_the_targets_page_shows_the_example_as_it_is() {
    awk '/^```/ { inside = $0 == "```tablegen"; next } inside' "$srcdir/docs/targets.md" >shown.td
    grep -v '^//' "$srcdir/docs/examples/toy.td" | diff shown.td -
}

test_the_command_page_has_every_option() {
    legalize --help | sed -n 's/^  \(-[a-z-]*\).*/\1/p' | grep -vx -e -h >options
    has options --target
    while read -r option; do
        has "$srcdir/docs/command.md" "$option"
    done <options
}

test_the_command_page_is_true() {
    needs LLVM
    run_page command.md
}

test_the_debugging_page_is_true() {
    needs LLVM
    needs checking
    run_page debugging.md
}

test_the_tutorial_is_true() {
    needs LLVM
    run_page tutorial.md
}

test_the_view_page_is_true() {
    needs LLVM
    run_page view.md
}

test_the_targets_page_is_true() {
    run_page targets.md
}

test_the_conventions_page_is_true() {
    run_page conventions.md
}

test_the_readme_is_true() {
    needs LLVM
    command -v tcc >/dev/null || exit $SKIPPED
    run_page ../README.md
}

test_the_shapes_page_is_true() {
    run_page shapes.md
}

test_the_c_page_is_true() {
    needs LLVM
    command -v tcc >/dev/null || exit $SKIPPED
    run_page c.md
}

test_the_backend_page_is_true() {
    needs LLVM
    run_page s390x.md
}

run_tests
