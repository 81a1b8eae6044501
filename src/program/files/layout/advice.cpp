// Tries a doubt's advice by reading the text again. Where one doubt hides another, it takes a flag for each.
#include <fmt/ranges.h>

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

std::string find_cures(Lead first, FunctionRef<void(const TableOptions&)> read) {
    constexpr std::size_t most_leads = 24;
    std::vector<Lead> leads{std::move(first)};
    for (std::size_t at = 0; at < std::min(leads.size(), most_leads); ++at) {
        const Lead lead = leads[at];
        std::vector<std::string> cures;
        bool chooses = false;
        for (const Advice& advice : lead.advice) {
            // A flag must not take back an earlier one, or hold what a terminal would change.
            const std::string own = spell(advice);
            if (lead.flags.find(own.substr(
                    0, advice.columns.empty() ? own.find(' ') : std::min(own.find(':'), own.size()) + 1)) != npos ||
                printable(own) != own) {
                continue;
            }
            TableOptions options = lead.options;
            options.advised.push_back(advice.flag == "column" ? advice.value : own);
            options.delimited = options.delimited || (advice.flag == "column" && !means_whole_line(advice.value));
            try {
                advice.columns.empty() ? options.set(advice.flag, advice.value)
                                       : void(options.columns = advice.columns);
                read(options);
                chooses = advice.effect.empty();
                cures.push_back(fmt::format("{}{}{}{}", lead.flags, own, chooses ? "" : " ", advice.effect));
            } catch (const Doubt& next) {
                leads.push_back({options, lead.flags + own + " ", lead.doubts + "; also, " + next.what(), next.advice});
            } catch (const Failure&) {
                continue;
            }
        }
        if (cures.size() == 1 && cures.front().ends_with(as_text)) {
            return fmt::format("{}; clsort cannot order this column by its values; {}", lead.doubts, cures.front());
        }
        if (chooses && cures.size() == 1 && lead.flags.empty() && leads.size() > 1) {
            // The reading that does not run yet may be the right one.
            leads[1].doubts.replace(0, lead.doubts.size() + 6, "otherwise");
            return fmt::format("{}; {} settles it; {}", lead.doubts, cures.front(), find_cures(leads[1], read));
        }
        if (!cures.empty()) {
            return fmt::format("{}; {}{}", lead.doubts, fmt::join(cures, chooses ? " or " : "; "),
                               chooses ? (cures.size() > 1 ? " says which" : " settles it") : "");
        }
    }
    return leads.front().doubts + "; clsort cannot order this as it stands";
}

}  // namespace

std::string advise(const Doubt& doubt, const TableOptions& options, FunctionRef<void(const TableOptions&)> read) {
    return find_cures({options, "", doubt.what(), doubt.advice}, read);
}

}  // namespace clsort
