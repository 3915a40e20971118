#include "datasets/locate.hpp"

#include "datasets/cache.hpp"
#include "datasets/input.hpp"

namespace gda {

namespace fs = std::filesystem;

namespace {

// Of a set that is one zip, and else empty.
std::string published_name(const CatalogueEntry& entry) {
  const fs::path file = entry.downloads.empty() ? "" : entry.downloads.front().files.front().name;
  return file.extension() == ".zip" ? file.stem() : "";
}

}  // namespace

fs::path locate(const std::string& data, std::span<const CatalogueEntry> published, const FetchProgress& progress) {
  std::error_code error;
  if (fs::exists(data, error)) return data;
  if (error) refuse(data, "cannot be read ({})", error.message());
  if (fs::path(data).has_parent_path()) refuse(data, "no such file or folder");

  const CatalogueEntry* entry = find_entry(published, data);
  std::string searched;
  for (const fs::path& folder : {environment_path("GDA_DATA"), cache_folder()}) {
    if (folder.empty()) continue;
    if (fs::exists(folder / data, error)) return folder / data;
    if (entry != nullptr && fs::exists(folder / entry->name, error)) return folder / entry->name;
    // The TU sets are published in upper case.
    if (const std::string name = entry != nullptr ? published_name(*entry) : "";
        !name.empty() && fs::exists(folder / name, error))
      return folder / name;
    searched += fmt::format(" or in {}", folder.string());
  }
  if (entry != nullptr) return fetch_dataset(*entry, cache_folder(), progress);
  refuse(data, "not found here{}; give a path, set GDA_DATA to the folder that holds {}, or name one of {}", searched,
         data, names_of(published));
}

}  // namespace gda
