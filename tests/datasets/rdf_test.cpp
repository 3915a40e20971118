#include <doctest/doctest.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "datasets/input.hpp"
#include "tests/datasets/scratch.hpp"
#include "tests/support/real_data.hpp"

namespace gda::test {
namespace {

using Names = std::vector<std::string>;

// x:a and x:f form one component, and the other nodes a larger one.
const Names kTriples{"<x:c> <x:likes> <x:b> .",      "<x:b> <x:knows> <x:c> .", "<x:d> <x:knows> <x:d> .",
                     "<x:d> <x:knows> <x:c> . # ok", "<x:a> <x:age> <x:f> .",   "_:b1 <x:likes> <x:e> .",
                     R"(<x:e> <x:name> "x:b" .)",    "<x:e> <x:knows> <x:b> .", "<x:c> <x:likes> <x:b> ."};

std::string joined(const Names& lines, std::string_view ending = "\n") {
  return fmt::format("{}{}", fmt::join(lines, ending), ending);
}

DataSource write_people(const Scratch& scratch, const std::string& triples = joined(kTriples)) {
  scratch.write("graph.nt", triples);
  scratch.write("trainingSet.tsv",
                "who\tid\tlabel_kind\r\nx:e\t1\t1.0\r\nx:a\t2\t0.0\r\nx:b\t3\t1.0\r\n_:b1\t4\t0\r\n<x:d>\t5\t0.00\r\n");
  scratch.write("testSet.tsv", "Label\twho\n1\tx:c\n");
  return {scratch.folder()};
}

TEST_CASE("triples become sorted nodes and relations, and a simple graph") {
  const Scratch scratch;
  const Dataset dataset = load_dataset(write_people(scratch));
  CHECK(dataset.node_ids == Names{"\"x:b\"", "_:b1", "x:a", "x:b", "x:c", "x:d", "x:e", "x:f"});
  CHECK(dataset.relations.names == Names{"x:age", "x:knows", "x:likes", "x:name"});
  CHECK(dataset.relations.edges ==
        std::vector<TypedEdge>{{1, 2, 6}, {2, 0, 7}, {3, 1, 4}, {4, 2, 3}, {5, 1, 4}, {5, 1, 5}, {6, 1, 3}, {6, 3, 0}});
  CHECK(dataset.graph.edges() == std::vector<Edge>{{0, 6}, {1, 6}, {2, 7}, {3, 4}, {3, 6}, {4, 5}});
  CHECK(dataset.class_names == Names{"0", "1"});
  CHECK(dataset.labels == std::vector{-1, 0, 0, 1, 1, 0, 1, -1});
  CHECK(dataset.split == Split{{1, 2, 3, 5}, {6}, {4}});
  for (const char* note : {"1 repeated triple", "first fifth", "validation nodes cover 1 of the 2", "one-hot"}) {
    CHECK_MESSAGE(has_note(dataset, note), note);
  }
}

TEST_CASE("the order and the line endings of triples make no difference") {
  const Scratch scratch;
  const Dataset expected = load_dataset(write_people(scratch));
  Names lines = kTriples;
  lines.insert(lines.end(), {"", "  # a comment"});
  for (const char* ending : {"\n", "\r\n", "\r"}) {
    std::ranges::rotate(lines, lines.begin() + 3);
    const Dataset dataset = load_dataset(write_people(scratch, "\xef\xbb\xbf" + joined(lines, ending)));
    CHECK(dataset.node_ids == expected.node_ids);
    CHECK(dataset.relations == expected.relations);
  }
}

TEST_CASE("literals differ by text, type and language, and not by how they are escaped") {
  const Scratch scratch;
  Names lines = kTriples;
  for (const char* literal : {R"("\u00e9")", "\"\xc3\xa9\"", R"("1")", R"("1"^^<x:int>)", R"("1"@EN)", R"("1"@en)",
                              R"("1\"@en")", R"("a\u000Ab")", R"("a\\nb")", R"("")"}) {
    lines.push_back(fmt::format("<x:a> <x:age> {} .", literal));
  }
  Names ids = load_dataset(write_people(scratch, joined(lines))).node_ids;
  std::erase_if(ids, [](const std::string& id) { return !id.starts_with('"'); });
  CHECK(ids == Names{R"("")", R"("1")", R"("1"@en)", R"("1"^^<x:int>)", R"("1\"@en")", R"("a\\nb")", R"("a\nb")",
                     R"("x:b")", "\"\xc3\xa9\""});
}

TEST_CASE("a validation table replaces the first fifth, and the complete table labels other nodes") {
  const Scratch scratch;
  const DataSource source = write_people(scratch);
  scratch.write("completeDataset.tsv", "id\twho\tlabel\n1\tx:e\t1\n2\tx:f\t2\n3\tx:a\t\n");
  CHECK(load_dataset(source).labels == std::vector{-1, 0, 0, 1, 1, 0, 1, 2});
  scratch.write("validationset.tsv", "who\tlabel\nx:f\t2\n");
  CHECK(load_dataset(source).split == Split{{1, 2, 3, 5, 6}, {7}, {4}});
}

TEST_CASE("a table reads the same however it was saved") {
  const Scratch scratch;
  const DataSource source = write_people(scratch);
  const Dataset expected = load_dataset(source);
  for (const char* table : {"WHO,LABEL\nx:c,1\n", "who;Label kind\r\n;\r\n\r\n\"x:c\";1,0\r\n",
                            "Labelled people, 2020\n\nwho\tlabels\n<x:c>\t1.00E+00\n\t\n"}) {
    CAPTURE(table);
    scratch.write("testSet.tsv", table);
    const Dataset dataset = load_dataset(source);
    CHECK(dataset.labels == expected.labels);
    CHECK(dataset.class_names == expected.class_names);
    CHECK(dataset.split == expected.split);
  }
}

TEST_CASE("a typed graph keeps its types in the largest component, and takes no other edges") {
  const Scratch scratch;
  DataSource source = write_people(scratch);
  source.largest_component = true;
  const Dataset dataset = load_dataset(source);
  CHECK(dataset.node_ids == Names{"\"x:b\"", "_:b1", "x:b", "x:c", "x:d", "x:e"});
  CHECK(dataset.relations.edges ==
        std::vector<TypedEdge>{{1, 2, 5}, {2, 1, 3}, {3, 2, 2}, {4, 1, 3}, {4, 1, 4}, {5, 1, 2}, {5, 3, 0}});
  source.adjacency = scratch.write("other.csv", "source,target\nx:b,x:c\n");
  check_refusal(source, "which have types; leave out --adjacency");
}

TEST_CASE("a line that is not one triple is refused") {
  const Scratch scratch;
  const auto check = [&](const std::string& line, std::string_view cause) {
    CAPTURE(line);
    check_refusal(write_people(scratch, joined({kTriples[0], "", line, kTriples[1]}, "\r\n")),
                  fmt::format("graph.nt, line 3: {}", cause));
  };
  for (const char* line : {"<x:a> <x:p> <x:b>", "<x:a> <x:p> .", "<x:a> <x:p> <x:b", "<x:a> <x:p> \"open .",
                           "<x:a> <x:p> <x:b> . <x:a> <x:p> <x:c> .", "<x:a> <x:p> <x:b> . junk", "<a> <x:p> <x:b> .",
                           "<x:a b> <x:p> <x:b> .", "\"a\" <x:p> <x:b> .", "x:a <x:p> <x:b> .",
                           "<x:a> <x:p> \"1\"^^x:int .", "[] <x:p> <x:b> .", "() <x:p> <x:b> .",
                           "<x:a> <x:p> <x:b> <x:g> .", "@prefix x: <x:> .", "<x:a> <x:p> \"\\q\" ."}) {
    check(line, "is not a triple (");
  }
  check(std::string(100000, '['), "is not a triple (");
  check("<x:a> <x:p> \"\xe9\" .", "is not UTF-8");
  check(kTriples[0] + '\0', "is not UTF-8");
  check(R"(<x:a> <x:p> "\uD83D" .)", "escapes half of a surrogate pair");
  check_refusal(write_people(scratch, "# nothing\n"), "graph.nt: has no triples");
}

TEST_CASE("gzipped triples are read, unless cut short or damaged") {
  const Scratch scratch;
  const Dataset plain = load_dataset(write_people(scratch));
  const auto file = scratch.write("graph.nt.gz", "");
  gzFile stream = gzopen(file.c_str(), "wb");
  gzputs(stream, joined(kTriples).c_str());
  gzclose(stream);
  CHECK(load_dataset({file}).relations == plain.relations);

  std::string bytes = read_file(file);
  check_refusal({scratch.write("graph.nt.gz", bytes.substr(0, bytes.size() - 4))},
                "graph.nt.gz: is cut short or damaged after 9 lines (unexpected end of file)");
  bytes[bytes.size() - 8] ^= 1;  // in the CRC
  check_refusal({scratch.write("graph.nt.gz", bytes)}, "(incorrect data check)");
}

TEST_CASE("tables that are unclear or contradict each other are refused") {
  const Scratch scratch;
  const auto check = [&](const std::string& name, std::string_view table, std::string_view expected) {
    const DataSource source = write_people(scratch);
    scratch.write(name, table);
    check_refusal(source, name + std::string(expected));
  };
  check("testSet.tsv", "who\tclass\nx:c\t1\n", ": has no header with a column of nodes and one whose name starts");
  check("testSet.tsv", "who\tlabel_a\tlabel_b\nx:c\t1\t1\n", ", line 1: has several columns");
  check("testSet.tsv", "who\tlabel\nc\tx:c\n", ": has no column of the graph's nodes");
  check("testSet.tsv", "who\tboss\tlabel\nx:c\tx:f\t1\n", R"(: has nodes in both "who" and "boss")");
  check("testSet.tsv", "who\tlabel\nx:z\t1\nx:c\t1\n", R"(, line 2: "x:z" is in no triple)");
  check("testSet.tsv", "who\tlabel\nx:c\t1\n\t1\n", ", line 3: has no node");
  check("testSet.tsv", "who\tlabel\nx:c\t\n", ", line 2: has no label");
  check("testSet.tsv", "who\tlabel\nx:c\t1\nx:b\t1\n", ", line 3: repeats the node of ");
  check("completeDataset.tsv", "who\tlabel\nx:c\t1.5\n", R"(, line 2: gives the label "1.5" to a node that has "1")");
  std::filesystem::remove(scratch.folder() + "/testSet.tsv");
  check_refusal({scratch.folder()}, "graph.nt: has no testSet.tsv beside it");
}

TEST_SUITE("real_data") {
  TEST_CASE("the published typed graphs") {
    const auto counts = [](const char* name) {
      const Dataset dataset = load_dataset({real_data(name)});
      const auto starting = [&](char first) {
        return std::ranges::count_if(dataset.node_ids, [&](const std::string& id) { return id.starts_with(first); });
      };
      return fmt::format("{} nodes, {} literal, {} blank; {} triples, {} edges, {} relations; {} classes; {}/{}/{}",
                         dataset.graph.node_count(), starting('"'), starting('_'), dataset.relations.edges.size(),
                         dataset.graph.edge_count(), dataset.relations.names.size(), dataset.class_names.size(),
                         dataset.split.train.size(), dataset.split.val.size(), dataset.split.test.size());
    };
    CHECK(counts("aifb") ==
          "8285 nodes, 5450 literal, 152 blank; 29043 triples, 23150 edges, 45 relations; 4 classes; 112/28/36");
    CHECK(counts("mutag-rdf") ==
          "23644 nodes, 1104 literal, 0 blank; 74227 triples, 73114 edges, 23 relations; 2 classes; 218/54/68");
  }
}

}  // namespace
}  // namespace gda::test
