#pragma once

#include <future>
#include <memory>

#include "caller/calls.hpp"
#include "cli/flags.hpp"
#include "formats/key_sorter.hpp"

namespace clsort {

/// Sorts a file's keys on the device that the flags choose, which it opens while the file is read.
class DeviceSorter final : public KeySorter {
public:
    /// Each result is checked, and a wrong one throws. With `verify`, it is compared with the reference sort.
    DeviceSorter(const Arguments& arguments, Method method, bool verify);

    void sort(const Request& request, const HostPointers& data) override;

    /// Waits for the device, and throws if it could not be opened. Null for an algorithm that runs on the host.
    clsort_sorter* device() { return opening_.get().get(); }

private:
    void sort_keys(const Request& request, std::byte* keys);
    void sort_by_network(const Request& request, const HostPointers& data);

    Method method_;
    bool verify_;
    std::shared_future<OwnedSorter> opening_;
};

}  // namespace clsort
