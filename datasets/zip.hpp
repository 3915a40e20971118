#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

struct archive;

namespace gda {

// Takes a zip's members in turn, and checks their sums. Nothing is written to disk.
class ZipReader {
 public:
  // `kind` words an error, as in "an npz file".
  ZipReader(const std::filesystem::path& file, std::string_view kind);

  // The next member's path.
  std::optional<std::string> next();
  // Appends some more of that member, unless it has ended. Growing with the bytes that arrive leaves a false size in a
  // header nothing to allocate.
  bool read_more(std::string& bytes);

 private:
  void require(bool succeeded) const;

  std::string origin_;
  std::string kind_;
  std::string zipped_;
  std::string block_;
  std::shared_ptr<archive> zip_;
};

}  // namespace gda
