#include "core/tape/ops.hpp"
#include "core/tape/sink.hpp"

namespace gda {
namespace {

const int* share_row_labels(Lowering& lowering, Value self, const LabelledNodes& targets) {
  std::vector<int> labels(lowering.nodes(self).size(), -1);
  for (std::size_t index = 0; index < targets.nodes.size(); ++index) {
    labels[lowering.row_of(self)[targets.nodes[index]]] = targets.labels[index];
  }
  return lowering.population().share(labels);
}

}  // namespace

void cross_entropy(Tape& tape, Value logits, const LabelledNodes& targets) {
  const int classes = tape.spec(logits).columns;
  Sink::record(tape, Sink::Kind::kLoss, logits, targets.nodes, [=](Lowering& lowering, Value self, Value input) {
    const int rows = lowering.gradient_grid(self).rows;
    lowering.emit(CrossEntropy{{rows},
                               lowering.value(input),
                               classes,
                               share_row_labels(lowering, self, targets),
                               1 / static_cast<float>(targets.nodes.size()),
                               lowering.loss_terms(rows),
                               lowering.gradient_for(input)});
  });
}

Output count_correct(Tape& tape, Value logits, const LabelledNodes& targets) {
  const int classes = tape.spec(logits).columns;
  const Output total = tape.population().reserve<float>(kChunk);
  Sink::record(tape, Sink::Kind::kOutput, logits, targets.nodes, [=](Lowering& lowering, Value self, Value input) {
    const int rows = lowering.grid(self).rows;
    const Output hits = lowering.population().reserve<float>(padded(rows));  // lasting, so its padding stays zero
    lowering.emit(Classify{{rows}, lowering.value(input), classes, share_row_labels(lowering, self, targets), hits});
    lowering.sum_rows(hits, flat(padded(rows)), total);
  });
  return total;
}

Predictions predict(Tape& tape, Value logits) {
  const int nodes = tape.spec(logits).nodes;
  const int classes = tape.spec(logits).columns;
  const Predictions buffers{tape.population().reserve<int>(nodes), tape.population().reserve<float>(nodes)};
  Sink::record_for_all(tape, Sink::Kind::kOutput, logits, [=](Lowering& lowering, Value, Value input) {
    lowering.emit(Classify{{nodes}, lowering.value(input), classes, nullptr, {}, buffers.classes, buffers.confidences});
  });
  return buffers;
}

}  // namespace gda
