// The user's cache of data sets, and how files enter it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gda {

// gda/ under $XDG_CACHE_HOME or ~/.cache. Empty if the environment names neither.
std::filesystem::path cache_folder();

// A hidden folder whose files appear in `target` on commit(), and otherwise never. A target has one draft at a time,
// across processes: the constructor waits for its turn.
class DraftFolder {
 public:
  explicit DraftFolder(const std::filesystem::path& target);
  DraftFolder(const DraftFolder&) = delete;
  DraftFolder& operator=(const DraftFolder&) = delete;
  ~DraftFolder();

  std::filesystem::path write(const std::string& name, std::string_view bytes) const;
  // A new target appears in one step. An existing one takes the files one by one, and keeps its others.
  void commit() const;

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;
  int lock_ = -1;
};

}  // namespace gda
