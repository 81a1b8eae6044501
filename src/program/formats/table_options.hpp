#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/dates.hpp"
#include "model/key_type.hpp"

namespace clsort {

/// What a file's name says of its contents.
enum class Convention : std::uint8_t {
    none,
    table,    ///< CSV or TSV, which often has a header.
    genomic,  ///< VCF, BED, GFF or GTF.
};

/// What the user has said about a text. The rest is found from the text itself.
struct TableOptions {
    bool delimited = false;  ///< It has columns, and not one value a line.
    std::optional<char> delimiter{};
    std::vector<std::string> columns{};  ///< As typed: see ColumnChoice.
    std::optional<KeyType> type{};
    std::optional<char> decimal_mark{};
    DateOptions dates{};
    std::optional<std::uint64_t> header_lines{};
    std::optional<std::uint64_t> footer_lines{};
    std::optional<char> quote{};
    std::optional<std::vector<std::string>> comments{};
    std::vector<std::string> missing{};  ///< Further marks for a missing value.
    bool numeric = false;                ///< A column is text only if its choice says so.
    Convention convention = Convention::none;
};

/// A column to sort by, as in city:nocase:desc.
struct ColumnChoice {
    std::string name{};  ///< Or its number, from 1.
    std::optional<bool> descending{};
    bool text = false;
    bool nocase = false;
    bool natural = false;
    std::size_t index = 0;  ///< From 0, once it is found.

    [[nodiscard]] bool has_suffix() const { return text || descending.has_value(); }
};

/// Each way to read what was typed, from the one in which all of it is the name to the one with the most suffixes.
std::vector<ColumnChoice> read_choices(std::string_view typed);

/// Whether it is suffixes alone, as in :natural, which stand for the whole line.
bool means_whole_line(std::string_view typed);

}  // namespace clsort
