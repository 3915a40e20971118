// The folder that holds a run's results: see docs/runs.md.
#pragma once

#include <filesystem>
#include <string>

#include "api/collections/commands.hpp"
#include "api/files.hpp"

namespace gda {

class RunFolder {
 public:
  // Makes sure, before any work, that the folder can be written and that nothing in it would be lost.
  // With `overwrite` it may hold an earlier run, which stays until the new one is complete.
  RunFolder(std::filesystem::path folder, bool overwrite);
  // The first of runs/NAME, runs/NAME-2, ... that does not exist yet.
  static std::filesystem::path fresh_path(const std::string& name);

  const std::filesystem::path& path() const { return folder_; }
  void write(const Dataset& dataset, const TrainReport& report) const;
  void write(const Dataset& dataset, const SearchReport& report) const;
  void write(const Dataset& dataset, const BestReport& report) const;
  void write(const Collection& collection, const CollectionTrainReport& report) const;
  void write(const Collection& collection, const CollectionSearchReport& report) const;

 private:
  void refuse_to_lose_files() const;
  void commit(const Files& files) const;

  std::filesystem::path folder_;
  bool overwrite_;
  OutFolder prepared_;
};

}  // namespace gda
