// Sort and argsort.
#include <array>

#include "base/parallel.hpp"
#include "jobs/common.hpp"
#include "jobs/plain_order.hpp"
#include "jobs/sort/host.hpp"
#include "model/rejection.hpp"
#include "sorts/sorts.hpp"

namespace clsort {

// NOLINTNEXTLINE(readability-redundant-declaration): as in table.cpp.
extern const Operation records_operation, local_indices_operation, lexsort_operation, by_order_operation,
    numpy_order_operation;

namespace {

void read_any_sort(const clsort_request& given, Request& request) {
    require_argument(given.top == 0 && !is_given(given.top_keys), "top and top_keys are for the operation CLSORT_TOP");
    request.apart = (given.flags & CLSORT_APART) != 0;
    require_argument(request.apart || (!is_given(given.out_keys) && !is_given(given.out_values)),
                     "a sort writes out_keys and out_values only with the flag CLSORT_APART");
}

void read_sort(const clsort_request& given, Request& request) {
    require_argument(given.value_size <= most_value_bytes && (given.value_size > 0 || !is_given(given.values)),
                     "the value_size is {}, and values have 1 to {} bytes", given.value_size, most_value_bytes);
    require_argument(given.key_stride == 0 || given.value_size == 0,
                     "records carry no values: for those, take an argsort and gather each array");
    read_any_sort(given, request);
    request.value_bytes = given.value_size;
}

void read_argsort(const clsort_request& given, Request& request) {
    request.job = job::Argsort{};
    read_index_size(given, false, request);
    read_any_sort(given, request);
}

Operands<Use> sort_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    const bool in_place = request.moves_keys() && !request.apart;
    const bool has_values = request.is_pairs() && !request.records.paired;
    uses.keys.written = in_place;
    if (request.is_argsort()) {
        uses.values = {"indices", request.count, request.value_bytes, false, true};
    } else if (has_values) {
        uses.values = {"values", request.count, request.value_bytes, true, in_place};
    }
    if (request.apart && request.has_records() && !request.is_argsort()) {
        uses.out_keys = {"sorted records", request.count, request.records.bytes, false, true};
    } else if (request.apart) {
        uses.out_keys = {"sorted keys", request.count, request.type.bytes, false, true};
    }
    if (request.apart && has_values) {
        uses.out_values = {"sorted values", request.count, request.value_bytes, false, true};
    }
    for (std::size_t i = 0; i < request.more_count(); ++i) {
        uses.more_keys[i].written = in_place;
    }
    if (request.apart) {
        add_further_outputs(request, uses);
    }
    return uses;
}

/// A single key still needs its index or its copy written, and offsets or a live count their test.
bool is_sorted_already(const Request& request) {
    return request.count == 0 ||
           (request.count == 1 && request.moves_keys() && request.is_plain() && !request.has_offsets());
}

void move_keys_plainly(const Request& request, const HostData& input, std::uint64_t from, HostData& result,
                       std::uint64_t to) {
    HostArray& keys = request.apart ? result.out_keys : result.keys;
    if (request.has_records() && !request.is_argsort()) {
        copy_element(input.keys, from, keys, to);
        return;
    }
    keys.set(to, plain_key(request, input, from));
    for (std::size_t array = 0; !request.has_records() && array < request.more_count(); ++array) {
        (request.apart ? result.more_out_keys : result.more_keys)[array].set(to, input.more_keys[array][from]);
    }
}

void sort_plainly(const Request& request, const HostData& input, HostData& result) {
    for_each_segment(request, input, [&](std::uint64_t /*segment*/, std::uint64_t begin, std::uint64_t end) {
        const std::vector<PlacedKey> order = plain_order(request, input, begin, end);
        parallel_ranges(order.size(), light_grain, [&](std::uint64_t first, std::uint64_t last) {
            for (std::uint64_t i = first; i < last; ++i) {
                const std::uint64_t index = order[i].index;
                if (request.moves_keys()) {
                    move_keys_plainly(request, input, index, result, begin + i);
                }
                if (request.is_pairs()) {
                    copy_element(input.values, index, request.apart ? result.out_values : result.values, begin + i);
                } else if (request.is_argsort()) {
                    result.values.set(begin + i, request.local_indices ? index - begin : index);
                }
            }
        });
    });
}

template <class Job>
void draw_sort(Dice& dice, bool wide, Request& request) {
    request.job = Job{};
    const bool has_values = request.is_argsort() || dice.one_in(2);
    request.value_bytes = has_values ? (wide ? 8 : 4) : 0;
    if (request.is_pairs() && dice.one_in(4)) {
        request.value_bytes = dice.pick(std::array{3U, 16U, 24U});
    }
    if (dice.one_in(request.is_argsort() ? 3 : 8)) {
        draw_more_keys(dice, request);
    }
    request.apart = dice.one_in(4);
}

constexpr std::array sort_adapters{&records_operation, &local_indices_operation, &by_order_operation,
                                   &lexsort_operation, &numpy_order_operation};
constexpr std::array sort_operations{&fused_operation,        &few_operation,
                                     &resident_operation,     &tally_operation,
                                     &sample_operation,       &segments_operation,
                                     &quick_cpu_operation,    &sample_cpu_operation,
                                     &segments_cpu_operation, &plain_radix_operation,
                                     &bitonic_operation,      &bitonic_scalar_operation,
                                     &odd_even_operation,     &odd_even_naive_operation,
                                     &odd_even_half_operation};

template <class Job>
constexpr JobKind sorting_job(std::string_view name, std::uint32_t flags, decltype(JobKind::read) read) {
    return {.name = name,
            .flags = flags | CLSORT_APART | CLSORT_NUMPY_ORDER,
            .takes_segments = true,
            .takes_more_keys = true,
            .takes_records = true,
            .read = read,
            .operands = sort_operands,
            .on_host = sort_on_host,
            .operations = sort_operations,
            .adapters = sort_adapters,
            .is_empty = is_sorted_already,
            .gives_sorted_order = [](const Request& request) { return !request.has_records(); },
            .reference = sort_plainly,
            .draw = draw_sort<Job>};
}

}  // namespace

extern const JobKind sort_job = sorting_job<job::Sort>("sort", 0, read_sort);
extern const JobKind argsort_job = sorting_job<job::Argsort>("argsort", CLSORT_LOCAL_INDICES, read_argsort);

}  // namespace clsort
