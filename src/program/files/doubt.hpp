#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "terminal/terminal.hpp"

namespace clsort {

/// A flag that may settle a doubt.
struct Advice {
    std::string flag;  ///< Its long name.
    std::string value;
    std::string_view effect{};           ///< Empty if it chooses one of the readings that the doubt names.
    std::vector<std::string> columns{};  ///< If it changes one --column, all of them.
};

/// A stop at something in a text. Its advice reaches the user only once it has been tried.
struct Doubt : Failure {
    template <class... Args>
    Doubt(std::vector<Advice> untried, fmt::format_string<Args...> format, Args&&... args)
        : Failure{Fault::usage, format, std::forward<Args>(args)...}, advice{std::move(untried)} {}

    std::vector<Advice> advice;
};

}  // namespace clsort
