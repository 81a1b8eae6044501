// The running sums of the keys.
#include <array>
#include <bit>

#include "jobs/common.hpp"
#include "jobs/scan/scan.hpp"
#include "jobs/sums.hpp"
#include "model/rejection.hpp"

namespace clsort {
namespace {

void read_scan(const clsort_request& given, Request& request) {
    require_argument(request.type.bytes >= 4, "a scan adds numbers of 4 or 8 bytes, not {}", request.type.name);
    require_argument(given.value_size == 0 && given.top == 0, "a scan takes no values and no top");
    request.job = job::Scan{(given.flags & CLSORT_INCLUSIVE) != 0};
    request.apart = (given.flags & CLSORT_APART) != 0;
}

Operands<Use> scan_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    uses.keys.name = "numbers";
    uses.keys.written = !request.apart;
    if (request.apart) {
        uses.out_keys = {"sums", request.count, request.type.bytes, false, true};
    }
    uses.total = {"bytes of the total", 1, request.type.bytes, false, true, false, true};
    return uses;
}

void scan_plainly(const Request& request, const HostData& input, HostData& result) {
    const KeyType type = request.type;
    // The sums of the aligned blocks that make up the keys so far, from the largest on.
    std::vector<std::uint64_t> blocks;
    std::uint64_t sum = 0;
    for (std::uint64_t i = 0; i < request.count; ++i) {
        const std::uint64_t earlier = std::exchange(sum, sum_plainly(type, input.keys, i, i + 1));
        for (int joins = std::countr_one(i); joins > 0; --joins) {
            sum = add_plainly(type, blocks.back(), sum);
            blocks.pop_back();
        }
        blocks.push_back(sum);
        for (std::size_t block = blocks.size() - 1; block > 0; --block) {
            sum = add_plainly(type, blocks[block - 1], sum);
        }
        (request.apart ? result.out_keys : result.keys).set(i, request.own<job::Scan>().inclusive ? sum : earlier);
    }
    result.total.set(0, sum);
}

/// Devices may flush subnormals, and one NaN would hide all that follows it.
void fit_scan(const Request& request, HostData& data) {
    if (request.type.is_float()) {
        draw_numbers(request.type, data.keys);
    }
}

void draw_scan(Dice& dice, bool /*wide*/, Request& request) {
    request.type = request.type.bytes < 4 ? u32 : request.type;
    request.job = job::Scan{dice.one_in(2)};
    request.apart = dice.one_in(2);
}

constexpr std::array scan_operations{&scan_at_once_operation, &one_pass_scan_operation, &scan_operation};

constexpr std::array<Request, 3> scan_examples{{
    {.type = u32, .job = job::Scan{}},
    {.type = i64, .job = job::Scan{true}, .apart = true},
    {.type = f32, .job = job::Scan{}, .apart = true},
}};

}  // namespace

extern const JobKind scan_job{
    .name = "scan",
    .flags = CLSORT_APART | CLSORT_INCLUSIVE,
    .takes_direction = false,
    .total = &clsort_request::total,
    .read = read_scan,
    .operands = scan_operands,
    .on_host = scan_on_host,
    .operations = scan_operations,
    .reference = scan_plainly,
    .fit_input = fit_scan,
    .draw = draw_scan,
    .examples = scan_examples,
};

}  // namespace clsort
