#include "engine/method.hpp"

#include "base/text.hpp"
#include "jobs/job.hpp"

namespace clsort {

const std::vector<AlgorithmName>& algorithm_names() {
    static const std::vector<AlgorithmName> all = [] {
        std::vector<AlgorithmName> names;
        std::ranges::transform(algorithms, std::back_inserter(names), [](const AlgorithmInfo& each) {
            return AlgorithmName{each.name, each.id};
        });
        for (const JobKind* job : jobs()) {
            for (const Operation* operation : job->operations) {
                if (std::ranges::find(names, operation->name, &AlgorithmName::name) == names.end()) {
                    names.push_back({operation->name, Algorithm::automatic});
                }
            }
        }
        return names;
    }();
    return all;
}

void Method::choose(std::string_view name) {
    const AlgorithmName& found = find_named(algorithm_names(), name, "algorithm");
    algorithm = found.algorithm;
    operation = found.name == info(algorithm).name ? "" : found.name;
}

}  // namespace clsort
