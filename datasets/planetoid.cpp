// The Planetoid files of Yang et al. 2016. The first nodes are the rows of `allx` and `ally`, and row i of `tx` and
// `ty` is the node on line i of `test.index`. Any other node of `graph` has neither features nor a label.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>
#include <vector>

#include "datasets/edges.hpp"
#include "datasets/formats.hpp"
#include "datasets/pickle.hpp"
#include "datasets/split.hpp"

namespace gda {
namespace {

constexpr int kValidationNodes = 500;

Graph read_graph(const std::string& file, Notes& notes) {
  const Pickle pickle(file);
  const auto lists = pickle.dict(pickle.root());
  std::vector<Edge> edges;
  for (std::size_t key = 0; key < lists.size(); key += 2) {
    const int source = pickle.integer(*lists[key]);
    for (const auto* target : pickle.sequence(*lists[key + 1])) edges.push_back({source, pickle.integer(*target)});
    // A pickle can name one long list many times over.
    if (edges.size() > pickle.byte_count()) refuse(file, "lists more edges than it has bytes; get a fresh copy");
  }
  return simple_graph(file, static_cast<int>(lists.size() / 2), edges, notes);
}

Csr read_features(const std::string& file, Notes& notes) {
  const Pickle pickle(file);
  return pickle.csr(pickle.root(), notes);
}

struct OneHot {
  int classes = 0;
  std::vector<int> labels;
};

OneHot read_labels(const std::string& file) {
  const Pickle pickle(file);
  const Matrix matrix = pickle.array(pickle.root()).matrix();
  if (matrix.values.empty()) refuse(file, "holds no labels");
  OneHot result{matrix.columns, std::vector<int>(matrix.rows, kUnlabelled)};
  for (int row = 0; row < matrix.rows; ++row) {
    for (int column = 0; column < matrix.columns; ++column) {
      const float value = matrix.row(row)[column];
      if (value == 0) continue;
      if (value != 1 || result.labels[row] != kUnlabelled) refuse(file, "row {} is not a one-hot label", row);
      result.labels[row] = column;
    }
  }
  return result;
}

std::vector<int> read_test_nodes(const std::string& file, int first, int nodes, int count) {
  std::istringstream text(read_file(file));
  std::vector<int> test;
  for (std::string word; text >> word;) {
    const double node = parse_number(word).value_or(-1);
    if (node < first || node >= nodes || node != std::trunc(node)) {
      refuse(fmt::format("{}, line {}", file, test.size() + 1), "{} is not a node from {} to {}", excerpt(word), first,
             nodes - 1);
    }
    test.push_back(static_cast<int>(node));
  }
  if (std::ssize(test) != count) refuse(file, "lists {}, but tx has {} rows", counted(std::ssize(test), "node"), count);
  return test;
}

void append_rows(Csr& matrix, const Csr& rows) {
  const int base = matrix.entries();
  for (int row = 1; row <= rows.rows; ++row) matrix.offsets.push_back(base + rows.offsets[row]);
  matrix.indices.insert(matrix.indices.end(), rows.indices.begin(), rows.indices.end());
  matrix.values.insert(matrix.values.end(), rows.values.begin(), rows.values.end());
  matrix.rows += rows.rows;
}

std::vector<int> node_range(int first, int last) {
  std::vector<int> nodes(last - first);
  std::iota(nodes.begin(), nodes.end(), first);
  return nodes;
}

}  // namespace

Dataset read_planetoid(const std::filesystem::path& prefix) {
  const auto file = [&](const char* part) { return fmt::format("{}.{}", prefix.string(), part); };
  Dataset dataset;
  dataset.graph = read_graph(file("graph"), dataset.notes);
  Csr features = read_features(file("allx"), dataset.notes);
  const Csr test_features = read_features(file("tx"), dataset.notes);
  const OneHot known = read_labels(file("ally"));
  const OneHot test_labels = read_labels(file("ty"));
  const auto train_count = static_cast<int>(read_labels(file("y")).labels.size());

  const int nodes = dataset.graph.node_count();
  const int known_count = features.rows;
  const int test_count = test_features.rows;
  if (std::ssize(known.labels) != known_count || std::ssize(test_labels.labels) != test_count ||
      test_features.columns != features.columns || test_labels.classes != known.classes || train_count > known_count ||
      test_count > nodes - known_count) {
    refuse(file("*"),
           "are not of one data set: graph has {} nodes, allx is {} x {}, ally {} x {}, tx {} x {}, ty {} x {}, and y "
           "has {} rows",
           nodes, known_count, features.columns, known.labels.size(), known.classes, test_count, test_features.columns,
           test_labels.labels.size(), test_labels.classes, train_count);
  }
  if (test_features.entries() > kMaxCount - features.entries()) {
    refuse(file("*"), "hold more than the limit of {} feature values", kMaxCount);
  }
  const std::vector<int> test = read_test_nodes(file("test.index"), known_count, nodes, test_count);

  const int empty_row = known_count + test_count;
  append_rows(features, test_features);
  append_rows(features, {.rows = 1, .offsets = {0, 0}});
  std::vector<int> row_of_node = node_range(0, known_count);
  row_of_node.resize(nodes, empty_row);
  dataset.labels = known.labels;
  dataset.labels.resize(nodes, kUnlabelled);
  for (int row = 0; row < test_count; ++row) {
    row_of_node[test[row]] = known_count + row;
    dataset.labels[test[row]] = test_labels.labels[row];
  }
  dataset.features = select_rows(features, row_of_node);
  for (int label = 0; label < known.classes; ++label) dataset.class_names.push_back(std::to_string(label));
  dataset.split = sorted_split(node_range(0, train_count),
                               node_range(train_count, std::min(train_count + kValidationNodes, known_count)), test);
  if (nodes > empty_row) {
    dataset.notes.push_back(fmt::format("Kept {} with no features and no label.", counted(nodes - empty_row, "node")));
  }
  return dataset;
}

}  // namespace gda
