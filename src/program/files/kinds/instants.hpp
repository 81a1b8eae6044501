// What dates and times of day share: the doubts about zones, centuries and New Year.
#pragma once

#include "files/kinds/kind.hpp"

namespace clsort {

/// A cell, as one reading takes it.
struct Instant {
    Moment moment;
    std::int32_t day;
    bool contested = false;  ///< Another reading may take it otherwise.
};

Reading instant_reading(std::string manner, std::string choice, const DateOptions& options,
                        const std::function<std::optional<Instant>(std::string_view)>& read);

}  // namespace clsort
