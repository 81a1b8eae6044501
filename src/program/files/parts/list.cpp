// One line of many numbers, whose items stand in for rows.
#include <numeric>

#include "base/parallel.hpp"
#include "files/parts/parts.hpp"

namespace clsort {

bool parts_items(std::string_view text, std::size_t at, std::string_view separators) {
    const char c = text[at];
    return !is_digit(c) && (separators.find(c) != std::string_view::npos ||
                            (c == ',' && (at + 1 == text.size() || text[at + 1] == ' ' || text[at + 1] == '\t')));
}

RecordIndex index_items(std::string_view text, std::size_t begin, std::string_view separators) {
    constexpr std::uint64_t grain = 1 << 20;
    const auto for_starts = [&](std::uint64_t from, std::uint64_t to, auto visit) {
        bool apart = from == 0 || parts_items(text, begin + from - 1, separators);
        for (std::size_t at = begin + from; at < begin + to; ++at) {
            if (std::exchange(apart, parts_items(text, at, separators)) && !apart) {
                visit(at);
            }
        }
    };
    std::vector<std::uint64_t> items((text.size() - begin) / grain + 2);
    parallel_chunks(text.size() - begin, grain, [&](std::uint64_t from, std::uint64_t to) {
        std::uint64_t count = 0;
        for_starts(from, to, [&](std::size_t /*at*/) { ++count; });
        items[from / grain + 1] = count;
    });
    std::partial_sum(items.begin(), items.end(), items.begin());
    RecordIndex index{{items.back() + 1, index_bytes(text.size() + 1)}};
    index.starts.set(items.back(), text.size());
    parallel_chunks(text.size() - begin, grain, [&](std::uint64_t from, std::uint64_t to) {
        std::uint64_t item = items[from / grain];
        for_starts(from, to, [&](std::size_t at) { index.starts.set(item++, at); });
    });
    return index;
}

}  // namespace clsort
