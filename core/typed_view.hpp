// A view's edges with their types. With R named relations, relation r carries messages from source to target, R + r
// carries them back, and 2R is for the edges that have no type, such as those that AdaEdge adds.
#pragma once

#include "core/graph_view.hpp"

namespace gda {

// A sender is a node under a relation for which it has an edge, or under 2R. They are in order of node, then relation.
struct Senders {
  Csr nodes;  // a row for each sender, with its node as the one entry
  std::vector<int> relations;
};

struct TypedView {
  int relation_count = 0;
  Senders senders;
  // An inbox is a node under a relation too, and averages its senders. Each entry is live when its edge is.
  GraphView inboxes;
  Csr inboxes_of_nodes;
};

TypedView typed_view(const GraphView& view, const Relations& relations);

}  // namespace gda
