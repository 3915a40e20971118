#include <fmt/core.h>

#include <cstdio>

#include "api/exit_status.hpp"
#include "api/policy_file.hpp"
#include "api/reports.hpp"
#include "api/run_folder.hpp"
#include "cli/options.hpp"
#include "cli/progress_bar.hpp"
#include "cli/tables.hpp"

namespace gda::cli {
namespace {

void print(const Options& options, const auto&... subject) {
  fmt::print("{}", options.json ? report_json(subject...) : table(subject...));
  if (std::fflush(stdout) != 0) throw std::runtime_error("the results cannot be written to standard output");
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

void run_job(const Options& options) {
  const std::unique_ptr<Device> device = open_device(options.device, options.threads);
  const Dataset dataset = load_dataset(options.source);
  ProgressBar progress;
  progress.note("device: " + device->name());
  for (const std::string& note : dataset.notes) progress.note(note);

  if (options.command == Command::kSearch) {
    const RunFolder folder =
        options.out.empty() ? RunFolder::fresh(dataset.name) : RunFolder(options.out, options.overwrite);
    finish(options, dataset, search(*device, dataset, options.search, progress), &folder, progress);
    return;
  }
  const Policy policy = options.policy.empty() ? Policy::uniform(dataset.graph.node_count(), options.method)
                                               : read_policy(options.policy, dataset);
  const auto folder = options.out.empty() ? nullptr : std::make_unique<RunFolder>(options.out, options.overwrite);
  finish(options, dataset, train(*device, dataset, policy, options.train, progress), folder.get(), progress);
}

int run(const Options& options) {
  if (options.command == Command::kDoctor) {
    const Diagnosis diagnosis = doctor(options.threads);
    print(options, diagnosis);
    return diagnosis.healthy ? 0 : 1;
  }
  if (options.command == Command::kInfo)
    print(options, load_dataset(options.source));
  else
    run_job(options);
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
