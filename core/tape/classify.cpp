#include <algorithm>

#include "core/tape/ops.hpp"
#include "core/tape/sink.hpp"

namespace gda {
namespace {

std::vector<int> row_labels(const Lowering& lowering, Value self, const LabelledNodes& targets) {
  std::vector<int> labels(lowering.nodes(self).size(), -1);
  for (std::size_t index = 0; index < targets.nodes.size(); ++index) {
    labels[lowering.row_of(self)[targets.nodes[index]]] = targets.labels[index];
  }
  return labels;
}

// Each of these sums into `total`. Their lists of terms are lasting buffers, whose padding stays zero.

void lower_accuracy(Lowering& lowering, Value logits, const std::vector<int>& labels, Output total) {
  const auto rows = static_cast<int>(labels.size());
  const Output hits = lowering.population().reserve<float>(padded(rows));
  lowering.emit(Classify{
      {rows}, lowering.value(logits), lowering.tape().spec(logits).columns, lowering.population().share(labels), hits});
  lowering.sum_rows(hits, flat(padded(rows)), total);
}

void lower_f1(Lowering& lowering, Value logits, const std::vector<int>& labels, const Scoring& scoring,
              const std::vector<int>& sizes, Output total) {
  Population& population = lowering.population();
  const auto classes = static_cast<int>(sizes.size());
  const PerChunk grid{static_cast<int>(labels.size()), 2 * padded(classes)};
  const Output counts = lowering.temporary(place(grid.rows, grid.width));
  const Output totals = lowering.temporary(grid.width);
  lowering.emit(CountClasses{{grid.rows}, lowering.value(logits), classes, population.share(labels), counts});
  lowering.sum_rows(counts, grid, totals);
  const auto share_padded = [&](std::vector<float> values) {
    values.resize(padded(classes));
    return population.share(values);
  };
  lowering.emit(F1Terms{{},
                        totals,
                        classes,
                        share_padded({sizes.begin(), sizes.end()}),
                        share_padded(f1_weights(scoring, sizes)),
                        total});
}

void lower_ranking(Lowering& lowering, Value logits, const std::vector<int>& labels, const Scoring& scoring,
                   const std::vector<int>& sizes, Output total) {
  Population& population = lowering.population();
  const auto rows = static_cast<int>(labels.size());
  std::vector<float> signs(padded(rows));
  std::vector<int> positives;
  for (int row = 0; row < rows; ++row) {
    if (labels[row] >= 0) signs[row] = labels[row] == scoring.positive ? 1 : -1;
    if (labels[row] == scoring.positive) positives.push_back(row);
  }
  const int count = std::min(sizes[scoring.positive], kMostAnchors);
  std::vector<int> anchors(count);
  for (int anchor = 0; anchor < count; ++anchor) anchors[anchor] = positives[positives.size() * anchor / count];

  const Output margins = population.reserve<float>(padded(rows));
  const Output terms = population.reserve<float>(padded(count));
  lowering.emit(Margins{{rows}, lowering.value(logits), scoring.positive, margins});
  lowering.emit(RankTerms{{count},
                          margins,
                          population.share(signs),
                          padded(rows),
                          population.share(anchors),
                          static_cast<float>(sizes[1 - scoring.positive]),
                          scoring.metric == Metric::kAp,
                          terms});
  lowering.sum_rows(terms, flat(padded(count)), total);
}

}  // namespace

void cross_entropy(Tape& tape, Value logits, const LabelledNodes& targets, bool balanced) {
  const int classes = tape.spec(logits).columns;
  Sink::record(tape, Sink::Kind::kLoss, logits, targets.nodes, [=](Lowering& lowering, Value self, Value input) {
    const int rows = lowering.gradient_grid(self).rows;
    lowering.emit(CrossEntropy{{rows},
                               lowering.value(input),
                               classes,
                               lowering.population().share(row_labels(lowering, self, targets)),
                               1 / static_cast<float>(targets.nodes.size()),
                               lowering.loss_terms(rows),
                               lowering.gradient_for(input),
                               balanced ? lowering.population().share(balancing_weights(targets, classes)) : nullptr});
  });
}

void consistency_loss(Tape& tape, Value logits, Buffer<const GroupRule> rules, const std::vector<std::uint16_t>& groups,
                      float kept, int ramp_steps) {
  const int classes = tape.spec(logits).columns;
  const auto counted = std::ssize(groups) - std::ranges::count(groups, kAlwaysLive);
  Sink::record_for_all(tape, Sink::Kind::kLoss, logits, [=](Lowering& lowering, Value self, Value input) {
    const int rows = lowering.gradient_grid(self).rows;
    lowering.emit(Consistency{{rows},
                              lowering.value(input),
                              classes,
                              rules,
                              lowering.population().share(groups),
                              1 / std::max(static_cast<float>(counted), 1.0F),
                              kept,
                              ramp_steps,
                              lowering.population().reserve<float>(place(rows, padded(classes))),
                              lowering.loss_terms(rows),
                              lowering.gradient_for(input)});
  });
}

ScoreTerms score(Tape& tape, Value logits, const LabelledNodes& targets, const Scoring& scoring) {
  const std::vector<int> sizes = class_sizes(targets, tape.spec(logits).columns);
  ensure(can_score(scoring, targets, static_cast<int>(sizes.size())) && (!scoring.ranks() || sizes.size() == 2),
         "the score has a meaning");
  const Output total = tape.population().reserve<float>(kChunk);
  Sink::record(tape, Sink::Kind::kOutput, logits, targets.nodes, [=](Lowering& lowering, Value self, Value input) {
    const std::vector<int> labels = row_labels(lowering, self, targets);
    if (scoring.metric == Metric::kAccuracy)
      lower_accuracy(lowering, input, labels, total);
    else
      (scoring.ranks() ? lower_ranking : lower_f1)(lowering, input, labels, scoring, sizes, total);
  });
  if (scoring.metric == Metric::kF1) return {total};
  const auto count = scoring.ranks() ? std::min(sizes[scoring.positive], kMostAnchors) : std::ssize(targets.nodes);
  return {total, static_cast<double>(count)};
}

Predictions predict(Tape& tape, Value logits, const Scoring& scoring) {
  const int nodes = tape.spec(logits).nodes;
  const int classes = tape.spec(logits).columns;
  const Predictions buffers{tape.population().reserve<int>(nodes), tape.population().reserve<float>(nodes),
                            scoring.ranks() ? tape.population().reserve<float>(nodes) : Output{}};
  Sink::record_for_all(tape, Sink::Kind::kOutput, logits, [=](Lowering& lowering, Value, Value input) {
    lowering.emit(Classify{{nodes}, lowering.value(input), classes, nullptr, {}, buffers.classes, buffers.confidences});
    if (buffers.margins) lowering.emit(Margins{{nodes}, lowering.value(input), scoring.positive, buffers.margins});
  });
  return buffers;
}

}  // namespace gda
