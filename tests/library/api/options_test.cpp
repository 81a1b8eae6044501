#include "fixture.hpp"

namespace library_test {
namespace {

using Options = Library;

TEST_F(Options, ASorterTakesTheDeviceThatIsNamed) {
    const std::string name = choose_device().getInfo<CL_DEVICE_NAME>();
    clsort::Sorter sorter{clsort::Device{.name = name.substr(0, name.find_last_not_of(' ') + 1)}};
    const cl::CommandQueue queue{sorter.queue(), true};
    EXPECT_EQ(queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_NAME>(), name);
    EXPECT_NE(name.find(sorter.device_name()), std::string::npos);
    EXPECT_TRUE(refused([] { clsort::Sorter{clsort::Device{.name = "abacus"}}; }, CLSORT_NO_DEVICE, "abacus"));
    EXPECT_TRUE(refused([] { clsort::Sorter{clsort::Device{.type = "gnu"}}; }, CLSORT_BAD_ARGUMENT, "device type"));
}

TEST_F(Options, EachListedDeviceCanBeChosenByItsIndices) {
    struct Listed {
        std::string platform, index, name;
    };
    std::vector<Listed> listed;
    const auto add = [](const clsort_device* device, void* list) {
        if (device->size == sizeof *device && *device->obstacle == '\0') {
            static_cast<std::vector<Listed>*>(list)->push_back(
                {std::to_string(device->platform_index), std::to_string(device->index), device->name});
        }
    };
    ASSERT_EQ(clsort_list_devices(add, &listed), CLSORT_OK);
    EXPECT_FALSE(listed.empty());
    for (const Listed& each : listed) {
        clsort::Sorter sorter{clsort::Device{.platform = each.platform, .name = each.index}};
        EXPECT_EQ(sorter.device_name(), each.name);
    }
    EXPECT_EQ(clsort_list_devices(nullptr, nullptr), CLSORT_BAD_ARGUMENT);
}

TEST_F(Options, ASetupHasAQueueOrAChoice) {
    clsort_sorter* sorter = nullptr;
    clsort_setup setup{sizeof setup, 0, queue_(), nullptr, "cpu", nullptr, nullptr};
    EXPECT_EQ(clsort_create_with(&setup, &sorter), CLSORT_BAD_ARGUMENT);
    setup.size = 8;
    EXPECT_EQ(clsort_create_with(&setup, &sorter), CLSORT_BAD_ARGUMENT);
    EXPECT_EQ(sorter, nullptr);
}

TEST_F(Options, TheNamedAlgorithmRuns) {
    clsort::Sorter sorter{queue_};
    const std::vector<int> input = random_keys<int>(300);
    for (const char* name : {"bitonic", "odd-even", "host-bitonic", "sample-cpu"}) {
        std::vector<int> keys = input;
        sorter.use_algorithm(name);
        sorter.sort(keys);
        EXPECT_EQ(keys, sorted(input));
        EXPECT_EQ(clsort::last_path().name, name);
        EXPECT_EQ(clsort::last_algorithm(), name);
    }
    EXPECT_TRUE(refused([&] { sorter.use_algorithm("quick"); }, CLSORT_BAD_ARGUMENT, "choose from auto, bitonic"));
    EXPECT_EQ(clsort_set_text_option(sorter.get(), CLSORT_OPTION_TUNING, "speed=11"), CLSORT_BAD_ARGUMENT);
    EXPECT_EQ(clsort_set_text_option(sorter.get(), CLSORT_OPTION_LOCAL_SIZE, "8"), CLSORT_BAD_ARGUMENT);
    EXPECT_EQ(clsort_set_option(sorter.get(), CLSORT_OPTION_LOCAL_SIZE, 1ULL << 32), CLSORT_BAD_ARGUMENT);
}

}  // namespace
}  // namespace library_test
