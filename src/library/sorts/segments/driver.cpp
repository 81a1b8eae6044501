// Runs the segmented sort for GPUs. The launches do not grow with the number of segments.
#include "sorts/sample/driver.hpp"

#include "sorts/segments/plan.hpp"
#include "sorts/sorts.hpp"

namespace clsort {
namespace {

class SegmentDriver final : public Driver {
public:
    explicit SegmentDriver(const BuildContext& context) : Driver{context}, plan_{plan_segments(context.problem)} {
        scratch_ = plan_.scratch;
        const auto kernel = [&](const char* file, const char* name) {
            return context.kernel(file, plan_.options, name, plan_.group);
        };
        if (request_.has_offsets()) {
            clear_census_ = kernel("sorts/segments/Classify.cl", "clear_census");
            classify_ = kernel("sorts/segments/Classify.cl", "classify");
        }
        if (plan_.short_groups > 0) {
            sort_short_ = kernel("sorts/segments/Short.cl", "sort_short");
        }
        for (const SegmentTier& tier : plan_.tiers) {
            hand_over_ = kernel("sorts/segments/Classify.cl", "hand_over");
            tiers_.emplace_back(context, tier.sample);
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Roles roles{request_, data};
        const DeviceArray lists = arena.take(scratch_).at(plan_.lists);
        const auto grid = [&](std::uint64_t items) { return Grid{ceil_div(items, plan_.group), plan_.group}; };
        if (request_.has_offsets()) {
            chain.launch(clear_census_, grid(1), lists);
            chain.launch(classify_, grid(request_.segment_count()), lists, plan_.classes, bounds(data, arena));
        }
        if (plan_.short_groups > 0) {
            chain.launch(sort_short_, {plan_.short_groups, plan_.group}, lists, plan_.classes, plan_.row_class,
                         bounds(data, arena), roles.input, roles.output, flip());
        }
        for (std::size_t i = 0; i < tiers_.size(); ++i) {
            const auto& [which, most_segments, sample] = plan_.tiers[i];
            const Regions regions = Arena{arena}.take(sample.scratch);
            const bool as_tasks = sample.levels.empty();
            chain.launch(hand_over_, grid(most_segments), lists, plan_.classes.lists[which], plan_.row_class, which,
                         bounds(data, arena), regions.at(sample.tables),
                         as_tasks ? sample.tasks : sample.levels.front().level.partitions, as_tasks);
            tiers_[i].run(chain, data, regions, bounds(data, arena));
        }
    }

private:
    SegmentPlan plan_;
    cl::Kernel clear_census_, classify_, sort_short_, hand_over_;
    std::vector<SampleDriver> tiers_;
};

}  // namespace

const Operation segments_operation{
    .name = "segments",
    .kernels = Kernels::groups,
    .build = build_driver<SegmentDriver>,
    .takes = is_in_segments,
    .limits = "several rows, or offsets",
    .trial_cases = [](const Problem& problem, std::uint64_t most) { return level_trial_cases(problem, most, true); },
    .settings = settings_of<SegmentTuning>,
};

}  // namespace clsort
