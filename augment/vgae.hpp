// The variational graph autoencoder (Kipf and Welling, 2016) that tells GAugM how likely each edge is.
//
// Its sizes and optimiser follow GAug's. GAug sums the loss over all N x N pairs; here the non-edges are sampled, which
// has the same expectation at a cost that grows with the edges. It sees no labels.
#pragma once

#include <span>

#include "core/trainer.hpp"

namespace gda {

inline constexpr int kVgaeEpochs = 200;
// Of an edge predictor's feature rows. GAug's sum to 1, which is so short that on some graphs 200 epochs learn nothing.
// Lengths from 2 to 4 ranked held-out edges best over eight graphs.
inline constexpr double kPredictorInputLength = 3;

// Each node's mean embedding, 16 wide. All zeros for a graph without edges.
Matrix embed_nodes(Device& device, const Graph& graph, const Features& features, std::uint64_t seed,
                   int epochs = kVgaeEpochs, const EpochCounter& count = {});

// The dot product of each pair's embeddings. It ranks better than its sigmoid, which saturates.
std::vector<float> link_logits(Device& device, const Matrix& embeddings, std::span<const Edge> pairs);

}  // namespace gda
