#include "datasets/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "datasets/input.hpp"

namespace gda {
namespace {

namespace fs = std::filesystem;

fs::path hidden_twin(const fs::path& target, std::string_view suffix) {
  return target.parent_path() / fmt::format(".{}.{}", target.filename().string(), suffix);
}

std::error_code last_error() { return {errno, std::generic_category()}; }

void require_written(const fs::path& path, const std::error_code& error) {
  if (!error) return;
  refuse(path.string(), "cannot be written ({}); correct that, or set XDG_CACHE_HOME to another folder",
         error.message());
}

}  // namespace

fs::path cache_folder() {
  if (const auto cache = environment_path("XDG_CACHE_HOME"); !cache.empty()) return cache / "gda";
  const auto home = environment_path("HOME");
  return home.empty() ? home : home / ".cache" / "gda";
}

DraftFolder::DraftFolder(const fs::path& target) : target_(target), draft_(hidden_twin(target, "draft")) {
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  require_written(target.parent_path(), error);
  // The lock ends with its process, however that ends. Its file stays, as others may be waiting on it.
  lock_ = open(hidden_twin(target, "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0 || flock(lock_, LOCK_EX) != 0) error = last_error();
  if (!error) fs::remove_all(draft_, error);  // left by a process that was killed
  if (!error) fs::create_directory(draft_, error);
  if (error && lock_ >= 0) close(lock_);
  require_written(target.parent_path(), error);
}

DraftFolder::~DraftFolder() {
  std::error_code ignored;
  fs::remove_all(draft_, ignored);
  close(lock_);
}

fs::path DraftFolder::write(const std::string& name, std::string_view bytes) const {
  fs::path file = draft_ / name;
  std::ofstream stream(file, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) require_written(file, last_error());
  return file;
}

void DraftFolder::commit() const {
  std::error_code error;
  if (!fs::exists(target_, error)) {
    fs::rename(draft_, target_, error);
    require_written(target_, error);
    return;
  }
  for (const fs::path& file : files_in(draft_)) {
    fs::rename(file, target_ / file.filename(), error);
    require_written(target_ / file.filename(), error);
  }
}

}  // namespace gda
