#include "classroom/labs/lab.hpp"

#include <nlohmann/json.hpp>
#include <numbers>

#include "helpers/program.hpp"

namespace clsort::test {
namespace {

using Labs = Program;

TEST_F(Labs, LadderTakesOneStepARow) {
    const auto report = json("clsort lab ladder -s 1K --odd-even-size 101 --repeat 1 --plot ladder.svg");
    EXPECT_EQ(report["verified"], true);
    const auto& rows = report["tables"]["bitonic"];
    ASSERT_EQ(rows.size(), 8);
    EXPECT_EQ(rows[1]["algorithm"], "bitonic-scalar");
    EXPECT_EQ(rows[1]["launches"], 55);
    EXPECT_EQ(rows[2]["launches"], 55);
    EXPECT_EQ(rows[3]["launches"], 37);
    EXPECT_EQ(rows[5]["launches"], 24);
    EXPECT_EQ(rows[6]["algorithm"], "sample-plain");
    EXPECT_TRUE(rows[0]["gain"].is_null());
    EXPECT_DOUBLE_EQ(rows[2]["gain"], rows[1]["ms"].get<double>() / rows[2]["ms"].get<double>());
    EXPECT_DOUBLE_EQ(rows[3]["launch_copy_share"], 37 * rows[3]["copy_share"].get<double>());
    EXPECT_EQ(report["tables"]["odd_even"][3]["launches"], 101);
    EXPECT_EQ(report["tables"]["group_sizes"][0]["local_size"], 1);
    EXPECT_TRUE(report["tables"]["group_sizes"].back()["local_size"].is_null());
    EXPECT_EQ(report["tables"]["against_std_sort"].back()["size"], 1024);
    EXPECT_TRUE(contains(read("ladder.svg"), "The odd-even ladder, 101 keys"));
}

TEST_F(Labs, IntegrateIsRightWhereNothingDividesEvenly) {
    for (const char* flags :
         {"--steps 100003 --iterations 7 --local-size 13", "--steps 1000 --iterations 5000 --local-size 1"}) {
        const auto report = json(fmt::format("clsort lab integrate --repeat 1 {}", flags));
        EXPECT_EQ(report["verified"], true);
        ASSERT_EQ(report["tables"]["forms"].size(), 4);
        for (const auto& row : report["tables"]["forms"]) {
            EXPECT_NEAR(row["value"], std::numbers::pi, 1e-5) << flags << row;
        }
        EXPECT_NEAR(report["tables"]["functions"][2]["value"], std::numbers::ln2, 1e-5);
    }
}

TEST(Integrate, FloatDriftsWhereKahanHoldsWithOrWithoutDouble) {
    for (const bool with_double : {true, false}) {
        Rig rig{[with_double](DeviceFacts& facts) { facts.has_double = facts.has_double && with_double; }};
        std::vector<Sheet> sheets;
        Notebook notebook{[&](const Sheet& sheet) { sheets.push_back(sheet); }};
        integrate_lab(rig.engine(), {"circle", 1 << 22, 32, 13, 1}, notebook);
        EXPECT_TRUE(notebook.faults.empty());
        const std::vector<Cell>& last = sheets.at(1).rows.back();
        EXPECT_GT(std::get<double>(last[1].value), 1e-4);
        EXPECT_LT(std::get<double>(last[2].value), 1e-6);
        EXPECT_LT(std::get<double>(last[3].value), 1e-11);
        EXPECT_EQ(static_cast<bool>(contains(sheets[1].reading, "no double precision")),
                  !rig.engine().facts().has_double);
    }
}

TEST_F(Labs, CoalesceMapsAndChecks) {
    const std::string text = output("clsort lab coalesce --width 301 --height 77 --repeat 1");
    EXPECT_TRUE(contains(text, "      y=1    4    5    6    7               y=1    1    4    7   10\n"));
    EXPECT_TRUE(contains(text, "  z=1 y=2   20   21   22   23           z=1 y=2    5   11   17   23\n"));
    EXPECT_TRUE(contains(text, "4 to 7     (0, 1)  (1, 1)  (2, 1)  (3, 1)      [1][0]  [1][1]  [1][2]  [1][3]\n"));
}

TEST_F(Labs, CsvIsOneTable) {
    const std::string csv = output("clsort lab integrate --steps 1 --local-size 13 --repeat 1 --csv");
    EXPECT_TRUE(csv.starts_with("table,form,adder,host_additions,ms,speed_up,value,error,verified,steps,float_error,"));
    EXPECT_TRUE(contains(csv, "\nforms,tree,\"each group, in halves\",1,"));
    EXPECT_TRUE(contains(csv, "\nfunctions,,,,,,0.25,0.08333333333333331,true,,,,,,parabola,x²,1/3\n"));
}

TEST_F(Labs, AWrongKernelIsCaught) {
    const auto catches = [&](const std::string& lab, const std::string& words) {
        const Outcome outcome = shell(fmt::format("clsort lab {} --repeat 1 --json --kernel-dir .", lab));
        EXPECT_EQ(outcome.status, 1);
        EXPECT_EQ(nlohmann::json::parse(outcome.out)["verified"], false);
        EXPECT_TRUE(contains(outcome.err, words));
    };
    // One step in ten million is far below a float's rounding.
    edit_kernel("classroom/Integrate.cl", "iterations, steps);", "iterations, steps - 1);");
    catches("integrate --steps 10000000", "tree gave a wrong result: it adds the numbers from 1 to 10000000 as");
    edit_kernel("classroom/Coalesce.cl", "(y + i / 3) * (width + 2) + x + i % 3",
                "(y + i % 3) * (width + 2) + x + i / 3");
    catches("coalesce --width 20 --height 20", "along rows gave a wrong result: element 0");
    edit_kernel("OddEvenSort.cl", "left + 3 < count", "left + 7 < count");
    catches("ladder -s 64 --odd-even-size 64", "odd-even gave a wrong result");
}

TEST_F(Labs, BadUsageIsNamed) {
    EXPECT_TRUE(fails("clsort lab", 2, "clsort lab integrate"));
    EXPECT_TRUE(fails("clsort lab bench", 2, "clsort lab ladder"));
    EXPECT_TRUE(contains(output("clsort lab --help"), "clsort lab coalesce"));
    EXPECT_TRUE(fails("clsort lab integrate --steps 0", 2, "--steps takes 1 to 2^36"));
    EXPECT_TRUE(fails("clsort lab integrate --function tan", 2, "choose from circle"));
    EXPECT_TRUE(fails("clsort lab integrate --steps 2^36 --iterations 1", 1, "the partial sums would take 512 GiB"));
    EXPECT_TRUE(fails("clsort lab coalesce --local-size 1000000", 2, "more than this device allows"));
    EXPECT_TRUE(fails("clsort lab ladder --json --csv", 2, "choose one"));
    EXPECT_TRUE(fails("clsort lab ladder --plot no/such/plot.svg", 1, "no/such/plot.svg"));
}

}  // namespace
}  // namespace clsort::test
