#include <fmt/compile.h>
#include <fmt/format.h>

#include <fstream>
#include <functional>

#include "datasets/collections/formats.hpp"

namespace gda {
namespace {

// `lines` appends those of one graph.
void write_file(const std::filesystem::path& file, int graphs,
                const std::function<void(int, fmt::memory_buffer&)>& lines) {
  std::ofstream stream(file, std::ios::binary);
  fmt::memory_buffer text;
  for (int graph = 0; graph < graphs && stream; ++graph) {
    text.clear();
    lines(graph, text);
    stream.write(text.data(), static_cast<std::streamsize>(text.size()));
  }
  stream.close();
  if (!stream)
    throw std::system_error(errno, std::generic_category(), fmt::format("{} cannot be written", file.string()));
}

void add_edge_lines(const Graph& graph, std::int64_t first, fmt::memory_buffer& text) {
  std::vector<std::string> ids;
  for (int node = 0; node < graph.node_count(); ++node) ids.push_back(fmt::format(FMT_COMPILE("{}\n"), first + node));
  for (int node = 0; node < graph.node_count(); ++node) {
    const std::string source = fmt::format(FMT_COMPILE("{}, "), first + node);
    for (const int neighbour : graph.neighbours(node)) {
      text.append(source);
      text.append(ids[neighbour]);
    }
  }
}

}  // namespace

bool is_tu_file(const std::filesystem::path& file, const std::string& name) {
  return std::ranges::any_of(std::array{"A", "graph_indicator", "graph_labels", "graph_parents", "node_labels",
                                        "node_attributes", "edge_labels", "edge_attributes"},
                             [&](const char* part) { return file.filename() == fmt::format("{}_{}.txt", name, part); });
}

void write_tu_text(const Collection& collection, const std::filesystem::path& folder, const std::string& name) {
  const auto write = [&](const std::string& part, const auto& lines) {
    write_file(folder / fmt::format("{}_{}.txt", name, part), collection.size(), lines);
  };
  const auto write_values = [&](const std::string& part, Matrix SmallGraph::* which, int first, int end) {
    if (first == end) return;
    write(part, [&](int graph, fmt::memory_buffer& text) {
      const Matrix& values = collection.graphs[graph].*which;
      for (int row = 0; row < values.rows; ++row)
        fmt::format_to(fmt::appender(text), "{}\n", fmt::join(values.row(row).subspan(first, end - first), ", "));
    });
  };
  std::int64_t next_node = 1;
  write("A", [&](int graph, fmt::memory_buffer& text) {
    add_edge_lines(collection.graphs[graph].graph, next_node, text);
    next_node += collection.graphs[graph].graph.node_count();
  });
  write("graph_indicator", [&](int graph, fmt::memory_buffer& text) {
    const std::string line = fmt::format("{}\n", graph + 1);
    for (int node = 0; node < collection.graphs[graph].graph.node_count(); ++node) text.append(line);
  });
  write("graph_labels", [&](int graph, fmt::memory_buffer& text) {
    text.append(collection.class_names[collection.labels[graph]] + "\n");
  });
  const SmallGraph& any = collection.graphs.front();
  write_values("node_labels", &SmallGraph::node_values, 0, collection.node_label_columns);
  write_values("node_attributes", &SmallGraph::node_values, collection.node_label_columns, any.node_values.columns);
  write_values("edge_labels", &SmallGraph::edge_values, 0, collection.edge_label_columns);
  write_values("edge_attributes", &SmallGraph::edge_values, collection.edge_label_columns, any.edge_values.columns);
  write_file(folder / (name + std::string(kTuParents)), 1,
             [&](int, fmt::memory_buffer& text) { text.append(parents_text(collection)); });
}

}  // namespace gda
