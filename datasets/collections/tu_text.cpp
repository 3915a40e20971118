// The TU Dortmund layout: a file for each kind of value, with a line for each node, edge or graph of the whole set.
#include "datasets/collections/formats.hpp"
#include "datasets/edges.hpp"

namespace gda {
namespace {

class TuReader {
 public:
  TuReader(TextFiles& files, std::string prefix) : files_(files), prefix_(std::move(prefix)) {}

  Collection read() && {
    read_membership();
    const Matrix node_values = read_values("node", std::ssize(nodes_), collection_.node_label_columns);
    for (SmallGraph& graph : collection_.graphs) graph.node_values.columns = node_values.columns;
    for (int node = 0; node < node_values.rows; ++node)
      std::ranges::copy(node_values.row(node),
                        std::back_inserter(collection_.graphs[nodes_[node].graph].node_values.values));
    read_edges();
    read_classes();
    if (has("graph_attributes"))
      collection_.notes.push_back(
          fmt::format("Ignored {}: gda classifies, and does no regression.", origin("graph_attributes")));
    collection_.parents.resize(collection_.size());
    for (const std::string& name : files_.names()) {
      if (!name.ends_with(kTuParents)) continue;
      const std::string owner = name.substr(0, name.size() - kTuParents.size());
      if (owner == prefix_) read_parents(files_.take(name), files_.origin(name), collection_);
      // Or swapped graphs would be scored as originals.
      if (!files_.has(owner + std::string(kTuEdges)))
        refuse(files_.origin(name), "is of no set here; name it as the other files are");
    }
    return std::move(collection_);
  }

 private:
  struct Node {
    int graph;
    int place;
  };

  std::string name_of(std::string_view part) const { return fmt::format("{}_{}.txt", prefix_, part); }
  bool has(std::string_view part) const { return files_.has(name_of(part)); }
  const std::string& origin(std::string_view part) const { return files_.origin(name_of(part)); }
  NumberLines open(std::string_view part) { return {origin(part), files_.take(name_of(part)), collection_.notes}; }

  static void require_columns(const NumberLines& lines, int columns) {
    if (lines.size() != columns)
      refuse(lines.place(), "has {}, and needs {}", counted(lines.size(), "number"), columns);
  }

  void read_membership() {
    if (!has("graph_indicator"))
      refuse(origin("a"), "has no {} beside it, which says what graph each node is in", name_of("graph_indicator"));
    NumberLines lines = open("graph_indicator");
    std::vector<int> graphs;
    while (lines.next()) {
      require_columns(lines, 1);
      if (graphs.size() == kMaxCount) refuse(lines.place(), "passes the limit of {} nodes", kMaxCount);
      graphs.push_back(lines.whole(0, "the graph", 1, kMaxCount) - 1);
    }
    if (graphs.empty()) refuse(lines.origin(), "has no nodes");
    // With more graphs than nodes, one of the first is empty.
    std::vector<int> sizes(std::min<std::size_t>(std::ranges::max(graphs), graphs.size()) + 1);
    for (const int graph : graphs) {
      if (graph < std::ssize(sizes)) nodes_.push_back({graph, sizes[graph]++});
    }
    if (const auto empty = std::ranges::find(sizes, 0); empty != sizes.end())
      refuse(lines.origin(), "gives graph {} no node; number the graphs from 1, without gaps",
             empty - sizes.begin() + 1);
    for (const int size : sizes) collection_.graphs.push_back({.node_values = {size}});
  }

  Matrix read_table(const std::string& part, std::int64_t rows, std::string_view noun,
                    float (NumberLines::*value)(int) const) {
    Matrix table;
    if (!has(part)) return {static_cast<int>(rows)};
    NumberLines lines = open(part);
    for (; lines.next(); ++table.rows) {
      if (table.rows == 0) table.columns = lines.size();
      require_columns(lines, table.columns);
      if (table.rows == rows) refuse(lines.place(), "is a line too many for {}", counted(rows, noun));
      for (int column = 0; column < table.columns; ++column) table.values.push_back((lines.*value)(column));
    }
    if (table.rows < rows)
      refuse(lines.origin(), "has {} of numbers for {}{}", counted(table.rows, "line"), counted(rows, noun),
             lines.heading());
    return table;
  }

  Matrix read_values(const std::string& noun, std::int64_t rows, int& label_columns) {
    const Matrix labels = read_table(noun + "_labels", rows, noun, &NumberLines::label);
    const Matrix attributes = read_table(noun + "_attributes", rows, noun, &NumberLines::attribute);
    label_columns = labels.columns;
    Matrix both = Matrix::zeros(labels.rows, labels.columns + attributes.columns);
    for (int row = 0; row < both.rows && both.columns > 0; ++row)
      std::ranges::copy(attributes.row(row), std::ranges::copy(labels.row(row), both.row(row).begin()).out);
    return both;
  }

  void read_edges() {
    const bool has_values = has("edge_labels") || has("edge_attributes");
    std::vector<std::vector<Edge>> edges(collection_.size());
    std::vector<std::vector<int>> value_rows(collection_.size());
    int count = 0;
    for (NumberLines lines = open("a"); lines.next(); ++count) {
      require_columns(lines, 2);
      if (count == kMaxEdges) refuse(lines.place(), "passes the limit of {} edges", kMaxEdges);
      const Node source = nodes_[lines.whole(0, "a node", 1, std::ssize(nodes_)) - 1];
      const Node target = nodes_[lines.whole(1, "a node", 1, std::ssize(nodes_)) - 1];
      if (source.graph != target.graph) {
        refuse(lines.place(), "joins graph {} to graph {}; nodes are numbered from 1 through the whole set",
               source.graph + 1, target.graph + 1);
      }
      edges[source.graph].push_back({source.place, target.place});
      if (has_values) value_rows[source.graph].push_back(count);
    }
    const Matrix values = read_values("edge", count, collection_.edge_label_columns);
    EdgeLosses losses;
    for (int index = 0; index < collection_.size(); ++index) {
      SmallGraph& small = collection_.graphs[index];
      const std::vector<Edge> own = std::move(edges[index]);
      small.graph = simple_graph(small.node_values.rows, own, losses);
      small.edge_values = Matrix::zeros(small.graph.adjacency().entries(), values.columns);
      // An edge has the values of its first line, or else of its reverse's.
      for (const bool reversed : {true, false}) {
        for (auto at = std::ssize(value_rows[index]) - 1; at >= 0; --at) {
          const auto [source, target] = own[at];
          if (source == target) continue;
          std::ranges::copy(
              values.row(value_rows[index][at]),
              small.edge_values.row(small.graph.entry_of(reversed ? Edge{target, source} : own[at])).begin());
        }
      }
    }
    losses.add_to(collection_.notes);
  }

  void read_classes() {
    if (!has("graph_labels")) {
      collection_.labels.assign(collection_.size(), kUnlabelled);
      collection_.notes.push_back(fmt::format("There is no {}, so no graph has a label.", name_of("graph_labels")));
      return;
    }
    const Matrix table = read_table("graph_labels", collection_.size(), "graph", &NumberLines::label);
    if (table.columns > 1) refuse(origin("graph_labels"), "has {} labels for each graph; keep one", table.columns);
    set_classes(collection_, std::vector<int>(table.values.begin(), table.values.end()));
  }

  TextFiles& files_;
  std::string prefix_;
  Collection collection_;
  std::vector<Node> nodes_;
};

}  // namespace

Collection read_tu_text(TextFiles& files, const std::string& prefix) { return TuReader(files, prefix).read(); }

}  // namespace gda
