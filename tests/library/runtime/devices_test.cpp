#include "runtime/devices.hpp"

#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

Inventory machine() {
    Inventory inventory{{"Portable Computing Language", "Intel Graphics", "NVIDIA CUDA"}, {}};
    const auto add = [&](unsigned platform, unsigned index, const char* name, DeviceKind kind, cl_device_type bits) {
        DeviceFacts facts;
        facts.name = name;
        facts.platform = inventory.platforms[platform];
        facts.kind = kind;
        facts.type_bits = bits;
        inventory.devices.push_back({{}, facts, platform, index});
    };
    add(0, 0, "Ryzen 7950", DeviceKind::cpu, CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT);
    add(0, 1, "FPGA", DeviceKind::accelerator, CL_DEVICE_TYPE_ACCELERATOR);
    add(1, 0, "Iris", DeviceKind::integrated_gpu, CL_DEVICE_TYPE_GPU);
    add(2, 0, "RTX 3060", DeviceKind::discrete_gpu, CL_DEVICE_TYPE_GPU);
    add(2, 1, "RTX 4090", DeviceKind::discrete_gpu, CL_DEVICE_TYPE_GPU);
    return inventory;
}

std::string chosen(const DeviceChoice& choice) {
    return select_device(machine(), choice).facts.name;
}

TEST(Devices, TheBestWins) {
    EXPECT_EQ(chosen({}), "RTX 3060");
    EXPECT_EQ(chosen({"0", {}, {}}), "FPGA");
    EXPECT_EQ(chosen({{}, "cpu+acc", {}}), "FPGA");
    EXPECT_EQ(chosen({{}, "default", {}}), "Ryzen 7950");
}

TEST(Devices, AnEmulatorIsNeverTheDefault) {
    Inventory inventory = machine();
    inventory.devices.resize(2);
    inventory.devices[1].facts.name = "Intel(R) FPGA Emulation Device";
    recognise_software(inventory.devices[1].facts);
    inventory.devices[1].facts.compute_units = 64;
    EXPECT_EQ(select_device(inventory, {}).facts.name, "Ryzen 7950");
    EXPECT_EQ(select_device(inventory, {{}, "acc", {}}).facts.kind, DeviceKind::cpu);
}

TEST(Devices, GpusOfDifferentVendorsAreRankedByLanesAndClock) {
    Inventory inventory = machine();
    const auto describe_as = [&](std::size_t index, const char* vendor, unsigned units, unsigned mhz) {
        DeviceFacts& facts = inventory.devices[index].facts;
        std::tie(facts.kind, facts.vendor, facts.compute_units, facts.clock_mhz) =
            std::tuple{DeviceKind::discrete_gpu, vendor, units, mhz};
    };
    describe_as(2, "Intel(R) Corporation", 512, 2400);
    describe_as(3, "NVIDIA Corporation", 28, 1780);
    describe_as(4, "NVIDIA Corporation", 128, 2520);
    EXPECT_EQ(select_device(inventory, {}).facts.name, "RTX 4090");
}

TEST(Devices, NumbersAreIndicesAfterTheFilters) {
    EXPECT_EQ(chosen({{}, {}, "0"}), "Ryzen 7950");
    EXPECT_EQ(chosen({{}, "gpu", "0"}), "Iris");
    EXPECT_EQ(chosen({"2", {}, "1"}), "RTX 4090");
}

TEST(Devices, TextAndLargeNumbersMatchNames) {
    EXPECT_EQ(chosen({{}, {}, "4090"}), "RTX 4090");
    EXPECT_EQ(chosen({"INTEL", {}, {}}), "Iris");
    EXPECT_EQ(chosen({{}, {}, "ryzen"}), "Ryzen 7950");
}

TEST(Devices, NoMatchListsWhatExists) {
    for (const DeviceChoice& choice :
         {DeviceChoice{"1", "cpu", {}}, DeviceChoice{{}, {}, "9"}, DeviceChoice{"amd", {}, {}}}) {
        EXPECT_TRUE(contains(error_from([&] { chosen(choice); }, Fault::no_device), "-p 2 -d 1  gpu  RTX 4090"));
    }
}

TEST(Devices, OneThatCannotBeUsedComesLastAndIsRefusedWithTheReason) {
    Inventory inventory = machine();
    inventory.devices[3].facts.obstacle = inventory.devices[4].facts.obstacle = "it has no compiler";
    inventory.troubles[1] = "clGetDeviceIDs failed";
    EXPECT_EQ(select_device(inventory, {}).facts.name, "Iris");
    EXPECT_TRUE(contains(describe(inventory), "; unusable: it has no compiler\n"));
    EXPECT_TRUE(contains(describe(inventory), "Intel Graphics\n  its driver does not answer: clGetDeviceIDs failed\n"));
    const auto open = [] { const Rig rig{[](DeviceFacts& facts) { facts.obstacle = "it is big-endian"; }}; };
    EXPECT_TRUE(contains(error_from(open, Fault::no_device), "it is big-endian"));
}

TEST(Devices, TypeSpellings) {
    EXPECT_EQ(parse_device_type("CL_DEVICE_TYPE_GPU|Cpu"), CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU);
    EXPECT_EQ(parse_device_type("acc+ACCELERATOR"), CL_DEVICE_TYPE_ACCELERATOR);
    EXPECT_TRUE(contains(error_from([] { parse_device_type("gpu+tpu"); }), "unknown device type 'tpu'"));
}

}  // namespace
}  // namespace clsort::test
