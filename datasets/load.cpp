#include "datasets/load.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "datasets/collections/formats.hpp"
#include "datasets/collections/load.hpp"
#include "datasets/component.hpp"
#include "datasets/demo.hpp"
#include "datasets/formats.hpp"
#include "datasets/input.hpp"
#include "datasets/locate.hpp"
#include "datasets/split.hpp"
#include "datasets/validate.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFormats =
    "nodes.csv with edges.csv, a .npz or .mat file, Planetoid's ind.NAME.* files, a .nt or .nt.gz file, or a "
    "collection as TU or DGCNN text";

struct Loaded {
  Dataset dataset;
  std::string origin;
};

std::string extension(const fs::path& file) { return lower_case(file.extension().string()); }

bool is_named(const fs::path& file, std::string_view name) { return lower_case(file.filename().string()) == name; }

bool is_planetoid(const fs::path& file) {
  return file.filename().string().starts_with("ind.") && file.extension() == ".graph";
}

bool is_triples(const fs::path& file) { return extension(extension(file) == ".gz" ? file.stem() : file) == ".nt"; }

bool is_main_file(const fs::path& file) {
  return is_named(file, "nodes.csv") || is_planetoid(file) || is_triples(file) || extension(file) == ".npz" ||
         extension(file) == ".mat";
}

bool is_tu_edges(const fs::path& file) { return lower_case(file.string()).ends_with(kTuEdges); }

fs::path main_file(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& file : files_in(folder)) {
    if (is_main_file(file)) names.push_back(file.filename());
  }
  if (names.empty()) refuse(folder.string(), "holds no data set; expected {}", kFormats);
  if (names.size() > 1) refuse(folder.string(), "holds {}; give the path of the one to read", listed(names));
  return folder / names.front();
}

fs::path beside(const fs::path& file, std::string_view name) {
  if (const auto other = find_beside(file, name)) return *other;
  refuse(file.string(), "has no {} beside it; add one, or name both files with --nodes and --edges", name);
}

Loaded named(std::string name, Dataset dataset, const fs::path& origin) {
  dataset.name = std::move(name);
  return {std::move(dataset), origin};
}

Loaded read_csv_pair(const fs::path& nodes, const fs::path& edges) {
  return named(is_named(nodes, "nodes.csv") ? folder_name(nodes.parent_path()) : nodes.stem().string(),
               read_csv_graph(nodes, edges), nodes);
}

Loaded read_data_file(const fs::path& file) {
  if (extension(file) == ".npz") return named(file.stem(), read_npz_graph(file), file);
  if (extension(file) == ".mat") return named(file.stem(), read_mat(file), file);
  if (is_named(file, "nodes.csv")) return read_csv_pair(file, beside(file, "edges.csv"));
  if (is_named(file, "edges.csv")) return read_csv_pair(beside(file, "nodes.csv"), file);
  if (is_triples(file)) return named(folder_name(file.parent_path()), read_rdf_graph(file), file);
  if (is_planetoid(file)) {
    const fs::path prefix = file.parent_path() / file.stem();
    return named(prefix.filename(), read_planetoid(prefix), prefix.string() + ".*");
  }
  refuse(file.string(), "is not a data set; give {} (their folder), or name two CSV files with --nodes and --edges",
         kFormats);
}

Loaded read_source(const DataSource& source) {
  if (source.nodes.empty() != source.edges.empty() || source.data.empty() == source.nodes.empty()) {
    throw InputError("give either DATA, or both --nodes and --edges");
  }
  if (source.data.empty()) return read_csv_pair(source.nodes, source.edges);
  if (source.data == "demo") return named("demo", demo_graph(), "demo");
  const fs::path path = locate(source.data, catalogue(), source.progress);
  if (!fs::is_directory(path)) return read_data_file(path);
  Loaded loaded = read_data_file(main_file(path));
  loaded.dataset.name = folder_name(path);
  return loaded;
}

void use_identity_features(Dataset& dataset) {
  const int nodes = dataset.graph.node_count();
  Csr identity{nodes, nodes, std::vector<int>(nodes + 1), std::vector<int>(nodes), std::vector<float>(nodes, 1)};
  std::iota(identity.offsets.begin(), identity.offsets.end(), 0);
  std::iota(identity.indices.begin(), identity.indices.end(), 0);
  dataset.features = std::move(identity);
  dataset.notes.emplace_back("The data has no features, so each node gets a one-hot feature of its own.");
}

void replace_edges(Dataset& dataset, const fs::path& file) {
  if (!dataset.relations.names.empty()) {
    refuse(file.string(),
           "cannot replace the edges of {}, which have types; leave out --adjacency and edit the triples",
           dataset.name);
  }
  dataset.notes.push_back(fmt::format("Replaced the edges with those of {}.", file.filename().string()));
  const auto read = extension(file) == ".npz" ? read_npz_adjacency : read_csv_edges;
  dataset.graph = read(file, dataset, dataset.notes);
}

void note_gaps(Dataset& dataset) {
  std::vector<std::string> isolated;
  for (int node = 0; node < dataset.graph.node_count(); ++node) {
    if (dataset.graph.degree(node) == 0) isolated.push_back(dataset.node_id(node));
  }
  if (!isolated.empty()) {
    dataset.notes.push_back(
        fmt::format("Kept {} with no edges: {}.", counted(std::ssize(isolated), "node"), listed(isolated)));
  }

  auto unused = std::ssize(dataset.labels) - std::ranges::count(dataset.labels, kUnlabelled);
  const auto& [train, val, test] = dataset.split;
  for (const auto& [name, part] : {std::pair{"training", &train}, {"validation", &val}, {"test", &test}}) {
    if (part->empty()) dataset.notes.push_back(fmt::format("The split has no {} nodes.", name));
    unused -= std::ssize(*part);
  }
  if (unused > 0) dataset.notes.push_back(fmt::format("The split leaves out {}.", counted(unused, "labelled node")));
}

}  // namespace

std::string folder_name(const fs::path& folder) {
  return fs::absolute(folder / ".").lexically_normal().parent_path().filename();
}

Data load_data(const DataSource& source) {
  if (source.data.empty() || source.data == "demo" || !source.nodes.empty() || !source.edges.empty())
    return load_dataset(source);
  const fs::path path = locate(source.data, catalogue(), source.progress);
  const bool holds_graph = fs::is_directory(path) && std::ranges::any_of(files_in(path), is_main_file) &&
                           std::ranges::none_of(files_in(path), is_tu_edges);
  if (holds_graph || !looks_like_collection(path)) return load_dataset(source);
  return load_collection(path, source);
}

Dataset load_dataset(const DataSource& source) {
  auto [dataset, origin] = read_source(source);
  if (column_count(dataset.features) == 0) use_identity_features(dataset);
  if (!source.split.empty()) dataset.split = {};
  const bool has_split = dataset.split != Split{};
  validate(dataset, origin);

  if (source.largest_component) keep_largest_component(dataset);
  if (!source.adjacency.empty()) replace_edges(dataset, source.adjacency);
  if (!source.split.empty()) {
    dataset.split = read_split(source.split);
    validate_split(dataset, source.split.string());
  } else if (!has_split) {
    dataset.split = stratified_split(dataset.labels, static_cast<int>(dataset.class_names.size()), source.seed);
    dataset.notes.push_back(
        fmt::format("The data has no split, so each class was split 60/20/20 with seed {}.", source.seed));
  }
  note_gaps(dataset);
  return std::move(dataset);
}

}  // namespace gda
