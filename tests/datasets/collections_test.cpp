#include "tests/support/collections.hpp"

#include <regex>
#include <set>

#include "datasets/collections/formats.hpp"
#include "datasets/split.hpp"
#include "tests/datasets/scratch.hpp"

namespace gda::test {
namespace {

using Texts = std::map<std::string, std::string>;

// A path of three nodes, and an edge with an isolated node.
const Texts kClean{{"A", "1, 2\n2, 1\n2, 3\n3, 2\n4, 5\n5, 4\n"},
                   {"graph_indicator", "1\n1\n1\n2\n2\n2\n"},
                   {"graph_labels", "1\n-1\n"},
                   {"node_labels", "0\n3\n0\n3\n3\n0\n"},
                   {"node_attributes", "0.5, 1\n1.5, 2\n2.5, 3\n3.5, 4\n4.5, 5\n-5.5, 6e2\n"},
                   {"edge_labels", "7\n7\n8\n8\n9\n9\n"}};

DataSource with(const Scratch& scratch, Texts changes) {
  changes.insert(kClean.begin(), kClean.end());
  for (const auto& [part, text] : changes) scratch.write(fmt::format("Set_{}.txt", part), text);
  return {scratch.folder()};
}

Collection load(const DataSource& source) { return std::get<Collection>(load_data(source)); }

bool same(const Collection& one, const Collection& other) {
  return std::tie(one.graphs, one.labels, one.class_names, one.node_label_columns, one.edge_label_columns,
                  one.parents) == std::tie(other.graphs, other.labels, other.class_names, other.node_label_columns,
                                           other.edge_label_columns, other.parents);
}

TEST_CASE("TU text gives its graphs, however it was saved") {
  const Scratch scratch;
  const Collection clean = load(with(scratch, {}));
  CHECK((clean.labels == std::vector{1, 0} && clean.class_names == std::vector<std::string>{"-1", "1"} &&
         clean.notes.empty()));
  CHECK(
      (clean.graphs.at(1) ==
       SmallGraph{Graph(3, std::vector<Edge>{{0, 1}}), {3, 3, {3, 3.5, 4, 3, 4.5, 5, 0, -5.5, 600}}, {2, 1, {9, 9}}}));

  const std::vector<std::vector<std::pair<std::string, std::string>>> rewrites{{{"\n", "\r\n\r\n"}},
                                                                               {{"\n", "\r"}},
                                                                               {{", ", ","}},
                                                                               {{", ", "\t"}},
                                                                               {{", ", "  "}},
                                                                               {{", ", ";"}, {"\\.", ","}},
                                                                               {{"^", "\xef\xbb\xbf"}},
                                                                               {{"([^,\n]+)", "\"$1\""}},
                                                                               {{"^", "My set\n\nfrom,to\n"}},
                                                                               {{"\n$", ""}},
                                                                               {{"([^, \n]+)", "\"$1\""}, {"\\.", ","}},
                                                                               {{"([^, \n]+)", "\"$1\""}}};
  for (const auto& steps : rewrites) {
    Texts texts = kClean;
    for (auto& [part, text] : texts) {
      for (const auto& [from, to] : steps) text = std::regex_replace(text, std::regex(from), to);
    }
    CHECK_MESSAGE(same(load(with(scratch, texts)), clean), texts.at("node_attributes"));
  }
  const Collection untidy =
      load(with(scratch, {{"A", "5,4\n2,1\n2,3\n2,3\n6,6\n"}, {"edge_labels", "9\n7\n8\n1\n1\n"}}));
  CHECK(same(untidy, clean));
  CHECK((untidy.notes ==
         Notes{"Dropped 1 self loop.", "Merged 1 repeated edge.", "Read 3 one-way edges as undirected."}));
  CHECK(same(load({scratch.folder() + "/Set_A.txt"}), clean));
}

TEST_CASE("bad TU text is refused with its file and line") {
  for (const auto& [part, text, cause] : std::vector<std::array<std::string, 3>>{
           {"A", "1, 2\n0, 1\n", "Set_A.txt, line 2: a node is 0"},
           {"A", "1, 2\n\n3, 4\n", "line 3: joins graph 1 to graph 2"},
           {"A", "1, 2, 0.5\n", "has 3 numbers, and needs 2"},
           {"graph_indicator", "1\n1\n1\n3\n3\n3\n", "gives graph 2 no node"},
           {"graph_indicator", "1\n2000000000\n", "gives graph 2 no node"},
           {"graph_indicator", "", "has no nodes"},
           {"graph_labels", "1\n", "has 1 line of numbers for 2 graphs"},
           {"graph_labels", "NA\n1\n", "line 1, \"NA\", is no number"},
           {"graph_labels", "1\n0.5\n", "line 2: a label is 0.5"},
           {"graph_labels", "1\nyes\n", "line 2: \"yes\" is not a finite number"},
           {"node_attributes", "1\n1e39\n", "does not fit"},
           {"edge_labels", "1\n1\n1\n1\n1\n1\n1\n", "line 7: is a line too many"}}) {
    const Scratch scratch;
    check_refusal(with(scratch, {{part, text}}), cause);
  }
}

TEST_CASE("a file that is there in two letter cases is refused only if it is read") {
  const Scratch scratch;
  const DataSource source = with(scratch, {{"notes", ""}, {"NOTES", ""}});
  CHECK(load(source).size() == 2);
  check_refusal(with(scratch, {{"a", ""}}), "is there twice");
}

TEST_CASE("DGCNN text gives its graphs, or says where it is wrong") {
  const Scratch scratch;
  const auto file = [&](std::string_view text) { return DataSource{scratch.write("set.txt", text)}; };
  const Collection labelled = load(file("2\n2 2\n5 1 1 0.5\n6 1 0 1.5\n1 0\n0 0 2.5\n"));
  CHECK((labelled.graphs.at(0) == SmallGraph{Graph(2, std::vector<Edge>{{0, 1}}), {2, 2, {5, 0.5, 6, 1.5}}, {2}}));
  CHECK((labelled.labels == std::vector{1, 0} && labelled.node_label_columns == 1));
  check_refusal(file("2\n1 0\n0 0\n"), "ends after 1 of 2 graphs");
  check_refusal(file("1\n2000000000 0\n0 0\n"), "ends after 1 of a graph's");
  check_refusal(file("1\n2 0\n0 1 2\n0 0\n"), "line 3: a neighbour is 2");
  check_refusal(file("1\n2 0\n0 2 1\n0 0\n"), "line 3: the degree is 2");
  check_refusal(file("1 2\n"), "begins with the number of graphs");
  check_refusal({scratch.write("set.zip", "PK")}, "not a zip file");
  check_refusal({scratch.folder()}, "give the path of the one");
}

TEST_CASE("written TU text reads back whole, with its parents, and a split may not score their children") {
  const Scratch scratch;
  Collection collection = awkward_collection(12, 3, true);
  collection.parents[9] = {0, 3};
  write_tu_text(collection, scratch.folder(), "set");
  CHECK(same(load({scratch.folder()}), collection));
  const auto split = [&](std::string_view text) {
    return DataSource{.data = scratch.folder(), .split = scratch.write("s/split.json", text)};
  };
  CHECK((load(split(R"({"idx_train":[0,9],"idx_val":[1],"idx_test":[3]})")).split == Split{{0}, {1}, {3}}));
  check_refusal(split(R"({"idx_train":[0],"idx_val":[1],"idx_test":[9]})"), "made by swapping");
  collection.parents[0] = {1, 2};
  write_tu_text(collection, scratch.folder(), "set");
  check_refusal({scratch.folder()}, "the parents of graph 1 ");
  std::filesystem::rename(scratch.folder() + "/set_graph_parents.txt", scratch.folder() + "/old_graph_parents.txt");
  check_refusal({scratch.folder()}, "is of no set here");
}

TEST_CASE("folds test each item once, in the classes' proportions") {
  std::vector<int> labels;
  for (int item = 0; item < 203; ++item) labels.push_back(item == 0 ? 2 : static_cast<int>(item % 4 == 0));
  std::multiset<int> tested;
  for (const Split& split : stratified_folds(all_below(203), labels, 10, 1)) {
    std::set<int> all;
    for (const std::vector<int>* part : {&split.train, &split.val, &split.test}) all.insert(part->begin(), part->end());
    CHECK((all.size() == 203 && split.train.size() + split.val.size() + split.test.size() == 203));
    for (const std::vector<int>* part : {&split.val, &split.test})
      CHECK(std::ranges::count(*part, 1, [&](int item) { return labels[item]; }) == 5);
    tested.insert(split.test.begin(), split.test.end());
  }
  CHECK(std::ranges::equal(tested, all_below(203)));
}

TEST_SUITE("real_data") {
  TEST_CASE("the public collections have their published counts") {
    using Counts = std::array<std::int64_t, 6>;  // graphs, nodes, edges, classes, and the columns of nodes and edges
    for (const auto& [name, expected] :
         std::map<std::string, Counts>{{"MUTAG", {188, 3371, 3721, 2, 1, 1}},
                                       {"ENZYMES", {600, 19580, 37282, 6, 19, 0}},
                                       {"nci1", {4110, 122747, 132753, 2, 1, 0}},
                                       {"IMDB-MULTI", {1500, 19502, 98903, 3, 0, 0}},
                                       {"DD", {1178, 334925, 843046, 2, 1, 0}},
                                       {"REDDIT-BINARY", {2000, 859254, 995508, 2, 1, 0}}}) {
      const Collection set = load({name});
      Counts counts{set.size(),
                    0,
                    0,
                    std::ssize(set.class_names),
                    set.graphs[0].node_values.columns,
                    set.graphs[0].edge_values.columns};
      for (const SmallGraph& small : set.graphs)
        counts[1] += small.graph.node_count(), counts[2] += small.graph.edge_count();
      CHECK((counts == expected));
    }
  }
}

}  // namespace
}  // namespace gda::test
