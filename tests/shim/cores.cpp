// Preloaded into a program, this makes the machine seem to have 64 cores.
#include <sched.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int sched_getaffinity(pid_t /*process*/, size_t size, cpu_set_t* cores) noexcept {
    CPU_ZERO_S(size, cores);
    for (int core = 0; core < 64; ++core) {
        CPU_SET_S(core, size, cores);
    }
    return 0;
}
