#include "ops/tuning.hpp"

#include <array>

#include "base/text.hpp"

namespace clsort {
namespace {

/// A family's rows, for: keys of up to 32 bits, 64-bit keys, and each of those with values.
using Rows = std::array<Tuning, 4>;

// clang-format off
constexpr Rows portable_rows{{
    {.split_group = 512, .split_items = 16, .chunk_tiles = 16, .finish_group = 384},
    {.split_group = 512, .split_items = 8, .chunk_tiles = 16, .finish_group = 256},
    {.split_group = 512, .split_items = 16, .chunk_tiles = 16, .finish_group = 256},
    {.split_group = 512, .split_items = 8, .chunk_tiles = 16, .finish_group = 256},
}};

/// Measured on Hopper. From compute capability 9 on, kernels may declare more local memory than the driver reports.
constexpr Rows nvidia_rows{{
    {.ptx = 1, .local_kib = 99, .split_group = 512, .split_items = 16, .large_items = 24, .split_registers = 40,
     .finish_group = 384, .finish_registers = 40, .finish_ahead = 1, .finish_loops = 1, .lone_group = 768,
     .short_registers = 40},
    {.ptx = 1, .local_kib = 99, .split_group = 512, .split_items = 16, .split_registers = 64,
     .finish_group = 384, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
    {.ptx = 1, .local_kib = 99, .split_group = 512, .split_items = 16, .split_registers = 64, .split_stash = 1,
     .finish_group = 384, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
    {.ptx = 1, .local_kib = 99, .split_group = 512, .split_items = 12, .split_registers = 64, .split_stash = 1,
     .finish_group = 384, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
}};

/// For compute capability 8, the first with the warp instructions.
constexpr Rows compact_rows{{
    {.ptx = 1, .local_kib = compact_local_kib, .split_group = 512, .split_items = 16, .split_registers = 40,
     .finish_group = 384, .finish_registers = 40, .finish_ahead = 1, .finish_loops = 1, .short_registers = 40},
    {.ptx = 1, .local_kib = compact_local_kib, .split_group = 384, .split_items = 12, .split_registers = 56,
     .finish_group = 256, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
    {.ptx = 1, .local_kib = compact_local_kib, .split_group = 512, .split_items = 16, .split_registers = 64,
     .finish_group = 256, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
    {.ptx = 1, .local_kib = compact_local_kib, .split_group = 512, .split_items = 10, .split_registers = 64,
     .finish_group = 256, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
}};
// clang-format on

struct Setting {
    std::string_view name;
    unsigned Tuning::*field;
    unsigned least;
    unsigned most;
};

constexpr std::array<Setting, 40> settable{{
    {"ptx", &Tuning::ptx, 0, 1},
    {"builtins", &Tuning::builtins, 0, 1},
    {"local_kib", &Tuning::local_kib, 0, 1024},
    {"fused_limit", &Tuning::fused_limit, 0, 1 << 30},
    {"fused_group", &Tuning::fused_group, 1, 1024},
    {"fused_small", &Tuning::fused_small, 1, 1024},
    {"pieces_limit", &Tuning::pieces_limit, 0, 1 << 20},
    {"piece_keys", &Tuning::piece_keys, 16, 1 << 14},
    {"split_group", &Tuning::split_group, 1, 1024},
    {"split_items", &Tuning::split_items, 1, 32},
    {"split_registers", &Tuning::split_registers, 0, 255},
    {"split_stash", &Tuning::split_stash, 0, 1},
    {"large_items", &Tuning::large_items, 0, 32},
    {"lone_group", &Tuning::lone_group, 0, 1024},
    {"chunk_tiles", &Tuning::chunk_tiles, 1, 64},
    {"finish_group", &Tuning::finish_group, 1, 1024},
    {"finish_registers", &Tuning::finish_registers, 0, 255},
    {"finish_ahead", &Tuning::finish_ahead, 0, 64},
    {"finish_loops", &Tuning::finish_loops, 0, 1},
    {"max_fan", &Tuning::max_fan, 4, 2048},
    {"level_fan", &Tuning::level_fan, 4, 2048},
    {"line_fill", &Tuning::line_fill, 10, 400},
    {"tree_fill", &Tuning::tree_fill, 10, 400},
    {"oversampling", &Tuning::oversampling, 4, 256},
    {"samplers", &Tuning::samplers, 0, 64},
    {"tally_from", &Tuning::tally_from, 2, ~0U},
    {"tally_group", &Tuning::tally_group, 32, 1024},
    {"tally_waves", &Tuning::tally_waves, 1, 64},
    {"survey_from", &Tuning::survey_from, 32, 1U << 31},
    {"survey_slack", &Tuning::survey_slack, 1, 1000},
    {"wide", &Tuning::wide, 0, 1},
    {"short_limit", &Tuning::short_limit, 16, 4096},
    {"short_group", &Tuning::short_group, 1, 256},
    {"short_registers", &Tuning::short_registers, 0, 255},
    {"short_waves", &Tuning::short_waves, 1, 4096},
    {"select_from", &Tuning::select_from, 0, 1 << 30},
    {"single_limit", &Tuning::single_limit, 0, 1 << 30},
    {"bucket_kib", &Tuning::bucket_kib, 1, 1 << 20},
    {"leaf_fill", &Tuning::leaf_fill, 10, 100},
    {"width", &Tuning::width, 0, 16},
}};

std::size_t row_index(const Request& request) {
    return (request.type.bytes == 8 ? 1 : 0) + (request.payload == Payload::none ? 0 : 2);
}

}  // namespace

Tuning tuning_for(const DeviceFacts& facts, const Request& request) {
    const Rows& nvidia = facts.nvidia_major == 8 ? compact_rows : nvidia_rows;
    Tuning tuning = (facts.nvidia_major >= 8 ? nvidia : portable_rows)[row_index(request)];
    // AMD lets one group take all of a compute unit's local memory, which leaves no other to run while it waits.
    if (facts.is_gpu_of("Advanced Micro Devices") || facts.is_gpu_of("AMD")) {
        tuning.local_kib = static_cast<unsigned>(std::min<std::uint64_t>(facts.local_bytes >> 10, 32));
    }
    tuning.builtins = facts.kind == DeviceKind::cpu ? 1 : 0;
    return tuning;
}

Tuning adjust(Tuning tuning, const Request& request, std::string_view settings) {
    for (const std::string& text : split(settings, ",")) {
        if (text == "portable" || text == "small" || text == "compact") {
            tuning = (text == "compact" ? compact_rows : portable_rows)[row_index(request)];
            tuning.most_group = text == "small" ? small_group : tuning.most_group;
        } else if (!text.empty()) {
            const auto parts = split(text, "=");
            const Setting& setting = find_named(settable, parts.front(), "tuning setting");
            const auto value = parts.size() == 2 ? parse_unsigned(parts.back()) : std::nullopt;
            if (!value || *value < setting.least || *value > setting.most) {
                throw Error{Fault::usage, "{} takes a number from {} to {}, not {}",
                            setting.name, setting.least,
                            setting.most, quote(text)};
            }
            tuning.*setting.field = static_cast<unsigned>(*value);
        }
    }
    return tuning;
}

}  // namespace clsort
