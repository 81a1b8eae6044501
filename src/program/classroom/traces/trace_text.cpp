#include <algorithm>

#include "base/text.hpp"
#include "classroom/traces/trace.hpp"
#include "devices/measure/text_table.hpp"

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
            const std::string key = trace.snapshots[step].show(index);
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
                    fmt::format("{}{}→{}", cells[each.item].empty() ? "" : ", ", each.smaller, each.larger);
            }
            const bool first = &layer == &round.layers.front();
            table.start_row();
            table.add_number(first ? std::to_string(step) : "");
            table.add_words(first ? network.plan.kernel_name(round.launch) : "  and then");
            for (const std::string& cell : cells) {
                table.add_words(cell.empty() ? paint("idle", "2", colour) : cell);
            }
        }
    }
    return table.text();
}

/// A row of the table for each digit, and a column for each chunk.
std::string digit_table(const PlainRadixPlan& plan, const std::vector<std::uint32_t>& cells) {
    TextTable table{{"  chunk"}};
    for (std::uint32_t chunk = 0; chunk < plan.chunks(); ++chunk) {
        table.add_number(std::to_string(chunk));
    }
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        if (cell % plan.chunks() == 0) {
            table.start_row();
            table.add_words(fmt::format("  digit {}", cell / plan.chunks()));
        }
        table.add_number(std::to_string(cells[cell]));
    }
    return table.text();
}

std::string pass_text(const RadixTrace& trace, std::size_t index, bool colour) {
    const PlainRadixPlan& plan = trace.plan;
    const RadixPass& pass = trace.passes[index];
    const std::size_t first = radix_kernels.size() * index;
    const std::size_t last = first + radix_kernels.size();
    const auto add_row = [&](TextTable& table, const char* name, const auto& cell) {
        table.add_words(fmt::format("  {:<7}", name));
        for (std::uint32_t i = 0; i < plan.count; ++i) {
            if (i > 0 && i % plan.chunk_keys == 0) {
                table.add_words("|");
            }
            table.add_number(fmt::format("{}", cell(i)));
        }
    };
    const auto start_table = [&] {
        TextTable table;
        add_row(table, "index", std::identity{});
        table.start_row();
        add_row(table, "key", [&](std::size_t i) { return trace.snapshots[first].keys[i]; });
        table.start_row();
        return table;
    };
    TextTable digits = start_table();
    add_row(digits, "digit", [&](std::size_t i) { return pass.digits[i]; });
    TextTable moves = start_table();
    add_row(moves, "goes to", [&](std::size_t i) {
        const auto place = trace.snapshots[last].destination(i);
        return place ? std::to_string(*place) : "lost";
    });
    moves.start_row();
    add_row(moves, "result", [&](std::size_t i) {
        return paint(trace.snapshots[last].show(i), "1;31", colour && trace.moved(last, i));
    });
    return fmt::format(
        "== Pass {}: {}\n\n{}\nLaunch {}, histogram: how often each digit occurs in each chunk.\n{}\n"
        "Launch {}, prefix_sum: how many keys come before those, reading row by row.\n{}\n"
        "Launch {}, scatter: each key takes the next place of its digit and chunk.\n{}\n",
        index + 1, trace.bits(pass), digits.text(), first + 1, digit_table(plan, pass.counts), first + 2,
        digit_table(plan, pass.offsets), last, moves.text());
}

std::string verdict(const Recording& trace, const char* model) {
    std::string text;
    for (std::size_t step = 1; step < trace.snapshots.size(); ++step) {
        if (const std::string& surprise = trace.snapshots[step].surprise; !surprise.empty()) {
            text += fmt::format("Launch {} departs from the {}: {}.\n", step, model, surprise);
        }
    }
    return text + (trace.fault ? "The result is WRONG.\n" : "The result is verified.\n");
}

}  // namespace

std::string trace_text(const Trace& trace, bool colour) {
    const std::string stability = trace.stability();
    return fmt::format(
        "{}: {}\nDevice: {}\n\nThe array, read back after each launch. Brackets mark the keys that moved.{}\n\n{}\n"
        "Which work-item compares which indices. In a→b the larger key goes to b.\n\n{}\n{}{}",
        trace.network.title(), trace.network.figures(), trace.device,
        trace.network.plan.pairs ? "\nThe small number is a key's value: its index in the input." : "",
        array_table(trace, colour), item_table(trace.network, colour), verdict(trace, "network"),
        stability.empty() ? "" : stability + '\n');
}

std::string trace_text(const RadixTrace& trace, bool colour) {
    std::string text =
        fmt::format("{}: {}\nDevice: {}\nA digit in which all keys agree needs no pass.{}{}\n\n", trace.title(),
                    trace.figures(), trace.device, trace.plan.descending ? " To descend, every digit is inverted." : "",
                    std::ranges::min(trace.snapshots.front().keys) < 0
                        ? " The sign bit is flipped, so that negative keys come first."
                        : "");
    for (std::size_t index = 0; index < trace.passes.size(); ++index) {
        text += pass_text(trace, index, colour);
    }
    return text + verdict(trace, "algorithm");
}

}  // namespace clsort
