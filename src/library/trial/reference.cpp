#include "trial/reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <tuple>
#include <vector>

#include "base/parallel.hpp"
#include "os/system.hpp"
#include "trial/standing.hpp"

namespace clsort {
namespace {

/// A stable sort of one part a core, then merges.
template <class T, class Less>
void sort_in_parts(std::vector<T>& items, Less less) {
    const unsigned parts = items.size() > light_grain ? std::bit_floor(os::usable_cores()) : 1;
    const auto edge = [&](unsigned part) {
        return items.begin() + static_cast<std::ptrdiff_t>(items.size() * part / parts);
    };
    parallel_tasks(parts, [&](unsigned part) { std::stable_sort(edge(part), edge(part + 1), less); });
    for (unsigned width = 1; width < parts; width *= 2) {
        parallel_tasks(parts / width / 2, [&](unsigned pair) {
            std::inplace_merge(edge(2 * pair * width), edge((2 * pair + 1) * width), edge((2 * pair + 2) * width),
                               less);
        });
    }
}

struct Entry {
    std::uint64_t standing;
    std::uint64_t index;
};

void copy_element(const HostArray& from, std::uint64_t source, HostArray& to, std::uint64_t target) {
    std::memcpy(to.data() + target * to.element_bytes(), from.data() + source * to.element_bytes(), to.element_bytes());
}

/// One job, whose count is known.
class Reference {
public:
    Reference(const Request& request, const HostData& input, HostData& result)
        : request_{request}, input_{input}, result_{result} {}

    void work() {
        if (request_.payload == Payload::groups) {
            find_groups();
        } else if (request_.payload == Payload::gather) {
            for (std::uint64_t i = 0; i < request_.count; ++i) {
                copy_element(input_.values, input_.keys[i], result_.out_values, i);
            }
        } else {
            parallel_ranges(request_.segment_count(), 8, [&](std::uint64_t first, std::uint64_t last) {
                for (std::uint64_t segment = first; segment < last; ++segment) {
                    work_on(segment);
                }
            });
        }
    }

private:
    [[nodiscard]] Entry entry(std::uint64_t index) const {
        return {standing(request_.type, request_.descending, request_.floats, input_.keys[index]), index};
    }

    /// One stable sort for each array of keys, from the last to the first.
    [[nodiscard]] std::vector<Entry> sorted_entries(std::uint64_t begin, std::uint64_t end) const {
        std::vector<Entry> entries(end - begin);
        for (std::uint64_t i = 0; i < entries.size(); ++i) {
            entries[i].index = begin + i;
        }
        for (std::size_t field = request_.more_count() + 1; field-- > 0;) {
            for (Entry& each : entries) {
                const MoreKeys more = field > 0 ? request_.more[field - 1] : MoreKeys{};
                each.standing = field > 0 ? standing(more.key_type(), more.descending, request_.floats,
                                                     input_.more_keys[field - 1][each.index])
                                          : entry(each.index).standing;
            }
            sort_in_parts(entries, [](const Entry& a, const Entry& b) { return a.standing < b.standing; });
        }
        return entries;
    }

    /// The first entries of the stable order, by a heap that holds the best so far.
    [[nodiscard]] std::vector<Entry> top_entries(std::uint64_t begin, std::uint64_t end) const {
        const auto less = [](const Entry& a, const Entry& b) {
            return std::tie(a.standing, a.index) < std::tie(b.standing, b.index);
        };
        std::vector<Entry> heap;
        for (std::uint64_t index = begin; request_.top > 0 && index < end; ++index) {
            const Entry next = entry(index);
            if (heap.size() == request_.top) {
                if (!less(next, heap.front())) {
                    continue;
                }
                std::pop_heap(heap.begin(), heap.end(), less);
                heap.pop_back();
            }
            heap.push_back(next);
            std::push_heap(heap.begin(), heap.end(), less);
        }
        std::sort_heap(heap.begin(), heap.end(), less);
        return heap;
    }

    void work_on(std::uint64_t segment) {
        const std::uint64_t begin = segment_begin(request_, input_.offsets.data(), segment);
        const std::uint64_t end = segment_begin(request_, input_.offsets.data(), segment + 1);
        const bool top = request_.payload == Payload::top;
        const std::vector<Entry> entries = top ? top_entries(begin, end) : sorted_entries(begin, end);
        if (request_.payload == Payload::ranks) {
            read_ranks(entries, segment * request_.top);
            return;
        }
        const std::uint64_t start = top ? segment * request_.top : begin;
        parallel_ranges(entries.size(), light_grain, [&](std::uint64_t first, std::uint64_t last) {
            for (std::uint64_t i = first; i < last; ++i) {
                const std::uint64_t index = entries[i].index;
                if (top || request_.moves_keys()) {
                    (top || request_.apart ? result_.out_keys : result_.keys).set(start + i, input_.keys[index]);
                }
                if (request_.payload == Payload::values) {
                    copy_element(input_.values, index, request_.apart ? result_.out_values : result_.values, start + i);
                } else if (request_.payload != Payload::none) {
                    result_.values.set(start + i, request_.local_indices ? index - begin : index);
                }
            }
        });
    }

    void read_ranks(const std::vector<Entry>& entries, std::uint64_t start) {
        for (std::uint64_t i = 0; i < request_.top; ++i) {
            const double place =
                std::floor(std::bit_cast<double>(input_.ranks[i]) * (static_cast<double>(entries.size()) - 1));
            const std::uint64_t rank =
                request_.quantiles ? static_cast<std::uint64_t>(std::max(place, 0.0)) : input_.ranks[i];
            if (rank < entries.size()) {
                const std::uint64_t key = input_.keys[entries[rank].index];
                const bool tied = request_.type.is_float() && request_.floats != FloatOrder::total;
                result_.out_keys.set(start + i, tied ? request_.type.standard_form(key) : key);
            }
        }
    }

    void find_groups() {
        std::vector<std::uint64_t> starts;
        for (std::uint64_t i = 0; i < request_.count; ++i) {
            if (i == 0 || entry(i).standing != entry(i - 1).standing) {
                starts.push_back(i);
            }
        }
        result_.group_count.set(0, starts.size());
        for (std::uint64_t group = 0; group <= request_.top; ++group) {
            result_.values.set(group, group < starts.size() ? starts[group] : request_.count);
            if (group < starts.size() && group < request_.top) {
                result_.out_keys.set(group, input_.keys[starts[group]]);
            }
        }
    }

    const Request& request_;
    const HostData& input_;
    HostData& result_;
};

}  // namespace

HostData reference_sort(const Request& request, const HostData& input) {
    HostData result = clone(input);
    Reference{with_known_count(request, input.live_count.data()), input, result}.work();
    return result;
}

}  // namespace clsort
