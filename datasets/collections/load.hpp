#pragma once

#include "core/collection.hpp"
#include "datasets/load.hpp"

namespace gda {

// Whether the path is, or holds, what could only be a collection: a zip or a text file.
bool looks_like_collection(const std::filesystem::path& path);
Collection load_collection(const std::filesystem::path& path, const DataSource& source);

}  // namespace gda
