#include "runtime/builds/program_cache.hpp"

#include <fstream>

#include "helpers/rig.hpp"
#include "os/private_folder.hpp"
#include "os/system.hpp"
#include "shim/shim.hpp"

namespace clsort::test {
namespace {

namespace fs = std::filesystem;

class KeptPrograms : public testing::Test {
protected:
    [[nodiscard]] std::vector<fs::path> entries() const { return {fs::directory_iterator{folder_}, {}}; }

    os::PrivateFolder home_{"clsort-cache-"};
    fs::path folder_ = home_.path() / "clsort";
    ProgramCache cache_{folder_};
    ProgramCache::Binary binary_ = ProgramCache::Binary(1000, 7);
};

TEST_F(KeptPrograms, AreFoundByTheirWholeKey) {
    EXPECT_TRUE(cache_.find("key").empty());
    cache_.store("key", binary_);
    EXPECT_EQ(cache_.find("key"), binary_);
    EXPECT_EQ(fs::status(folder_).permissions(), fs::perms::owner_all);
    ASSERT_EQ(entries().size(), 1);

    // Two keys whose names collide.
    const fs::path first = entries().front();
    cache_.store("ke", {1});
    fs::copy_file(first, entries()[entries()[0] == first ? 1 : 0], fs::copy_options::overwrite_existing);
    EXPECT_TRUE(cache_.find("ke").empty());
}

TEST_F(KeptPrograms, ADamagedEntryIsIgnoredAndReplaced) {
    for (const int place : {0, 18, 500}) {
        cache_.store("key", binary_);
        std::fstream{entries().front(), std::ios::in | std::ios::out}.seekp(place).put('!');
        EXPECT_TRUE(cache_.find("key").empty()) << place;
        cache_.store("key", binary_);
        EXPECT_EQ(cache_.find("key"), binary_);
        fs::resize_file(entries().front(), place);
        EXPECT_TRUE(cache_.find("key").empty()) << place;
    }
}

TEST_F(KeptPrograms, AFolderThatOthersCanWriteOrNoneCanMakeIsIgnored) {
    cache_.store("key", binary_);
    fs::permissions(folder_, fs::perms::others_write, fs::perm_options::add);
    EXPECT_TRUE(cache_.find("key").empty());
    cache_.store("other", binary_);
    EXPECT_EQ(entries().size(), 1);

    const ProgramCache below_a_file{entries().front() / "clsort"};
    below_a_file.store("key", binary_);
    EXPECT_TRUE(below_a_file.find("key").empty());
}

TEST_F(KeptPrograms, TheLeastRecentlyUsedGoFirst) {
    const ProgramCache small{folder_, 2500};
    small.store("a", binary_);
    small.store("b", binary_);
    for (const fs::path& entry : entries()) {
        fs::last_write_time(entry, fs::last_write_time(entry) - std::chrono::hours{1});
    }
    EXPECT_EQ(small.find("a"), binary_);
    small.store("c", binary_);
    EXPECT_EQ(entries().size(), 2);
    EXPECT_TRUE(small.find("b").empty());
    EXPECT_EQ(small.find("a"), binary_);
}

TEST_F(KeptPrograms, SpareTheNextSorterItsCompilations) {
    const auto sorts = [] {
        Rig rig{[](DeviceFacts& facts) {
            facts.compiles_natively = false;
            facts.nvidia_major = 0;
        }};
        return rig.sorts({i32, 100}, {Algorithm::bitonic});
    };
    // The driver finds its own cache first.
    Rig{}.engine();
    const std::string usual = os::environment("XDG_CACHE_HOME");
    os::set_environment("XDG_CACHE_HOME", home_.path());
    EXPECT_TRUE(sorts());
    EXPECT_FALSE(fs::exists(folder_)) << "the shim sets CLSORT_NO_CACHE";

    os::set_environment("CLSORT_NO_CACHE", "");
    EXPECT_TRUE(sorts());
    shim::arm({0, false, "clCreateProgramWithSource"});
    EXPECT_TRUE(sorts());
    EXPECT_EQ(shim::disarm(), "");
    shim::arm({0, false, "clCreateProgramWithBinary"});
    EXPECT_TRUE(sorts());
    EXPECT_EQ(shim::disarm(), "clCreateProgramWithBinary");
    os::set_environment("CLSORT_NO_CACHE", "1");
    os::set_environment("XDG_CACHE_HOME", usual);
}

}  // namespace
}  // namespace clsort::test
