#pragma once

#include <string>

#include "files/cells/dates.hpp"

namespace clsort {

/// A spelling of dates in strftime's notation, such as %d/%m/%y %H:%M.
class DateFormat {
public:
    /// Throws for a conversion that it does not know.
    explicit DateFormat(std::string_view format);

    /// Reads a date at the cursor, and passes it. All of the moment's `days` are the same.
    [[nodiscard]] std::optional<Moment> take(Cursor& cursor, const DateOptions& options) const;

private:
    std::string format_;  ///< With %F, %T and the like written out.
};

}  // namespace clsort
