# Joins the library's files, with each header where it is first included. Two things change on the way:
#   - what an internal header declares becomes static, so that only lgl_* is global;
#   - a .c file's macros end with it, and a name that two files define gets a suffix in the second.

function refuse(message) {
    print "tools/amalgamate: " message >"/dev/stderr"
    exit 1
}

function read_lines(file, path,    line, count) {
    while ((getline line <path) > 0)
        text[file, ++count] = line
    close(path)
    return count
}

function load(file,    i) {
    if (file in lines)
        return
    if (!(lines[file] = read_lines(file, file)) && !(lines[file] = read_lines(file, root "/" file)))
        refuse("cannot read " file)
    files[++file_count] = file
    for (i = 1; i <= lines[file]; i++)
        if (included(text[file, i]))
            load(includes[file, ++include_count[file]] = included(text[file, i]))
}

# The project's file that a line includes, or "".
function included(line) {
    if (line !~ /^#include ("|<legalize\/)/)
        return ""
    match(line, /["<][^">]*/)
    return (substr(line, RSTART, 1) == "<" ? "include/" : "") substr(line, RSTART + 1, RLENGTH - 1)
}

# Finding a file's own names, and renaming them. Tags are kept apart from other names as "tag NAME".

# The later of two owners yields, in its own text and in every file that includes it.
function declare(file, name,    i) {
    if (!(name in owner))
        owner[name] = file
    if (owner[name] == file || (file, name) in renamed)
        return
    renamings++
    for (i = 1; i <= file_count; i++)
        if ((files[i], file) in sees)
            renamed[files[i], name] = renamings
}

function note_sight(viewer, file,    i) {
    if ((viewer, file) in sees)
        return
    sees[viewer, file] = 1
    for (i = 1; i <= include_count[file]; i++)
        note_sight(viewer, includes[file, i])
}

function is_tag_word(word) {
    return word == "struct" || word == "union" || word == "enum"
}

# `following` is the first character after the name.
function see_name(file, name, following) {
    if (in_directive && previous == "define" && name !~ /^LGL_/) # LGL_OP is for a table in another file
        declare(file, name)
    if (in_function || in_directive)
        return
    if (is_tag_word(previous) && following == "{")
        declare(file, "tag " name)
    else if (body[depth] == "enum" && !parentheses && (previous == "{" || previous == ","))
        declare(file, name)
    else if (!depth && parentheses == 1 && previous == "(" && following == "," && file ~ /\.h$/ &&
             before_previous ~ /^[A-Z][A-Z_]*$/ && name ~ /^[a-z]/)
        declare(file, name) # as in BINARY_WORD(add, OP_ADD)
    else if (depth || parentheses || in_initializer || is_tag_word(previous) || name ~ /^[A-Z_]/)
        return
    else if (following ~ /[[(=;,]/ && (is_own || file !~ /\.c$/))
        declare(file, name)
}

function see_mark(mark) {
    if (in_directive)
        return
    if (mark == "{") {
        body[++depth] = is_tag_word(previous) ? previous : is_tag_word(before_previous) ? before_previous : ""
        in_function = in_function || (depth == 1 && previous == ")" && !in_initializer)
    } else if (mark == "}" && !--depth && in_function)
        in_function = is_own = 0
    else if (mark == "(" || mark == ")")
        parentheses += mark == "(" ? 1 : -1
    else if (!depth && !parentheses && mark == "=")
        in_initializer = 1
    else if (!depth && mark == ";")
        in_initializer = is_own = 0
}

function new_name(file, name,    key) {
    key = is_tag_word(previous) ? "tag " name : name
    is_member = previous == "." || previous == "->" || (body[depth] ~ /struct|union/ && key == name && name !~ /^[A-Z]/)
    return (file, key) in renamed && !is_member ? name "_" renamed[file, key] : name
}

# The length of the comment, literal, name or mark that the text starts with.
function token_length(rest) {
    if (in_comment || rest ~ /^\/\*/) {
        in_comment = !match(rest, /\*\//)
        return in_comment ? length(rest) : RSTART + 1
    }
    return match(rest, /^( +|[A-Za-z0-9_]+|->|"([^"\\]|\\.)*"|'([^'\\]|\\.)*')/) ? RLENGTH : 1
}

# Follows one line, and returns it with its names changed.
function scan_line(file, rest,    done, token, is_blank) {
    in_directive = continues || (!in_comment && rest ~ /^#/)
    continues = in_directive && rest ~ /\\$/
    while (rest != "") {
        is_blank = in_comment || rest ~ /^( |\/\*)/
        token = substr(rest, 1, token_length(rest))
        rest = substr(rest, length(token) + 1)
        done = done (!is_blank && token ~ /^[A-Za-z_]/ ? new_name(file, token) : token)
        if (is_blank)
            continue
        if (token ~ /^(static|typedef|ALWAYS_INLINE)$/ && !depth && !in_directive)
            is_own = 1
        else if (token ~ /^[A-Za-z_]/ && is_finding)
            see_name(file, token, match(rest, /[^ ]/) ? substr(rest, RSTART, 1) : "")
        else
            see_mark(token)
        before_previous = previous
        previous = token
    }
    return done
}

# Making external names static.

function is_prototype(line) {
    return line ~ /^[A-Za-z_]/ && line !~ /(^| )(static|typedef|ALWAYS_INLINE) |[{]/ &&
           line !~ /^([A-Z_]+|_Static_assert)\(|^(struct|union|enum) [a-z_0-9]+;/
}

# A static array cannot be declared without its size, so that one becomes a pointer.
function without_unsized_array(line,    name) {
    if (!match(line, /[a-z_0-9]+\[\];/))
        return line
    name = substr(line, RSTART, RLENGTH - 3)
    is_unsized[name] = 1
    return substr(line, 1, RSTART - 1) "*const " name substr(line, RSTART + RLENGTH - 1)
}

# The array takes another name in its own file, which then ends on the pointer.
function static_definition(file, line,    name) {
    if (match(line, /[a-z_0-9]+\[\] = /) && (name = substr(line, RSTART, RLENGTH - 5)) in is_unsized) {
        renamed[file, name] = "items"
        endings[file] = endings[file] "static " substr(line, 1, RSTART - 1) "*const " name " = " name "_items;\n"
        sub(/\[\] = /, "_items[] = ", line)
    }
    return "static " line
}

function rewrite(file,    i, line, is_outermost, is_in_macro) {
    for (i = 1; i <= lines[file]; i++) {
        is_outermost = !depth && !parentheses && !in_comment && !in_initializer && !is_own
        is_in_macro = continues
        line = scan_line(file, text[file, i])
        if (file ~ /\.h$/ && !depth)
            line = without_unsized_array(line)
        if (is_outermost && !is_in_macro && file ~ /\.h$/ && (sub(/^extern /, "", line) || is_prototype(line)))
            line = "static " line
        else if (is_outermost && file ~ /\.c$/ && line ~ (is_in_macro ? "^    const struct [^(]* = [{]" : "^const [^(]* ="))
            line = static_definition(file, line)
        text[file, i] = line
    }
}

function is_internal(file) {
    return file ~ /\.[ch]$/ && file !~ /^include\//
}

function end_file(file,    i) {
    printf "%s", endings[file]
    for (i = 1; i <= lines[file]; i++)
        if (match(text[file, i], /^#define [A-Za-z_0-9]+/))
            print "#undef " substr(text[file, i], 9, RLENGTH - 8)
}

# What a compiler does not run for each node is made small, not fast. A file's headers come before it, and keep their speed.
function is_seldom_run(file) {
    return file ~ /^(targets\/records|dag\/(text|debug)|legalize\/(reproducer|runtime|rules\/(shape|float)))\/.*\.c$/ ||
           file ~ /\/(check[a-z_]*|trace|debug|define|atomic|masked|composite[a-z_]*|refine|type_(equal|twins)|layout|fields)\.c$/ ||
           file ~ /\/(observer|unwinding|replace|api\/target|divide_constant|define_bits|interleaved|packed|reduction)\.c$/
}

function emit_pragmas(pragmas) {
    print "#if defined __OPTIMIZE__ && !defined __clang__\n" pragmas "\n#endif"
}

function emit(file,    i) {
    if (file in emitted && file ~ /\.h$/ || (mode == "source" && file ~ /^include\/.*\.h$/))
        return
    emitted[file] = 1
    for (i = 1; is_seldom_run(file) && i <= include_count[file]; i++)
        if (includes[file, i] ~ /\.h$/)
            emit(includes[file, i])
    print "/******** " file " ********/"
    if (is_seldom_run(file))
        emit_pragmas("#pragma GCC push_options\n#pragma GCC optimize(\"Os\")")
    for (i = 1; i <= lines[file]; i++)
        if (included(text[file, i]))
            emit(included(text[file, i]))
        else
            print text[file, i]
    if (file ~ /\.c$/)
        end_file(file)
    if (is_seldom_run(file))
        emit_pragmas("#pragma GCC pop_options")
}

function emit_source(    count, names, i, n) {
    gsub(/[^ ]*\.(h|def)( |$)/, "", sources)
    count = split(sources, names, " ")
    for (i = 1; i <= count; i++)
        load(names[i])
    for (i = 1; i <= file_count; i++)
        note_sight(files[i], files[i])
    is_finding = 1
    for (i = 1; i <= file_count; i++)
        for (n = 1; is_internal(files[i]) && n <= lines[files[i]]; n++)
            scan_line(files[i], text[files[i], n])
    is_finding = 0
    for (i = 1; i <= file_count; i++)
        if (is_internal(files[i]) && files[i] ~ /\.h$/)
            rewrite(files[i])
    for (i = 1; i <= count; i++)
        rewrite(names[i])
    print "#include \"legalize.h\"\n"
    print "/* Some of what follows serves only the project's tools. */"
    print "#pragma GCC diagnostic ignored \"-Wunused-function\""
    print "#pragma GCC diagnostic ignored \"-Wunused-const-variable\""
    for (i = 1; i <= count; i++)
        emit(names[i])
}

function emit_license(    i) {
    load("LICENSE")
    print "/* liblegalize, generated from its source tree by tools/amalgamate. Make changes there.\n *"
    for (i = 1; i <= lines["LICENSE"]; i++)
        print " *" (text["LICENSE", i] == "" ? "" : " ") text["LICENSE", i]
    print " */"
}

BEGIN {
    emit_license()
    if (mode == "source") {
        emit_source()
    } else {
        load("include/legalize/legalize.h")
        emit("include/legalize/legalize.h")
    }
}
