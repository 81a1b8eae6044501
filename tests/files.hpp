// Sorts files in memory with the reference sort for a device, for the tests and the fuzzer.
#pragma once

#include <string>
#include <vector>

#include "formats/key_sorter.hpp"
#include "formats/table.hpp"

namespace clsort::test {

class ReferenceSorter final : public KeySorter {
public:
    void sort(const Request& request, const HostPointers& data) override;
};

struct SortedText {
    std::string text;
    std::vector<std::uint64_t> order;
    std::string notes;
    Table table;
};

SortedText sort_text(std::string_view text, const TableOptions& options = {}, const SortOptions& wanted = {});

/// Reads any bytes as each format, with options that the first byte chooses. They must be sorted with nothing lost, or
/// refused as bad input; anything else throws std::logic_error. Returns whether they were sorted as a text.
bool check_any_bytes(std::string_view bytes);

}  // namespace clsort::test
