#include "bench/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"

namespace clsort {
namespace {

void add_ratios(Case& result) {
    const auto own =
        std::find_if(result.rows.begin(), result.rows.end(), [](const Row& row) { return row.family.empty(); });
    if (own == result.rows.end() || own->measurement.fault) {
        return;
    }
    for (Row& row : result.rows) {
        if (&row != &*own && !row.measurement.fault) {
            row.ratio = row.measurement.ms / own->measurement.ms;
        }
    }
}

Request request_for(const Sweep& sweep, const Mode& mode, KeyType type, std::uint64_t size) {
    Request request{type, size, sweep.descending, mode.job, mode.value_bytes, {}, mode.apart};
    if (request.is<job::Gather>()) {
        request.type = u32;
        request.job = job::Gather{size};
    }
    request.floats = sweep.numpy_order && request.type.is_float() ? FloatOrder::numpy : FloatOrder::total;
    request.more[0].type = mode.two_keys ? key_type_number(type) : 0;
    request.records.bytes = mode.record_bytes;
    return request;
}

/// Groups are found in sorted keys, and get just the room that they need.
HostData sorted_input(Request& request, const Distribution& distribution, std::uint64_t seed) {
    const Request sort{.type = request.type, .count = request.count, .floats = request.floats};
    HostArray keys = reference_sort(sort, generate(sort, distribution, seed)).keys;
    for (std::uint64_t i = 0; i < keys.size(); ++i) {
        std::get<job::Groups>(request.job).room += i == 0 || keys[i] != keys[i - 1] ? 1 : 0;
    }
    HostData input = generate(request, distributions.front(), seed);
    input.keys = std::move(keys);
    return input;
}

/// Gives the request its shape, too. Keys that would not fill a row are left out.
HostData make_input(Request& request, const Distribution& distribution, const Shape& shape, std::uint64_t seed) {
    request.segments.row_length = shape.row_length;
    request.live_bytes = shape.alive ? 8 : 0;
    if (shape.top) {
        const RecordLayout records = request.records;
        request = request.as(job::Top{*shape.top}, request.value_bytes == 8 ? 8 : index_bytes(request.count));
        request.records = records;
    }
    HostArray offsets;
    if (shape.segment_length && request.count > 0) {
        offsets = generate_offsets(request.count, *shape.segment_length, seed);
        request.segments = {0, offsets.size() - 1, offsets.element_bytes()};
    }
    request = request.shortened(request.count);
    HostData input =
        request.is<job::Groups>() ? sorted_input(request, distribution, seed) : generate(request, distribution, seed);
    input.offsets = std::move(offsets);
    if (shape.alive) {
        input.live_count.set(0, request.count * *shape.alive / 100);
    }
    return input;
}

}  // namespace

std::vector<std::pair<KeyType, const Distribution*>> Sweep::inputs() const {
    std::vector<std::pair<KeyType, const Distribution*>> all;
    for (std::size_t type = 0; type < std::max<std::size_t>(types.size(), 1); ++type) {
        for (const Distribution& distribution : distributions) {
            all.emplace_back(types.empty() ? distribution.usual_type : types[type], &distribution);
        }
    }
    return all;
}

std::vector<Case> run_sweep(const Sweep& sweep, const std::vector<Contender>& contenders,
                            const std::function<void(const Case&, const Contender&)>& before,
                            const std::function<void(const Case&)>& after) {
    std::vector<Case> cases;
    const auto run_case = [&](const Mode& mode, const Distribution& distribution, Request request, const Shape& shape) {
        const HostData input = make_input(request, distribution, shape, sweep.seed);
        const Checker checker{request, input, sweep_exact_limit};
        Case result{mode, request.type, distribution.name, request.count, {}, {}, shape.name, checker.exact()};
        for (const Contender& contender : contenders) {
            before(result, contender);
            try {
                result.rows.push_back(
                    {measure(contender, {request, input, sweep.host_to_host, sweep.profile, sweep.row_calls}, checker,
                             sweep.repeats),
                     contender.family,
                     {}});
            } catch (const Refusal& refusal) {
                result.refusals.push_back(contender.name + " skipped: " + refusal.what());
            }
        }
        add_ratios(result);
        after(result);
        cases.push_back(std::move(result));
    };
    for (const Mode& mode : sweep.modes) {
        for (const auto& [type, distribution] : sweep.inputs()) {
            for (const std::uint64_t size : sweep.sizes) {
                for (const Shape& shape : sweep.shapes) {
                    run_case(mode, *distribution, request_for(sweep, mode, type, size), shape);
                }
            }
        }
    }
    return cases;
}

std::vector<Comparison> compare(const std::vector<Case>& cases) {
    std::map<std::string, std::vector<double>> ratios;
    for (const Case& each : cases) {
        std::map<std::string, double> fastest;
        for (const Row& row : each.rows) {
            if (row.ratio && !row.family.empty()) {
                double& best = fastest.try_emplace(row.family, *row.ratio).first->second;
                best = std::min(best, *row.ratio);
            }
        }
        for (const auto& [family, ratio] : fastest) {
            ratios[family].push_back(ratio);
        }
    }
    std::vector<Comparison> comparisons;
    for (const auto& [family, all] : ratios) {
        double logs = 0;
        for (const double ratio : all) {
            logs += std::log(ratio);
        }
        const auto [least, greatest] = std::minmax_element(all.begin(), all.end());
        comparisons.push_back(
            {family, all.size(), std::exp(logs / static_cast<double>(all.size())), *least, *greatest});
    }
    return comparisons;
}

}  // namespace clsort
