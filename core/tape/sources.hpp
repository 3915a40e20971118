#pragma once

#include "core/tape/ops.hpp"

namespace gda {

// The features that a value stands for, or null if it is any other value.
const Features* features_of(const Tape& tape, Value value);

struct FeatureDropout {
  // Of each of these nodes, or null if the draw needs none.
  const std::uint32_t* share_groups(Population& population, std::span<const int> nodes) const;

  FeatureDraw draw;
  const GraphView* view = nullptr;
};

// Sparse features take their dropout inside their projection, which finds it here. Null if there is none.
const FeatureDropout* feature_dropout_of(const Tape& tape, Value features);

// Whether it is the node features, before or after dropout.
bool stands_for_features(const Tape& tape, Value value);

}  // namespace gda
