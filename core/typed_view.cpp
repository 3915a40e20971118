#include "core/typed_view.hpp"

#include <algorithm>

namespace gda {
namespace {

using NodeAndRelation = std::pair<int, int>;

struct Message {
  NodeAndRelation inbox;
  int source = 0;
  EdgeTag tag;
};

std::vector<TypedEdge> both_ways(const Relations& relations) {
  std::vector<TypedEdge> edges = relations.edges;
  const auto named = static_cast<int>(relations.names.size());
  for (const auto [source, relation, target] : relations.edges) edges.push_back({target, named + relation, source});
  return edges;
}

// In order of inbox, then source. A typed edge that the view lacks sends nothing.
std::vector<Message> messages_of(const GraphView& view, std::vector<TypedEdge> edges, int untyped) {
  const auto ends = [](const TypedEdge& edge) { return std::pair(edge.target, edge.source); };
  std::ranges::sort(edges, {}, ends);
  std::vector<Message> messages;
  for (int target = 0; target < view.matrix.rows; ++target) {
    for (int entry = view.matrix.offsets[target]; entry < view.matrix.offsets[target + 1]; ++entry) {
      const int source = view.matrix.indices[entry];
      const EdgeTag tag = view.tags.empty() ? EdgeTag{} : view.tags[entry];
      const auto types = std::ranges::equal_range(edges, std::pair(target, source), {}, ends);
      for (const TypedEdge& edge : types) messages.push_back({{target, edge.relation}, source, tag});
      if (types.empty() && source != target) messages.push_back({{target, untyped}, source, tag});
    }
  }
  std::ranges::sort(messages, {}, [](const Message& message) { return std::pair(message.inbox, message.source); });
  return messages;
}

}  // namespace

TypedView typed_view(const GraphView& view, const Relations& relations) {
  const int nodes = view.matrix.rows;
  const int untyped = 2 * static_cast<int>(relations.names.size());
  const std::vector<TypedEdge> edges = both_ways(relations);
  std::vector<NodeAndRelation> senders;
  for (const TypedEdge& edge : edges) senders.emplace_back(edge.source, edge.relation);
  for (int node = 0; node < nodes; ++node) senders.emplace_back(node, untyped);
  std::ranges::sort(senders);
  senders.erase(std::unique(senders.begin(), senders.end()), senders.end());

  TypedView typed{untyped + 1};
  std::vector<int> sender_nodes;
  for (const auto& [node, relation] : senders) {
    sender_nodes.push_back(node);
    typed.senders.relations.push_back(relation);
  }
  typed.senders.nodes = one_hot(sender_nodes, nodes);

  GraphView& inboxes = typed.inboxes;
  inboxes = {.matrix = {.columns = static_cast<int>(senders.size())},
             .groups = view.groups,
             .ranked = view.ranked,
             .random = view.random,
             .mean = true,
             .loops = 0};
  const std::vector<Message> messages = messages_of(view, edges, untyped);
  std::vector<int> inbox_nodes;
  for (std::size_t index = 0; index < messages.size(); ++index) {
    const auto& [inbox, source, tag] = messages[index];
    const auto sender = std::ranges::lower_bound(senders, NodeAndRelation(source, inbox.second));
    inboxes.matrix.indices.push_back(static_cast<int>(sender - senders.begin()));
    inboxes.tags.push_back(tag);
    if (index + 1 < messages.size() && messages[index + 1].inbox == inbox) continue;
    inboxes.matrix.offsets.push_back(static_cast<int>(index + 1));
    inbox_nodes.push_back(inbox.first);
  }
  inboxes.matrix.rows = static_cast<int>(inbox_nodes.size());
  inboxes.node_groups.assign(inbox_nodes.size(), kAlwaysLive);
  normalise(inboxes);
  typed.inboxes_of_nodes = transposed(one_hot(inbox_nodes, nodes));
  return typed;
}

}  // namespace gda
