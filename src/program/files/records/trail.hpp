#pragma once

#include <algorithm>
#include <string_view>

#include "os/file.hpp"

namespace clsort {

/// Follows a search that may go far through a text. If that is a mapped file, the pages behind it take no memory.
class Trail {
public:
    static constexpr std::size_t step = 1 << 18;

    Trail(std::string_view text, std::size_t start) : text_{text}, released_{start} {}

    void reach(std::size_t at) {
        // A read may bring back this much of what lies before it.
        constexpr std::size_t large_page = 2 << 20;
        if (at >= released_ + step) {
            os::Mapping::release_if_mapped(text_.substr(0, at).substr(released_ - std::min(released_, large_page)));
            released_ = at;
        }
    }

private:
    std::string_view text_;
    std::size_t released_;
};

}  // namespace clsort
