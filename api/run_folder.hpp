// The folder that holds a run's results: see docs/runs.md.
#pragma once

#include <filesystem>
#include <string>

#include "api/commands.hpp"
#include "api/files.hpp"

namespace gda {

class RunFolder {
 public:
  // Makes sure, before any work, that the folder can be written and that nothing in it would be lost.
  // With `overwrite` it may hold an earlier run, which stays until the new one is complete.
  RunFolder(std::filesystem::path folder, bool overwrite);
  // The first of runs/NAME, runs/NAME-2, ... that does not exist yet.
  static RunFolder fresh(const std::string& name);
  // Removes the folder if it made it and nothing was written.
  ~RunFolder();
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;

  const std::filesystem::path& path() const { return folder_; }
  void write(const Dataset& dataset, const TrainReport& report) const;
  void write(const Dataset& dataset, const SearchReport& report) const;
  void write(const Dataset& dataset, const BestReport& report) const;

 private:
  void refuse_to_lose_files() const;
  void commit(const Files& files) const;

  std::filesystem::path folder_;
  bool overwrite_;
  bool created_;
};

}  // namespace gda
