#include "datasets/validate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "datasets/input.hpp"

namespace gda {
namespace {

// A sparse matrix can claim any width for free, and a model allocates weights for all of it.
constexpr int kMaxFeatures = 1 << 24;

std::span<const float> row_values(const Matrix& matrix, int row) { return matrix.row(row); }

std::span<const float> row_values(const Csr& matrix, int row) {
  return std::span(matrix.values).subspan(matrix.offsets[row], matrix.row(row).size());
}

void validate_features(const auto& features, const Dataset& dataset, std::string_view origin) {
  const int nodes = dataset.graph.node_count();
  if (features.rows != nodes) refuse(origin, "has {} but features for {}", counted(nodes, "node"), features.rows);
  if (features.columns > std::max(kMaxFeatures, nodes)) {
    refuse(origin, "has {} features, and the limit is {}", features.columns, kMaxFeatures);
  }
  for (int node = 0; node < nodes; ++node) {
    for (const float value : row_values(features, node)) {
      if (std::isfinite(value)) continue;
      refuse(origin, "node {} has a feature that is {} as a 32-bit float; replace it with a finite number",
             excerpt(dataset.node_id(node)), value);
    }
  }
}

}  // namespace

void validate(const Dataset& dataset, std::string_view origin) {
  const int nodes = dataset.graph.node_count();
  if (nodes == 0) refuse(origin, "has no nodes");
  if (std::ssize(dataset.labels) != nodes) {
    refuse(origin, "has {} but {}", counted(nodes, "node"), counted(std::ssize(dataset.labels), "label"));
  }
  ensure(dataset.node_ids.empty() || std::ssize(dataset.node_ids) == nodes, "every node has an id, or none has");
  ensure(dataset.feature_names.empty() || std::ssize(dataset.feature_names) == column_count(dataset.features),
         "every feature has a name, or none has");
  const auto [lowest, highest] = std::ranges::minmax(dataset.labels);
  ensure(lowest >= kUnlabelled && highest < std::ssize(dataset.class_names), "labels index the class names");
  std::visit([&](const auto& features) { validate_features(features, dataset, origin); }, dataset.features);
  validate_split(dataset, origin);
}

void validate_split(const Dataset& dataset, std::string_view origin) {
  validate_split(dataset.split, dataset.labels, "node", [&](int node) { return dataset.node_id(node); }, origin);
}

void validate_split(const Split& split, std::span<const int> labels, std::string_view noun,
                    const std::function<std::string(int)>& id_of, std::string_view origin) {
  const auto& [train, val, test] = split;
  std::vector<const char*> part_of(labels.size());
  for (const auto& [name, part] : {std::pair{"train", &train}, {"val", &val}, {"test", &test}}) {
    ensure(std::ranges::is_sorted(*part), "the parts of a split are ascending");
    for (const int item : *part) {
      if (item < 0 || item >= std::ssize(labels))
        refuse(origin, "{0} lists {1} {2}, but {1}s are numbered 0 to {3}", name, noun, item, labels.size() - 1);
      if (part_of[item] != nullptr)
        refuse(origin, "{0} {1} is in {2} and again in {3}; list each {0} once", noun, item, part_of[item], name);
      if (labels[item] == kUnlabelled) {
        refuse(origin, "{} {} is in {} but has no label; label it or take it out of the split", noun,
               excerpt(id_of(item)), name);
      }
      part_of[item] = name;
    }
  }
}

}  // namespace gda
