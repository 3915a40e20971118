#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <variant>

#include "core/collection.hpp"
#include "datasets/fetch.hpp"

namespace gda {

struct DataSource {
  std::string data;             // a file, a folder, or a name in $GDA_DATA, the user's cache or the catalogue
  std::filesystem::path nodes;  // with `edges`: two CSV files in place of `data`
  std::filesystem::path edges;
  std::filesystem::path adjacency;  // replaces the edges, after `largest_component`: a SciPy npz or an edges CSV
  std::filesystem::path split;      // replaces the split, after `largest_component`
  bool largest_component = false;
  std::uint64_t seed = 0;  // draws the split of data that has none
  FetchProgress progress;  // hears of a catalogue set's download
};

// Throws InputError. Any part of the split may be empty, as data to predict on needs no labels.
Dataset load_dataset(const DataSource& source);

// The same, but it may also be a collection of graphs.
using Data = std::variant<Dataset, Collection>;
Data load_data(const DataSource& source);

// Of the data that a folder holds.
std::string folder_name(const std::filesystem::path& folder);

}  // namespace gda
