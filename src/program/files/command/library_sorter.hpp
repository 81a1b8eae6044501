#pragma once

#include <clsort/clsort.hpp>
#include <future>

#include "files/command/sort_flags.hpp"

namespace clsort {

/// Sorts a file's keys through the library's public header, as any other client would. Each result is checked.
class LibrarySorter final : public KeySorter {
public:
    /// Any device is opened while the file is read.
    explicit LibrarySorter(const SortJob& job);

    void sort(const KeyRange& range, Words values) override;
    void find_order(const KeyRange& range, HostArray& order) override;

    /// Throws if a device was needed, and could not be opened.
    void check_device();

private:
    void run(const Job& job, const KeyRange& range);
    void sort_unverified(const KeyRange& range, Words values);
    void order_by_network(const KeyRange& range, HostArray& order);

    const SortJob& job_;
    std::shared_future<std::shared_ptr<Sorter>> opening_;
    bool told_of_fallback_ = false;
};

}  // namespace clsort
