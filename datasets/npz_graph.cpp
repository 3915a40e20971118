// Graphs in npz files: the layouts of gnn-benchmark, of heterophilous-graphs and of scipy.sparse.save_npz.
#include "datasets/npz_graph.hpp"

#include <set>
#include <vector>

#include "datasets/edges.hpp"
#include "datasets/formats.hpp"
#include "datasets/json.hpp"
#include "datasets/labels.hpp"
#include "datasets/split.hpp"

namespace gda {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kNames = "gda_names";
constexpr int kNamesVersion = 1;

Csr read_csr(Npz& npz, const std::string& origin, const std::string& prefix, Notes& notes) {
  const Array offsets = npz.array(prefix + "indptr");
  return checked_csr(fmt::format("{}, arrays {}*", origin, prefix), npz.array(prefix + "shape").integers(), offsets,
                     npz.array(prefix + "indices"), npz.array(prefix + "data"), notes);
}

// With names, a label is a place in the list of classes.
void read_names(const Array& array, Dataset& dataset) {
  const auto names = parse_json(array.bytes, array.origin);
  const auto require = [&](bool holds, const char* cause) {
    if (!holds) refuse(array.origin, "{}; leave it out, and nodes and classes are known by their numbers", cause);
  };
  require(names.is_object() && names.value("version", Json()) == kNamesVersion, "is not one that this gda reads");
  const auto list = [&](const char* key) {
    const auto texts = names.value(key, Json());
    require(texts.is_array() && std::ranges::all_of(texts, &Json::is_string), "is damaged");
    require(std::set(texts.begin(), texts.end()).size() == texts.size(), "has a name twice");
    return texts.get<std::vector<std::string>>();
  };
  dataset.node_ids = list("nodes");
  dataset.feature_names = list("features");
  dataset.class_names = list("classes");
  const auto is_class = [&](int label) { return label >= kUnlabelled && label < std::ssize(dataset.class_names); };
  require((dataset.node_ids.empty() || std::ssize(dataset.node_ids) == dataset.graph.node_count()) &&
              (dataset.feature_names.empty() || std::ssize(dataset.feature_names) == column_count(dataset.features)) &&
              std::ranges::all_of(dataset.labels, is_class),
          "does not fit the other arrays");
}

void add_csr(NpyArrays& arrays, const std::string& prefix, const Csr& matrix) {
  arrays.emplace_back(prefix + "data",
                      npy_bytes(matrix.values.empty() ? std::vector(matrix.entries(), 1.0F) : matrix.values));
  arrays.emplace_back(prefix + "indices", npy_bytes(matrix.indices));
  arrays.emplace_back(prefix + "indptr", npy_bytes(matrix.offsets));
  arrays.emplace_back(prefix + "shape", npy_bytes(std::vector{matrix.rows, matrix.columns}));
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
  if (npz.contains(kNames)) {
    dataset.labels = npz.array("labels").integers();
    read_names(npz.array(kNames), dataset);
  } else {
    set_labels(dataset, npz.array("labels").integers());
  }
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

NpyArrays graph_arrays(const Dataset& dataset) {
  const Json names{{"version", kNamesVersion},
                   {"nodes", dataset.node_ids},
                   {"features", dataset.feature_names},
                   {"classes", dataset.class_names}};
  NpyArrays arrays{{"labels", npy_bytes(dataset.labels)},
                   {"idx_train", npy_bytes(dataset.split.train)},
                   {"idx_val", npy_bytes(dataset.split.val)},
                   {"idx_test", npy_bytes(dataset.split.test)},
                   {kNames, npy_bytes(names.dump())}};
  add_csr(arrays, "adj_", dataset.graph.adjacency());
  if (const auto* sparse = std::get_if<Csr>(&dataset.features))
    add_csr(arrays, "attr_", *sparse);
  else
    arrays.emplace_back("attr_matrix", npy_bytes(std::get<Matrix>(dataset.features)));
  return arrays;
}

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
