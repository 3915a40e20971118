// Finds the edge flip with the steepest meta-gradient, without forming the gradient.
//
// Let A be the normalised adjacency, s its scales, and left * right' the loss's gradient by A A. With
//
//   a[i] = s[i] * [left[i], (A left)[i]]       b[i] = s[i] * [(A right)[i], right[i]]
//
// the gradient by the edge between i and j is (a[i] . b[j] - shift[i]) + (a[j] . b[i] - shift[j]), where a node's shift
// is what its degree does to the normalisation. The range of each column of b bounds the first half for all j at once,
// so early in an attack most pairs need no look. Later most do, but a is sparse: the classes aside, it is zero unless
// its node trains or has a neighbour that does. All outputs are overwritten.
#pragma once

#include <cmath>

#include "core/kernels/spmm.hpp"

namespace gda {

struct Factors {
  static constexpr int kPowers = 3;
  int width = 0;
  Input left[kPowers];  // times A to the power of 0, 1 and 2
  Input right[kPowers];
  const float* scales = nullptr;
};

// The grid is as wide as b. Output row r is of that many nodes, and holds their largest b and then their largest -b,
// each at least zero.
struct FactorRanges : PerChunk {
  static constexpr int kFanIn = 64;
  Factors factors;
  int nodes = 0;
  Output output;
};

// No pair's gradient is above the sum of its ends' bounds. A second list follows, which bounds the negated gradient.
struct FlipBounds : PerRow {
  Factors factors;
  Input ranges;  // of all nodes
  Output shifts;
  Output bounds;
};

// A row is [a, b] of its node, or [b, a] if swapped. The product of the two kinds is the gradient plus the shifts.
struct PackFactors : PerChunk {
  Factors factors;
  Buffer<const std::uint32_t> nodes;
  bool swapped = false;
  Output output;
};

// What a power law's fit needs of the degrees that are at least 2 (Zügner et al., 2018).
struct DegreeSummary {
  double count = 0;
  double log_sum = 0;

  GDA_ANY_DEVICE void add(int degree, double times) {
    if (degree < 2) return;
    count += times;
    log_sum += times * ::log(static_cast<double>(degree));
  }
  GDA_ANY_DEVICE double log_likelihood() const {
    if (count == 0) return 0;
    const double exponent = 1 + count / (log_sum - count * ::log(1.5));
    return count * (::log(exponent) + exponent * ::log(2.0)) - (exponent + 1) * log_sum;
  }
};

// Whether the degrees still look drawn from the original's power law, once two of them have changed.
struct DegreeTest {
  bool applies = false;
  DegreeSummary original;
  DegreeSummary current;

  GDA_ANY_DEVICE bool allows(int degree, int other_degree, int change) const {
    constexpr double kLargestRatio = 0.004;
    if (!applies) return true;
    DegreeSummary changed = current;
    changed.add(degree, -1);
    changed.add(degree + change, 1);
    changed.add(other_degree, -1);
    changed.add(other_degree + change, 1);
    const DegreeSummary pooled{original.count + changed.count, original.log_sum + changed.log_sum};
    return 2 * (original.log_likelihood() + changed.log_likelihood() - pooled.log_likelihood()) < kLargestRatio;
  }
};

// PackFactors' unswapped output, transposed. A row of the grid is a chunk of nodes.
struct TransposeFactors : PerChunk {
  Factors factors;
  Buffer<const std::uint32_t> nodes;
  Output output;
};

// The nodes as they are scanned, in whole tiles.
struct ScanOrder {
  static constexpr int kTile = 4 * kChunk;
  // Of a node, or of all in a tile.
  struct Summaries {
    const float* bounds = nullptr;
    const int* offsets = nullptr;
    const int* columns = nullptr;  // where a may be other than zero
  };
  int count = 0;
  Buffer<const std::uint32_t> nodes;
  const float* shifts = nullptr;
  Summaries of_nodes;
  Summaries of_tiles;
};

// For the node of each row, its best new edge to one of the panel's, if that gains more than `bar`. Else its gain is
// `bar`. Removals are few enough to be looked at one by one.
struct BestFlips : PerRow {
  ScanOrder order;
  int first_row = 0;  // in the order, as is the panel
  int panel_first = 0;
  int panel_end = 0;
  int width = 0;        // of a
  Input transposed;     // so that neighbouring rows read the same cache lines
  SparseRows graph;     // a row is its own node, and then its neighbours in ascending order
  SparseRows original;  // likewise. An edge that was removed is not added again.
  DegreeTest test;
  float bar = 0;
  Output gains;
  Buffer<int> partners;
};

}  // namespace gda
