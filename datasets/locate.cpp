#include "datasets/locate.hpp"

#include "datasets/cache.hpp"
#include "datasets/input.hpp"

namespace gda {

namespace fs = std::filesystem;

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
    searched += fmt::format(" or in {}", folder.string());
  }
  if (entry != nullptr) return fetch_dataset(*entry, cache_folder(), progress);
  refuse(data, "not found here{}; give a path, set GDA_DATA to the folder that holds {}, or name one of {}", searched,
         data, names_of(published));
}

}  // namespace gda
