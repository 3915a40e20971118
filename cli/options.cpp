#include "cli/options.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>

namespace gda::cli {
namespace {

constexpr int kUsageError = 2;
constexpr int kMostThreads = 1024;
constexpr int kMostEpochs = 1'000'000;
constexpr int kMostSeeds = 10'000;
constexpr double kLargestBudget = 1e7;
constexpr double kMostSeconds = 1e8;

// CLI11 would read 010 as octal, let -1 wrap around and let nan through a range.
template <class Number, class Target>
CLI::Option* add_number(CLI::App& command, const std::string& name, Target& target, Number least, Number most,
                        const std::string& help) {
  const auto read = [=, &target](const std::string& text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !(value >= least && value <= most)) {
      throw CLI::ValidationError(name, fmt::format("'{}' is not a {}number from {} to {}", text,
                                                   std::is_integral_v<Number> ? "whole " : "", least, most));
    }
    target = value;
  };
  return command.add_option_function<std::string>(name, read, help)->type_name(std::is_integral_v<Number> ? "N" : "X");
}

// The first choice is the default. `target` may be null for an option that has only one meaning so far.
template <class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Value* target,
                        const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  std::string names;
  for (const auto& choice : choices) names += (names.empty() ? "" : "|") + choice.first;
  const auto read = [=](const std::string& text) {
    const auto found = std::ranges::find(choices, CLI::detail::to_lower(text), &std::pair<std::string, Value>::first);
    if (found == choices.end())
      throw CLI::ValidationError(name, fmt::format("'{}' is not available; use {}", text, names));
    if (target != nullptr) *target = found->second;
  };
  return command.add_option_function<std::string>(name, read, fmt::format("{} [{}]", help, choices.front().first))
      ->type_name(names);
}

void add_fixed_choice(CLI::App& command, const std::string& name, const std::vector<std::string>& names,
                      const std::string& help) {
  std::vector<std::pair<std::string, int>> choices;
  choices.reserve(names.size());
  for (const std::string& choice : names) choices.emplace_back(choice, 0);
  add_choice<int>(command, name, nullptr, choices, help);
}

void add_path(CLI::App& command, const std::string& name, std::filesystem::path& target, const std::string& help) {
  command.add_option_function<std::string>(
             name, [&target](const std::string& text) { target = text; }, help)
      ->type_name("PATH");
}

CLI::App& add_command(CLI::App& app, Options& options, Command which, const std::string& name, const std::string& help,
                      const std::string& example) {
  CLI::App& command = *app.add_subcommand(name, help)->footer("Example: gdarun " + example);
  command.parse_complete_callback([&options, which] { options.command = which; });
  command.add_flag("--json", options.json, "Print one JSON object in place of the table");
  return command;
}

void add_data(CLI::App& command, DataSource& source) {
  command.add_option("DATA", source.data, "A file, a folder, a name under $GDA_DATA, or demo")->type_name("");
  add_path(command, "--nodes", source.nodes, "A CSV of id, label, split and features; with --edges, in place of DATA");
  add_path(command, "--edges", source.edges, "A CSV of source and target");
  command.add_flag("--largest-component", source.largest_component, "Keep only the largest connected component");
  add_path(command, "--adjacency", source.adjacency, "Replace the edges with a SciPy .npz or a CSV");
  add_path(command, "--split", source.split, "Replace the split with a JSON file");
  add_number<std::uint64_t>(command, "--seed", source.seed, 0, UINT64_MAX, "Decides everything that is random [0]");
}

void add_threads(CLI::App& command, Options& options) {
  add_number(command, "--threads", options.threads, 1, kMostThreads,
             "CPU threads; results do not depend on them [all cores]");
}

void add_training(CLI::App& command, Options& options, EvaluationSettings& settings, const std::string& default_out) {
  add_data(command, options.source);
  add_fixed_choice(command, "--model", {"gcn"}, "The network");
  add_fixed_choice(command, "--metric", {"accuracy"}, "What is scored");
  add_number(command, "--epochs", settings.training.epochs, 1, kMostEpochs,
             fmt::format("Epochs of a training [{}]", settings.training.epochs));
  add_number(command, "--seeds", settings.seeds, 1, kMostSeeds,
             fmt::format("Trainings behind each score [{}]", settings.seeds));
  add_choice(command, "--device", &options.device,
             {{"auto", DeviceChoice::kAuto}, {"cpu", DeviceChoice::kCpu}, {"cuda", DeviceChoice::kCuda}},
             "auto takes a GPU if there is one");
  add_threads(command, options);
  add_path(command, "--out", options.out, fmt::format("The run folder [{}]", default_out));
  command.add_flag("--overwrite", options.overwrite, "Replace a run that --out already holds")->needs("--out");
}

void add_search(CLI::App& app, Options& options) {
  CLI::App& command =
      add_command(app, options, Command::kSearch, "search",
                  "Find an augmentation policy, train with it and write a run folder", "search demo --out runs/demo");
  SearchOptions& search = options.search;
  add_training(command, options, search.evaluation, "runs/NAME");
  add_fixed_choice(command, "--recipe", {"paper"}, "paper is AutoGDA");
  add_fixed_choice(command, "--searcher", {"auto", "ppo"}, "auto is ppo");
  add_number(command, "--communities", search.communities, 1, kMaxCommunities,
             "How many [where modularity levels off]");
  add_choice(command, "--partitioner", &search.partitioner,
             {{"louvain", Partitioner::kLouvain}, {"metis", Partitioner::kMetis}}, "How communities are found");
  command.add_flag_callback(
      "--no-between", [&search] { search.between_communities = false; },
      "Leave the edges between communities as they are");
  add_number(command, "--budget", search.budget, 0.01, kLargestBudget,
             fmt::format("The search's work, in trainings of {} epochs [{} fine-tunes, about 435]", kEpochsPerTraining,
                         kDefaultFineTunes));
  add_number(command, "--time", search.seconds, 0.01, kMostSeconds,
             "Stop searching in time to end within this many seconds");
}

void add_train(CLI::App& app, Options& options, int Magnitudes::*& operation, std::optional<double>& rate) {
  CLI::App& command =
      add_command(app, options, Command::kTrain, "train", "Train plain, with one method, or with a policy",
                  "train demo --method dropedge --rate 0.2 --seeds 5");
  add_training(command, options, options.train, "none");
  add_choice<int Magnitudes::*>(
      command, "--method", &operation,
      {{"none", nullptr}, {"dropedge", &Magnitudes::drop_edge}, {"attrmask", &Magnitudes::attr_mask}},
      "An augmentation for the whole graph");
  add_number(command, "--rate", rate, 0.0, 0.99, "The share that the method drops or masks, in steps of 0.01");
  add_path(command, "--policy", options.policy, "A policy.json, or its run folder");
  command.get_option("--policy")->excludes("--method")->excludes("--rate");
}

Magnitudes method_magnitudes(int Magnitudes::* operation, std::optional<double> rate) {
  if ((operation != nullptr) != rate.has_value()) {
    throw CLI::ValidationError(
        "--method dropedge or attrmask and --rate need each other, as in --method dropedge --rate 0.2");
  }
  Magnitudes magnitudes;
  if (!rate) return magnitudes;
  const double percent = *rate * kMagnitudes;
  if (std::abs(percent - std::round(percent)) > 1e-6)
    throw CLI::ValidationError("--rate", fmt::format("{} is not a multiple of 0.01", *rate));
  magnitudes.*operation = static_cast<int>(std::lround(percent));
  return magnitudes;
}

}  // namespace

std::variant<Options, int> parse_options(int argc, char** argv) {
  Options options;
  int Magnitudes::* operation = nullptr;
  std::optional<double> rate;

  CLI::App app("Finds the data augmentation that makes a graph neural network better on your graph.", "gdarun");
  app.set_version_flag("--version", "gda " GDA_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Example: gdarun search demo");
  add_search(app, options);
  add_train(app, options, operation, rate);
  add_data(add_command(app, options, Command::kInfo, "info", "Describe a data set", "info demo"), options.source);
  add_threads(add_command(app, options, Command::kDoctor, "doctor", "Show the devices, and check a GPU against the CPU",
                          "doctor"),
              options);

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::ValidationError("Give a command: search, train, info or doctor");
    options.method = method_magnitudes(operation, rate);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  options.search.evaluation.seed = options.train.seed = options.source.seed;
  return options;
}

}  // namespace gda::cli
