#pragma once

#include <future>
#include <memory>

#include "caller/calls.hpp"
#include "cli/flags.hpp"
#include "files/key_sorter.hpp"

namespace clsort {

/// Sorts a file's keys on the host, or on the device that the flags choose, which it opens while the file is read.
class DeviceSorter final : public KeySorter {
public:
    /// Each result is checked, and a wrong one throws. With `verify`, it is compared with the reference sort.
    DeviceSorter(const Arguments& arguments, Method method, bool verify, bool on_device);

    void sort(const Request& request, const HostPointers& data) override;

    /// Throws if a device was needed, and could not be opened.
    void check_device() { device(); }

private:
    /// Waits for it. Null if the host is to sort.
    clsort_sorter* device() { return opening_.valid() ? opening_.get().get() : nullptr; }
    void call(const Request& request, const HostPointers& data);

    void sort_by_network(const Request& request, const HostPointers& data);

    Method method_;
    bool verify_;
    std::shared_future<OwnedSorter> opening_;
};

}  // namespace clsort
