#pragma once

#include "ops/operation.hpp"

namespace clsort {

/// Dense starts are a search for 0, 1, .., which has no array of queries.
inline job::Search search_in(const Request& request) {
    return request.is<job::Search>() ? request.own<job::Search>() : job::Search{request.own<job::Starts>().count};
}

void search_on_host(const Request& request, const HostPointers& data);

extern const Operation search_operation, starts_operation;

}  // namespace clsort
