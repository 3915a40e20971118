#include "augment/collections/views.hpp"

namespace gda {
namespace {

int share_of(int count, int percent) { return static_cast<int>(place(count, percent) / 100); }

// Takes a random item out.
template <class T>
T draw_from(std::vector<T>& items, Random& random) {
  std::swap(items[random.below(static_cast<int>(items.size()))], items.back());
  const T item = items.back();
  items.pop_back();
  return item;
}

View of_nodes(const Graph& graph, std::vector<int> nodes) {
  std::ranges::sort(nodes);
  return {graph.induced(nodes), nodes};
}

}  // namespace

View drop_nodes(const Graph& graph, int percent, Random& random) {
  std::vector<int> nodes = all_below(graph.node_count());
  for (int left = share_of(graph.node_count(), percent); left > 0; --left) draw_from(nodes, random);
  return of_nodes(graph, std::move(nodes));
}

// When a component is used up, it goes on from a node of another.
View take_subgraph(const Graph& graph, int percent, Random& random) {
  std::vector<int> starts = all_below(graph.node_count());
  std::vector<bool> is_reached(graph.node_count());
  std::vector<int> frontier;
  const auto reach = [&](int node) {
    if (!is_reached[node]) frontier.push_back(node);
    is_reached[node] = true;
  };
  std::vector<int> nodes(graph.node_count() - share_of(graph.node_count(), percent));
  for (int& node : nodes) {
    while (frontier.empty()) reach(draw_from(starts, random));
    node = draw_from(frontier, random);
    std::ranges::for_each(graph.neighbours(node), reach);
  }
  return of_nodes(graph, std::move(nodes));
}

View perturb_edges(const Graph& graph, int percent, Random& random) {
  const int nodes = graph.node_count();
  std::vector<Edge> edges = graph.edges();
  for (int left = share_of(graph.edge_count(), percent); left > 0; --left) draw_from(edges, random);
  while (std::ssize(edges) < graph.edge_count()) edges.push_back({random.below(nodes), random.below(nodes)});
  return {Graph(nodes, edges), all_below(nodes)};
}

View mask_attributes(const Graph& graph, int percent, Random& random) {
  View view{graph, all_below(graph.node_count())};
  std::vector<int> nodes = view.sources;
  for (int left = share_of(graph.node_count(), percent); left > 0; --left) view.sources[draw_from(nodes, random)] = -1;
  return view;
}

}  // namespace gda
