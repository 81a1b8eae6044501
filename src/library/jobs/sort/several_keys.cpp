// An argsort by several keys. Neighbouring keys are packed into words of up to 64 bits, and each word gets one stable
// sort, from the least significant on.
#include <array>
#include <vector>

#include "jobs/job.hpp"
#include "ops/sharing.hpp"

namespace clsort {

namespace {

/// One word. kernels/jobs/sort/Pack.cl is told of the arrays in it by a byte for each, and a lane of a vector.
struct PackedWord {
    KeyType type = u32;
    std::uint64_t widths = 0;
    std::uint64_t mantissas = 0;
    std::array<cl_ulong, 8> flips{};
    cl::Kernel pack;
    std::unique_ptr<Driver> sort;
};
static_assert(most_more_keys + 1 == 8);

std::vector<PackedWord> words_of(const Request& request) {
    std::vector<PackedWord> words;
    unsigned bits = 64;
    for (std::size_t field = request.more_count() + 1; field-- > 0;) {
        const KeyType type = field > 0 ? request.more[field - 1].key_type() : request.type;
        const bool descending = field > 0 ? request.more[field - 1].descending : request.descending;
        if (bits + type.bits() > 64) {
            words.emplace_back();
            bits = 0;
        }
        bits += type.bits();
        words.back().type = bits > 32 ? u64 : u32;
        words.back().widths |= std::uint64_t{type.bits()} << 8 * field;
        words.back().mantissas |= std::uint64_t{type.mantissa_bits} << 8 * field;
        words.back().flips[field] = KeyOrder{type, descending}.flip();
    }
    return words;
}

class LexsortDriver final : public Driver {
public:
    explicit LexsortDriver(const BuildContext& context) : Driver{context}, span_{context, scratch_} {
        for (PackedWord& word : words_) {
            Request sort = &word == words_.data() ? request_.as_argsort(request_.value_bytes)
                                                  : request_.as_pairs(request_.value_bytes);
            sort.type = word.type;
            sort.descending = false;
            sort.floats = FloatOrder::total;
            const Sharing sharing{context.problem.with(sort)};
            grid_ = sharing.over(sort.count);
            word.pack = sharing.kernel(context, "jobs/sort/Pack.cl", "pack",
                                       {{"-DWIDTHS", word.widths}, {"-DMANTISSAS", word.mantissas}});
            word.sort = make_inner_driver(context, sort, scratch_);
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(scratch_);
        const SpanArgument span = span_.find(chain, data, regions, arena);
        const auto fields = std::tuple_cat(std::tuple{data.keys}, data.more_keys);
        for (PackedWord& word : words_) {
            DeviceData inner = data;
            inner.keys = regions.at(packed_, word.type.bytes);
            chain.launch(word.pack, grid_, span, word.flips, fields,
                         &word == words_.data() ? DeviceArray{} : data.values, inner.keys,
                         request_.floats != FloatOrder::total);
            word.sort->enqueue(chain, inner, arena);
        }
    }

private:
    SpanFinder span_;
    std::vector<PackedWord> words_ = words_of(request_);
    Scratch::Region packed_ =
        scratch_.take(request_.count * (words_.size() > 1 ? sizeof(cl_ulong) : words_.front().type.bytes));
    Grid grid_{};
};

}  // namespace

extern const Operation lexsort_operation{
    .name = "several-keys",
    .kernels = Kernels::both,
    .build = build_driver<LexsortDriver>,
    .takes = [](const Problem& problem) { return problem.request.more_count() > 0; },
    .trial_cases = brief_trial_case,
};

}  // namespace clsort
