#pragma once

#include "base/function_ref.hpp"
#include "files/kinds/kind.hpp"

namespace clsort {

/// What a file's name says of its contents.
enum class Convention : std::uint8_t {
    none,
    table,       ///< CSV or TSV, which often has a header.
    genomic,     ///< VCF, BED, GFF or GTF.
    alignments,  ///< SAM.
};

/// What the user has said about a text. The rest is found from the text itself.
struct TableOptions {
    bool delimited = false;  ///< It has columns, and not one value a line.
    std::optional<char> delimiter{};
    std::vector<std::string> columns{};  ///< As typed: see ColumnChoice.
    ValueOptions values{};
    std::optional<std::uint64_t> header_lines{};
    std::optional<std::uint64_t> footer_lines{};
    std::optional<char> quote{};
    std::optional<std::vector<std::string>> comments{};
    std::vector<std::string> missing{};  ///< Further marks for a missing value.
    std::string usual_suffix{};          ///< For each column that names no kind.
    Convention convention = Convention::none;
    std::optional<char> likely_delimiter{};  ///< That of the file's name. It gives way if it yields no such columns.
    bool bytes_only = false;                 ///< Nothing is guessed: each line is a row, and its bytes are its key.
    std::vector<std::string> advised{};      ///< The `columns` and other flags that are advice on trial.
    // What the rows have shown, if the text is read again. See Dialect.
    bool long_quotes = true;
    bool escapes = false;

    /// Takes one of `table_flags`.
    void set(std::string_view flag, const std::string& value);
};

inline constexpr auto table_flags =
    std::to_array<const char*>({"column", "delimiter", "decimal", "date-order", "first-year", "first-month", "zone",
                                "header-lines", "footer-lines", "quote", "comment", "na"});

/// The effect of the advice that is left when no other would do.
inline constexpr std::string_view as_text = "sorts it as text";

/// The doubt's message, and the flags with which read() succeeds.
std::string advise(const Doubt& doubt, const TableOptions& options, FunctionRef<void(const TableOptions&)> read);

template <class Read>
auto read_or_advise(const TableOptions& options, Read read, std::string_view caution = "") {
    try {
        return read(options);
    } catch (const Doubt& doubt) {
        throw Failure{Fault::usage, "{}{}", advise(doubt, options, [&](auto& tried) { read(tried); }), caution};
    }
}

/// Text is the kind of any column that holds no other. Its order is that of bytes, which these first rewrite.
struct TextOrder {
    bool nocase = false;
    bool natural = false;
    bool alphabetic = false;
};

/// A column to sort by, as in city:nocase:desc.
struct ColumnChoice {
    std::string name{};  ///< Or its number, from 1. Empty for the whole line.
    std::optional<bool> descending{};
    const Kind* kind = nullptr;
    std::string argument{};  ///< Of the kind, as in :date=%d/%m.
    std::optional<TextOrder> text{};
    std::size_t index = 0;  ///< From 0, once it is found.
    std::string typed{};

    [[nodiscard]] bool names_kind() const { return kind != nullptr || text; }
};

/// Each way to read what was typed, from the one in which all of it is the name to the one with the most suffixes.
std::vector<ColumnChoice> read_choices(std::string_view typed);

/// Whether it is suffixes alone, as in :natural, which stand for the whole line.
bool means_whole_line(std::string_view typed);

}  // namespace clsort
