#include "classroom/trace.hpp"
#include "data/text.hpp"
#include "data/text_table.hpp"

namespace clsort {
namespace {

std::string paint(const std::string& text, const char* code, bool colour) {
    return colour ? fmt::format("\033[{}m{}\033[0m", code, text) : text;
}

std::string array_table(const Trace& trace, bool colour) {
    const Network& network = trace.network;
    TextTable table{{"launch", ""}};
    for (std::uint32_t index = 0; index < network.plan.length; ++index) {
        table.add_number(fmt::format("{} ", index));
    }
    for (std::size_t step = 0; step < trace.snapshots.size(); ++step) {
        table.start_row();
        table.add_number(step > 0 ? std::to_string(step) : "");
        table.add_words(step > 0 ? network.rounds[step - 1].name : "input");
        for (std::uint32_t index = 0; index < network.plan.length; ++index) {
            const std::string key = trace.show(trace.snapshots[step].keys[index]);
            table.add_number(trace.moved(step, index) ? paint(fmt::format("[{}]", key), "1;31", colour) : key + " ");
        }
    }
    return table.text(1);
}

std::string item_table(const Network& network, bool colour) {
    // The first launch has the most work-items.
    const std::uint32_t most = network.rounds.front().launch.items;
    TextTable table{{"launch", "kernel"}};
    for (std::uint32_t item = 0; item < most; ++item) {
        table.add_words(fmt::format("item {}", item));
    }
    for (std::size_t step = 1; step <= network.rounds.size(); ++step) {
        const Round& round = network.rounds[step - 1];
        for (const Layer& layer : round.layers) {
            std::vector<std::string> cells(round.launch.items);
            for (const Comparator& each : layer.comparators) {
                cells[each.item] +=
                    fmt::format("{}{}→{}", cells[each.item].empty() ? "" : " ", each.smaller, each.larger);
            }
            const bool first = &layer == &round.layers.front();
            table.start_row();
            table.add_number(first ? std::to_string(step) : "");
            table.add_words(first ? kernel_name(round.launch.kernel) : "  and then");
            for (const std::string& cell : cells) {
                table.add_words(cell.empty() ? paint("idle", "2", colour) : cell);
            }
        }
    }
    return table.text();
}

}  // namespace

std::string trace_text(const Trace& trace, bool colour) {
    std::string text = fmt::format(
        "{}: {}\nDevice: {}\n\nThe array, read back after each launch. Brackets mark the keys that moved.\n\n{}\n"
        "Which work-item compares which indices. In a→b the larger key goes to b.\n\n{}\n",
        trace.network.title(), trace.network.figures(), trace.device, array_table(trace, colour),
        item_table(trace.network, colour));
    for (std::size_t step = 1; step < trace.snapshots.size(); ++step) {
        if (const std::string& surprise = trace.snapshots[step].surprise; !surprise.empty()) {
            text += fmt::format("Launch {} departs from the network: {}.\n", step, surprise);
        }
    }
    return text + (trace.fault ? "The result is WRONG.\n" : "The result is verified.\n");
}

}  // namespace clsort
