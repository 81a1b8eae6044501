#pragma once

#include <array>

#include "base/host_array.hpp"

namespace clsort {

/// Room for some elements, which hold anything. A few lie within it, since small jobs would notice an allocation.
template <class Element, std::size_t few>
class SmallArray {
public:
    SmallArray() = default;
    explicit SmallArray(std::uint64_t size) { make(size); }
    SmallArray(const SmallArray&) = delete;
    SmallArray& operator=(const SmallArray&) = delete;
    ~SmallArray() = default;

    /// It may lose what it held.
    Element* make(std::uint64_t size) {
        if (size > few) {
            many_.make_room(size, sizeof(Element));
            data_ = many_.as<Element>();
        }
        return data_;
    }

    [[nodiscard]] Element* data() const { return data_; }

private:
    alignas(64) std::array<Element, few> few_;
    HostArray many_;
    Element* data_ = few_.data();
};

}  // namespace clsort
