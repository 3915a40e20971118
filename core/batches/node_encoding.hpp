// From what a small graph's nodes carry to a network's inputs.
#pragma once

#include "core/collection.hpp"

namespace gda {

// The columns are the standardised attributes, and then one for each value of each label. Nodes that have neither get
// one for each class of degree.
struct NodeEncoding {
  // GraphCL's inputs also have the degree, a column for each degree up to 100, and the others' sums over 1 to 3 hops.
  bool graphcl = false;
  std::vector<std::vector<float>> label_values;  // ascending; empty for a label that all nodes share
  std::vector<float> centres;                    // these two are empty if the attributes are not used
  std::vector<float> factors;

  bool is_blank() const { return own_columns() == 0; }
  int own_columns() const;
  int dense_columns() const;
  int hot_count() const { return static_cast<int>(label_values.size()) + static_cast<int>(graphcl || is_blank()); }
  int columns() const;
  bool operator==(const NodeEncoding&) const = default;
};

// Over the originals. It reads no graph's label.
NodeEncoding fit_encoding(const Collection& collection, bool uses_attributes, bool graphcl = false);

// See NodeInputs. A label that the encoding has not seen sets no column.
struct EncodedNodes {
  void add(const SmallGraph& graph, const NodeEncoding& encoding);
  std::vector<float> attributes;  // in padded rows
  std::vector<int> hot;
  std::vector<std::uint64_t> hashes;  // of each node's input
};

}  // namespace gda
