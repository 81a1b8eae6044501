// A whole OpenCL program: it picks a device, builds a kernel from its file, sorts random keys, and checks them.
// From the top folder of clsort:
//
//     c++ -std=c++17 -O2 src/sample/BitonicSort.cpp -lOpenCL -o BitonicSort && ./BitonicSort
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <algorithm>
#include <cctype>
#include <chrono>
#include <cxxopts.hpp>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>

namespace {

std::string lower_case(std::string text) {
    for (char& c : text) {
        c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    }
    return text;
}

// A choice is an index, a part of a name in any letter case, or empty for any.
bool is_chosen(const std::string& choice, std::size_t index, const std::string& name) {
    const bool is_index = !choice.empty() && choice.find_first_not_of("0123456789") == std::string::npos;
    return is_index ? choice == std::to_string(index) : lower_case(name).find(lower_case(choice)) != std::string::npos;
}

// Takes "cpu", or OpenCL's own name for it, "CL_DEVICE_TYPE_CPU". Types are bits, so "cpu+gpu" or "cpu|gpu" is both.
cl_device_type read_type(std::string text) {
    const std::map<std::string, cl_device_type> types{{"all", CL_DEVICE_TYPE_ALL},
                                                      {"cpu", CL_DEVICE_TYPE_CPU},
                                                      {"gpu", CL_DEVICE_TYPE_GPU},
                                                      {"acc", CL_DEVICE_TYPE_ACCELERATOR},
                                                      {"accelerator", CL_DEVICE_TYPE_ACCELERATOR},
                                                      {"default", CL_DEVICE_TYPE_DEFAULT}};
    const std::string prefix = "cl_device_type_";
    std::replace(text.begin(), text.end(), '|', '+');
    std::istringstream names{lower_case(text)};
    cl_device_type bits = 0;
    for (std::string name; std::getline(names, name, '+');) {
        const auto type = types.find(name.find(prefix) == 0 ? name.substr(prefix.size()) : name);
        if (type == types.end()) {
            throw std::runtime_error{"-t takes all, cpu, gpu, acc, default or a CL_DEVICE_TYPE_* name"};
        }
        bits |= type->second;
    }
    return bits;
}

// A platform is one vendor's driver, and it may have several devices.
cl::Device pick_device(const std::string& platform, cl_device_type type, const std::string& device) {
    cl_uint drivers = 0;
    clGetPlatformIDs(0, nullptr, &drivers);
    if (drivers == 0) {
        throw std::runtime_error{
            "no OpenCL driver is installed. Install your GPU vendor's driver, or PoCL to sort on the CPU "
            "(Debian and Ubuntu: apt install pocl-opencl-icd)"};
    }
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::size_t index = 0;
    for (std::size_t p = 0; p < platforms.size(); ++p) {
        std::vector<cl::Device> devices;
        if (is_chosen(platform, p, platforms[p].getInfo<CL_PLATFORM_NAME>())) {
            platforms[p].getDevices(type, &devices);
        }
        for (const cl::Device& each : devices) {
            if (is_chosen(device, index++, each.getInfo<CL_DEVICE_NAME>())) {
                return each;
            }
        }
    }
    throw std::runtime_error{"no device matches -p, -t and -d"};
}

// Kernels are compiled when the program runs, for the device that it has found.
cl::Program build_program(const cl::Context& context, const std::string& path) {
    const std::ifstream file{path};
    if (!file) {
        throw std::runtime_error{"cannot read " + path + "; --kernel-dir names its folder"};
    }
    std::ostringstream source;
    source << file.rdbuf();
    return {context, source.str(), true};
}

// Each call of a functor is one launch. The queue runs launches in order, so a pass sees what the last one wrote.
void bitonic_sort(cl::CommandQueue& queue, const cl::Program& program, const cl::Buffer& keys, cl_uint count,
                  cl_uint descending) {
    cl::KernelFunctor<cl::Buffer, cl_uint, cl_uint> first_stage{program, "bitonic_first_stage"};
    cl::KernelFunctor<cl::Buffer, cl_uint, cl_uint, cl_uint, cl_uint> one_pass{program, "bitonic_int4"};
    const cl_uint vectors = count / 4;
    first_stage(cl::EnqueueArgs{queue, vectors}, keys, vectors, descending);

    const cl_uint items = vectors / 2;  // a work-item for each pair of vectors
    for (cl_uint stage = 0; (2U << stage) <= vectors; ++stage) {
        for (cl_uint pass = 0; pass <= stage; ++pass) {
            one_pass(cl::EnqueueArgs{queue, items}, keys, items, stage, pass, descending);
        }
    }
}

void odd_even_sort(cl::CommandQueue& queue, const cl::Program& program, const cl::Buffer& keys, cl_uint count,
                   cl_uint descending) {
    cl::KernelFunctor<cl::Buffer, cl_uint, cl_uint, cl_uint> one_phase{program, "odd_even_int4"};
    for (cl_uint phase = 0; phase < count; ++phase) {
        one_phase(cl::EnqueueArgs{queue, count / 4}, keys, count, phase % 2, descending);
    }
}

bool sort_and_check(const cxxopts::ParseResult& flags) {
    const auto text = [&](const char* name) { return flags[name].as<std::string>(); };
    const bool odd_even = flags["odd-even"].as<bool>();
    const bool descending = flags["reverse-sort"].as<bool>();
    const cl_uint usual_count = odd_even ? 1U << 12 : 1U << 20;
    const cl_uint count = flags.count("size") > 0 ? flags["size"].as<cl_uint>() : usual_count;
    if (count < 4 || (count & (count - 1)) != 0) {
        throw std::runtime_error{"-s takes a power of two, 4 or more"};
    }

    const cl::Device device = pick_device(text("platform"), read_type(text("type")), text("device"));
    const cl::Context context{device};
    cl::CommandQueue queue{context, device};
    const std::string file = odd_even ? "/OddEvenSort.cl" : "/BitonicSort.cl";
    const cl::Program program = build_program(context, text("kernel-dir") + file);
    std::cout << "Device: " << device.getInfo<CL_DEVICE_NAME>() << '\n';

    std::vector<cl_int> keys(count);
    std::mt19937 random{1};
    std::generate(keys.begin(), keys.end(), [&] { return static_cast<cl_int>(random()); });
    const std::size_t bytes = keys.size() * sizeof(cl_int);
    const cl::Buffer buffer{context, CL_MEM_READ_WRITE, bytes};

    // A driver may finish compiling a kernel at its first launch, so only the second time is the sort's own.
    for (const char* run : {"First run, in which the driver may still compile", "Second run"}) {
        queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, keys.data());
        const auto start = std::chrono::steady_clock::now();
        (odd_even ? odd_even_sort : bitonic_sort)(queue, program, buffer, count, descending ? 1 : 0);
        queue.finish();  // Launches return at once, so wait for them before reading the clock.
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        std::cout << run << ": " << count << " keys in " << time.count() << " ms\n";
    }

    std::vector<cl_int> sorted(count);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, sorted.data());
    std::sort(keys.begin(), keys.end(), [&](cl_int a, cl_int b) { return descending ? b < a : a < b; });
    return sorted == keys;
}

}  // namespace

int main(int argc, char** argv) {
    bool passed = false;
    try {
        cxxopts::Options options{"BitonicSort", "Sorts random keys on an OpenCL device, and checks them."};
        const auto text = [](const char* usual) { return cxxopts::value<std::string>()->default_value(usual); };
        auto add = options.add_options();
        add("h,help", "Show this help");
        add("p,platform", "The platform's index, or part of its name", text(""));
        add("t,type", "all, cpu, gpu, acc, default or a CL_DEVICE_TYPE_* name", text("all"));
        add("d,device", "The device's index, or part of its name", text(""));
        add("r,reverse-sort", "Sort in descending order");
        add("s,size", "How many keys: a power of two", cxxopts::value<cl_uint>());
        add("odd-even", "Use odd-even transposition, not the bitonic network");
        add("kernel-dir", "The folder of the .cl files", text("kernels"));
        const cxxopts::ParseResult flags = options.parse(argc, argv);
        if (flags.count("help") > 0) {
            std::cout << options.help();
            return 0;
        }
        if (!flags.unmatched().empty()) {
            throw std::runtime_error{"unexpected argument " + flags.unmatched().front() + "; -h lists the flags"};
        }
        passed = sort_and_check(flags);
    } catch (const cl::BuildError& error) {
        for (const auto& [device, log] : error.getBuildLog()) {
            std::cerr << log << '\n';
        }
    } catch (const cl::Error& error) {
        std::cerr << error.what() << " failed with OpenCL's error " << error.err() << '\n';
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    std::cout << (passed ? "PASSED\n" : "FAILED\n");
    return passed ? 0 : 1;
}
