// An argsort by several keys. Neighbouring keys are packed into words of up to 64 bits, and each word gets one stable
// sort, from the least significant on.
#include <fmt/format.h>

#include <array>
#include <vector>

#include "jobs/sort/operations.hpp"
#include "ops/sharing.hpp"

namespace clsort {

namespace {

/// What kernels/jobs/sort/Pack.cl is told of the arrays in one word: a byte for each, and a lane of a vector.
struct Fields {
    std::uint64_t widths = 0;
    std::uint64_t mantissas = 0;
    std::array<cl_ulong, 8> flips{};
};
static_assert(most_more_keys + 1 == 8);

struct LexsortPlan {
    explicit LexsortPlan(const Problem& problem) {
        const Request& request = problem.request;
        unsigned bits = 64;
        for (std::size_t field = request.more_count() + 1; field-- > 0;) {
            const KeyType type = field > 0 ? request.more[field - 1].key_type() : request.type;
            const bool descending = field > 0 ? request.more[field - 1].descending : request.descending;
            if (bits + type.bits() > 64) {
                sorts.push_back(sorts.empty() ? request.as_argsort(request.value_bytes)
                                              : request.as_pairs(request.value_bytes));
                sorts.back().descending = false;
                sorts.back().floats = FloatOrder::total;
                words.emplace_back();
                bits = 0;
            }
            bits += type.bits();
            sorts.back().type = bits > 32 ? u64 : u32;
            words.back().widths |= std::uint64_t{type.bits()} << 8 * field;
            words.back().mantissas |= std::uint64_t{type.mantissa_bits} << 8 * field;
            words.back().flips[field] = KeyOrder{type, descending}.flip();
        }
        span = SpanFinder::take(scratch, request);
        packed = scratch.take(request.count * (sorts.size() > 1 ? sizeof(cl_ulong) : sorts.front().type.bytes));
        for (const Request& sort : sorts) {
            scratch.nest(scratch_for(problem.with(sort)));
        }
    }

    std::vector<Request> sorts;
    std::vector<Fields> words;
    Scratch scratch;
    Scratch::Region span, packed;
};

class LexsortDriver final : public Driver {
public:
    explicit LexsortDriver(const BuildContext& context)
        : request_{context.problem.request}, plan_{context.problem}, span_{context} {
        for (const Request& sort : plan_.sorts) {
            const Sharing sharing{context.problem.with(sort)};
            grid_ = sharing.over(sort.count);
            const Fields& fields = plan_.words[packs_.size()];
            packs_.push_back(
                sharing.kernel(context, "jobs/sort/Pack.cl", "pack",
                               fmt::format(" -DWIDTHS={:#x} -DMANTISSAS={:#x}", fields.widths, fields.mantissas)));
            sorts_.push_back(make_driver(context.with(sort)));
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const SpanArgument span = span_.find(chain, data, regions.at(plan_.span), arena);
        const auto fields = std::tuple_cat(std::tuple{data.keys}, data.more_keys);
        for (std::size_t word = 0; word < sorts_.size(); ++word) {
            DeviceData inner = data;
            inner.keys = regions.at(plan_.packed, plan_.sorts[word].type.bytes);
            chain.launch(packs_[word], grid_, span, plan_.words[word].flips, fields,
                         word > 0 ? data.values : DeviceArray{}, inner.keys,
                         cl_uint{request_.floats != FloatOrder::total ? 1U : 0U});
            sorts_[word]->enqueue(chain, inner, arena);
        }
    }

private:
    Request request_;
    LexsortPlan plan_;
    SpanFinder span_;
    Grid grid_{};
    std::vector<cl::Kernel> packs_;
    std::vector<std::unique_ptr<Driver>> sorts_;
};

}  // namespace

const Operation lexsort_operation{
    .takes = [](const Problem& problem) { return problem.request.more_count() > 0; },
    .scratch = [](const Problem& problem) { return LexsortPlan{problem}.scratch; },
    .build = build_driver<LexsortDriver>,
    .trial_cases = [](const Problem& problem,
                      std::uint64_t most) { return trial_cases_around(problem, LexsortPlan{problem}.sorts, most); },
};

}  // namespace clsort
