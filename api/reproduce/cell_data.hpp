// The graphs that cells run on: as published, with published edges and splits in place of their own, or attacked here.
#pragma once

#include <nlohmann/json.hpp>

#include "core/progress.hpp"
#include "datasets/load.hpp"

namespace gda {

inline constexpr const char* kDataOptions[]{"data",   "file", "largest_component", "adjacency", "split",
                                            "attack", "rate"};

// `file`, `adjacency` and `split` are FOLDER/FILE within a data set's folder, where {data} and {rate} stand for those
// options.
DataSource source_of(const nlohmann::json& options, Progress& progress);

// After the cell's attack, if it has one. Flips are kept under `folder`, and serve every rate.
Dataset attacked(Device& device, Dataset dataset, const nlohmann::json& options, const std::filesystem::path& folder,
                 Progress& progress);

}  // namespace gda
