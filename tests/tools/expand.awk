# Prints a kernel file with the files that it includes, each once, as the runtime does. Run it in kernels/.
function expand(name, line, parts) {
    if (seen[name]++) return
    while ((getline line < name) > 0)
        if (line ~ /^#include "/) { split(line, parts, "\""); expand(parts[2]) } else print line
}
BEGIN { expand(ARGV[1]) }
