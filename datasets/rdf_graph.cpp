// A typed graph in RDF: one N-Triples file, and a table of labels for each part of the split.
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "datasets/formats.hpp"
#include "datasets/label_table.hpp"
#include "datasets/labels.hpp"
#include "datasets/ntriples.hpp"
#include "datasets/split.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;

using Table = std::vector<LabelRow>;

Graph untyped_graph(const Triples& triples) {
  std::vector<Edge> pairs;
  pairs.reserve(triples.relations.edges.size());
  for (const TypedEdge& edge : triples.relations.edges) pairs.push_back({edge.source, edge.target});
  return {static_cast<int>(triples.node_ids.size()), pairs};
}

fs::path required_table(const fs::path& triples, std::string_view name) {
  if (const auto file = find_beside(triples, name)) return *file;
  refuse(triples.string(), "has no {} beside it; add one, with a column of nodes and a column named label", name);
}

// The rule of DGL's R-GCN example, which gives the splits that AutoGDA reports.
Table take_first_fifth(Table& train, Notes& notes) {
  const auto end = train.begin() + std::ssize(train) / 5;
  Table val(train.begin(), end);
  train.erase(train.begin(), end);
  notes.push_back(fmt::format("There is no validationSet.tsv, so validation is the first fifth of trainingSet.tsv: {}.",
                              counted(std::ssize(val), "node")));
  return val;
}

// Gathers the labels of all tables, and refuses rows that contradict each other.
class LabelMerger {
 public:
  explicit LabelMerger(std::size_t nodes) : labels_(nodes) {}

  const std::vector<std::string>& labels() const { return labels_; }

  std::vector<int> add_part(const Table& part) {
    std::vector<int> nodes;
    for (const auto& [node, label, place] : part) {
      if (label.empty()) refuse(place, "has no label; add it or remove the row");
      if (const auto [first, is_new] = places_.emplace(node, place); !is_new) {
        refuse(place, "repeats the node of {}; list each node once", first->second);
      }
      labels_[node] = label;
      nodes.push_back(node);
    }
    return nodes;
  }

  void add_others(const Table& complete) {
    for (const auto& [node, label, place] : complete) {
      if (label.empty()) continue;
      if (const auto [first, is_new] = places_.emplace(node, place); !is_new && labels_[node] != label) {
        refuse(place, "gives the label {} to a node that has {} in {}; correct one", excerpt(label),
               excerpt(labels_[node]), first->second);
      }
      labels_[node] = label;
    }
  }

 private:
  std::vector<std::string> labels_;
  std::map<int, std::string> places_;
};

// A table sorted by class makes a poor first fifth, and a class spelled two ways splits in two.
void note_absent_classes(Dataset& dataset, std::string_view name, const std::vector<int>& part) {
  std::set<int> classes;
  for (const int node : part) classes.insert(dataset.labels[node]);
  if (part.empty() || classes.size() == dataset.class_names.size()) return;
  dataset.notes.push_back(
      fmt::format("The {} nodes cover {} of the {} classes.", name, classes.size(), dataset.class_names.size()));
}

}  // namespace

Dataset read_rdf_graph(const fs::path& triples) {
  Dataset dataset;
  Triples graph = read_ntriples(triples, dataset.notes);
  dataset.graph = untyped_graph(graph);
  dataset.node_ids = std::move(graph.node_ids);
  dataset.relations = std::move(graph.relations);

  const auto read = [&](const fs::path& file) { return read_label_table(file, dataset.node_ids, dataset.notes); };
  Table train = read(required_table(triples, "trainingSet.tsv"));
  const auto val_file = find_beside(triples, "validationSet.tsv");
  const Table val = val_file ? read(*val_file) : take_first_fifth(train, dataset.notes);
  const Table test = read(required_table(triples, "testSet.tsv"));

  LabelMerger merger(dataset.node_ids.size());
  std::vector<int> val_nodes = merger.add_part(val);
  std::vector<int> train_nodes = merger.add_part(train);
  dataset.split = sorted_split(std::move(train_nodes), std::move(val_nodes), merger.add_part(test));
  if (const auto complete = find_beside(triples, "completeDataset.tsv")) merger.add_others(read(*complete));
  set_labels(dataset, merger.labels());
  note_absent_classes(dataset, "training", dataset.split.train);
  note_absent_classes(dataset, "validation", dataset.split.val);
  return dataset;
}

}  // namespace gda
