// Graphs in npz files: the layouts of gnn-benchmark, of heterophilous-graphs and of scipy.sparse.save_npz.
#include <vector>

#include "datasets/edges.hpp"
#include "datasets/formats.hpp"
#include "datasets/labels.hpp"
#include "datasets/npz.hpp"
#include "datasets/split.hpp"

namespace gda {
namespace {

Csr read_csr(Npz& npz, const std::string& origin, const std::string& prefix, Notes& notes) {
  const Array offsets = npz.array(prefix + "indptr");
  return checked_csr(fmt::format("{}, arrays {}*", origin, prefix), npz.array(prefix + "shape").integers(), offsets,
                     npz.array(prefix + "indices"), npz.array(prefix + "data"), notes);
}

Dataset read_gnn_benchmark(Npz& npz, const std::string& origin) {
  Dataset dataset;
  const Csr adjacency = read_csr(npz, origin, "adj_", dataset.notes);
  dataset.graph = simple_graph(origin, adjacency.rows, adjacency, dataset.notes);
  if (npz.contains("attr_matrix")) {
    dataset.features = npz.matrix("attr_matrix");
  } else if (npz.contains("attr_data") || npz.contains("attr_indptr")) {
    dataset.features = read_csr(npz, origin, "attr_", dataset.notes);
  }
  set_labels(dataset, npz.array("labels").integers());
  if (npz.contains("idx_train") || npz.contains("idx_val") || npz.contains("idx_test")) {
    dataset.split = sorted_split(npz.array("idx_train").integers(), npz.array("idx_val").integers(),
                                 npz.array("idx_test").integers());
  }
  return dataset;
}

std::vector<int> first_mask(const Array& masks, int nodes) {
  const std::vector<int> flags = masks.integers(2);
  if (masks.shape[0] == 0 || masks.shape[1] != nodes) {
    refuse(masks.origin, "needs a row per split and a column for each of the {}", counted(nodes, "node"));
  }
  std::vector<int> chosen;
  for (int node = 0; node < nodes; ++node) {
    if (flags[node] != 0) chosen.push_back(node);
  }
  return chosen;
}

Dataset read_heterophilous(Npz& npz) {
  Dataset dataset;
  set_labels(dataset, npz.array("node_labels").integers());
  const auto nodes = static_cast<int>(dataset.labels.size());
  if (npz.contains("node_features")) dataset.features = npz.matrix("node_features");

  const Array pairs = npz.array("edges");
  const std::vector<int> ends = pairs.integers(2);
  if (pairs.shape[1] != 2) refuse(pairs.origin, "needs a row per edge and 2 columns, not {}", pairs.shape[1]);
  std::vector<Edge> edges(ends.size() / 2);
  for (std::size_t edge = 0; edge < edges.size(); ++edge) edges[edge] = {ends[2 * edge], ends[2 * edge + 1]};
  dataset.graph = simple_graph(pairs.origin, nodes, edges, dataset.notes);

  if (npz.contains("train_masks") || npz.contains("val_masks") || npz.contains("test_masks")) {
    const Array train = npz.array("train_masks");
    dataset.split = {first_mask(train, nodes), first_mask(npz.array("val_masks"), nodes),
                     first_mask(npz.array("test_masks"), nodes)};
    if (train.shape[0] > 1) dataset.notes.push_back(fmt::format("Read the first of {} splits.", train.shape[0]));
  }
  return dataset;
}

}  // namespace

Dataset read_npz_graph(const std::filesystem::path& file) {
  Npz npz(file);
  if (npz.contains("indptr"))
    refuse(file.string(), "holds only edges; give it as --adjacency, with the data it is for");
  if (!npz.contains("adj_indptr") && !npz.contains("edges")) {
    refuse(
        file.string(),
        "holds [{}]; a graph needs adj_data, adj_indices, adj_indptr, adj_shape and labels, or edges and node_labels",
        listed(npz.unread()));
  }
  Dataset dataset = npz.contains("adj_indptr") ? read_gnn_benchmark(npz, file.string()) : read_heterophilous(npz);
  if (const auto unread = npz.unread(); !unread.empty()) {
    dataset.notes.push_back(fmt::format("Ignored the arrays {}.", listed(unread)));
  }
  return dataset;
}

Graph read_npz_adjacency(const std::filesystem::path& file, const Dataset& dataset, Notes& notes) {
  Npz npz(file);
  if (!npz.contains("indptr")) {
    refuse(file.string(), "is not a CSR matrix; write it with scipy.sparse.save_npz(file, matrix.tocsr())");
  }
  // A CSC matrix has the same keys and reads as its transpose, which is the same undirected graph.
  const Csr adjacency = read_csr(npz, file.string(), "", notes);
  const int nodes = dataset.graph.node_count();
  if (adjacency.rows < nodes) {
    refuse(file.string(), "is for {}, but the data has {}; if it is for the largest component, add --largest-component",
           counted(adjacency.rows, "node"), nodes);
  }
  return simple_graph(file.string(), nodes, adjacency, notes);
}

}  // namespace gda
