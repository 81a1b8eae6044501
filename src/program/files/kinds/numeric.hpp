// What the kinds that hold numbers share: a cell such as 1,234 can be read with either decimal mark.
#pragma once

#include <bit>

#include "files/cells/numbers.hpp"
#include "files/kinds/kind.hpp"

namespace clsort {

enum MarkSign : unsigned { telling_mark = first_own_sign, doubtful_mark, no_mark, first_number_sign };

/// The one that the user named, or else both.
inline std::string decimal_marks(const ValueOptions& options) {
    return options.decimal_mark ? std::string{*options.decimal_mark} : ".,";
}

inline CellKey marked_key(std::uint64_t key, const Number& number) {
    using Marks = Number::Marks;
    return CellKey{key}.note(
        number.marks == Marks::none ? no_mark : (number.marks == Marks::telling ? telling_mark : doubtful_mark));
}

inline CellKey float_key_of(const Number& number) {
    return marked_key(std::bit_cast<std::uint64_t>(number.value), number);
}

/// Whether this decimal mark is the column's. Either gives the same order if all cells are like 1,234, or none is.
inline Fit judge_mark(char mark, const ValueOptions& options, Findings& found) {
    if (options.decimal_mark || options.type || found.has(telling_mark) || !found.has(doubtful_mark) ||
        !found.has(no_mark)) {
        return Fit::sure;
    }
    const std::optional<char> likely = found.likely_mark();
    return !likely ? Fit::possible : (likely == mark ? Fit::sure : Fit::none);
}

/// A reading that differs from its twin in the decimal mark, for a kind that others may rival.
inline Reading reading_with_mark(char mark, const ValueOptions& options, decltype(Reading::key) key) {
    const std::string name = mark == '.' ? "point" : "comma";
    const auto judge = [=](Findings& found) { return std::min(judge_mark(mark, options, found), Fit::possible); };
    return {"with a decimal " + name, "--decimal " + name, f64, std::move(key), {}, judge};
}

/// What stands before the number in every cell that has one, as KSh or an apostrophe may.
std::string_view common_lead(std::span<const std::string_view> cells);

}  // namespace clsort
