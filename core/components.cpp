#include "core/components.hpp"

namespace gda {

std::vector<std::vector<int>> components_of(const Graph& graph) {
  std::vector<bool> reached(graph.node_count());
  std::vector<std::vector<int>> components;
  for (int root = 0; root < graph.node_count(); ++root) {
    if (reached[root]) continue;
    reached[root] = true;
    std::vector<int>& component = components.emplace_back(1, root);
    for (std::size_t next = 0; next < component.size(); ++next) {
      for (const int neighbour : graph.neighbours(component[next])) {
        if (!reached[neighbour]) component.push_back(neighbour);
        reached[neighbour] = true;
      }
    }
    std::ranges::sort(component);
  }
  std::ranges::stable_sort(components, std::greater(), std::ranges::size);
  return components;
}

}  // namespace gda
