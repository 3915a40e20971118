#pragma once

#include <filesystem>
#include <variant>

#include "api/commands.hpp"
#include "api/devices.hpp"
#include "api/reproduce/reproduce.hpp"
#include "datasets/load.hpp"

namespace gda::cli {

enum class Command { kSearch, kTrain, kAttack, kInfo, kDoctor, kFetch, kReproduce };
enum class Recipe { kBest, kPaper };

struct Options {
  Command command = Command::kInfo;
  DataSource source;
  DeviceChoice device = DeviceChoice::kAuto;
  int threads = 0;
  bool json = false;
  std::filesystem::path out;
  bool overwrite = false;

  Recipe recipe = Recipe::kBest;
  SearchOptions search;

  EvaluationSettings train;
  MethodOptions method;
  std::filesystem::path policy;

  AttackOptions attack;
  bool resume = false;
  std::filesystem::path from;

  ReproduceOptions reproduce;
};

// The options, or the exit status after help or a usage error has been printed.
std::variant<Options, int> parse_options(int argc, char** argv);

}  // namespace gda::cli
