#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/graph.hpp"
#include "datasets/input.hpp"

namespace gda {

struct Triples {
  std::vector<std::string> node_ids;  // ascending: IRIs without brackets, blank nodes as _:name, literals in quotes
  Relations relations;
};

// Reads N-Triples, plain or gzipped. The order of the lines does not affect the result.
Triples read_ntriples(const std::filesystem::path& file, Notes& notes);

}  // namespace gda
