#include "datasets/collections/load.hpp"

#include "datasets/collections/formats.hpp"
#include "datasets/split.hpp"
#include "datasets/validate.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;

bool ends_with(const fs::path& file, std::string_view ending) { return lower_case(file.string()).ends_with(ending); }

// PyTorch Geometric keeps a set's text in `raw`.
fs::path text_folder(const fs::path& folder) { return fs::is_directory(folder / "raw") ? folder / "raw" : folder; }

bool is_dgcnn(const std::string& name) {
  return name.ends_with(".txt") && !name.starts_with("readme") && !name.starts_with("licen") &&
         name.find("_idx") == std::string::npos;
}

// The files that could each stand for a collection, by their lower-case names.
std::vector<std::string> main_files(const std::vector<std::string>& names) {
  std::vector<std::string> found;
  std::ranges::copy_if(names, std::back_inserter(found),
                       [](const std::string& name) { return name.ends_with(kTuEdges); });
  if (found.empty()) std::ranges::copy_if(names, std::back_inserter(found), is_dgcnn);
  return found;
}

Collection read_one(TextFiles& files, const std::string& name) {
  if (name.ends_with(kTuEdges)) return read_tu_text(files, name.substr(0, name.size() - kTuEdges.size()));
  return read_dgcnn_text(files.origin(name), files.take(name));
}

Collection read_path(const fs::path& path) {
  if (!fs::is_directory(path) && !ends_with(path, ".zip")) {
    TextFiles files(path.has_parent_path() ? path.parent_path() : ".");
    const std::string name = lower_case(path.filename().string());
    return files.has(name) ? read_one(files, name) : read_dgcnn_text(path.string(), read_file(path));
  }
  TextFiles files(fs::is_directory(path) ? text_folder(path) : path);
  const std::vector<std::string> texts = main_files(files.names());
  std::vector<std::string> names;
  for (const std::string& name : texts) names.push_back(fs::path(files.origin(name)).filename());
  if (fs::is_directory(path) && (texts.empty() || !texts.front().ends_with(kTuEdges))) {
    for (const fs::path& file : files_in(path)) {
      if (ends_with(file, ".zip")) names.push_back(file.filename());
    }
  }
  if (names.empty())
    refuse(path.string(), "holds no collection; expected TU text, with a NAME_A.txt, or DGCNN's NAME.txt");
  if (names.size() > 1) {
    refuse(path.string(), "holds {}; {}give the path of the one to read", listed(names),
           fs::is_directory(path) ? "" : "unpack it, and ");
  }
  return texts.empty() ? read_path(path / names.front()) : read_one(files, texts.front());
}

Split split_of(const Collection& collection, const fs::path& file) {
  Split split = read_split(file);
  validate_split(split, collection.labels, "graph", [](int graph) { return std::to_string(graph); }, file.string());
  const auto is_swapped = [&](int graph) { return collection.parents[graph].has_value(); };
  for (const std::vector<int>* part : {&split.val, &split.test}) {
    if (const auto found = std::ranges::find_if(*part, is_swapped); found != part->end())
      refuse(file.string(), "would score graph {}, which was made by swapping; list only originals", *found);
  }
  std::erase_if(split.train, is_swapped);
  return split;
}

}  // namespace

void set_classes(Collection& collection, std::span<const int> numbers) {
  std::map<int, int> label_of;
  for (const int number : numbers) label_of.try_emplace(number);
  for (auto& [number, label] : label_of) {
    label = static_cast<int>(collection.class_names.size());
    collection.class_names.push_back(std::to_string(number));
  }
  for (const int number : numbers) collection.labels.push_back(label_of[number]);
}

bool looks_like_collection(const fs::path& path) {
  if (!fs::is_directory(path)) return ends_with(path, ".zip") || ends_with(path, ".txt");
  return std::ranges::any_of(files_in(text_folder(path)), [](const fs::path& file) {
    return ends_with(file, ".zip") || is_dgcnn(lower_case(file.filename().string()));
  });
}

Collection load_collection(const fs::path& path, const DataSource& source) {
  if (source.largest_component || !source.adjacency.empty())
    refuse(path.string(), "is a collection of graphs; --adjacency and --largest-component are for one graph");
  Collection collection = read_path(path);
  collection.name = fs::is_directory(path) ? folder_name(path) : path.stem().string();
  if (!source.split.empty()) collection.split = split_of(collection, source.split);
  if (const auto swapped = collection.size() - std::ssize(collection.originals()); swapped > 0) {
    collection.notes.push_back(fmt::format(
        "Swapping made {}, which are never scored, and train only where both parents do.", counted(swapped, "graph")));
  }
  return collection;
}

}  // namespace gda
