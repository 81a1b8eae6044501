#include "runtime/events/ledger.hpp"

#include <algorithm>
#include <list>
#include <utility>

namespace clsort {
namespace {

/// Never destroyed, because no call of OpenCL is safe while a process exits.
struct AllLedgers {
    std::mutex mutex;
    std::list<std::shared_ptr<Ledger>> held, orphaned;
};

AllLedgers& all_ledgers() {
    static auto* const all = new AllLedgers;
    return *all;
}

/// These two take a query that fails for a no, and so can be asked again.
bool has_ended(const cl::Event& event) noexcept {
    cl_int status = CL_QUEUED;
    clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status <= CL_COMPLETE;
}

bool is_ours_alone(const cl::Event& event) noexcept {
    cl_uint references = 0;
    clGetEventInfo(event(), CL_EVENT_REFERENCE_COUNT, sizeof references, &references, nullptr);
    return references == 1;
}

std::shared_ptr<Mishap> own_mishap(const Outcome& job) {
    const auto described = [&](clsort_status status, std::string_view what) {
        return std::make_shared<Mishap>(Mishap{status, fmt::format("the sorter's job {} ({}, with a count of {}) {}",
                                                                   job.number, job.name, job.count, what)});
    };
    if (job.not_run) {
        return described(CLSORT_DEVICE_FAILURE, "did not run, because an event of its wait list or a launch failed");
    }
    // The first two bring others in their wake.
    for (const auto& [word, what] :
         {std::pair{device::BAD_COUNT, "was skipped, because its live count is not from 0 to that, or not whole rows"},
          {device::BAD_OFFSETS, "was skipped, because its offsets fall, or are not from 0 to the count"},
          {device::BAD_RANK, "found that a rank or a quantile is out of range"},
          {device::BAD_INDEX, "found that an index is out of range"},
          {device::TOO_MANY_GROUPS, "found more groups than there is room for"}}) {
        if (job.note && job.note->words[word] == job.number) {
            return described(CLSORT_BAD_OFFSETS, what);
        }
    }
    return nullptr;
}

/// Throws these as one error, if there are any.
void tell(const std::vector<std::shared_ptr<Mishap>>& mishaps, std::string_view opening) {
    constexpr std::size_t most_named = 4;
    clsort_status status = CLSORT_OK;
    std::string text;
    for (std::size_t i = 0; i < mishaps.size(); ++i) {
        mishaps[i]->told = true;
        status = std::max(status, mishaps[i]->status);
        text += i < most_named ? fmt::format("{}{}", i > 0 ? "; and " : "", mishaps[i]->text) : "";
    }
    if (!mishaps.empty()) {
        throw Rejection{status, "{}{}{}", opening, text, mishaps.size() > most_named ? "; and so did later ones" : ""};
    }
}

}  // namespace

Ledger::Holder::Holder() : ledger_{std::make_shared<Ledger>()} {
    const std::lock_guard lock{all_ledgers().mutex};
    all_ledgers().held.push_back(ledger_);
}

Ledger::Holder::~Holder() {
    {
        AllLedgers& all = all_ledgers();
        const std::lock_guard lock{all.mutex};
        all.orphaned.splice(all.orphaned.end(), all.held, std::ranges::find(all.held, ledger_));
    }
    tidy();
}

void Ledger::tidy() noexcept {
    const std::lock_guard lock{all_ledgers().mutex};
    all_ledgers().orphaned.remove_if([](const std::shared_ptr<Ledger>& ledger) {
        const std::lock_guard own{ledger->mutex_};
        try {
            ledger->settle();
        } catch (const std::bad_alloc&) {
            return false;
        }
        ledger->forget_dropped_events();
        return ledger->under_way_.empty() && ledger->failed_.empty();
    });
}

void Ledger::report_for_event(const cl::Event& event) {
    tidy();
    AllLedgers& all = all_ledgers();
    const std::lock_guard lock{all.mutex};
    for (const auto* ledgers : {&all.held, &all.orphaned}) {
        for (const std::shared_ptr<Ledger>& ledger : *ledgers) {
            const std::lock_guard own{ledger->mutex_};
            ledger->report(event);
        }
    }
}

void Ledger::report(const cl::Event& event) {
    settle();
    const auto found = std::ranges::find_if(failed_, [&](const auto& job) { return job->end() == event(); });
    if (found == failed_.end()) {
        return;
    }
    const Outcome& job = **found;
    // Of those that a wait has reported, the next finish needs only one. More would fill the list without bound.
    if (!job.mishap->told && std::ranges::any_of(unfinished_, &Mishap::told)) {
        std::erase(unfinished_, job.mishap);
    }
    tell({job.mishap}, job.inherited ? "this job ran, but one that it waited for went wrong: " : "");
}

std::vector<std::shared_ptr<Outcome>> Ledger::find_under_way(const std::vector<cl::Event>& events) {
    std::vector<std::shared_ptr<Outcome>> found;
    const std::lock_guard lock{mutex_};
    for (const cl::Event& event : events) {
        // It is mostly one of the latest.
        const auto job = std::find_if(under_way_.rbegin(), under_way_.rend(),
                                      [&](const auto& each) { return each->end() == event(); });
        if (job != under_way_.rend()) {
            found.push_back(*job);
        }
    }
    return found;
}

void Ledger::add(std::shared_ptr<Outcome> outcome) {
    const std::lock_guard lock{mutex_};
    under_way_.push_back(std::move(outcome));
}

void Ledger::report_untold() {
    const std::lock_guard lock{mutex_};
    settle();
    std::vector<std::shared_ptr<Mishap>> untold;
    std::ranges::remove_copy_if(unfinished_, std::back_inserter(untold), &Mishap::told);
    std::erase_if(unfinished_, [](const auto& mishap) { return !mishap->told; });
    tell(untold, "this call did nothing, because an earlier one went wrong: ");
}

void Ledger::report_all(bool command_failed) {
    const std::lock_guard lock{mutex_};
    settle();
    forget_dropped_events();
    if (command_failed) {
        unfinished_.push_back(
            std::make_shared<Mishap>(Mishap{CLSORT_DEVICE_FAILURE, "a sort failed, or an event of its wait list did"}));
    }
    tell(std::exchange(unfinished_, {}), "");
}

// A sorter's jobs end in their order.
void Ledger::settle() {
    for (; !under_way_.empty() && has_ended(under_way_.front()->end); under_way_.pop_front()) {
        settle(under_way_.front());
    }
}

void Ledger::settle(const std::shared_ptr<Outcome>& ended) {
    std::shared_ptr<Mishap> mishap = own_mishap(*ended);
    const auto cause = std::ranges::find_if(ended->awaited, [](const auto& job) { return job->mishap != nullptr; });
    ended->inherited = !mishap && cause != ended->awaited.end();
    ended->mishap = ended->inherited ? (*cause)->mishap : mishap;
    if (ended->mishap) {
        forget_dropped_events();
        failed_.push_back(ended);
    }
    if (mishap) {
        unfinished_.push_back(mishap);
    }
    ended->awaited.clear();
    ended->note.reset();
}

void Ledger::forget_dropped_events() {
    std::erase_if(failed_, [](const auto& job) { return is_ours_alone(job->end); });
}

}  // namespace clsort
