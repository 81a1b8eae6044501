#include "devices/children/events.hpp"

#include "base/text.hpp"
#include "devices/shared_flags.hpp"
#include "os/console.hpp"
#include "os/system.hpp"

namespace clsort {

EventWriter::EventWriter(unsigned seconds) : parent_{os::reserve_standard_output()} {
    os::set_deadline(seconds);
}

void EventWriter::say(const Json& event) const {
    fmt::print(parent_, "{}\n", event.dump(-1, ' ', false, Json::error_handler_t::replace));
    std::fflush(parent_);
}

void EventWriter::relay_errors(const std::function<void()>& work) const {
    try {
        work();
    } catch (const Failure& error) {
        say({{"error", error.what()}, {"status", error.fault()}});
    } catch (const std::exception& error) {
        say({{"error", describe_opencl_failure(error).value_or(error.what())}, {"status", Fault::failure}});
    }
}

std::vector<Json> read_events(const os::ChildEnd& end) {
    std::vector<Json> events;
    for (const std::string& text : split(end.output, "\n")) {
        Json event = Json::parse(text, nullptr, false);
        if (event.contains("error")) {
            throw Failure{static_cast<Fault>(event["status"]), "{}", event["error"].get<std::string>()};
        }
        if (event.is_object()) {
            events.push_back(std::move(event));
        }
    }
    return events;
}

}  // namespace clsort
