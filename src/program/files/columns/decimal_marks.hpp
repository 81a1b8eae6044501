#pragma once

#include <span>

#include "files/records/parts.hpp"

namespace clsort {

/// Finds the decimal mark of a column whose cells, such as 1,234 and 950, can all be read with either.
class DecimalMarks {
public:
    explicit DecimalMarks(Parts& parts) : parts_{parts} {}

    /// `cells` are a sample of the column.
    std::optional<char> likely_for(std::span<const std::string_view> cells);

private:
    Parts& parts_;
    std::optional<std::string> shown_;  ///< The marks that the first rows' cells show.
};

}  // namespace clsort
