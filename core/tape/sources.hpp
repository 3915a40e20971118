#pragma once

#include "core/tape/tape.hpp"

namespace gda {

// The features that a value stands for, or null if it is any other value.
const Features* features_of(const Tape& tape, Value value);

// Sparse features take their dropout inside their projection. The first records that, and the second finds it.
Value drop_sparse_features(Tape& tape, Value features);
std::optional<std::uint32_t> feature_dropout_of(const Tape& tape, Value features);

// Whether it is the node features, before or after dropout.
bool stands_for_features(const Tape& tape, Value value);

}  // namespace gda
