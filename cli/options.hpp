#pragma once

#include <filesystem>
#include <variant>

#include "api/collections/commands.hpp"
#include "api/collections/swap.hpp"
#include "api/devices.hpp"
#include "api/reproduce/reproduce.hpp"
#include "datasets/load.hpp"

namespace gda::cli {

enum class Command { kSearch, kTrain, kPredict, kAttack, kSwap, kInfo, kDoctor, kFetch, kReproduce };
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

  CollectionChoices collection;
  std::vector<std::string> one_graph_options;  // those given that a collection has no use for
  std::optional<int> seeds;
  std::filesystem::path run;
  SwapOptions swap;

  AttackOptions attack;
  bool resume = false;
  std::filesystem::path from;

  ReproduceOptions reproduce;
};

// The options, or the exit status after help or a usage error has been printed.
std::variant<Options, int> parse_options(int argc, char** argv);

}  // namespace gda::cli
