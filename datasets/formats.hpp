// One reader per format. Each leaves empty what its files lack, and load_dataset() completes and validates the rest.
#pragma once

#include <filesystem>

#include "core/dataset.hpp"
#include "datasets/input.hpp"

namespace gda {

Dataset read_csv_graph(const std::filesystem::path& nodes, const std::filesystem::path& edges);
Dataset read_mat(const std::filesystem::path& file);
Dataset read_npz_graph(const std::filesystem::path& file);
// `prefix` is what the files' paths share, such as "cora/ind.cora".
Dataset read_planetoid(const std::filesystem::path& prefix);
// `triples` is a .nt or .nt.gz file, with its tables of labels beside it.
Dataset read_rdf_graph(const std::filesystem::path& triples);

// Other edges for the nodes of `dataset`.
Graph read_csv_edges(const std::filesystem::path& file, const Dataset& dataset, Notes& notes);
Graph read_npz_adjacency(const std::filesystem::path& file, const Dataset& dataset, Notes& notes);

}  // namespace gda
