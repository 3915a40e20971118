// The kernels of a variational graph autoencoder (Kipf and Welling, 2016). The logit of a link is the dot product of
// its ends' embeddings. The member's `link_weight` multiplies the two link losses.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

// A row of `moments` is a chunk of means, then a chunk of log deviations. sample = mean + deviation * noise.
struct SampleGaussian : PerRow {
  Input moments;
  std::uint32_t stream = 0;
  Output samples;
};

// Also adds the loss kl_weight * sum(mean^2 + deviation^2 - 1 - 2 log deviation). It overwrites the gradient.
struct SampleGaussianBackward : PerRow {
  Input moments;
  std::uint32_t stream = 0;
  Input sample_gradient;
  float kl_weight = 0;
  Output losses;
  Output moment_gradient;
};

// The logit of each pair, a chunk of pairs to a row. The lists of ends are padded to whole chunks with any node.
struct PairLogits : PerRow {
  Input embeddings;
  const int* sources = nullptr;
  const int* targets = nullptr;
  Output logits;
  int width = kChunk;
};

// weight * -log sigmoid(logit) for the first `count` logits, which list each edge in both directions. The logits are
// replaced by the weights of the sparse product with the embeddings that is the loss's gradient.
struct PositiveLinkLoss : PerChunk {
  Output logits;
  int count = 0;
  float weight = 0;
  Output losses;
};

// weight * -log sigmoid(-logit) for a chunk of random partners per node, added to the gradient. A step draws eight
// shifts, and node i meets i + shift and i - shift modulo the node count. So every pair is equally likely, and each
// node knows all who drew it, which lets it gather its gradient with no atomics. It needs two nodes or more.
struct NegativeLinkLoss : PerRow {
  Input embeddings;
  std::uint32_t stream = 0;
  float weight = 0;
  Output losses;
  Output gradient;
  int width = kChunk;
};

struct ScoredPair {
  float logit = 0;
  int source = 0;
  int target = 0;
  bool operator==(const ScoredPair&) const = default;
};

// A total order, so that the top pairs do not depend on the order in which they are found.
struct BetterPair {
  GDA_ANY_DEVICE bool operator()(const ScoredPair& left, const ScoredPair& right) const {
    if (left.logit != right.logit) return left.logit > right.logit;
    return left.source != right.source ? left.source < right.source : left.target < right.target;
  }
};

}  // namespace gda
