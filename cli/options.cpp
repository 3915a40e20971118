#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <set>

#include "datasets/input.hpp"

namespace gda::cli {
namespace {

constexpr int kUsageError = 2;
constexpr int kMostThreads = 1024;
constexpr int kMostEpochs = 1'000'000;
constexpr int kMostSeeds = 10'000;
constexpr int kMostFolds = 1000;
constexpr int kSmallestBatch = 3;  // or one of the equal batches could have a single graph to normalise
constexpr int kLargestBatch = 4096;
constexpr int kMostTrials = 100'000;
constexpr double kHighestAttackRate = 1;  // so that 30 is not taken for 30 times the edges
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

// The place of `text` among `names`, in any letter case.
int find_choice(const std::string& option, const std::string& text, const auto& names) {
  const auto found = std::ranges::find(names, lower_case(text));
  if (found == names.end())
    throw CLI::ValidationError(option, fmt::format("'{}' is not available; use {}", text, fmt::join(names, "|")));
  return static_cast<int>(found - names.begin());
}

using Names = std::vector<std::string_view>;

CLI::Option* add_choice(CLI::App& command, const std::string& name, const Names& names,
                        const std::function<void(int)>& choose, const std::string& help) {
  const auto read = [=](const std::string& text) { choose(find_choice(name, text, names)); };
  return command.add_option_function<std::string>(name, read, help)
      ->type_name(fmt::format("{}", fmt::join(names, "|")));
}

// `names` are those of the enumeration's values. `auto` leaves the target as it is.
template <class Enum, class Target>
void add_enum(CLI::App& command, const std::string& name, Target& target, const auto& names, bool has_auto,
              const std::string& help) {
  Names all(names.begin(), names.end());
  if (has_auto) all.emplace_back("auto");
  const auto choose = [&target, count = std::ssize(names)](int index) {
    if (index < count) target = static_cast<Enum>(index);
  };
  add_choice(command, name, all, choose, help);
}

Names names_in(const auto& items) {
  Names names;
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

// Repeated, or with commas. Each occurrence takes one argument, so that DATA may follow.
CLI::Option* add_list(CLI::App& command, const std::string& name,
                      const std::function<void(const std::vector<std::string>&)>& read, const std::string& help) {
  return command.add_option_function<std::vector<std::string>>(name, read, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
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

void add_seed(CLI::App& command, std::uint64_t& seed) {
  add_number<std::uint64_t>(command, "--seed", seed, 0, UINT64_MAX, "Decides everything that is random [0]");
}

void add_data(CLI::App& command, DataSource& source) {
  command.add_option("DATA", source.data, "A file, a folder, a name under $GDA_DATA or in the catalogue, or demo")
      ->type_name("");
  add_path(command, "--nodes", source.nodes, "A CSV of id, label, split and features; with --edges, in place of DATA");
  add_path(command, "--edges", source.edges, "A CSV of source and target");
  command.add_flag("--largest-component", source.largest_component, "Keep only the largest connected component");
  add_path(command, "--adjacency", source.adjacency, "Replace the edges with a SciPy .npz or a CSV");
  add_path(command, "--split", source.split, "Replace the split with a JSON file");
  add_seed(command, source.seed);
}

void add_threads(CLI::App& command, Options& options) {
  add_number(command, "--threads", options.threads, 1, kMostThreads,
             "CPU threads; results do not depend on them [all cores]");
}

void add_device(CLI::App& command, Options& options) {
  add_enum<DeviceChoice>(command, "--device", options.device, Names{"auto", "cpu", "cuda"}, false,
                         "auto takes a GPU if there is one [auto]");
  add_threads(command, options);
}

void add_model(CLI::App& command, TrainingChoices& training) {
  // ElasticGNN takes no augmentation, and is reached through its method.
  Names names(kBackboneNames.begin(), kBackboneNames.end());
  std::erase(names, "elastic");
  names.emplace_back("auto");
  const auto choose = [&training, names](int index) {
    const auto found = std::ranges::find(kBackboneNames, names[index]);
    if (found != kBackboneNames.end()) training.backbone = static_cast<Backbone>(found - kBackboneNames.begin());
  };
  add_choice(command, "--model", names, choose,
             "The network [gin for a collection, rgcn if edges have types, else gcn]");
  add_number(command, "--layers", training.layers, 1, kMostLayers, "Its depth [2; on a collection: 3]");
  add_number(command, "--hidden", training.hidden, 1, kWidestHidden,
             "Its width, of all heads together [128; rgcn: 16; gin: 32]");
  add_number(command, "--heads", training.heads, 1, kMostHeads, "Of gat's hidden layers [8]");
  add_number(command, "--bases", training.bases, 0, kMostBases, "Of rgcn; 0 gives each relation its own matrix [0]");
  add_number(command, "--epochs", training.epochs, 1, kMostEpochs, "Epochs of a training [200; rgcn: 50; gin: 60]");
  add_number(command, "--learning-rate", training.learning_rate, 1e-9F, 10.0F, "Adam's [0.01; gat: 0.005]");
  add_number(command, "--weight-decay", training.weight_decay, 0.0F, 10.0F,
             "L2, added to the gradient [0.0005; rgcn, and on a collection: 0]");
  add_number(command, "--dropout", training.dropout, 0.0F, 0.99F, "The share dropped [0.5; gat: 0.6; rgcn: 0]");
}

void add_collection(CLI::App& command, CollectionChoices& choices) {
  for (CLI::Option* option :
       {add_number(command, "--folds", choices.folds, 2, kMostFolds,
                   fmt::format("Of the cross-validation [{}]", kUsualFolds)),
        add_number(command, "--first-folds", choices.first_folds, 1, kMostFolds, "Run only this many of them [all]"),
        add_number(command, "--batch-size", choices.batch_size, kSmallestBatch, kLargestBatch,
                   "The most graphs in a step [64; resgcn: 128]"),
        command.add_flag("--last-epoch", choices.last_epoch,
                         "Keep the last epoch's model, and not the best on validation"),
        command.add_flag("--no-attributes", choices.ignores_attributes, "Use the nodes' labels alone")})
    option->group("For a collection of graphs");
}

void add_training(CLI::App& command, Options& options, EvaluationSettings& settings, const std::string& default_out) {
  add_data(command, options.source);
  add_model(command, settings.training);
  add_enum<Metric>(command, "--metric", settings.metric, kMetricNames, true,
                   "What is scored [auc if one of two classes is rare, else accuracy]");
  add_number(command, "--seeds", options.seeds, 1, kMostSeeds,
             fmt::format("Trainings behind each score [{}; on a collection: 1 for each fold]", settings.seeds));
  add_collection(command, options.collection);
  add_device(command, options);
  add_path(command, "--out", options.out, fmt::format("The run folder [{}]", default_out));
  command.add_flag("--overwrite", options.overwrite, "Replace a run that --out already holds")->needs("--out");
}

void add_search(CLI::App& app, Options& options) {
  CLI::App& command =
      add_command(app, options, Command::kSearch, "search",
                  "Find an augmentation policy, train with it and write a run folder", "search demo --out runs/demo");
  SearchOptions& search = options.search;
  add_training(command, options, search.evaluation, "runs/NAME");
  add_enum<Recipe>(command, "--recipe", options.recipe, Names{"best", "paper"}, false,
                   "paper is AutoGDA as published, and best a wider search that resists noise [best]");
  add_enum<SearcherKind>(command, "--searcher", search.searcher, kSearcherNames, true,
                         "What proposes policies [auto: es, or ppo for the paper]");
  const auto choose_operations = [&search](const std::vector<std::string>& texts) {
    std::set<int> chosen;
    for (const std::string& text : texts) chosen.insert(find_choice("--operations", text, names_in(operations())));
    for (const int index : chosen) search.operations.push_back(operations()[index]);
  };
  add_list(
      command, "--operations", choose_operations,
      fmt::format("Some of {} [all but add_alike and remove_disagreeing]", fmt::join(names_in(operations()), ", ")));
  add_number(command, "--communities", search.communities, 1, kMaxCommunities,
             "How many [where modularity levels off]");
  add_enum<Partitioner>(command, "--partitioner", search.partitioner, kPartitionerNames, false,
                        "How communities are found [louvain]");
  command.add_flag_callback(
      "--no-between", [&search] { search.between_communities = false; },
      "Leave the edges between communities as they are");
  add_number(command, "--budget", search.budget, 0.01, kLargestBudget,
             fmt::format("The search's work, in trainings of {} epochs [by the graph's size]", kEpochsPerTraining));
  add_number(command, "--time", search.seconds, 0.01, kMostSeconds,
             "Stop searching in time to end within this many seconds");
}

void give_setting(MethodOptions& method, const std::string& name, const std::string& text) {
  const std::optional<double> value = parse_number(text);
  if (!value)
    throw CLI::ValidationError(fmt::format("{} needs a number, not '{}', as in --set {}=0.2", name, text, name));
  if (!method.given.emplace(name, *value).second) throw CLI::ValidationError(fmt::format("{} is given twice", name));
}

void add_train(CLI::App& app, Options& options) {
  CLI::App& command =
      add_command(app, options, Command::kTrain, "train", "Train plain, with one method, or with a policy",
                  "train demo --method dropedge --rate 0.2 --seeds 5");
  add_training(command, options, options.train, "none");
  MethodOptions& method = options.method;
  add_choice(
      command, "--method", names_in(all_methods()), [&method](int index) { method.method = &all_methods()[index]; },
      "An augmentation or a defence; the last two are for a collection [none]");
  std::string help = "NAME=VALUE fixes a setting of the method, and the others are tuned on validation";
  for (const Method& each : all_methods()) {
    if (!each.dials.empty()) help += fmt::format("\n{}: {}", each.name, fmt::join(names_in(each.dials), ", "));
  }
  const auto give_settings = [&method](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const std::size_t sign = text.find('=');
      give_setting(method, lower_case(text.substr(0, sign)), sign == std::string::npos ? "" : text.substr(sign + 1));
    }
  };
  add_list(command, "--set", give_settings, help);
  command
      .add_option_function<std::string>(
          "--rate", [&method](const std::string& text) { give_setting(method, "rate", text); },
          "The same as --set rate=X: the share that is dropped or masked, in steps of 0.01")
      ->type_name("X");
  add_number(command, "--trials", method.trials, 1, kMostTrials,
             "Settings to try when tuning [4 to 32, by the method]");
  add_path(command, "--policy", options.policy, "A policy.json, or its run folder");
  command.get_option("--policy")->excludes("--method")->excludes("--set")->excludes("--rate")->excludes("--trials");
}

void add_attack(CLI::App& app, Options& options) {
  CLI::App& command =
      add_command(app, options, Command::kAttack, "attack", "Flip edges to mislead a model, and write that graph",
                  "attack demo --method metattack --rate 0.05 --out attacked");
  AttackOptions& attack = options.attack;
  add_data(command, options.source);
  add_enum<AttackMethod>(command, "--method", attack.method, kAttackNames, false,
                         "dice flips at random by the true labels, and metattack by the meta-gradient");
  add_number(command, "--rate", attack.rate, 0.0, kHighestAttackRate, "The flips, as a share of the edges: 0.3 is 30%");
  command.add_flag_callback(
      "--no-degree-test", [&attack] { attack.tests_degrees = false; },
      "Let metattack change the degrees' distribution");
  add_device(command, options);
  add_path(command, "--out", options.out, "The folder for the graph and its flips");
  for (const char* name : {"--method", "--rate", "--out"}) command.get_option(name)->required();
  add_path(command, "--from", options.from, "Take the flips of the same attack, at any rate, from this folder");
  command.add_flag("--overwrite", options.overwrite, "Replace an attack that --out already holds");
  command.add_flag("--resume", options.resume, "Go on from the flips that --out holds")
      ->excludes("--overwrite")
      ->excludes("--from");
}

void add_swap(CLI::App& app, Options& options) {
  CLI::App& command =
      add_command(app, options, Command::kSwap, "swap", "Grow a collection by swapping motifs, and write it as TU text",
                  "swap MUTAG --grow 100 --out MUTAG-100");
  Growth& growth = options.swap.growth;
  command.add_option("DATA", options.source.data, "A file, a folder, or a name under $GDA_DATA or in the catalogue")
      ->required()
      ->type_name("");
  add_number(command, "--grow", growth.percent, 1, kMostGrowth, "The new graphs, as a percentage of the originals")
      ->required();
  add_number(command, "--motifs", options.swap.motifs, 2, kMostMotifs, fmt::format("In each graph [{}]", kUsualMotifs));
  command.add_flag("--match-attributes", growth.matches_attributes,
                   "Match motifs and nodes by their labels and attributes too");
  add_seed(command, growth.seed);
  add_threads(command, options);
  add_path(command, "--out", options.out, "The folder for the set, which takes its name");
  command.get_option("--out")->required();
  command.add_flag("--overwrite", options.overwrite, "Replace a swapped set that --out already holds");
}

void add_predict(CLI::App& app, Options& options) {
  CLI::App& command =
      add_command(app, options, Command::kPredict, "predict", "Label a collection's graphs with a run's model, as CSV",
                  "predict runs/MUTAG new-molecules");
  add_path(command, "RUN", options.run, "The folder that train or search wrote");
  command.get_option("RUN")->required();
  command.add_option("DATA", options.source.data, "The graphs to label [the run's own data]")->type_name("");
  command.get_option("--json")->needs("DATA");
  add_device(command, options);
}

void add_reproduce(CLI::App& app, Options& options) {
  CLI::App& command = add_command(app, options, Command::kReproduce, "reproduce",
                                  "Regenerate a paper's tables and figures, or go on where that stopped",
                                  "reproduce autogda-1 --data cora --model gcn");
  ReproduceOptions& reproduce = options.reproduce;
  CLI::Option* tables = command.add_option("TABLE", reproduce.experiments)->required()->type_name("");
  // Reading the experiments takes longer than the rest of a start.
  command.preparse_callback(
      [tables](std::size_t) { tables->description(fmt::format("Any of {}", fmt::join(experiment_names(), ", "))); });
  for (const char* option : {"data", "model", "method"}) {
    add_list(
        command, std::string("--") + option,
        [&reproduce, option](const std::vector<std::string>& texts) {
          for (const std::string& text : texts) reproduce.filters[option].push_back(lower_case(text));
        },
        "Run only the cells that have one of these");
  }
  command.add_flag("--quick", reproduce.quick, "Run every cell for a moment, as a check that says nothing of accuracy");
  add_device(command, options);
  add_path(command, "--out", reproduce.out, "The folder for the results [runs/reproduce, or runs/reproduce-quick]");
}

}  // namespace

std::variant<Options, int> parse_options(int argc, char** argv) {
  Options options;
  CLI::App app("Finds the data augmentation that makes a graph neural network better on your graph.", "gdarun");
  app.set_version_flag("--version", "gda " GDA_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Example: gdarun search demo");
  add_search(app, options);
  add_train(app, options);
  add_predict(app, options);
  add_attack(app, options);
  add_swap(app, options);
  add_reproduce(app, options);
  add_command(app, options, Command::kFetch, "fetch",
              "Download a public data set into your cache, and print its folder", "fetch cora")
      .add_option("NAME", options.source.data, "One of " + names_of(catalogue()))
      ->required()
      ->type_name("");
  add_data(add_command(app, options, Command::kInfo, "info", "Describe a data set", "info demo"), options.source);
  add_threads(add_command(app, options, Command::kDoctor, "doctor", "Show the devices, and check a GPU against the CPU",
                          "doctor"),
              options);

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty())
      throw CLI::ValidationError(
          "Give a command: search, train, predict, attack, swap, reproduce, fetch, info or doctor");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  options.search.evaluation.seed = options.train.seed = options.attack.seed = options.source.seed;
  options.search.evaluation.seeds = options.seeds.value_or(options.search.evaluation.seeds);
  options.train.seeds = options.seeds.value_or(options.train.seeds);
  for (const char* name : {"--searcher", "--operations", "--communities", "--partitioner", "--no-between"}) {
    if (app.get_subcommand("search")->count(name) > 0) options.one_graph_options.emplace_back(name);
  }
  if (options.recipe == Recipe::kPaper) options.one_graph_options.emplace_back("--recipe paper");
  return options;
}

}  // namespace gda::cli
