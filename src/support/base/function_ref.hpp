#pragma once

#include <type_traits>
#include <utility>

namespace clsort {

template <class Signature>
class FunctionRef;

/// Refers to something callable, which must outlive it. Unlike std::function it never allocates.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
public:
    template <class Callable>
    requires std::is_invocable_r_v<Result, const Callable&, Args...> FunctionRef(const Callable& callable)
        : callable_{&callable}, call_{[](const void* given, Args... args) -> Result {
              return static_cast<Result>((*static_cast<const Callable*>(given))(std::forward<Args>(args)...));
          }} {}

    Result operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

private:
    const void* callable_;
    Result (*call_)(const void*, Args...);
};

}  // namespace clsort
