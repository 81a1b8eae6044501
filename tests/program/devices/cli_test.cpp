// The bare command, `devices` and `bench`.
#include <nlohmann/json.hpp>

#include "bench/sweep_flags.hpp"
#include "files/arrays/npy.hpp"
#include "helpers/program.hpp"

namespace clsort::test {
namespace {

using Cli = Program;

TEST_F(Cli, BareCommandRunsBitonicAndAuto) {
    const auto report = json("clsort");
    EXPECT_EQ(report["size"], 1 << 20);
    EXPECT_EQ(report["key_type"], "i32");
    EXPECT_EQ(report["distribution"], "uniform");
    ASSERT_EQ(report["results"].size(), 2);
    EXPECT_EQ(report["results"][0]["algorithm"], "bitonic");
    EXPECT_EQ(report["results"][0]["launches"], 1 + 18 * 19 / 2);
    EXPECT_EQ(report["results"][1]["algorithm"], "auto");
    for (const auto& result : report["results"]) {
        EXPECT_EQ(result["verified"], true);
        EXPECT_DOUBLE_EQ(result["keys_per_second"].get<double>(), (1 << 20) / result["ms"].get<double>() * 1000);
    }
    const std::string text = output("clsort -s 100");
    EXPECT_TRUE(contains(text, "Device: " + report["device"].get<std::string>()));
    EXPECT_TRUE(contains(text, "Check:  exact"));
}

TEST_F(Cli, FlagSpellings) {
    for (const char* flags : {"-s1024 -r", "--size=1024 --reverse-sort", "-rs2^10", "-r --size 1K", "-s 5 -r -s=1k"}) {
        const auto report = json(std::string{"clsort -a host-bitonic "} + flags);
        EXPECT_EQ(report["size"], 1024) << flags;
        EXPECT_EQ(report["descending"], true) << flags;
    }
}

TEST_F(Cli, EmptyInputSucceeds) {
    EXPECT_EQ(json("clsort -s 0")["results"][1]["verified"], true);
}

TEST_F(Cli, LargeSizesSayHowTheyAreChecked) {
    EXPECT_TRUE(contains(output("clsort -a auto -s 16777217 --repeat 1"), "order and a multiset checksum"));
}

TEST_F(Cli, AutoRunsAloneWhereBitonicCannot) {
    const Outcome outcome = shell("clsort -k f64 -s 100 --json");
    EXPECT_EQ(nlohmann::json::parse(outcome.out)["results"].size(), 1);
    EXPECT_TRUE(contains(outcome.err, "auto alone, because bitonic sorts 32-bit keys"));
    EXPECT_TRUE(fails("clsort -k f64 -a auto,bitonic", 2, "not f64"));
}

TEST_F(Cli, QuadraticSortsGetSmallSizes) {
    EXPECT_EQ(json("clsort -a odd-even-half --repeat 1")["size"], 4096);
    EXPECT_TRUE(fails("clsort -a odd-even -s 2^24", 2, "is quadratic"));
    EXPECT_TRUE(fails("clsort -a host-odd-even -s 2^20", 2, "is quadratic"));
}

TEST_F(Cli, BadUsageExitsWith2) {
    EXPECT_TRUE(fails("clsort --fast", 2, "unknown flag '--fast'"));
    EXPECT_TRUE(fails("clsort -x", 2, "unknown flag '-x'"));
    EXPECT_TRUE(fails("clsort srot", 2, "unexpected argument 'srot'"));
    EXPECT_TRUE(fails("clsort -s", 2, "-s needs a value"));
    EXPECT_TRUE(fails("clsort -s -5", 2, "not '-5'"));
    EXPECT_TRUE(fails("clsort -s 2^45", 2, "too many"));
    EXPECT_TRUE(fails("clsort -a quick", 2, "unknown algorithm 'quick'"));
    EXPECT_TRUE(fails("clsort -t tpu", 2, "unknown device type"));
    EXPECT_TRUE(fails("clsort --repeat 0", 2, "--repeat takes"));
    EXPECT_TRUE(fails("clsort --local-size 1000000", 2, "its limit is"));
    EXPECT_TRUE(fails("clsort --kernel-dir nowhere", 2, "not a folder with kernel files"));
}

TEST_F(Cli, NoDeviceExitsWith3) {
    EXPECT_TRUE(fails("clsort -d 'no such device'", 3, "Platform 0:"));
    const std::string no_driver = "mkdir -p none && env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=$PWD/none ";
    EXPECT_TRUE(fails(no_driver + "clsort", 3, "no OpenCL driver is installed"));
    EXPECT_TRUE(fails(no_driver + "clsort devices", 3, "no OpenCL driver is installed"));
    EXPECT_EQ(json(no_driver + "clsort -a host-bitonic -s 99")["device"], "host");
}

TEST_F(Cli, ASmallDeviceExitsWith1) {
    if (shell("clsort -p portable -s 0").status != 0) {
        GTEST_SKIP() << "it needs PoCL";
    }
    EXPECT_TRUE(fails("POCL_MEMORY_LIMIT=1 clsort -p portable -s 67108865", 1, "268435460 bytes"));
}

TEST_F(Cli, DevicesGivesNumbersThatSelect) {
    const auto report = json("clsort devices");
    const std::string name = report["platforms"][0]["devices"][0]["name"];
    EXPECT_EQ(json("clsort -p 0 -d 0 -s 0")["device"], name);
    EXPECT_TRUE(contains(output("clsort devices"), name));
}

TEST_F(Cli, HelpAndVersion) {
    EXPECT_TRUE(contains(output("clsort -h"), "-r, --reverse-sort"));
    EXPECT_TRUE(contains(output("clsort sort --help"), "-c, --column"));
    EXPECT_TRUE(output("clsort --version").starts_with("clsort 0."));
}

TEST_F(Cli, AnEditedKernelIsUsedAndChecked) {
    edit_kernel("BitonicSort.cl", "int4 low = min(", "int4 low = max(");
    const Outcome wrong = shell("clsort -s 1000 --kernel-dir . --json");
    EXPECT_EQ(wrong.status, 1);
    EXPECT_TRUE(contains(wrong.err, "bitonic gave a wrong result: first difference at index"));
    EXPECT_EQ(nlohmann::json::parse(wrong.out)["results"][0]["verified"], false);

    edit_kernel("BitonicSort.cl", "int4 low = min(", "int4 low = least_of_all + (");
    EXPECT_TRUE(fails("clsort -s 1000 --kernel-dir . --json", 1, "least_of_all"));
}

TEST_F(Cli, AColdCacheCompilesOnlyWhatRuns) {
    if (shell("clsort -p portable -s 0").status != 0) {
        GTEST_SKIP() << "it needs PoCL";
    }
    EXPECT_EQ(output("POCL_CACHE_DIR=$PWD/cache clsort -p portable -a auto -s 1024 >/dev/null && find cache -name "
                     "'*.so' -exec basename {} ';'"),
              "finish.so\n");
}

TEST_F(Cli, AnUnwritableCacheStillWorks) {
    write("file", "");
    EXPECT_EQ(json("env -u POCL_CACHE_DIR HOME=$PWD/file XDG_CACHE_HOME=$PWD/file TMPDIR=$PWD clsort -a auto -s 1024")
                  ["results"][0]["verified"],
              true);
}

TEST_F(Cli, BenchSweepsEveryCombination) {
    const std::string bench =
        "clsort bench -s 2^8..2^9,777 -k i32,f32 --distribution zipf --mode keys,argsort -a auto,bitonic --repeat 1";
    const auto cases = json(bench + " --plot p.svg")["cases"];
    ASSERT_EQ(cases.size(), 12);
    EXPECT_EQ(cases[1]["size"], 512);
    EXPECT_EQ(cases[1]["results"][1]["verified"], true);
    EXPECT_TRUE(contains(cases[11]["skipped"][0], "sorts keys alone"));
    EXPECT_EQ(output("grep -c '<polyline' p.svg"), "6\n");
    EXPECT_TRUE(contains(output(bench + " --csv"), "\nargsort,f32,zipf,777,auto,true,"));
    EXPECT_TRUE(contains(output(bench + " --host-to-host"), "keys i32 zipf 2^8"));
    EXPECT_EQ(json("clsort bench -s 100 --profile --repeat 1")["cases"][0]["results"][0]["profile"].size(), 1);
    EXPECT_TRUE(fails("clsort bench -s 9..3", 2, "must rise"));
}

TEST_F(Cli, BenchSweepsOddCounts) {
    EXPECT_EQ(output("clsort bench -s 100..6401/3,7 --repeat 1 --csv | cut -d, -f4 | xargs"), "size 201 801 3201 7\n");
    EXPECT_TRUE(fails("clsort bench -s 0..0/2", 2, "must rise"));
    EXPECT_TRUE(fails("clsort bench -s 1..9/0", 2, "from 1 to 1000"));
}

TEST_F(Cli, BenchGivesEachRealKindItsOwnType) {
    EXPECT_EQ(output("clsort bench -s 999 --distribution real --repeat 1 --csv | cut -d, -f2,3,6 | xargs"),
              "key_type,distribution,verified u64,splats,true f32,depths,true u32,morton30,true u64,morton63,true "
              "u32,cells,true u64,edges,true u32,tokens,true u32,experts,true\n");
    EXPECT_EQ(json("clsort bench -s 999 --distribution edges -k u32 --repeat 1")["cases"][0]["key_type"], "u32");
}

TEST_F(Cli, BenchTimesTheKeysOfAFile) {
    const std::string data{"\0\0\0\3\0\0\1\0\0\0\0\2\0\0\0\1", 16};
    write("keys.npy", npy_header({u32, {2, 2}, true}) + data);
    EXPECT_EQ(elements_of(read_npy_keys(folder_ / "keys.npy").keys), (Bits{3, 256, 2, 1}));
    const std::string bench = "clsort bench --repeat 1 --input ";
    EXPECT_TRUE(contains(output(bench + "keys.npy --csv"), "\nkeys,u32,input,4,auto,true,"));
    EXPECT_TRUE(contains(output("cat keys.npy | " + bench + "- -s 3 --csv"), "\nkeys,u32,input,3,auto,true,"));
    EXPECT_TRUE(fails(bench + "keys.npy -s 5", 2, "keys.npy: it holds 4 keys, and --size asks for 5"));
    EXPECT_TRUE(fails(bench + "keys.npy -k f32", 2, "takes no -k"));
    write("short.npy", npy_header({u32, {5}}) + data);
    EXPECT_TRUE(fails(bench + "short.npy", 2, "short.npy: the .npy file is cut short"));
}

TEST_F(Cli, AHostToHostBenchReportsItsBuild) {
    const auto report =
        nlohmann::json::parse(output("clsort bench -s 1000 -a radix-cpu --host-to-host --repeat 1 --json"));
    EXPECT_GT(report["cases"][0]["results"][0]["build_ms"], 0.0);
    EXPECT_EQ(report["cases"][0]["results"][0]["path"], "radix-cpu");
}

TEST_F(Cli, BenchTimesSegmentsTopKAndACap) {
    const std::string csv =
        output("clsort bench -s 1000 --rows 30 --segments power-law --top 5,all --repeat 1 --csv | cut -d, -f4,6,11");
    EXPECT_EQ(csv,
              "size,verified,shape\n990,true,rows 30\n1000,true,segments power-law\n1000,true,top 5\n1000,true,\n");
    EXPECT_TRUE(
        contains(output("clsort bench -s 1M --host-to-host --device-memory 2M --repeat 1"), "verified  auto in 2 MiB"));
}

}  // namespace
}  // namespace clsort::test
