#include "datasets/csv.hpp"

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "tests/datasets/scratch.hpp"

namespace gda::test {
namespace {

using Texts = std::vector<std::string>;

constexpr const char* kNodes = "id,label,split,f2,f10\n007,cat,train,0.5,1\n7,dog,val,-1.25,2\nZoë,cat,test,3,1e3\n";
constexpr const char* kEdges = "source,target\n007,7\n7,Zoë\n";
constexpr const char* kNoEdges = "source,target\n";

DataSource write_graph(const Scratch& scratch, std::string_view nodes, std::string_view edges) {
  return {.nodes = scratch.write("nodes.csv", nodes), .edges = scratch.write("edges.csv", edges)};
}

Dataset load_csv(std::string_view nodes, std::string_view edges = kNoEdges) {
  return load_dataset(write_graph(Scratch(), nodes, edges));
}

void check_is_sample(const Dataset& dataset) {
  CHECK(dataset.node_ids == Texts{"007", "7", "Zoë"});
  CHECK(dataset.class_names == Texts{"cat", "dog"});
  CHECK(dataset.labels == std::vector{0, 1, 0});
  CHECK(dense_features(dataset) == Matrix{3, 2, {0.5, 1, -1.25, 2, 3, 1000}});
  CHECK(dataset.split == Split{{0}, {1}, {2}});
  CHECK(dataset.graph.edges() == std::vector<Edge>{{0, 1}, {1, 2}});
}

TEST_CASE("a nodes file reads the same however it was saved") {
  for (const std::string nodes : {
           kNodes,
           "\xef\xbb\xbfid,label,split,f2,f10\r\n007,cat,train,0.5,1\r\n7,dog,val,-1.25,2\r\nZoë,cat,test,3,1e3",
           "id,label,split,f2,f10\r007,cat,train,0.5,1\r7,dog,val,-1.25,2\rZoë,cat,test,3,1e3\r",
           "sep=;\nid;label;split;f2;f10\n007;cat;train;0,5;1\n7;dog;val;-1,250;2\nZoë;cat;test;3;1,0E+03\n",
           "id\tlabel\tsplit\tf2\tf10\n007\tcat\ttrain\t0,5\t1\n7\tdog\tval\t-1,25\t2\nZoë\tcat\ttest\t3\t1000\n",
           "\"id\",label,split,f2,f10\n\"007\",cat,train,\"0,5\",1\n7,\" dog \",val,\"-1,25\",2\nZoë,cat,test,3,1e3\n",
           "\"Pets\n\nid,label,split,f2,f10,\n,,\n007,cat,train,.5,1,\n \n7,dog,val,-1.25,2\nZoë,cat,test,+3,1e3\n\n",
           "F10, Split ,LABEL,f2,Id\n1,Training,cat,0.5, 007\n2,Validation,dog,-1.25,7\xc2\xa0\n1e3,TEST,cat,3,Zoë\n",
           ",id,label,split,f2,f10\n0,007,cat,train,0.5,1\n1,7,dog,valid,-1.25,2\n2,Zoë,cat,testing,3,1e3\n",
       }) {
    CAPTURE(nodes);
    check_is_sample(load_csv(nodes, kEdges));
  }
}

TEST_CASE("what reading edges changes is noted") {
  const Dataset dataset = load_csv(kNodes, "Links\nTarget;weight;Source\n7;2;007\n7;1;007\n007;1;7\n7;1;7\nZoë;1;7\n");
  check_is_sample(dataset);
  CHECK(dataset.feature_names == Texts{"f2", "f10"});
  CHECK(dataset.notes == Texts{"Skipped 1 line above the header of edges.csv.",
                               "Ignored 1 column of edges.csv: \"weight\".", "Dropped 1 self loop.",
                               "Merged 1 repeated edge.", "Read 1 one-way edge as undirected."});
}

TEST_CASE("classes are numbered by name, numbers by value, and blank is unknown") {
  const Dataset dataset = load_csv("id,label\na,x\nb,10\nc,\nd,-1\ne,9\n");
  CHECK(dataset.class_names == Texts{"-1", "9", "10", "x"});
  CHECK(dataset.labels == std::vector{3, 2, kUnlabelled, 0, 1});
}

TEST_CASE("doubtful class names are noted") {
  const Dataset dataset = load_csv("id,label\na,NA\nb,cat\nc,Cat\nd,1\ne,1.0\n");
  CHECK(dataset.class_names.size() == 5);
  CHECK(has_note(dataset, "Read \"NA\" as a class"));
  CHECK(has_note(dataset, "\"Cat\" and \"cat\" as different classes"));
  CHECK(has_note(dataset, "\"1\" and \"1.0\" as different classes"));
}

TEST_CASE("nodes without features get one-hot ones") {
  const Dataset dataset = load_csv("id,label,split\n1,a,train\n2,b,\n");
  CHECK(dense_features(dataset) == Matrix{2, 2, {1, 0, 0, 1}});
  CHECK(has_note(dataset, "one-hot"));
  CHECK(has_note(dataset, "Kept 2 nodes with no edges: \"1\", \"2\"."));
  CHECK(has_note(dataset, "no validation nodes"));
  CHECK(has_note(dataset, "leaves out 1 labelled node"));
}

TEST_CASE("three decimals after a point are not doubted in a file of commas") {
  CHECK(dense_features(load_csv("id,label,x\na,b,1.125\n")).values == std::vector{1.125F});
}

TEST_CASE("a bad nodes file is refused with its place and cause") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "nodes.csv: has no header with the columns id and label"},
      {"id,class\na,b\n", "starts with \"id,class\""},
      {"id,label\n", "nodes.csv: has no rows"},
      {"id,label,x,X\n", "line 1: has two columns named \"X\""},
      {"id,label\na,b\nZo\xeb,b\n", "line 3: is not UTF-8"},
      {"id,label\na,b\n\na,c\n", "line 4: repeats the id \"a\""},
      {"id,label\na,b\nid,label\n", "line 3: repeats the header"},
      {"id,label\n,b\n", "line 2, column \"id\": is blank"},
      {"id,label\na,\"b\nc,d\n", "line 2: has a stray or unclosed quote"},
      {"id,label,x\r\n\"a\r\nb\",c,1\r\nd,e\r\n", "line 4: has 2 cells where the header names 3"},
      {"id,label,x\na,b,0,5\n", "line 2: has 4 cells where the header names 3"},
      {"id,label,x\na,b,\n", "line 2, column \"x\": is blank"},
      {"id,label,x\na,b,red\n", "line 2, column \"x\": \"red\" is not a plain number"},
      {"id,label,x\na,b,nan\n", "\"nan\" is not a plain number"},
      {"id,label,x\na,b,1e39\n", "\"1e39\" is not a plain number"},
      {"id,label,x\na,b,\"1,234\"\n", "line 2, column \"x\": \"1,234\" could have a decimal mark or a thousands"},
      {"id;label;x\na;b;1.234\n", "\"1.234\" could have a decimal mark or a thousands"},
      {"id;label;x\na;b;0,5\nc;d;1.234\n", "line 3, column \"x\": \"1.234\" has another mark than \"0,5\""},
      {"id,label,split\na,b,holdout\n", "line 2, column \"split\": \"holdout\" is not train"},
      {"id,label,split\na,,test\n", "line 2: has a split but no label"},
  };
  const Scratch scratch;
  for (const auto& [nodes, expected] : cases) check_refusal(write_graph(scratch, nodes, kNoEdges), expected);
}

TEST_CASE("a bad edges file is refused with its place and cause") {
  const Scratch scratch;
  check_refusal(write_graph(scratch, kNodes, "007,7\n"), "edges.csv: has no header with the columns source and target");
  check_refusal(write_graph(scratch, kNodes, "source,target\n007,07\n"),
                "edges.csv, line 2, column \"target\": no node has the id \"07\"");
}

TEST_CASE("csv_text quotes and disarms, and leaves numbers alone") {
  for (const std::string text : {"", "cat", "a b", "-1", "+2", "-1.5e-3", "a=b"}) CHECK(csv_text(text) == text);
  for (const std::string text : {"=1+1", "+a", "-1+1", "-inf", "-", "@SUM(A1)"}) CHECK(csv_text(text) == "'" + text);
  for (const std::string text : {"a,b", "a;=1", "a\nb", " a"}) CHECK(csv_text(text) == '"' + text + '"');
  CHECK(csv_text("\t=1") == "\"'\t=1\"");
  CHECK(csv_text("\r=1") == "\"'\r=1\"");
  CHECK(csv_text("5\" disk") == "\"5\"\" disk\"");
}

TEST_CASE("what csv_text writes reads back") {
  const std::string id = "a, \"b\";\r\nc";
  CHECK(load_csv("id,label\n" + csv_text(id) + ",x\n").node_ids == Texts{id});
}

}  // namespace
}  // namespace gda::test
