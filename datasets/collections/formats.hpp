// The formats of collections: see docs/collections.md. A reader leaves the name and the split to load_collection.
#pragma once

#include "core/collection.hpp"
#include "datasets/collections/number_lines.hpp"
#include "datasets/collections/text_files.hpp"

namespace gda {

inline constexpr std::string_view kTuEdges = "_a.txt";
inline constexpr std::string_view kTuParents = "_graph_parents.txt";

// `prefix` is the lower-case name of the edges' file, less its ending.
Collection read_tu_text(TextFiles& files, const std::string& prefix);
Collection read_dgcnn_text(std::string origin, std::string text);

// Streams, since the text is several times the size of the graphs. Throws std::system_error.
void write_tu_text(const Collection& collection, const std::filesystem::path& folder, const std::string& name);
// Whether it could have written that file.
bool is_tu_file(const std::filesystem::path& file, const std::string& name);

std::string parents_text(const Collection& collection);
void read_parents(std::string text, const std::string& origin, Collection& collection);

// Classes are numbered by value.
void set_classes(Collection& collection, std::span<const int> numbers);

}  // namespace gda
