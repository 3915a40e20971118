#pragma once

#include "core/matrix.hpp"

namespace gda {

// Of the benefits' range: how far each row may leave the total short of the best.
inline constexpr double kAuctionTolerance = 1e-5;

// A column for each row, with the largest total benefit. No column is taken twice, or if the rows outnumber the
// columns, more often than it must be.
std::vector<int> best_assignment(const Matrix& benefits);

}  // namespace gda
