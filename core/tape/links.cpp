#include <algorithm>

#include "core/tape/ops.hpp"
#include "core/tape/sink.hpp"

namespace gda {
namespace {

class GaussianSample final : public Op {
 public:
  GaussianSample(const OpSpec& description, std::uint32_t stream, float kl_weight)
      : Op(description), stream_(stream), kl_weight_(kl_weight) {}

  void forward(Lowering& lowering, Value self) const override {
    lowering.expect_all_rows(self);
    lowering.emit(SampleGaussian{{spec.nodes}, lowering.value(spec.input), stream_, lowering.output(self)});
  }
  void backward(Lowering& lowering, Value self) const override {
    const int rows = lowering.gradient_grid(self).rows;
    lowering.emit(SampleGaussianBackward{{rows},
                                         lowering.value(spec.input),
                                         stream_,
                                         lowering.gradient(self),
                                         kl_weight_,
                                         lowering.loss_terms(rows),
                                         lowering.gradient_for(spec.input)});
  }

 private:
  std::uint32_t stream_;
  float kl_weight_;
};

// The edges' share of the gradient is a sparse product whose weights come from the edges' logits.
void lower_positive_links(Lowering& lowering, const Csr& adjacency, Input embeddings, int width, Output gradient) {
  Population& population = lowering.population();
  const int slots = padded(adjacency.entries());
  std::vector<int> sources(slots);
  for (int node = 0; node < adjacency.rows; ++node) {
    std::fill_n(sources.begin() + adjacency.offsets[node], adjacency.row(node).size(), node);
  }
  std::vector<int> targets = adjacency.indices;
  targets.resize(slots);

  const Output logits = lowering.temporary(slots);
  lowering.emit(
      PairLogits{{slots / kChunk}, embeddings, population.share(sources), population.share(targets), logits, width});
  lowering.emit(PositiveLinkLoss{flat(slots), logits, adjacency.entries(),
                                 0.5F / static_cast<float>(adjacency.entries()), lowering.loss_terms(slots)});
  lowering.emit(Spmm{population.share_pattern(adjacency), width, embeddings, gradient, logits});
}

}  // namespace

Value sample_gaussian(Tape& tape, Value moments, float kl_weight) {
  ensure(tape.spec(moments).columns == 2 * kChunk, "moments are a chunk of means and a chunk of log deviations");
  const OpSpec spec{.nodes = tape.spec(moments).nodes, .columns = kChunk, .input = moments, .changes = true};
  return tape.record(std::make_unique<GaussianSample>(spec, tape.new_stream(), kl_weight));
}

void link_loss(Tape& tape, Value embeddings, const Csr& links) {
  ensure(links.entries() > 0 && links.rows > 1, "a link loss has a link and a pair");
  const std::uint32_t stream = tape.new_stream();
  Sink::record_for_all(tape, Sink::Kind::kLoss, embeddings, [&links, stream](Lowering& lowering, Value, Value input) {
    const int nodes = links.rows;
    const Output gradient = lowering.gradient_for(input);
    lower_positive_links(lowering, links, lowering.value(input), lowering.width(input), gradient);
    lowering.emit(NegativeLinkLoss{{nodes},
                                   lowering.value(input),
                                   stream,
                                   0.5F / kChunk / static_cast<float>(nodes),
                                   lowering.loss_terms(nodes),
                                   gradient,
                                   lowering.width(input)});
  });
}

}  // namespace gda
