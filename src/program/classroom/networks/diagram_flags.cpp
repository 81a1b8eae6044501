#include "classroom/networks/diagram_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "base/text.hpp"
#include "classroom/networks/own_network.hpp"
#include "devices/shared_flags.hpp"
#include "os/path.hpp"

namespace clsort {

std::vector<Flag> diagram_flags(std::span<const Medium> media, const std::string& algorithm_names) {
    return {reverse_flag(),
            {'a', "algorithm", "A", "{}. Default: bitonic-scalar.", algorithm_names},
            {'o', "output", "FILE", "Write here, and not to standard output."},
            {0, "format", "F", "{}. Default: from the extension of -o, or text.", list_names(media)},
            {0, "json", "", "The same as --format json."}};
}

std::string_view read_medium(const Arguments& arguments, std::span<const Medium> media) {
    std::string extension = lower(os::text_of(os::path_of(arguments.get("output").value_or("")).extension()));
    extension = extension == ".htm" ? ".html" : extension;
    std::string name = extension.empty() || extension == ".txt" ? "text" : extension.substr(1);
    name = arguments.get("format").value_or(arguments.has("json") ? "json" : name);
    return find_named(media, name, "format").name;
}

Network read_network(const Arguments& arguments, std::uint64_t count) {
    const bool pairs = arguments.has("pairs");
    return network_of(read_one_method(arguments, pairs ? "bitonic" : "bitonic-scalar"),
                      static_cast<std::uint32_t>(count), arguments.has("reverse-sort"), pairs);
}

Network read_operand_network(const Arguments& arguments, std::uint32_t most_wires) {
    for (const char* flag : {"algorithm", "pairs", "kernel-dir"}) {
        if (arguments.has(flag)) {
            throw Failure{Fault::usage, "--{} is for kernels, and a list of comparators has none", flag};
        }
    }
    const auto wires = read_count(arguments, "size", 2, most_wires);
    return read_own_network(fmt::format("{}", fmt::join(arguments.operands(), " ")),
                            wires ? std::optional{static_cast<std::uint32_t>(*wires)} : std::nullopt, most_wires,
                            arguments.has("reverse-sort"));
}

}  // namespace clsort
