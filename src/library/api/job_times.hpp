#pragma once

#include <cstdint>

namespace clsort {

/// What jobs of one kind have taken on the host and on a device, and so which of the two gets the next.
class JobTimes {
public:
    enum class Side { host, device };

    void note(Side side, double seconds, std::uint64_t count) {
        Pace& pace = side == Side::host ? host_ : device_;
        const double each = seconds / static_cast<double>(count);
        // A first run allocates memory and starts threads, so the second replaces it.
        pace.seconds_each = pace.runs < 2 ? each : (3 * pace.seconds_each + each) / 4;
        ++pace.runs;
        pace.idle_seconds = 0;
        (side == Side::host ? device_ : host_).idle_seconds += seconds;
    }

    [[nodiscard]] Side faster() const { return device_.seconds_each < host_.seconds_each ? Side::device : Side::host; }

    /// The faster side. The slower gets a job now and then, since the keys and the machine's load may change.
    [[nodiscard]] Side next(std::uint64_t count) const {
        constexpr double idle_jobs = 50;
        if (device_.runs < 2) {
            return Side::device;
        }
        const Pace& slower = faster() == Side::host ? device_ : host_;
        const bool is_due = slower.idle_seconds > idle_jobs * slower.seconds_each * static_cast<double>(count);
        return (faster() == Side::host) == is_due ? Side::device : Side::host;
    }

private:
    struct Pace {
        double seconds_each = 0;  ///< For one key.
        double idle_seconds = 0;  ///< What the other side has worked since this one did.
        std::uint64_t runs = 0;
    };

    Pace host_;
    Pace device_;
};

}  // namespace clsort
