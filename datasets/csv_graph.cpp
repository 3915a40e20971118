// A user's own graph: a table of nodes and a table of edges.
#include <tsl/robin_map.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "datasets/csv.hpp"
#include "datasets/csv_numbers.hpp"
#include "datasets/edges.hpp"
#include "datasets/formats.hpp"
#include "datasets/labels.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;

// Two look-ups per edge dominate a large read, and a flat table makes each one cache miss.
using NodeOfId = tsl::robin_map<std::string, int>;

void note_ignored(const fs::path& file, const std::vector<std::string>& columns, Notes& notes) {
  if (columns.empty()) return;
  notes.push_back(fmt::format("Ignored {} of {}: {}.", counted(std::ssize(columns), "column"), file.filename().string(),
                              listed(columns)));
}

std::vector<int>& split_part(const CsvReader& csv, int column, Split& split) {
  const std::string word = lower_case(csv.cell(column));
  if (word == "train" || word == "training") return split.train;
  if (word == "val" || word == "valid" || word == "validation" || word == "dev") return split.val;
  if (word == "test" || word == "testing") return split.test;
  refuse(csv.place(column), "{} is not train, val, test or blank", excerpt(csv.cell(column)));
}

// In order of name, with f2 before f10, so that the order of a file's columns changes nothing.
std::vector<int> find_features(const CsvReader& csv, const fs::path& file, Notes& notes) {
  std::vector<std::string> names;
  std::vector<std::string> ignored;
  std::vector<int> columns;
  for (int column = 0; column < std::ssize(csv.header()); ++column) {
    const std::string& name = names.emplace_back(lower_case(csv.header()[column]));
    if (name.empty() || name.starts_with("unnamed: ")) {  // row numbers from pandas or R
      ignored.push_back(csv.header()[column]);
    } else if (name != "id" && name != "label" && name != "split") {
      columns.push_back(column);
    }
  }
  note_ignored(file, ignored, notes);
  std::ranges::sort(columns,
                    [&](int left, int right) { return strverscmp(names[left].c_str(), names[right].c_str()) < 0; });
  return columns;
}

Dataset read_nodes(const fs::path& file, NodeOfId& node_of_id) {
  Dataset dataset;
  CsvReader csv(file, {"id", "label"}, dataset.notes);
  const int id_column = csv.required_column("id");
  const int label_column = csv.required_column("label");
  const auto split_column = csv.find_column("split");
  const std::vector<int> feature_columns = find_features(csv, file, dataset.notes);
  for (const int column : feature_columns) dataset.feature_names.push_back(csv.header()[column]);

  Matrix features{.columns = static_cast<int>(feature_columns.size())};
  std::vector<std::string> labels;
  CsvNumbers numbers(csv);
  while (csv.next()) {
    if (features.rows >= kMaxCount / std::max(features.columns, 1)) {
      refuse(csv.place(), "passes the limit of {} nodes or feature values", kMaxCount);
    }
    const int node = features.rows++;
    const std::string& id = csv.cell(id_column);
    if (id.empty()) refuse(csv.place(id_column), "is blank; every node needs an id");
    if (!node_of_id.emplace(id, node).second)
      refuse(csv.place(), "repeats the id {}; list each node once", excerpt(id));
    dataset.node_ids.push_back(id);
    labels.push_back(csv.cell(label_column));
    if (split_column && !csv.cell(*split_column).empty()) {
      split_part(csv, *split_column, dataset.split).push_back(node);
      if (labels.back().empty())
        refuse(csv.place(), "has a split but no label; add the label or leave the split blank");
    }
    for (const int column : feature_columns) features.values.push_back(numbers.read(column));
  }
  if (features.rows == 0) refuse(file.string(), "has no rows below its header");
  numbers.finish();
  dataset.features = std::move(features);
  set_labels(dataset, labels);
  return dataset;
}

std::vector<Edge> read_edges(const fs::path& file, const NodeOfId& node_of_id, Notes& notes) {
  CsvReader csv(file, {"source", "target"}, notes);
  const int source_column = csv.required_column("source");
  const int target_column = csv.required_column("target");
  std::vector<std::string> ignored;
  for (int column = 0; column < std::ssize(csv.header()); ++column) {
    if (column != source_column && column != target_column) ignored.push_back(csv.header()[column]);
  }
  note_ignored(file, ignored, notes);

  const auto node_in = [&](int column) {
    const auto found = node_of_id.find(csv.cell(column));
    if (found == node_of_id.end()) {
      refuse(csv.place(column), "no node has the id {}; ids are compared as text, so add that node or correct the edge",
             excerpt(csv.cell(column)));
    }
    return found->second;
  };
  std::vector<Edge> edges;
  while (csv.next()) {
    if (edges.size() == kMaxEdges) refuse(csv.place(), "passes the limit of {} edges", kMaxEdges);
    edges.push_back({node_in(source_column), node_in(target_column)});
  }
  return edges;
}

}  // namespace

Dataset read_csv_graph(const fs::path& nodes, const fs::path& edges) {
  NodeOfId node_of_id;
  Dataset dataset = read_nodes(nodes, node_of_id);
  dataset.graph = simple_graph(edges.string(), static_cast<int>(node_of_id.size()),
                               read_edges(edges, node_of_id, dataset.notes), dataset.notes);
  return dataset;
}

Graph read_csv_edges(const fs::path& file, const Dataset& dataset, Notes& notes) {
  const int nodes = dataset.graph.node_count();
  NodeOfId node_of_id;
  for (int node = 0; node < nodes; ++node) node_of_id.emplace(dataset.node_id(node), node);
  return simple_graph(file.string(), nodes, read_edges(file, node_of_id, notes), notes);
}

}  // namespace gda
