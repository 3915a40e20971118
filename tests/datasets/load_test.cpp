#include "datasets/load.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "datasets/split.hpp"
#include "tests/datasets/scratch.hpp"
#include "tests/support/real_data.hpp"

namespace gda::test {
namespace {

// The components are a-c and b-d-e.
DataSource write_two_components(const Scratch& scratch, const std::string& folder = "pets") {
  scratch.write(folder + "/edges.csv", "source,target\na,c\nb,d\nd,e\n");
  const auto nodes = scratch.write(folder + "/nodes.csv",
                                   "id,label,split,x\na,p,train,1\nb,q,test,2\nc,q,val,3\nd,r,train,4\ne,q,val,5\n");
  return {nodes.parent_path()};
}

std::array<std::size_t, 3> sizes(const Split& split) {
  return {split.train.size(), split.val.size(), split.test.size()};
}

TEST_CASE("a folder and either of its files name the same data") {
  const Scratch scratch;
  const std::string folder = write_two_components(scratch).data;
  for (const char* suffix : {"", "/", "/.", "/nodes.csv", "/edges.csv"}) {
    const Dataset dataset = load_dataset({folder + suffix});
    CHECK(dataset.name == "pets");
    CHECK(dataset.graph.edge_count() == 3);
  }
}

TEST_CASE("a bare name is looked up in GDA_DATA and then the cache") {
  const Scratch scratch;
  const ScopedVariable data("GDA_DATA", scratch.folder() + "/data");
  const ScopedVariable cache("XDG_CACHE_HOME", scratch.folder() + "/cache");
  check_refusal({"pets"}, fmt::format("pets: not found here or in {0}/data or in {0}/cache/gda", scratch.folder()));
  write_two_components(scratch, "cache/gda/pets");
  CHECK(load_dataset({"pets"}).graph.edge_count() == 3);
  write_two_components(scratch, "data/pets");
  scratch.write("data/pets/edges.csv", "source,target\na,b\n");
  CHECK(load_dataset({"pets"}).graph.edge_count() == 1);
}

TEST_CASE("a source that is missing or ambiguous is refused") {
  const Scratch scratch;
  check_refusal({}, "either DATA, or both --nodes and --edges");
  check_refusal({.nodes = "nodes.csv"}, "either DATA");
  check_refusal({.data = "pets", .nodes = "nodes.csv", .edges = "edges.csv"}, "either DATA");
  check_refusal({scratch.folder() + "/absent"}, "absent: no such file or folder");
  check_refusal({scratch.folder()}, "holds no data set");
  check_refusal({scratch.write("notes.txt", "")}, "notes.txt: is not a data set");
  check_refusal({scratch.write("nodes.csv", "")}, "has no edges.csv beside it");
  scratch.write("other.npz", "");
  check_refusal({scratch.folder()}, R"(holds "nodes.csv", "other.npz"; give the path)");
}

TEST_CASE("the largest component keeps ids and classes, and other edges and splits apply after it") {
  const Scratch scratch;
  DataSource source = write_two_components(scratch);
  source.largest_component = true;
  const Dataset dataset = load_dataset(source);
  CHECK(dataset.node_ids == std::vector<std::string>{"b", "d", "e"});
  CHECK(dataset.labels == std::vector{1, 2, 1});
  CHECK(dense_features(dataset).values == std::vector<float>{2, 4, 5});
  CHECK(dataset.graph.edges() == std::vector<Edge>{{0, 1}, {1, 2}});
  CHECK(dataset.split == Split{{1}, {2}, {0}});

  const Split other{{0}, {1}, {2}};
  source.split = scratch.write("split.json", split_json(other));
  source.adjacency = scratch.write("attacked.csv", "source,target\ne,b\n");
  const Dataset replaced = load_dataset(source);
  CHECK(replaced.graph.edges() == std::vector<Edge>{{0, 2}});
  CHECK(replaced.split == other);
}

TEST_CASE("a split file is sorted and checked") {
  const Scratch scratch;
  DataSource source = write_two_components(scratch);
  source.split = scratch.write("split.json", R"({"idx_train": [3, 0], "idx_val": [1], "idx_test": [4]})");
  CHECK(split_json(load_dataset(source).split) ==
        "{\"idx_test\":[4],\"idx_train\":[0,3],\"idx_val\":[1],\"version\":1}\n");

  const auto check = [&](std::string_view json, std::string_view expected) {
    scratch.write("split.json", json);
    check_refusal(source, fmt::format("split.json: {}", expected));
  };
  check(R"({"idx_train": [0)", "is not valid JSON");
  check("[]", "has no list idx_");
  check(R"({"version": 2})", "is not a split of version 1");
  check(R"({"idx_train": [0, 1.5], "idx_val": [], "idx_test": []})", "item 2 of idx_train is not a node number");
  check(R"({"idx_train": [0], "idx_val": [], "idx_test": [5]})", "test lists node 5");
  check(R"({"idx_train": [0], "idx_val": [], "idx_test": [0]})", "node 0 is in train and again in test");
}

TEST_CASE("data without a split gets a stratified one from the seed") {
  const Scratch scratch;
  std::string nodes = "id,label\nunknown,\nalone,single\n";
  for (int node = 0; node < 60; ++node) nodes += fmt::format("{},{}\n", node, node < 10 ? "rare" : "common");
  DataSource source{.nodes = scratch.write("n.csv", nodes), .edges = scratch.write("e.csv", "source,target\n")};
  const Dataset dataset = load_dataset(source);
  const auto class_sizes = [&](const std::vector<int>& part) {
    std::array<int, 3> counts{};
    for (const int node : part) ++counts.at(dataset.labels[node]);
    return counts;
  };
  CHECK(class_sizes(dataset.split.train) == std::array{30, 6, 1});
  CHECK(class_sizes(dataset.split.val) == std::array{10, 2, 0});
  CHECK(class_sizes(dataset.split.test) == std::array{10, 2, 0});
  CHECK(has_note(dataset, "60/20/20 with seed 0"));
  CHECK(load_dataset(source).split == dataset.split);
  source.seed = 1;
  CHECK(load_dataset(source).split != dataset.split);
}

struct Counts {
  int nodes;
  int edges;
  int features;
  int feature_values;
  int classes;
  std::array<std::size_t, 3> split;
};

// Sums weighted by position, so that a value in the wrong place shows. The expected ones come from NumPy and SciPy.
struct Sums {
  std::int64_t edges = 0;
  double features = 0;
  std::int64_t labels = 0;
  std::int64_t split = 0;
};

Sums sums_of(const Dataset& dataset, const Csr& features) {
  Sums sums;
  for (const auto [source, target] : dataset.graph.edges()) sums.edges += std::int64_t{source + 1} * (target % 7 + 1);
  for (int node = 0; node < features.rows; ++node) {
    sums.labels += std::int64_t{node + 1} * dataset.labels[node];
    for (int entry = features.offsets[node]; entry < features.offsets[node + 1]; ++entry) {
      sums.features += (node + 1.0) * (features.indices[entry] % 7 + 1) * features.values[entry];
    }
  }
  const auto& [train, val, test] = dataset.split;
  for (const auto& [weight, part] : {std::pair{std::int64_t{1}, &train}, {2, &val}, {3, &test}}) {
    for (const int node : *part) sums.split += weight * node;
  }
  return sums;
}

void check_real(const DataSource& source, const Counts& counts, const Sums& expected) {
  CAPTURE(source.data);
  const Dataset dataset = load_dataset(source);
  const auto* dense = std::get_if<Matrix>(&dataset.features);
  const Csr features = dense == nullptr ? std::get<Csr>(dataset.features) : to_sparse(*dense);
  CHECK(dataset.graph.node_count() == counts.nodes);
  CHECK(dataset.graph.edge_count() == counts.edges);
  CHECK(features.columns == counts.features);
  CHECK(features.entries() == counts.feature_values);
  CHECK(dataset.class_names.size() == counts.classes);
  CHECK(sizes(dataset.split) == counts.split);
  const Sums sums = sums_of(dataset, features);
  CHECK(sums.edges == expected.edges);
  CHECK(sums.features == doctest::Approx(expected.features).epsilon(1e-10));  // the order of summation differs
  CHECK(sums.labels == expected.labels);
  CHECK(sums.split == expected.split);
}

DataSource metattack(const std::string& name) {
  return {.data = name == "pubmed" ? real_data(name) : real_data("metattack/" + name + ".npz"),
          .split = real_data("metattack/" + name + "_prognn_splits.json"),
          .largest_component = true};
}

TEST_SUITE("real_data") {
  TEST_CASE("the published node-classification sets") {
    check_real({real_data("cora")}, {2708, 5278, 1433, 49216, 7, {140, 500, 1000}},
               {18725584, 263338749, 10514174, 7021730});
    check_real({real_data("citeseer")}, {3327, 4552, 3703, 105165, 6, {120, 500, 1000}},
               {19617551, 690313952, 14854682, 8825921});
    check_real({real_data("pubmed")}, {19717, 44324, 500, 988031, 3, {60, 500, 1000}},
               {1143248272, 1488891125.434236, 231043241, 57960770});
    check_real({real_data("flickr")}, {7575, 239738, 12047, 182517, 9, {757, 1515, 5303}},
               {397685467, 3792066180, 117010667, 74642968});
    check_real({real_data("blogcatalog")}, {5196, 171743, 8189, 369435, 6, {519, 1039, 3638}},
               {566865930, 5519374414, 33304881, 34943424});
    check_real({real_data("air-usa")}, {1190, 13599, 238, 1190, 4, {119, 238, 833}},
               {7421860, 1994441, 1341266, 1840185});
    check_real({real_data("reddit-anomaly")}, {10984, 78516, 64, 702975, 2, {2197, 2197, 6590}},
               {1614838433, 237790817.588210, 2241326, 144512666});
    check_real({real_data("tolokers")}, {11758, 519000, 10, 61101, 2, {5879, 2939, 2940}},
               {8251366859, 640226625.197946, 15357156, 120851051});
    check_real({real_data("minesweeper")}, {10000, 39402, 7, 10000, 2, {5000, 2500, 2500}},
               {782158517, 115570917, 10127360, 87121538});
    check_real(metattack("cora"), {2485, 5069, 1433, 45487, 7, {247, 249, 1988}},
               {19284529, 226230970, 8137465, 8342140});
    check_real(metattack("citeseer"), {2110, 3668, 3703, 67659, 6, {210, 211, 1688}},
               {11190596, 283858598, 6137388, 6007588});
  }

  TEST_CASE("CiteSeer's flaws are noted") {
    const Dataset dataset = load_dataset({real_data("citeseer")});
    CHECK(dataset.labels[2407] == kUnlabelled);
    for (const char* note :
         {"124 self loops", "236 repeated edges", "15 nodes with no features", "48 nodes with no edges"}) {
      CHECK(has_note(dataset, note));
    }
  }

  TEST_CASE("Metattack's graphs fit the largest component") {
    const std::array rates{"0.05", "0.1", "0.15", "0.2", "0.25"};
    const auto check = [&](const std::string& name, const std::array<int, 5>& edges, const char* last_id) {
      DataSource source = metattack(name);
      for (std::size_t rate = 0; rate < rates.size(); ++rate) {
        source.adjacency = real_data(fmt::format("metattack/{}_meta_adj_{}.npz", name, rates[rate]));
        const Dataset dataset = load_dataset(source);
        CHECK(dataset.graph.edge_count() == edges[rate]);
        CHECK(dataset.node_id(dataset.graph.node_count() - 1) == last_id);
      }
    };
    check("cora", {5322, 5567, 5809, 6040, 6246}, "2707");
    check("citeseer", {3851, 4032, 4196, 4375, 4549}, "3311");
    check("pubmed", {46540, 48756, 50972, 53188, 55395}, "19716");
    check_refusal({.data = real_data("metattack/cora.npz"), .adjacency = real_data("metattack/cora_meta_adj_0.1.npz")},
                  "add --largest-component");
  }
}

}  // namespace
}  // namespace gda::test
