// The public data sets that gda knows by name, from catalogue.toml.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gda {

struct CatalogueFile {
  std::string name;
  std::string sha256;  // in lower-case hex; empty where the publisher's bytes are not known
};

struct Download {
  std::string url;
  bool is_archive = false;           // a tar file, gzipped or not
  std::vector<CatalogueFile> files;  // the members to take from an archive, or else the one file at `url`
};

struct CatalogueEntry {
  std::string name;  // in lower case
  std::string summary;
  std::string credits;
  std::string source;  // the publisher's page
  std::vector<Download> downloads;
  std::string converted_file;  // in place of downloads, for a set published in a format that gda does not read
};

const std::vector<CatalogueEntry>& catalogue();
// Ignores letter case. Null for an unknown name.
const CatalogueEntry* find_entry(std::span<const CatalogueEntry> entries, std::string_view name);

// Of entries or files, for messages.
std::string names_of(const auto& items) {
  std::string names;
  for (const auto& item : items) names += (names.empty() ? "" : ", ") + item.name;
  return names;
}

}  // namespace gda
