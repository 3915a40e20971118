// Bertsekas's auction, in rounds of shrinking increments, without which equal bidders would outbid each other for ever.
// Objects outnumber bidders, so a round ends with the reverse auction of Bertsekas and Castañón (1992).
#include "augment/swap/auction.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gda {
namespace {

constexpr int kNobody = -1;

struct BestTwo {
  void offer(int candidate, double value) {
    if (value <= second) return;
    second = std::min(first, value);
    if (value <= first) return;
    first = value;
    index = candidate;
  }
  int index = 0;
  double first = -HUGE_VAL;
  double second = -HUGE_VAL;
};

class Auction {
 public:
  explicit Auction(const Matrix& benefits) : benefits_(benefits), prices_(benefits.columns), objects_(benefits.rows) {}

  const std::vector<int>& run(double increment) {
    owners_.assign(benefits_.columns, kNobody);
    for (int first = 0; first < benefits_.rows; ++first) {
      for (int bidder = first; bidder != kNobody;) bidder = bid(bidder, increment);
    }
    double floor = HUGE_VAL;
    for (const int object : objects_) floor = std::min(floor, prices_[object]);
    for (int first = 0; first < benefits_.columns; ++first) {
      for (int object = first; owners_[object] == kNobody && prices_[object] > floor;)
        object = woo(object, floor, increment);
    }
    return objects_;
  }

 private:
  // Returns the bidder who was outbid.
  int bid(int bidder, double increment) {
    const float* row = benefits_.row(bidder).data();
    BestTwo best;
    for (int object = 0; object < benefits_.columns; ++object) best.offer(object, row[object] - prices_[object]);
    prices_[best.index] += best.first - best.second + increment;
    objects_[bidder] = best.index;
    return std::exchange(owners_[best.index], bidder);
  }

  // An unsold object lowers its price. Returns the one that its buyer gave up, or itself if it found none.
  int woo(int object, double floor, double increment) {
    BestTwo best;
    for (int bidder = 0; bidder < benefits_.rows; ++bidder) {
      const auto row = benefits_.row(bidder);
      best.offer(bidder, row[object] - (row[objects_[bidder]] - prices_[objects_[bidder]]));
    }
    prices_[object] = std::max(floor, best.second - increment);
    if (best.first - increment <= floor) return object;
    owners_[object] = best.index;
    owners_[objects_[best.index]] = kNobody;
    return std::exchange(objects_[best.index], object);
  }

  const Matrix& benefits_;
  std::vector<double> prices_;
  std::vector<int> objects_;  // of each bidder
  std::vector<int> owners_;
};

Matrix side_by_side(const Matrix& matrix, int copies) {
  Matrix result{matrix.rows, copies * matrix.columns};
  for (int copy = 0; copy < copies * matrix.rows; ++copy)
    std::ranges::copy(matrix.row(copy / copies), std::back_inserter(result.values));
  return result;
}

}  // namespace

std::vector<int> best_assignment(const Matrix& benefits) {
  constexpr double kShrinks = 10;
  if (benefits.rows == 0 || benefits.columns == 1) return std::vector<int>(benefits.rows);
  if (benefits.rows > benefits.columns) {
    std::vector<int> objects = best_assignment(side_by_side(benefits, (benefits.rows - 1) / benefits.columns + 1));
    for (int& object : objects) object %= benefits.columns;
    return objects;
  }
  const auto [least, most] = std::ranges::minmax(benefits.values);
  const double range = double{most} - least;
  if (range == 0) return all_below(benefits.rows);
  Auction auction(benefits);
  double share = 1 / kShrinks;
  while (share > 2 * kAuctionTolerance) {
    auction.run(share * range);
    share /= kShrinks;
  }
  return auction.run(kAuctionTolerance * range);
}

}  // namespace gda
