// The sum, the least, the greatest or the number of the values of each run of equal keys.
#include <array>

#include "jobs/common.hpp"
#include "jobs/groups/runs.hpp"
#include "jobs/plain_order.hpp"
#include "jobs/reduce/host.hpp"
#include "jobs/reduce/reduce.hpp"
#include "jobs/sums.hpp"
#include "model/rejection.hpp"

namespace clsort {
namespace {

void read_reduce(const clsort_request& given, Request& request) {
    request.job = job::Reduce{read_runs(given, request), given.value_type, given.reduction, given.group_count_size};
    require_argument(given.reduction <= CLSORT_COUNT, "the reduction {} is none of CLSORT_SUM to CLSORT_COUNT",
                     given.reduction);
    require_argument(given.value_type >= CLSORT_I32 && given.value_type <= CLSORT_F64,
                     "the value_type is {}, and a reduction takes CLSORT_I32 to CLSORT_F64", given.value_type);
    require_argument(given.group_count_size == 4 || given.group_count_size == 8,
                     "the group_count_size is {}, and a count has 4 or 8 bytes", given.group_count_size);
    request.value_bytes = given.value_size;
    const KeyType type = value_type_of(request);
    require_argument(given.value_size == type.bytes, "the value_size is {}, and {} has {} bytes", given.value_size,
                     type.name, type.bytes);
    require_argument(given.reduction != CLSORT_COUNT || (!type.is_float() && (type != i32 || given.count < i32.sign())),
                     "{} cannot count {} keys", type.name, given.count);
}

Operands<Use> reduce_operands(const Request& request) {
    Operands<Use> uses = runs_operands(request, request.own<job::Reduce>().total_bytes);
    if (request.own<job::Reduce>().reduction != CLSORT_COUNT) {
        uses.values = {"values", request.count, request.value_bytes, true};
    }
    uses.out_values = {"results", request.own<job::Reduce>().room, request.value_bytes, false, true, true};
    return uses;
}

std::uint64_t extreme_plainly(const Request& request, const HostArray& values, std::uint64_t begin, std::uint64_t end) {
    const KeyType type = value_type_of(request);
    const auto place = [&](std::uint64_t value) {
        return plain_place(type, request.own<job::Reduce>().reduction == CLSORT_MAX, FloatOrder::total, value);
    };
    std::uint64_t best = values[begin];
    for (std::uint64_t i = begin; i < end; ++i) {
        if (type.is_float() && is_nan(float_value(type, values[i]))) {
            return type.standard_form(values[i]);
        }
        best = place(values[i]) < place(best) ? values[i] : best;
    }
    return best;
}

void reduce_plainly(const Request& request, const HostData& input, HostData& result) {
    const std::vector<std::uint64_t> edges = runs_plainly(request, input, result);
    for (std::uint64_t run = 0; run < std::min<std::uint64_t>(edges.size() - 1, request.own<job::Reduce>().room);
         ++run) {
        const std::uint64_t begin = edges[run];
        const std::uint64_t end = edges[run + 1];
        if (request.own<job::Reduce>().reduction == CLSORT_SUM) {
            result.out_values.set(run, sum_plainly(value_type_of(request), input.values, begin, end));
        } else {
            result.out_values.set(run, request.own<job::Reduce>().reduction == CLSORT_COUNT
                                           ? end - begin
                                           : extreme_plainly(request, input.values, begin, end));
        }
    }
}

void fit_reduce(const Request& request, HostData& data) {
    put_keys_in_order(request, data);
    draw_numbers(value_type_of(request), data.values);
}

void draw_reduce(Dice& dice, bool wide, Request& request) {
    const std::uint16_t reduction =
        dice.pick(std::array<std::uint16_t, 5>{CLSORT_SUM, CLSORT_SUM, CLSORT_MIN, CLSORT_MAX, CLSORT_COUNT});
    const KeyType type = reduction == CLSORT_COUNT ? dice.pick(std::array{u32, i64})
                                                   : dice.pick(std::array{i32, u32, f32, i64, u64, f64});
    request.job =
        job::Reduce{request.count, key_type_number(type), reduction, static_cast<std::uint16_t>(wide ? 8 : 4)};
    request.value_bytes = type.bytes;
    if (dice.one_in(5)) {
        draw_more_keys(dice, request);
    }
}

constexpr Request reduce_example(std::uint8_t reduction, KeyType values, MoreKeys more = {}) {
    return {
        .job = job::Reduce{400000, key_type_number(values), reduction}, .value_bytes = values.bytes, .more = {more}};
}

constexpr std::array reduce_operations{&reduce_at_once_operation, &reduce_operation};
constexpr std::array reduce_examples{reduce_example(CLSORT_SUM, f32), reduce_example(CLSORT_MIN, f64),
                                     reduce_example(CLSORT_MAX, i32), reduce_example(CLSORT_COUNT, i64, {CLSORT_U8})};

}  // namespace

extern const JobKind reduce_job{
    .name = "reduce by key",
    .flags = CLSORT_NUMPY_ORDER,
    .takes_more_keys = true,
    .read = read_reduce,
    .operands = reduce_operands,
    .check_outcome = check_runs_fitted,
    .may_be_faulty = may_lack_room,
    .on_host =
        [](const Request& request, const HostPointers& data) {
            reduce_on_host(request, data, {request, data});
        },
    .operations = reduce_operations,
    .reference = reduce_plainly,
    .fit_input = fit_reduce,
    .draw = draw_reduce,
    .examples = reduce_examples,
};

}  // namespace clsort
