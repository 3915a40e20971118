// The backbones and GAugO's graph, written from their definitions on dense matrices. See reference.hpp.
#pragma once

#include "core/models/network.hpp"
#include "tests/engine/reference.hpp"

namespace gda::test {

// What one pass sees.
struct Scene {
  Dense adjacency;  // without loops; all but GAT and R-GCN take fractions, which finite differences need
  Dense features;
  std::optional<Draws> draws;  // absent when there is no dropout
  double dropout = 0;
  std::uint32_t stream = kFirstFreeStream;  // the first that dropout takes
};

// `weights` begins with the network's parameters, in the engine's order and shapes.
Dense network_logits(const TrainingSettings& settings, const Relations& relations, const Matrices& weights,
                     Scene scene);

// One head's weights, with a row for each target. `links` is not zero where a target reads a source.
Dense attention_matrix(const Dense& links, Row as_source, Row as_target);
void drop_attention(Dense& weights, const Draws& draws, std::uint32_t stream, int head, double rate);

// Over the edges in both directions and each node's loop, and over the drawn negatives.
double link_loss_of(const Dense& embeddings, const Dense& adjacency, const Draws& draws, std::uint32_t stream);

// GAugO's graph, as drawn from some embeddings.
class DrawnGraph {
 public:
  DrawnGraph(const Dense& embeddings, Dense original, const Knobs& knobs, const Draws& draws, std::uint32_t stream);

  const Dense& edges() const { return edges_; }
  // The same edges, plus the change in their relaxation. Its finite differences are the straight-through gradient.
  Dense moved_to(const Dense& embeddings) const;

 private:
  Dense chances(const Dense& embeddings) const;
  Dense relaxation(const Dense& embeddings) const;

  Dense original_;
  Knobs knobs_;
  Dense uniforms_;
  Dense edges_;
  Dense relaxation_;
};

}  // namespace gda::test
