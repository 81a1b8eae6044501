# Prints a kernel file with the files that it includes, each once, as the runtime does. Run it in kernels/.
function expand(name, line, parts, got) {
    if (seen[name]++) return
    while ((got = (getline line < name)) > 0)
        if (line ~ /^#include "/) { split(line, parts, "\""); expand(parts[2]) } else print line
    if (got < 0) { print "cannot read " name > "/dev/stderr"; exit 1 }
}
BEGIN { expand(ARGV[1]) }
