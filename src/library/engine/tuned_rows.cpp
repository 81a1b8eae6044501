#include "engine/tuned_rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "jobs/job.hpp"
#include "runtime/builds/program_cache.hpp"

namespace clsort {
namespace {

std::string key_of_rows(const DeviceFacts& facts) {
    return fmt::format("tuned rows\n{}\n{}\n{}\n{}\n{}\n{}", CLSORT_VERSION, facts.platform, facts.name, facts.version,
                       facts.driver, facts.compute_units);
}

}  // namespace

DeviceFacts with_tuned_rows(DeviceFacts facts) {
    const ProgramCache::Binary kept = ProgramCache::of_user().find(key_of_rows(facts));
    const std::vector<std::string> rows = split(std::string{kept.begin(), kept.end()}, "\n");
    try {
        std::ranges::for_each(rows, check_settings);
        if (rows.size() == facts.tuned_rows.size()) {
            std::ranges::copy(rows, facts.tuned_rows.begin());
        }
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the usual rows serve as well.
    }
    return facts;
}

bool keep_tuned_rows(const DeviceFacts& facts) {
    const std::string text = fmt::format("{}", fmt::join(facts.tuned_rows, "\n"));
    const ProgramCache::Binary rows{text.begin(), text.end()};
    const ProgramCache cache = ProgramCache::of_user();
    cache.store(key_of_rows(facts), rows);
    return cache.find(key_of_rows(facts)) == rows;
}

}  // namespace clsort
