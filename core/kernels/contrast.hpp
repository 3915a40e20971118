// GraphCL's loss (You et al., 2020). Rows 2i and 2i + 1 of a batch embed two views of one graph. With e[i, j] the
// exponential of the cosine of i's first view and j's second, over the temperature, the loss is the mean of
//
//   -log(e[i, i] / sum over j other than i of e[i, j])
//
// A batch of one pair has no loss. All outputs are overwritten, and every sum has a fixed order.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

struct Contrast {
  static constexpr float kTemperature = 0.5F;
  Input embeddings;
  int width = 0;
  int most_pairs = 0;
  Output inverse_lengths;  // for each row
  Output cosines;          // these two are most_pairs square
  Output slopes;           // of the loss, by each cosine
};

struct InverseLengths : PerRow {
  Contrast contrast;
};

// Each first view writes its row of the cosines and slopes.
struct ContrastSlopes : PerRow {
  Contrast contrast;
};

struct ContrastBackward : PerChunk {
  Contrast contrast;
  Output gradient;
};

}  // namespace gda
