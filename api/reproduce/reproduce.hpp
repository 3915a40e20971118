// Regenerates the papers' tables and figures: see docs/reproduction.md.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/progress.hpp"

namespace gda {

struct ReproduceOptions {
  std::vector<std::string> experiments;
  // Values of data, model or method. Other cells are shown only if an earlier run finished them.
  std::map<std::string, std::vector<std::string>> filters;
  bool quick = false;
  std::filesystem::path out;
};

struct Reproduction {
  std::string markdown;
  std::string json;
};

std::vector<std::string> experiment_names();

Reproduction reproduce(Device& device, const ReproduceOptions& options, Progress& progress);

}  // namespace gda
