// One file: the number of graphs, and for each a line "nodes class" and then, for each node, a line
// "label degree neighbour... attribute...". Neighbours are numbered from 0 within their graph.
#include "datasets/collections/formats.hpp"
#include "datasets/edges.hpp"

namespace gda {
namespace {

// `columns` is zero until a node has shown how many values each has.
SmallGraph read_graph(NumberLines& lines, int nodes, int& columns, EdgeLosses& losses) {
  std::vector<float> values;
  std::vector<Edge> edges;
  for (int node = 0; node < nodes; ++node) {
    if (!lines.next()) refuse(lines.place(), "ends after {} of a graph's {}", node, counted(nodes, "node"));
    const int degree = lines.whole(1, "the degree", 0, std::max(lines.size() - 2, 0));
    if (edges.size() + degree > kMaxEdges) refuse(lines.place(), "passes the limit of {} edges", kMaxEdges);
    for (int index = 0; index < degree; ++index)
      edges.push_back({node, lines.whole(2 + index, "a neighbour", 0, nodes - 1)});
    const int own_columns = lines.size() - 1 - degree;
    if (columns == 0) columns = own_columns;
    if (own_columns != columns) {
      refuse(lines.place(), "has {} after its {}, and the first node has {}", counted(own_columns - 1, "number"),
             counted(degree, "neighbour"), columns - 1);
    }
    values.push_back(lines.label(0));
    for (int index = 2 + degree; index < lines.size(); ++index) values.push_back(lines.attribute(index));
  }
  Graph graph = simple_graph(nodes, edges, losses);
  const int entries = graph.adjacency().entries();
  return {std::move(graph), {nodes, columns, std::move(values)}, {entries}};
}

}  // namespace

Collection read_dgcnn_text(std::string origin, std::string text) {
  Collection collection{.node_label_columns = 1};
  NumberLines lines(std::move(origin), std::move(text), collection.notes);
  if (!lines.next() || lines.size() != 1) {
    refuse(lines.origin(),
           "is not a data set: DGCNN's layout begins with the number of graphs, and a TU set is read from its "
           "NAME_A.txt or its folder");
  }
  const int graphs = lines.whole(0, "the number of graphs", 1, kMaxCount);
  std::vector<int> classes;
  int columns = 0;
  EdgeLosses losses;
  while (lines.next()) {
    if (collection.size() == graphs)
      refuse(lines.place(), "goes on after the {} that the first line promises", counted(graphs, "graph"));
    if (lines.size() != 2)
      refuse(lines.place(), "should begin graph {}, with its number of nodes and its class", collection.size() + 1);
    classes.push_back(static_cast<int>(lines.label(1)));
    collection.graphs.push_back(
        read_graph(lines, lines.whole(0, "the number of nodes", 1, kMaxCount), columns, losses));
  }
  if (collection.size() < graphs)
    refuse(lines.place(), "ends after {} of {}", collection.size(), counted(graphs, "graph"));
  losses.add_to(collection.notes);
  set_classes(collection, classes);
  collection.parents.resize(graphs);
  return collection;
}

}  // namespace gda
