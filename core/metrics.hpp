// How predictions are scored. Every score is a fraction, and higher is better.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace gda {

struct LabelledNodes {
  std::vector<int> nodes;
  std::vector<int> labels;
};

enum class Metric {
  kAccuracy,
  kF1,   // of the positive class if there are two, else the mean over the classes that the nodes have
  kAuc,  // the area under the ROC curve, for two classes
  kAp    // average precision, for two classes
};
inline constexpr std::array<std::string_view, 4> kMetricNames{"accuracy", "f1", "auc", "ap"};

struct Scoring {
  Metric metric = Metric::kAccuracy;
  int positive = 1;  // of two classes
  bool ranks() const { return metric == Metric::kAuc || metric == Metric::kAp; }
};

std::vector<int> class_sizes(const LabelledNodes& targets, int classes);
// Each class's weight in a loss that weighs all classes alike.
std::vector<float> balancing_weights(const LabelledNodes& targets, int classes);
// Each class's weight in the F1 score.
std::vector<float> f1_weights(const Scoring& scoring, const std::vector<int>& sizes);
// Whether the score has a meaning on these nodes: a ranking needs both classes, and F1 the positive one.
bool can_score(const Scoring& scoring, const LabelledNodes& targets, int classes);

// The last two are per node, and only a ranking needs the margins: the positive class's logit less the other's. A label
// equal to `classes` stands for any class that the model does not know.
double score_of(const Scoring& scoring, const LabelledNodes& targets, int classes, std::span<const int> predictions,
                std::span<const float> margins);

}  // namespace gda
