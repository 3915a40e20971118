#include "datasets/catalogue.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "datasets/input.hpp"

namespace gda {
namespace {

constexpr std::string_view kCatalogue =
#include "catalogue.toml.inc"
    ;

std::string text_at(const toml::table& table, std::string_view key) { return table[key].value_or(""); }

void add_downloads(const toml::table& table, std::vector<Download>& downloads) {
  std::vector<CatalogueFile> files;
  for (const auto& [name, sha256] : table.at("files").ref<toml::table>()) {
    files.push_back({std::string(name.str()), sha256.ref<std::string>()});
  }
  if (table.contains("archive")) {
    downloads.push_back({text_at(table, "archive"), true, files});
    return;
  }
  for (const CatalogueFile& file : files) downloads.push_back({text_at(table, "folder") + file.name, false, {file}});
}

CatalogueEntry parse_entry(const toml::table& set) {
  CatalogueEntry entry{.name = text_at(set, "name"),
                       .summary = text_at(set, "summary"),
                       .credits = text_at(set, "credits"),
                       .source = text_at(set, "source"),
                       .converted_file = text_at(set, "converted_file")};
  if (const toml::array* downloads = set["download"].as_array()) {
    for (const toml::node& download : *downloads) add_downloads(download.ref<toml::table>(), entry.downloads);
  }
  return entry;
}

std::vector<CatalogueEntry> parse_catalogue() {
  const toml::table root = toml::parse(kCatalogue);
  std::vector<CatalogueEntry> entries;
  for (const toml::node& set : root.at("set").ref<toml::array>())
    entries.push_back(parse_entry(set.ref<toml::table>()));
  return entries;
}

}  // namespace

const std::vector<CatalogueEntry>& catalogue() {
  static const std::vector<CatalogueEntry> entries = parse_catalogue();
  return entries;
}

const CatalogueEntry* find_entry(std::span<const CatalogueEntry> entries, std::string_view name) {
  const auto found = std::ranges::find(entries, lower_case(name), &CatalogueEntry::name);
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace gda
