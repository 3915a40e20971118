#include <fmt/core.h>

#include <cstdio>

#include "api/attack_folder.hpp"
#include "api/collections/model_files.hpp"
#include "api/collections/reports.hpp"
#include "api/exit_status.hpp"
#include "api/policy_file.hpp"
#include "api/reports.hpp"
#include "api/run_folder.hpp"
#include "cli/collection_tables.hpp"
#include "cli/options.hpp"
#include "cli/progress_bar.hpp"
#include "cli/tables.hpp"
#include "datasets/input.hpp"
#include "datasets/locate.hpp"

namespace gda::cli {
namespace {

void print_text(const std::string& text) {
  fmt::print("{}", text);
  if (std::fflush(stdout) != 0) throw std::runtime_error("the results cannot be written to standard output");
}

void print(const Options& options, const auto&... subject) {
  print_text(options.json ? report_json(subject...) : table(subject...));
}

// The scores are printed even if the folder cannot be written, and the folder is written even if nobody reads them.
void finish(const Options& options, const auto& dataset, const auto& report, const RunFolder* folder,
            ProgressBar& progress) {
  progress.erase();
  try {
    if (folder != nullptr) folder->write(dataset, report);
  } catch (...) {
    print(options, dataset, report);
    throw;
  }
  print(options, dataset, report);
  if (folder != nullptr) progress.note("Wrote " + folder->path().string());
}

Data load(DataSource source, Progress& progress) {
  source.progress = [&](std::string_view text) { progress.note(text); };
  return load_data(source);
}

// Null if `train` was given no --out.
std::unique_ptr<RunFolder> folder_for(const Options& options, const std::string& name) {
  if (!options.out.empty()) return std::make_unique<RunFolder>(options.out, options.overwrite);
  return options.command == Command::kSearch ? std::make_unique<RunFolder>(RunFolder::fresh_path(name), false)
                                             : nullptr;
}

void run_on(Collection& collection, const Options& options, Device& device, ProgressBar& progress) {
  if (options.command == Command::kAttack)
    refuse(collection.name, "is a collection of graphs, and attack is for one graph");
  if (!options.one_graph_options.empty())
    refuse(options.one_graph_options.front(), "is for one graph, and {} is a collection; leave it out",
           collection.name);
  if (options.command == Command::kSwap) {
    print(options, collection,
          swap_into(options.out, options.overwrite, locate(options.source.data, catalogue(), {}), device, collection,
                    options.swap, progress));
    progress.note("Wrote " + options.out.string());
    return;
  }
  if (options.command == Command::kPredict) {
    print(options, predict(device, read_model(options.run), collection, progress));
    return;
  }
  const auto folder = folder_for(options, collection.name);
  if (options.command == Command::kSearch) {
    SearchOptions chosen = options.search;
    chosen.evaluation.seeds = options.seeds.value_or(1);
    finish(options, collection, search(device, collection, chosen, options.collection, progress), folder.get(),
           progress);
    return;
  }
  CollectionTrainOptions chosen{options.train, options.collection, options.method};
  if (!options.policy.empty()) chosen.policy = read_graph_policy(options.policy);
  finish(options, collection, train(device, collection, chosen, progress), folder.get(), progress);
}

void run_on(const Dataset& dataset, const Options& options, Device& device, ProgressBar& progress) {
  if (options.command == Command::kSwap || options.command == Command::kPredict)
    refuse(dataset.name, "is one graph, and this command is for a collection of graphs, as TU or DGCNN text");
  if (options.collection != CollectionChoices{}) {
    refuse(dataset.name,
           "is one graph; --folds, --first-folds, --batch-size, --last-epoch and --no-attributes are for a collection");
  }
  if (options.command == Command::kAttack) {
    const AttackReport report =
        AttackFolder({options.out, options.overwrite, options.resume, options.from, options.source.data}, dataset,
                     options.attack)
            .run(device, progress);
    progress.erase();
    print(options, dataset, report);
    progress.note("Wrote " + options.out.string());
    return;
  }
  const auto folder = folder_for(options, dataset.name);
  if (options.command == Command::kSearch) {
    if (options.recipe == Recipe::kPaper)
      finish(options, dataset, search_as_paper(device, dataset, options.search, progress), folder.get(), progress);
    else
      finish(options, dataset, search(device, dataset, options.search, progress), folder.get(), progress);
    return;
  }
  const TrainReport report =
      options.policy.empty() ? train(device, dataset, options.method, options.train, progress)
                             : train(device, dataset, read_policy(options.policy, dataset), options.train, progress);
  finish(options, dataset, report, folder.get(), progress);
}

void run_on_data(const Options& options, ProgressBar& progress) {
  const bool is_host_work = options.command == Command::kSwap;
  const auto device = open_device(is_host_work ? DeviceChoice::kCpu : options.device, options.threads);
  Data data = load(options.source, progress);
  progress.note("device: " + device->name());
  std::visit(
      [&](auto& loaded) {
        for (const std::string& note : loaded.notes) progress.note(note);
        run_on(loaded, options, *device, progress);
      },
      data);
}

int run(const Options& options) {
  ProgressBar progress;
  if (options.command == Command::kDoctor) {
    const Diagnosis diagnosis = doctor(options.threads);
    print(options, diagnosis);
    return diagnosis.healthy ? 0 : 1;
  }
  if (options.command == Command::kInfo) {
    std::visit([&](const auto& data) { print(options, data); }, load(options.source, progress));
  } else if (options.command == Command::kPredict && options.source.data.empty()) {
    print_text(read_file(options.run / "predictions.csv"));
  } else if (options.command == Command::kFetch) {
    print(options, fetch_dataset(options.source.data, [&](std::string_view text) { progress.note(text); }));
  } else if (options.command == Command::kReproduce) {
    const Reproduction reproduction =
        reproduce(*open_device(options.device, options.threads), options.reproduce, progress);
    progress.erase();
    print_text(options.json ? reproduction.json : reproduction.markdown);
  } else {
    run_on_data(options, progress);
  }
  return 0;
}

}  // namespace
}  // namespace gda::cli

int main(int argc, char** argv) {
  using namespace gda::cli;
  return gda::exit_status("gdarun", [&] {
    const auto parsed = parse_options(argc, argv);
    return std::holds_alternative<int>(parsed) ? std::get<int>(parsed) : run(std::get<Options>(parsed));
  });
}
