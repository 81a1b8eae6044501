// Sorts files in memory with the reference sort for a device, for the tests and the fuzzer.
#pragma once

#include <string>
#include <vector>

#include "files/key_sorter.hpp"
#include "files/layout/table_options.hpp"

namespace clsort::test {

struct SortedText {
    std::string text;
    std::vector<std::uint64_t> order;
    std::string notes;
    bool is_list;
    std::size_t runs;
    KeyType type;  ///< Of the first column.
};

struct Offered {
    std::string flag;
    std::string value;
};

/// The flags in a stop's message. Those of one offer stand together.
std::vector<std::vector<Offered>> offers_in(std::string_view message);

/// If it stops, it first tries each offer, and throws std::logic_error for one that fails.
SortedText sort_text(std::string_view text, const TableOptions& options = {}, SortOptions wanted = {},
                     std::uint64_t memory = ~std::uint64_t{0});
SortedText sort_text_with(KeySorter& sorter, std::string_view text, const TableOptions& options, SortOptions wanted,
                          std::uint64_t memory = ~std::uint64_t{0});

/// Reads any bytes as each format, with options that the first byte chooses. They must be sorted, in order and with
/// nothing lost, or refused as bad input; anything else throws std::logic_error. Returns whether they were sorted as a
/// text.
bool check_any_bytes(std::string_view bytes);

}  // namespace clsort::test
