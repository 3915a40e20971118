#include "api/collections/swap.hpp"

#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>

#include "api/files.hpp"
#include "core/stopwatch.hpp"
#include "datasets/collections/formats.hpp"
#include "datasets/load.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;

void refuse_to_lose_files(const fs::path& out, bool overwrite, const fs::path& data) {
  std::error_code error;
  if (!fs::is_directory(out, error) || files_in(out).empty()) return;
  const fs::path raw = out / "raw";
  if (fs::equivalent(out, data, error) || fs::equivalent(raw, data, error) ||
      fs::equivalent(raw, data.parent_path(), error))
    refuse(out.string(), "is the data to swap; choose another --out");
  const auto is_ours = [&](const fs::directory_entry& file) { return is_tu_file(file, folder_name(out)); };
  if (!fs::exists(raw / (folder_name(out) + std::string(kTuParents)), error) ||
      !std::all_of(fs::directory_iterator(raw), {}, is_ours))
    refuse(out.string(), "holds files that are no swapped set's; choose a new or an empty folder");
  if (!overwrite) refuse(out.string(), "already holds a swapped set; choose another --out, or add --overwrite");
  if (fs::exists(out / "processed", error))
    refuse((out / "processed").string(),
           "is PyTorch Geometric's copy of the old set, which it would go on loading; delete it");
}

// Those of a swap that was killed while it wrote.
void remove_stale_drafts(const fs::path& out) {
  for (const fs::path& entry : fs::directory_iterator(out)) {
    const std::string number = entry.extension().string();
    pid_t process = 0;
    if (entry.stem() != ".raw" || number.empty()) continue;
    const char* end = number.data() + number.size();
    if (std::from_chars(number.data() + 1, end, process).ptr == end && process > 0 && kill(process, 0) != 0 &&
        errno == ESRCH)
      fs::remove_all(entry);
  }
}

}  // namespace

SwapReport grow(Device& device, Collection& collection, const SwapOptions& options) {
  if (collection.class_names.empty())
    refuse(collection.name, "has no labels, and motifs are swapped within a class; add NAME_graph_labels.txt");

  const Stopwatch watch;
  Offspring offspring = Swapper(device, collection, options.motifs, options.growth.seed, options.uses_attributes)
                            .grow({all_below(collection.size()), collection.labels}, options.growth);
  const SwapReport report{collection.size(), offspring.wanted, static_cast<int>(offspring.children.size()),
                          watch.seconds()};
  // PyTorch Geometric loses the graphs at a set's end that have no edges.
  std::ranges::stable_partition(offspring.children,
                                [](const Child& child) { return child.graph.graph.edge_count() == 0; });
  for (Child& child : offspring.children) {
    collection.graphs.push_back(std::move(child.graph));
    collection.labels.push_back(child.label);
    collection.parents.emplace_back(child.parents);
  }
  return report;
}

SwapReport swap_into(const fs::path& out, bool overwrite, const fs::path& data, Device& device, Collection& collection,
                     const SwapOptions& options, Progress& progress) {
  const Stopwatch watch;
  refuse_to_lose_files(out, overwrite, data);
  const OutFolder folder(out);
  remove_stale_drafts(out);
  progress.note("swapping");
  SwapReport report = grow(device, collection, options);
  progress.note(fmt::format("writing {}", counted(collection.size(), "graph")));

  // The set takes its name whole, or a kill could leave new graphs without their parents.
  const fs::path draft = out / fmt::format(".raw.{}", getpid());
  try {
    fs::create_directory(draft);
    write_tu_text(collection, draft, folder_name(out));
    refuse_to_lose_files(out, overwrite, data);
  } catch (...) {
    fs::remove_all(draft);
    throw;
  }
  fs::remove_all(out / "raw");
  fs::rename(draft, out / "raw");
  report.seconds = watch.seconds();
  return report;
}

}  // namespace gda
