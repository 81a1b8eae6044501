// Tries a doubt's advice by reading the text again. Where one doubt hides another, it takes a flag for each.
#include <fmt/ranges.h>

#include <cstring>
#include <deque>

#include "files/layout/table_options.hpp"

namespace clsort {
namespace {

/// Options that have taken some advice, and still end in a doubt.
struct Lead {
    TableOptions options;
    std::string flags;
    std::string doubts;
    std::vector<Advice> advice;
};

/// As a shell needs it.
std::string spell(const Advice& advice) {
    std::string word;
    for (const char c : advice.value) {
        word += c == '\'' ? "'\\''" : std::string{c};
    }
    const bool plain = !word.empty() && std::ranges::all_of(word, [](char c) { return is_letter(c) || is_digit(c); });
    return fmt::format("{0} {1}{2}{1}", advice.columns.empty() ? "--" + advice.flag : "-c", plain ? "" : "'", word);
}

/// Returns the flags that run, each with any effect. Those that end in another doubt join the leads.
std::vector<std::string> try_advice(const Lead& lead, FunctionRef<void(const TableOptions&)> read,
                                    std::deque<Lead>& leads) {
    std::vector<std::string> cures;
    for (const Advice& advice : lead.advice) {
        // A flag must not take back an earlier one, or hold what a terminal would change.
        const std::string own = spell(advice);
        const std::size_t name = advice.columns.empty() ? own.find(' ') : std::min(own.find(':'), own.size()) + 1;
        if (lead.flags.find(own.substr(0, name)) != npos || printable(own) != own) {
            continue;
        }
        TableOptions options = lead.options;
        options.advised.push_back(advice.flag == "column" ? advice.value : own);
        options.delimited = options.delimited || (advice.flag == "column" && !means_whole_line(advice.value));
        try {
            advice.columns.empty() ? options.set(advice.flag, advice.value) : void(options.columns = advice.columns);
            read(options);
            cures.push_back(fmt::format("{}{}{}{}", lead.flags, own, advice.effect.empty() ? "" : " ", advice.effect));
        } catch (const Doubt& next) {
            leads.push_back({options, lead.flags + own + " ", lead.doubts + "; also, " + next.what(), next.advice});
        } catch (const Failure&) {
            continue;
        }
    }
    return cures;
}

}  // namespace

std::string advise(const Doubt& doubt, const TableOptions& options, FunctionRef<void(const TableOptions&)> read) {
    constexpr std::size_t most_leads = 24;
    std::deque<Lead> leads{{options, "", doubt.what(), doubt.advice}};
    for (std::size_t at = 0; at < std::min(leads.size(), most_leads); ++at) {
        const Lead& lead = leads[at];
        const std::vector<std::string> cures = try_advice(lead, read, leads);
        if (cures.empty()) {
            continue;
        }
        const bool chooses = lead.advice.front().effect.empty();
        std::string said =
            fmt::format("{}; {}{}{}", lead.doubts,
                        cures.front().ends_with(as_text) ? "clsort cannot order this column by its values; " : "",
                        fmt::join(cures, chooses ? " or " : "; "),
                        chooses ? (cures.size() > 1 ? " says which" : " settles it") : "");
        if (!chooses || at > 0 || leads.size() != 2) {
            return said;
        }
        // The reading that does not run yet may be the right one.
        leads[0].doubts = leads[1].doubts.replace(0, lead.doubts.size() + std::strlen("; also"), said + "; otherwise");
    }
    return leads.front().doubts + "; clsort cannot order this as it stands";
}

}  // namespace clsort
