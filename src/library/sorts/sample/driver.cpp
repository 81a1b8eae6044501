#include "sorts/sample/driver.hpp"

#include "sorts/sorts.hpp"

namespace clsort {

SampleDriver::SampleDriver(const BuildContext& context, SamplePlan plan)
    : Driver{context},
      plan_{std::move(plan)},
      finish_{context.ranking_kernel("sorts/sample/Finish.cl", plan_.finish_options, "finish", plan_.finish_group)} {
    scratch_ = plan_.scratch;
    if (plan_.pieces > 1) {
        merge_ = context.kernel("sorts/sample/Merge.cl", plan_.merge_options, "merge", plan_.merge_group);
    }
    if (plan_.levels.empty()) {
        return;
    }
    if (!plan_.listed) {
        draw_ = context.kernel("sorts/sample/Sample.cl", plan_.sample_options, "draw", plan_.sample_group);
    }
    sample_ = context.kernel("sorts/sample/Sample.cl", plan_.sample_options, "sample", plan_.sample_group);
    list_ = context.kernel("sorts/sample/List.cl", plan_.list_options, "list", plan_.sample_group);
    const auto carve = [&](bool gathers) {
        return context.ranking_kernel("sorts/sample/Carve.cl", plan_.carve_options.with({{"-DGATHERS", gathers}}),
                                      "carve", plan_.carve.group);
    };
    carve_ = carve(false);
    if (plan_.levels.size() > 1) {
        carve_runs_ = carve(true);
    }
}

void SampleDriver::run(Chain& chain, const DeviceData& data, const Regions& regions, const BoundsArgument& extent) {
    const Roles roles{request_, data, regions.at(plan_.second_keys, request_.type.bytes)};
    const DeviceData copy = entries_at(regions, plan_.copy, request_);
    const DeviceArray tables = regions.at(plan_.tables);
    const unsigned group = plan_.sample_group;
    const DeviceData* in = &roles.input;
    for (const LevelPlan& each : plan_.levels) {
        const SampleLevel& level = each.level;
        if (level.draws > 0) {
            chain.launch(draw_, {level.draws / group, group}, tables, level, in->keys, extent, flip(), sampling_seed());
        }
        chain.launch(sample_, {each.sample_groups, group}, tables, level, in->keys, flip(), sampling_seed());
        chain.launch(level.index == 0 ? carve_ : carve_runs_, {level.rows, plan_.carve.group}, tables, level, *in,
                     roles.working, copy, request_.moves_keys(), flip(), chain.tally());
        chain.launch(list_, {each.list_groups, group}, tables, level,
                     request_.has_records() ? DeviceArray{} : roles.output.keys, flip());
        in = level.in_scratch != 0 ? &copy : &roles.working;
    }
    const auto count = static_cast<cl_uint>(plan_.pieces > 0 ? request_.count : 0);
    const auto full = static_cast<cl_uint>(ceil_div(count, std::max(plan_.pieces, 1U)));
    chain.launch(finish_, {plan_.finish_groups, plan_.finish_group}, tables, plan_.tasks, count, full, *in,
                 plan_.pieces > 1 ? copy : roles.output, flip(), chain.tally());
    if (plan_.pieces > 1) {
        chain.launch(merge_, {ceil_div(request_.count, plan_.merge_group), plan_.merge_group}, count, full, copy,
                     roles.output, flip());
    }
}

const Operation sample_operation{
    .name = "sample",
    .kernels = Kernels::groups,
    .build = build_driver<SampleDriver>,
    .takes = is_one_range,
    .limits = "one range",
    .trial_cases =
        [](const Problem& problem, std::uint64_t most) {
            const SamplePlan plan = plan_sample(problem);
            return plan.levels.empty() ? one_trial_case(problem, most)
                                       : level_trial_cases(problem, most, plan.levels.size() > 1);
        },
    .settings = settings_of<SampleTuning>,
};

}  // namespace clsort
