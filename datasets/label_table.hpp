// A table that gives some of an RDF graph's nodes their labels, such as trainingSet.tsv.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "datasets/input.hpp"

namespace gda {

struct LabelRow {
  int node = 0;
  std::string label;  // empty when unknown
  std::string place;  // the file and line, for messages
};

// In the file's order. `node_ids` is ascending.
std::vector<LabelRow> read_label_table(const std::filesystem::path& file, std::span<const std::string> node_ids,
                                       Notes& notes);

}  // namespace gda
