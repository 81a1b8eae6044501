#include "bench/sweep_flags.hpp"

#include <algorithm>
#include <cmath>

#include "devices/shared_flags.hpp"
#include "files/arrays/array.hpp"

namespace clsort {
namespace {

/// "A..B" is A, 2A, 4A and so on, up to B. "A..B/N" is N odd counts, in the middles of as many equal ratios.
void add_sizes(const std::string& text, std::vector<std::uint64_t>& sizes) {
    const auto dots = text.find("..");
    const auto slash = text.find('/', dots);
    const std::uint64_t first = parse_size(text.substr(0, dots), "--size");
    const std::uint64_t last =
        dots == std::string::npos ? first : parse_size(text.substr(0, slash).substr(dots + 2), "--size");
    if (last < first || (first == 0 && (last > 0 || slash != std::string::npos))) {
        throw Failure{Fault::usage, "the size range {} must rise, from 1 or more", quote(text)};
    }
    if (slash == std::string::npos) {
        for (sizes.push_back(first); first > 0 && 2 * sizes.back() <= last;) {
            sizes.push_back(2 * sizes.back());
        }
        return;
    }
    const auto steps = static_cast<int>(parse_number_flag("the N of --size A..B/N", text.substr(slash + 1), 1, 1000));
    const auto low = static_cast<double>(first);
    for (int step = 0; step < steps; ++step) {
        const double size = low * std::pow(static_cast<double>(last) / low, (step + 0.5) / steps);
        sizes.push_back(std::min(static_cast<std::uint64_t>(size) | 1, last));
    }
}

std::vector<std::uint64_t> read_sizes(const Arguments& arguments, const std::string& fallback) {
    std::vector<std::uint64_t> sizes;
    for (const std::string& text : arguments.list("size", fallback)) {
        add_sizes(text, sizes);
    }
    return sizes;
}

std::vector<Shape> read_shapes(const Arguments& arguments) {
    std::vector<Shape> shapes;
    const auto each = [&](const std::string& flag) {
        return arguments.has(flag) ? arguments.list(flag, "") : std::vector<std::string>{};
    };
    const auto length = [](const std::string& text, const char* flag) {
        const std::uint64_t keys = parse_size(text, flag);
        if (keys == 0) {
            throw Failure{Fault::usage, "{} takes lengths from 1 up", flag};
        }
        return keys;
    };
    for (const std::string& text : each("rows")) {
        shapes.push_back({"rows " + text, length(text, "--rows")});
    }
    for (const std::string& text : each("segments")) {
        shapes.push_back({"segments " + text, 0, lower(text) == "power-law" ? 0 : length(text, "--segments")});
    }
    if (const auto text = arguments.get("each-top")) {
        if (shapes.empty()) {
            throw Failure{Fault::usage, "--each-top needs --rows or --segments"};
        }
        for (Shape& shape : shapes) {
            shape.name += " top " + *text;
            shape.top = parse_size(*text, "--each-top");
        }
    }
    if (const auto percent = arguments.number("alive", 0, 100)) {
        shapes.push_back({.name = fmt::format("{}% alive", *percent), .alive = percent});
    }
    for (const std::string& text : each("top")) {
        shapes.push_back(lower(text) == "all" ? Shape{} : Shape{"top " + text, 0, {}, parse_size(text, "--top")});
    }
    if (shapes.empty()) {
        shapes.emplace_back();
    }
    return shapes;
}

std::vector<Distribution> read_distributions(const Arguments& arguments) {
    std::vector<Distribution> chosen;
    for (const std::string& name : arguments.list("distribution", "uniform")) {
        if (lower(name) == "all") {
            chosen.insert(chosen.end(), distributions.begin(), distributions.begin() + standard_distributions);
        } else if (lower(name) == "real") {
            chosen.insert(chosen.end(), distributions.begin() + first_real_distribution, distributions.end());
        } else if (name == "hard") {
            chosen.insert(chosen.end(), distributions.begin() + first_hard_distribution,
                          distributions.begin() + first_real_distribution);
        } else {
            chosen.push_back(find_named(distributions, name, "distribution"));
        }
    }
    return chosen;
}

/// Makes the user's keys the sweep's one distribution. A smaller size takes the first of them.
void take_keys_from(const std::string& path, const Arguments& arguments, Sweep& sweep) {
    if (arguments.has("key-type") || arguments.has("distribution")) {
        throw Failure{Fault::usage, "--input gives the keys and their type, so it takes no -k or --distribution"};
    }
    const auto file = std::make_shared<const NpyKeys>(read_npy_keys(path));
    sweep.sizes = read_sizes(arguments, std::to_string(file->keys.size()));
    if (const std::uint64_t most = std::ranges::max(sweep.sizes); most > file->keys.size()) {
        throw Failure{Fault::usage, "{}: it holds {} keys, and --size asks for {}", path, file->keys.size(), most};
    }
    sweep.distributions = {{"input", [file](const KeyDraw& draw) { return file->keys[draw.index]; }, file->type}};
}

}  // namespace

NpyKeys read_npy_keys(const std::string& path) {
    Input input{path};
    try {
        input.expand();
        const std::uint64_t header = npy_header_size(input.head(12));
        const ArrayLayout layout = read_npy_header(input.head(header));
        const std::uint64_t promised = layout.count() * layout.type.bytes;
        check_host_memory(2 * promised, fmt::format("{} {} keys", layout.count(), layout.type.name));
        // One byte more shows a pipe that is too long.
        const std::string_view data = input.head(header + promised + 1).substr(header);
        check_npy_data(layout, input.size() ? *input.size() - header : data.size());
        NpyKeys file{layout.type, {layout.count(), layout.type.bytes}};
        copy_bytes(file.keys.data(), data.data(), promised);
        from_stored(layout, false, file.keys.span());
        return file;
    } catch (const Failure& error) {
        throw Failure{error.fault(), "{}: {}", path, error.what()};
    }
}

Sweep read_sweep(const Arguments& arguments) {
    Sweep sweep{read_named(arguments, "mode", modes, "keys", plain_modes),
                {},
                read_distributions(arguments),
                read_sizes(arguments, "2^10..2^24"),
                read_seed(arguments),
                arguments.has("reverse-sort"),
                arguments.has("host-to-host") || arguments.has("row-calls"),
                arguments.has("profile"),
                read_repeats(arguments),
                read_shapes(arguments),
                arguments.has("numpy-order"),
                arguments.has("row-calls")};
    if (const auto path = arguments.get("input")) {
        take_keys_from(*path, arguments, sweep);
    } else if (arguments.has("key-type")) {
        sweep.types = read_named(arguments, "key-type", key_types, "", key_types.size());
    }
    for (const Mode& mode : sweep.modes) {
        for (const auto& input : sweep.inputs()) {
            check_size({.type = input.first,
                        .count = std::ranges::max(sweep.sizes),
                        .job = mode.job,
                        .value_bytes = mode.value_bytes,
                        .records = {mode.record_bytes}});
        }
    }
    return sweep;
}

}  // namespace clsort
