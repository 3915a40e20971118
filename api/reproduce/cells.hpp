// Runs cells, and keeps each result in a file of its own, so that a run goes on after a kill and tables share cells.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "api/reproduce/experiments.hpp"
#include "core/collection.hpp"
#include "core/progress.hpp"

namespace gda {

// What the cell's command reports with --json. The methods `autogda` and `best` are searches, and
// `profile` describes communities.
nlohmann::json run_cell(Device& device, const Dataset& dataset, const nlohmann::json& options, Progress& progress);
// With `leaks`, the whole collection is grown first, and then split 80/20 as if every graph were an original.
nlohmann::json run_cell(Device& device, const Collection& collection, const nlohmann::json& options,
                        Progress& progress);

// The scores `val` and `test` of the model that a cell is about.
nlohmann::json scores_of(const Cell& cell);

class CellStore {
 public:
  explicit CellStore(std::filesystem::path folder);
  // Null if it has not run with exactly these options.
  nlohmann::json find(const nlohmann::json& options) const;
  void keep(const nlohmann::json& options, const nlohmann::json& result) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace gda
