#pragma once

#include <map>

#include "datasets/input.hpp"

namespace gda {

// The .txt files of a folder or a zip, by their lower-case base names.
class TextFiles {
 public:
  explicit TextFiles(const std::filesystem::path& folder_or_zip);

  std::vector<std::string> names() const;
  bool has(const std::string& name) const { return files_.contains(name); }
  // For messages.
  const std::string& origin(const std::string& name) const { return files_.at(name).origin; }
  // Once for each.
  std::string take(const std::string& name);

 private:
  struct File {
    std::string origin;
    std::optional<std::string> text;  // of a zip's member
    bool is_repeated = false;
  };
  File* add(const std::filesystem::path& path, std::string origin);

  std::map<std::string, File> files_;
};

}  // namespace gda
