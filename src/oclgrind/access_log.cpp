// A plug-in for Oclgrind, by which the grader sees how a kernel works. Each launch replaces the file that is named as
// Oclgrind's log with ".accesses" added. A line is a letter, a work-item's global x and y, an address and a size:
// R and W read and write global memory, L does either in local memory, and B is a barrier of the group (x, y).
#define CL_TARGET_OPENCL_VERSION 120
#include <oclgrind/Context.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <string>

namespace {

using namespace oclgrind;

class AccessLog final : public Plugin {
public:
    using Plugin::Plugin;

    [[nodiscard]] bool isThreadSafe() const override { return false; }

    void kernelBegin(const KernelInvocation* /*launch*/) override {
        if (const char* log = std::getenv("OCLGRIND_LOG")) {  // NOLINT(concurrency-mt-unsafe)
            file_.open(std::string{log} + ".accesses");
        }
    }

    void kernelEnd(const KernelInvocation* /*launch*/) override { file_.close(); }

    void memoryLoad(const Memory* memory, const WorkItem* item, size_t address, size_t size) override {
        note('R', memory, item->getGlobalID(), address, size);
    }

    void memoryStore(const Memory* memory, const WorkItem* item, size_t address, size_t size,
                     const uint8_t* /*data*/) override {
        note('W', memory, item->getGlobalID(), address, size);
    }

    void memoryAtomicLoad(const Memory* memory, const WorkItem* item, AtomicOp /*operation*/, size_t address,
                          size_t size) override {
        note('W', memory, item->getGlobalID(), address, size);
    }

    // A group's own copies are shared among its work-items, and count for none.
    void memoryLoad(const Memory* /*memory*/, const WorkGroup* /*group*/, size_t /*address*/,
                    size_t /*size*/) override {}
    void memoryStore(const Memory* /*memory*/, const WorkGroup* /*group*/, size_t /*address*/, size_t /*size*/,
                     const uint8_t* /*data*/) override {}

    void workGroupBarrier(const WorkGroup* group, uint32_t /*flags*/) override {
        file_ << "B " << group->getGroupID().x << ' ' << group->getGroupID().y << " 0 0\n";
    }

private:
    void note(char kind, const Memory* memory, Size3 item, size_t address, size_t size) {
        if (const unsigned space = memory->getAddressSpace(); space != AddrSpacePrivate) {
            file_ << (space == AddrSpaceLocal ? 'L' : kind) << ' ' << item.x << ' ' << item.y << ' ' << address << ' '
                  << size << '\n';
        }
    }

    std::ofstream file_;
};

/// Never destroyed: Oclgrind may release a context while the process ends.
std::map<Context*, AccessLog>& logs() {
    static auto* const all = new std::map<Context*, AccessLog>;
    return *all;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): Oclgrind looks for these names.
extern "C" [[gnu::visibility("default")]] void initializePlugins(Context* context) {
    context->registerPlugin(&logs().try_emplace(context, context).first->second);
}

extern "C" [[gnu::visibility("default")]] void releasePlugins(Context* context) {
    context->unregisterPlugin(&logs().at(context));
    logs().erase(context);
}
// NOLINTEND(readability-identifier-naming)
