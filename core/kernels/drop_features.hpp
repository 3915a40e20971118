// Dropout on the node features. A value must survive its node's feature mask and, if the backbone has dropout on its
// input, that too. Those that do are scaled up. Sparse and dense features draw alike, by node and column.
#pragma once

#include "core/kernels/rules.hpp"

namespace gda {

struct FeatureDraw {
  std::uint32_t stream = 0;
  bool with_dropout = false;
  Buffer<const GroupRule> rules;  // absent if there are no masks
};

struct DropFeatures : PerChunk {
  FeatureDraw draw;
  Input input;
  const int* nodes = nullptr;  // per row, as are the groups
  const std::uint32_t* groups = nullptr;
  Output output;
};

struct DropEntries : PerChunk {
  FeatureDraw draw;
  const float* values = nullptr;
  const std::uint32_t* counters = nullptr;  // per value, as are the groups
  const std::uint32_t* groups = nullptr;
  Output output;
};

}  // namespace gda
