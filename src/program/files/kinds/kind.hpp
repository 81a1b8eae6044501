// The kinds of value that a column can hold. Each is defined in this folder, and listed in kinds.cpp.
#pragma once

#include <functional>
#include <span>

#include "base/key_type.hpp"
#include "files/cells/dates.hpp"
#include "files/doubt.hpp"

namespace clsort {

struct DecimalMarkName {
    std::string_view name;
    char mark;
};
inline constexpr std::array<DecimalMarkName, 2> decimal_mark_names{{{"point", '.'}, {"comma", ','}}};

/// What the user has said about a text's values.
struct ValueOptions {
    std::optional<KeyType> type{};
    std::optional<char> decimal_mark{};
    DateOptions dates{};
};

/// A sign is a fact about a cell that bears on its whole column. These are common to all kinds, and each kind numbers
/// its own from `first_own_sign`.
enum CommonSign : unsigned {
    inexact,         ///< Another value may have the same key.
    other_spelling,  ///< The same value could be spelt otherwise.
    first_own_sign,
    sign_count = 64
};

struct CellKey {
    std::uint64_t key;
    std::uint64_t signs = 1 << other_spelling;

    CellKey& note(unsigned sign, bool shown = true) {
        signs |= std::uint64_t{shown} << sign;
        return *this;
    }
};

/// What reading a whole column has shown.
class Findings {
public:
    virtual ~Findings() = default;

    [[nodiscard]] virtual bool has(unsigned sign) const = 0;

    /// "line 3 has '1,5'", for the first cell with this sign.
    [[nodiscard]] virtual std::string cite(unsigned sign) const = 0;

    /// The greatest key less the least, as i64.
    [[nodiscard]] virtual std::int64_t span() = 0;

    /// The decimal mark that the delimiter proves, or the cells together, where no one cell does.
    [[nodiscard]] virtual std::optional<char> likely_mark() = 0;
};

/// How a reading suits a column whose cells it has all read.
enum class Fit : std::uint8_t {
    none,
    possible,  ///< A later reading may suit it too.
    sure,
};

/// One way to read cells as a kind.
struct Reading {
    std::string manner;  ///< What sets it apart within its kind, such as "with a decimal comma". It may be empty.
    std::string choice;  ///< The flag or suffix that chooses this manner.
    KeyType type;
    std::function<std::optional<CellKey>(std::string_view)> key;
    /// Appends bytes that order the cells that share a key. It is needed if any is inexact.
    std::function<void(std::string_view, std::string&)> break_tie{};
    /// It throws for a doubt that no other reading stands for.
    std::function<Fit(Findings&)> judge = [](Findings&) { return Fit::possible; };
};

/// What a kind goes by to offer readings.
struct Clues {
    std::span<const std::string_view> cells;  ///< Some from all over the column: unpadded, and none missing.
    const ValueOptions& options;
    bool named = false;           ///< The user asked for this kind.
    std::string_view argument{};  ///< What follows the = of its suffix.
};

struct Kind {
    std::string_view suffix;
    std::string_view one;  ///< "a number"
    std::string_view several;
    unsigned most_words;  ///< Of a value at the start of a line.
    /// Whether an unpadded cell is of this kind in any manner.
    bool (*recognises)(std::string_view cell);
    /// Readings of one manner go from the narrowest key type to the widest.
    std::vector<Reading> (*readings)(const Clues& clues);
};

extern const Kind number_kind, date_kind, time_kind, duration_kind, size_kind, amount_kind, address_kind, version_kind,
    range_kind, month_kind;

/// In the order in which they are tried.
std::span<const Kind* const> kinds();

/// Whether an unpadded cell is of any kind. Without a digit none is.
bool is_value(std::string_view cell);
bool is_number(std::string_view cell);

/// Whether it is neither a value nor missing. Infinity may be a word or a value, so it counts as neither.
bool is_word(std::string_view cell);

/// The first words of a text, as many as make a value of this kind. Empty if none do.
std::string_view leading_value(std::string_view text, const Kind& kind);

// In likeness.cpp.

/// With each run of digits as one 0.
std::string pattern_of(std::string_view cell);

/// Whether a digit comes first, after a few signs or brackets.
bool starts_like_a_number(std::string_view cell);

/// Whether it is a date in any language, with a few words such as a weekday or a zone.
bool holds_date(std::string_view cell);

/// Whether it could be a day and a month, or a month and a year, as 31/12 and 03-24 could.
bool may_be_short_date(std::string_view cell);

/// Whether it is a value, or seems meant as one, as 5'11" and Feb 30 2020 do. "12 Main Street" is words.
bool is_like_a_value(std::string_view cell);

/// Such a cell goes last in a column whose kind is named. One that is only meant as a value still stops the sort.
inline bool is_plain_word(std::string_view cell) {
    return !starts_like_a_number(cell) && !is_like_a_value(cell);
}

}  // namespace clsort
