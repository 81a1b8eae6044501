#include "sorts/sample/driver.hpp"

#include "sorts/sorts.hpp"

namespace clsort {

SampleDriver::SampleDriver(const BuildContext& context, SamplePlan plan)
    : Driver{context},
      plan_{std::move(plan)},
      finish_{context.ranking_kernel("sorts/sample/Finish.cl", plan_.finish_options, "finish", plan_.finish_group)} {
    scratch_ = plan_.scratch;
    if (plan_.merge_groups > 0) {
        merge_ = context.kernel("sorts/sample/Merge.cl", plan_.merge_options, "merge", plan_.merge_group);
    }
    if (plan_.levels.empty()) {
        return;
    }
    sample_ = context.ranking_kernel("sorts/sample/Sample.cl", plan_.sample_options, "sample", plan_.finish_group);
    count_ = context.kernel("sorts/sample/Count.cl", plan_.count_options, "count", plan_.split_group);
    place_ = context.kernel("sorts/sample/Place.cl", plan_.count_options, "place", plan_.split_group);
    split_ = context.ranking_kernel("sorts/sample/Split.cl", plan_.split_options, "split", plan_.split_group);
    if (plan_.survey.groups > 0) {
        survey_ = context.kernel("sorts/sample/Survey.cl", plan_.count_options, "survey", plan_.split_group);
        resplit_ = context.kernel("sorts/sample/Survey.cl", plan_.count_options, "resplit", plan_.split_group);
    }
}

void SampleDriver::run(Chain& chain, const DeviceData& data, const Regions& regions, const BoundsArgument& extent) {
    const Roles roles{request_, data, regions.at(plan_.second_keys, request_.type.bytes)};
    const DeviceData copy = entries_at(regions, plan_.copy, request_);
    const DeviceArray tables = regions.at(plan_.tables);
    // An operation that calls this one may give the input as the place for the result.
    const bool in_place =
        roles.input.keys.buffer == roles.output.keys.buffer && roles.input.keys.offset == roles.output.keys.offset;
    cl_mem tally = chain.tally();
    const DeviceData* in = &roles.input;
    for (const LevelPlan& each : plan_.levels) {
        auto [level, partitions, chunks] = each;
        level.direct = level.apart != 0 && request_.has_values() && !in_place ? 1 : 0;
        const DeviceData* out = level.index % 2 == 0 ? &copy : &roles.working;
        const cl_uint seed = sampling_seed();
        const cl_uint whole = level.index == 0 && !plan_.listed ? 1 : 0;
        chain.launch(sample_, {whole > 0 ? plan_.samplers : partitions, plan_.finish_group}, tables, level, *in, extent,
                     whole, flip(), seed);
        const Grid tiles{chunks * level.chunk_tiles, plan_.split_group};
        if (level.ends != 0) {
            const Grid few{plan_.survey.groups, plan_.split_group};
            chain.launch(survey_, few, tables, level, *in, flip(), ~seed, cl_ulong{plan_.survey.portion},
                         cl_ulong{plan_.survey.even});
            chain.launch(split_, tiles, tables, level, *in, *out, roles.output, flip(), tally);
            chain.launch(place_, {each.place_groups(), plan_.split_group}, tables, level);
            chain.launch(resplit_, few, tables, level, *in, *out, roles.output.keys, flip());
        } else {
            chain.launch(count_, {chunks, plan_.split_group}, tables, level, *in, flip());
            chain.launch(place_, {each.place_groups(), plan_.split_group}, tables, level);
            chain.launch(split_, tiles, tables, level, *in, *out, roles.output, flip(), tally);
        }
        // Each possible key has had a bucket of its own.
        if (level.direct != 0 && request_.type.bytes == 1 && level.step_fan > 0xFF) {
            return;
        }
        in = out;
    }
    chain.launch(finish_, {plan_.finish_groups, plan_.finish_group}, tables, plan_.tasks, plan_.whole, *in,
                 roles.output, copy, flip(), tally);
    if (plan_.merge_groups > 0) {
        chain.launch(merge_, {plan_.merge_groups, plan_.merge_group}, tables, plan_.tasks, plan_.merges, plan_.whole,
                     plan_.merge_blocks, copy, roles.output, flip());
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
                                       : level_trial_cases(problem, most, plan.survey.groups > 0);
        },
    .settings = settings_of<SampleTuning>,
};

}  // namespace clsort
