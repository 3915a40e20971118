// GAugO's graph (Zhao et al., 2021), drawn afresh in each step. With z a node's embedding over the longest one's
// length,
//
//   chance(i, j) = blend * z[i] . z[j] + (1 - blend) * adjacency(i, j)
//
// and the gradient passes through the draw as if it were sigmoid((logit(chance) + logistic noise) / temperature).
// Chances and their gradients exist only a tile at a time. The graph itself takes two bits a pair.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

// A pair's counter has 32 bits.
inline constexpr int kMostSampledNodes = 1 << 16;

// A symmetric matrix of bits without its diagonal, in blocks of 16 x 16. A block is a chunk of whole numbers: a lane
// for each of its rows, with a bit for each of its columns.
struct Sample {
  Input words;
  int blocks = 0;  // along each side
  int loops = 0;   // how often a node counts as its own neighbour
};

GDA_ANY_DEVICE constexpr std::ptrdiff_t block_at(int blocks, int row_block, int column_block) {
  return place(row_block, blocks, column_block) * kChunk;
}

// A rectangle of pairs, whole blocks each way, that reaches above the diagonal. Each row of the grid is a block.
struct PairTile : PerRow {
  int first_row = 0;
  int first_column = 0;
  int columns = 0;
  Input products;  // of the embeddings
  Sample original;
  std::uint32_t stream = 0;
};

// Draws the pairs above the diagonal, and writes them and their mirror images.
struct SamplePairs : PairTile {
  Output words;
};

// Turns the gradients of the drawn pairs into those of the products, in place, with zeros up to the diagonal.
struct SamplePairsBackward : PairTile {
  Output gradients;
};

// Without loops.
struct SampleDegrees : PerRow {
  Sample sample;
  Output degrees;
};

enum class DegreePower { kZero, kMinusHalf, kMinusOne };

// A node's degree, with its loops, to a power; zero for a node that has no neighbour.
struct DegreeFactor {
  Input degrees;
  int loops = 0;
  DegreePower power = DegreePower::kZero;
};

struct ScaleByDegree : PerChunk {
  Input input;
  DegreeFactor factor;
  Output output;
};

// output[i] = factor(i) * the sum of i's neighbours' rows
struct SampledSum : PerRow {
  Sample sample;
  int width = 0;
  Input input;
  DegreeFactor factor;
  Output output;
};

// The gradient of a drawn pair (i, j) is left[i] . right[j], which each sum over the sample adds columns to: those of
// its scaled gradient and its scaled input, and two lanes of the last chunk for what passes through the degrees.
struct PairFactors : PerRow {
  int width = 0;
  Input scaled_gradient;
  Input scaled_input;
  Input output;
  Input output_gradient;
  Input input;
  Input input_gradient;
  DegreeFactor row_factor;
  int first_column = 0;
  int first_lane = 0;
  int factor_width = 0;
  Output left;
  Output right;
};

// dots[row] = left[row] . right[row]
struct RowDots : PerRow {
  int width = 0;
  Input left;
  Input right;
  Output dots;
};

// Rows that tie for the longest share the gradient of that length, as in PyTorch.
struct Longest {
  Input squares;  // per row
  Input largest;  // one chunk, whose largest lane is the largest square
};

struct DivideByLongest : PerChunk {
  Input input;
  Longest longest;
  Output output;
};

// 1 for each of the first `count` rows that is longest, else 0.
struct MarkLongest : PerChunk {
  Longest longest;
  int count = 0;
  Output marks;
};

struct DivideByLongestBackward : PerChunk {
  Input output;
  Input output_gradient;
  Longest longest;
  Input marks;
  Input mark_total;  // one chunk each, which sums to it
  Input dot_total;   // of the output and its gradient
  Output input_gradient;
};

}  // namespace gda
