// Graph attention (Veličković et al., 2018). For each head, with z the input and s, t a node's two scores:
//
//   weight(i, j) = softmax over i's live neighbours j of leaky_relu(s[j] + t[i])
//   output[i]    = epilogue(sum over j of dropout(weight(i, j)) * z[j])
//
// Nothing is stored per edge, and no edge needs a dot product. Beside its sum, the forward pass keeps a *sloped* sum,
// whose weights are multiplied by the leaky ReLU's slope; t's gradient is one dot product with it. The backward pass is
// the same kernel on the transpose: its plain sum is z's gradient, and s's is one dot product with its sloped sum.
//
// A head is whole chunks wide. What there is one of for each head is a chunk, with the heads as its first lanes.
#pragma once

#include "core/kernels/sample.hpp"
#include "core/kernels/spmm.hpp"

namespace gda {

inline constexpr int kMostHeads = kChunk;
inline constexpr float kLeakySlope = 0.2F;

struct Heads {
  int count = 1;
  int width = kChunk;
  GDA_ANY_DEVICE int total_width() const { return count * width; }
};

// The columns in a row of scores, or of their gradients.
inline constexpr int kAsSource = 0;
inline constexpr int kAsTarget = kChunk;
inline constexpr int kScoreColumns = 2 * kChunk;

// The columns in a target's record.
inline constexpr int kOwnScore = 0;
inline constexpr int kLargestScore = kChunk;
inline constexpr int kInverseTotal = 2 * kChunk;
inline constexpr int kMeanGradient = 3 * kChunk;  // of the weights, weighted by them
inline constexpr int kSlopedShare = 4 * kChunk;
inline constexpr int kOwnGradient = 5 * kChunk;
inline constexpr int kRecordColumns = 6 * kChunk;

// `vectors` has two rows, whose dot products with a node's heads are its scores as a source and as a target.
struct HeadScores : PerRow {
  Heads heads;
  Input input;
  Input vectors;
  Output scores;
};

// Rows are targets going forward and sources going backward. Every output is overwritten, and the order of summation
// depends on the row alone. A row without a live entry sums to zero.
struct Attend {
  SparseRows matrix;
  Liveness liveness;  // without tags, every entry is live
  Sample sample;      // if present, it has the entries, and `matrix` only the number of rows
  Heads heads;
  bool backward = false;
  Input input;
  Input scores;
  const int* score_rows = nullptr;  // going forward: each target's row of scores
  Output records;
  const int* row_nodes = nullptr;  // null for no dropout
  const int* column_nodes = nullptr;
  std::uint32_t dropout_stream = 0;

  Output sums;  // these two are absent when no backward pass follows a forward one
  Output sloped_sums;
  Output sloped_totals;  // going backward: a chunk for each row
  Epilogue epilogue;     // these two are for going forward
  Output output;
};

// Completes the targets' records, before the backward Attend.
struct TargetGradients : PerRow {
  Heads heads;
  Input gradient;
  Input sums;
  Input sloped_sums;
  Output records;
};

// Collects the gradients of both scores, after it.
struct ScoreGradients : PerRow {
  Heads heads;
  Input input;
  Input sloped_sums;
  Input sloped_totals;
  Input records;
  const int* record_rows = nullptr;  // below zero for a source that is no target
  Output score_gradients;
};

// Adds the scores' share to the input's gradient. A row of the grid is a run of input rows, and gets their share of
// the two vectors' gradient.
struct HeadScoresBackward : PerChunk {
  static constexpr int kRun = 32;
  Heads heads;
  int input_rows = 0;
  Input input;
  Input vectors;
  Input score_gradients;
  Output input_gradient;
  Output vector_gradients;
};

}  // namespace gda
