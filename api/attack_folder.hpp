// The folder that holds an attack: see docs/attacks.md.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "api/attack.hpp"
#include "api/files.hpp"

namespace gda {

struct AttackPlace {
  std::filesystem::path out;
  bool overwrite = false;
  bool resume = false;         // from the flips in `out`, if it has any
  std::filesystem::path from;  // or from those in this folder
  std::filesystem::path data;  // where the graph is from, which must not be replaced
};

// Refuses, before any work, to lose files or to go on from the flips of another attack.
class AttackFolder {
 public:
  AttackFolder(AttackPlace place, const Dataset& dataset, const AttackOptions& options);

  // Keeps its flips on the way, and writes the folder at the end.
  AttackReport run(Device& device, Progress& progress) const;

 private:
  std::vector<Edge> read_flips(const std::filesystem::path& file) const;
  std::string log_of(const std::vector<Edge>& flips) const;

  AttackPlace place_;
  const Dataset& dataset_;
  AttackOptions options_;
  nlohmann::ordered_json identity_;  // all that decides the flips
  std::vector<Edge> known_;
  std::optional<OutFolder> folder_;
};

}  // namespace gda
