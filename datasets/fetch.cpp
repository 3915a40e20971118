#include "datasets/fetch.hpp"

#include <fmt/format.h>

#include <vector>

#include "datasets/cache.hpp"
#include "datasets/collections/text_files.hpp"
#include "datasets/gzip.hpp"
#include "datasets/http.hpp"
#include "datasets/input.hpp"
#include "datasets/tar.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;

// With no checksum to compare, a gzip or a zip file still has its own.
bool is_intact(const fs::path& path, const CatalogueFile& file) {
  try {
    if (!file.sha256.empty()) return sha256(read_file(path)) == file.sha256;
    return path.extension() == ".zip" ? !TextFiles(path).names().empty() : !read_gzip(path).empty();
  } catch (const InputError&) {
    return false;
  }
}

std::vector<Download> still_needed(const CatalogueEntry& entry, const fs::path& folder) {
  std::vector<Download> downloads = entry.downloads;
  for (Download& download : downloads) {
    std::erase_if(download.files, [&](const CatalogueFile& file) { return is_intact(folder / file.name, file); });
  }
  std::erase_if(downloads, [](const Download& download) { return download.files.empty(); });
  return downloads;
}

void download_into(const DraftFolder& draft, const Download& download) {
  const std::string body = http_get(download.url);
  for (const CatalogueFile& file : download.files) {
    const fs::path path =
        draft.write(file.name, download.is_archive ? tar_member(download.url, body, file.name) : body);
    if (is_intact(path, file)) continue;
    if (file.sha256.empty()) refuse(download.url, "gave an empty or damaged {}", file.name);
    refuse(download.url, "gave a {} whose SHA-256 is {}, not {}", file.name, sha256(read_file(path)), file.sha256);
  }
}

std::string manual_steps(const std::vector<Download>& downloads, const fs::path& folder) {
  std::string steps = fmt::format("Try again, or put these files in {}:", folder.string());
  for (const auto& [url, is_archive, files] : downloads) {
    steps += fmt::format("\n  {} from {}{}", names_of(files), is_archive ? "the archive " : "", url);
  }
  return steps;
}

void require_conversion(const CatalogueEntry& entry, const fs::path& folder) {
  if (std::error_code error; fs::is_regular_file(folder / entry.converted_file, error)) return;
  refuse(entry.name,
         "cannot be downloaded, because gda does not read the format in which {} publishes it; convert it to "
         "gnn-benchmark's npz (see docs/data.md) and put that at {}",
         entry.source, (folder / entry.converted_file).string());
}

}  // namespace

fs::path fetch_dataset(const CatalogueEntry& entry, const fs::path& cache, const FetchProgress& progress) {
  if (cache.empty()) refuse(entry.name, "has no cache to go to; set XDG_CACHE_HOME or HOME");
  fs::path folder = cache / entry.name;
  if (!entry.converted_file.empty()) require_conversion(entry, folder);
  if (still_needed(entry, folder).empty()) return folder;

  const DraftFolder draft(folder);
  // Another process may have fetched it while this one waited for the draft.
  const std::vector<Download> downloads = still_needed(entry, folder);
  for (const Download& download : downloads) {
    if (progress) progress(fmt::format("Downloading {}", download.url));
    try {
      download_into(draft, download);
    } catch (const InputError& error) {
      refuse(entry.name, "cannot be fetched: {}\n{}", error.what(), manual_steps(downloads, folder));
    }
  }
  draft.commit();
  if (progress) progress(fmt::format("Saved {} in {}. Credits: {}.", entry.name, folder.string(), entry.credits));
  return folder;
}

fs::path fetch_dataset(const std::string& name, const FetchProgress& progress) {
  const CatalogueEntry* entry = find_entry(catalogue(), name);
  if (entry == nullptr) refuse(name, "is not in the catalogue, which has {}", names_of(catalogue()));
  return fetch_dataset(*entry, cache_folder(), progress);
}

}  // namespace gda
