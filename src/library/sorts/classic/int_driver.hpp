#pragma once

#include "ops/driver.hpp"
#include "ops/trial_cases.hpp"

namespace clsort {

/// For kernels that sort plain ints at the start of a buffer. Other 32-bit keys go through a copy in scratch.
class IntDriver : public Driver {
public:
    void enqueue(Chain& chain, const DeviceData& data, Arena arena) final;

    /// For kernels that sort `length` ints, with scratch of their own.
    static Scratch scratch(std::uint32_t length, const Scratch& inner = {});

    static TrialCases cases(const Problem& problem, std::uint64_t most);

protected:
    /// The kernels sort `length` ints. Those beyond the count are `padding`.
    IntDriver(BuildContext context, std::uint32_t length, std::int32_t padding);

private:
    virtual void sort_ints(Chain& chain, const cl::Buffer& ints, Arena& arena) = 0;

    /// Whether the keys are the ints that the kernels take, so that only their place could need a copy.
    [[nodiscard]] bool keys_are_ints() const;
    void build_converters();

    BuildContext context_;
    std::uint32_t length_;
    std::int32_t padding_;
    cl::Kernel keys_to_ints_;
    cl::Kernel ints_to_keys_;
};

}  // namespace clsort
