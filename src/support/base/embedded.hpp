#pragma once

#include <span>
#include <string_view>

namespace clsort {

/// A source file, as it was when the program was built.
struct EmbeddedFile {
    std::string_view name;  ///< Relative to the folder that was embedded.
    std::string_view text;
};

}  // namespace clsort
