#include <fmt/core.h>

#include <cstdio>

#include "api/attack_folder.hpp"
#include "api/exit_status.hpp"
#include "api/policy_file.hpp"
#include "api/reports.hpp"
#include "api/run_folder.hpp"
#include "cli/options.hpp"
#include "cli/progress_bar.hpp"
#include "cli/tables.hpp"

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
void finish(const Options& options, const Dataset& dataset, const auto& report, const RunFolder* folder,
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

Dataset load(DataSource source, Progress& progress) {
  source.progress = [&](std::string_view text) { progress.note(text); };
  return load_dataset(source);
}

void run_on_data(const Options& options, Device& device, ProgressBar& progress) {
  const Dataset dataset = load(options.source, progress);
  progress.note("device: " + device.name());
  for (const std::string& note : dataset.notes) progress.note(note);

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
  if (options.command == Command::kSearch) {
    const RunFolder folder =
        options.out.empty() ? RunFolder::fresh(dataset.name) : RunFolder(options.out, options.overwrite);
    if (options.recipe == Recipe::kPaper)
      finish(options, dataset, search_as_paper(device, dataset, options.search, progress), &folder, progress);
    else
      finish(options, dataset, search(device, dataset, options.search, progress), &folder, progress);
    return;
  }
  const auto folder = options.out.empty() ? nullptr : std::make_unique<RunFolder>(options.out, options.overwrite);
  const TrainReport report =
      options.policy.empty() ? train(device, dataset, options.method, options.train, progress)
                             : train(device, dataset, read_policy(options.policy, dataset), options.train, progress);
  finish(options, dataset, report, folder.get(), progress);
}

int run(const Options& options) {
  ProgressBar progress;
  if (options.command == Command::kDoctor) {
    const Diagnosis diagnosis = doctor(options.threads);
    print(options, diagnosis);
    return diagnosis.healthy ? 0 : 1;
  }
  if (options.command == Command::kInfo) {
    print(options, load(options.source, progress));
  } else if (options.command == Command::kFetch) {
    print(options, fetch_dataset(options.source.data, [&](std::string_view text) { progress.note(text); }));
  } else if (options.command == Command::kReproduce) {
    const Reproduction reproduction =
        reproduce(*open_device(options.device, options.threads), options.reproduce, progress);
    progress.erase();
    print_text(options.json ? reproduction.json : reproduction.markdown);
  } else {
    run_on_data(options, *open_device(options.device, options.threads), progress);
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
