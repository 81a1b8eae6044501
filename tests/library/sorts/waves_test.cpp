// The stable sort must stay on its fast branch whatever the width of a wave. tests/waves.sh shows that on a driver with
// narrow waves. Here a model of the lanes stands in, so that wide ones are covered too.
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "helpers/program.hpp"

namespace clsort::test {
namespace {

/// A CPU runs the work-items in order between barriers. So with a barrier after each row, those of one wave count in
/// step. Whole waves run one after another, from the last, which no device forbids.
constexpr std::string_view lanes_model = R"cl(
#define REAL_WAVES (GROUP / REAL_WIDTH)
#define MOST_ROWS 32
enum { only_row = MOST_ROWS };
#undef FOR_SOME_OR_ALL
#define FOR_SOME_OR_ALL(i, held, most, all, statements)                                     \
    ROLLED _Pragma("clang loop vectorize(disable)") for (uint i = 0; i < (held); ++i) {     \
        if (only_row == MOST_ROWS || i == only_row) {                                       \
            statements;                                                                     \
        }                                                                                   \
    }
#undef IN_TURN
#define IN_TURN(due, held, statements)                                                      \
    ROLLED for (uint step = 0; step < TURNS * REAL_WAVES * MOST_ROWS; ++step) {             \
        const uint only_row = step % MOST_ROWS;                                             \
        const uint wave = REAL_WAVES - 1 - step / MOST_ROWS % REAL_WAVES;                   \
        const bool mine = WAVE % TURNS == step / MOST_ROWS / REAL_WAVES;                    \
        const uint due = mine && ITEM_ID / REAL_WIDTH == wave ? (held) : 0;                 \
        statements;                                                                         \
        SYNC();                                                                             \
    }
)cl";

class Waves : public Program, public testing::WithParamInterface<unsigned> {};

INSTANTIATE_TEST_SUITE_P(Width, Waves, testing::Values(8, 16, 32, 64));

TEST_P(Waves, FewTilesAreRepaired) {
    const auto files = embedded_kernels();
    const std::string_view turns = std::ranges::find(files, "block/Turns.h", &EmbeddedFile::name)->text;
    std::filesystem::create_directories(folder_ / "model/block");
    write("model/block/Turns.h", fmt::format("{}#define REAL_WIDTH {}{}", turns, GetParam(), lanes_model));
    const auto report =
        json(fmt::format("clsort bench -t cpu -a radix --local-size 64 --kernel-dir model --profile --repeat 1 "
                         "--mode pairs --distribution cells,morton30 -s 100000 --tune wave_width={}",
                         std::min(GetParam(), 32U)));
    ASSERT_EQ(report["cases"].size(), 2);
    for (const auto& each : report["cases"]) {
        const auto share = [&](int row) {
            const auto& result = each["results"][row];
            return result["repaired_tiles"].get<double>() / result["tiles"].get<double>();
        };
        EXPECT_LT(share(1), 0.01);
        // The first row takes every wave for 32 lanes.
        EXPECT_EQ(share(0) > 0.2, GetParam() < 32) << share(0);
    }
}

}  // namespace
}  // namespace clsort::test
