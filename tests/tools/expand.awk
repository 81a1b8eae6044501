# Prints a kernel file with the files that it includes, each once, as the runtime does. Run it in kernels/.
# The Python package's files name each other from their own folder.
function expand(name, line, parts, got, folder) {
    if (seen[name]++) return
    folder = match(name, /.*python\/clsort\/kernels\//) ? substr(name, 1, RLENGTH) : ""
    while ((got = (getline line < name)) > 0)
        if (line ~ /^#include "/) { split(line, parts, "\""); expand(folder parts[2]) } else print line
    if (got < 0) { print "cannot read " name > "/dev/stderr"; exit 1 }
}
BEGIN { expand(ARGV[1]) }
