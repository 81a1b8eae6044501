#pragma once

#include "ops/operation.hpp"

namespace clsort {

inline KeyType value_type_of(const Request& request) {
    return key_types[request.own<job::Reduce>().value_type - 1];
}

inline bool reduces_by_adding(const Request& request) {
    return request.own<job::Reduce>().reduction == CLSORT_SUM || request.own<job::Reduce>().reduction == CLSORT_COUNT;
}

/// For the least or the greatest value: an order in which that value comes last, or any NaN does.
inline KeyOrder winning_order(const Request& request) {
    return {value_type_of(request), request.own<job::Reduce>().reduction == CLSORT_MIN, FloatOrder::nans_last};
}

extern const Operation reduce_at_once_operation;
extern const Operation reduce_operation;

}  // namespace clsort
