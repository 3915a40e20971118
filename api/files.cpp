#include "api/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "datasets/input.hpp"

namespace gda {

bool prepare_folder(const std::filesystem::path& folder) {
  std::error_code error;
  const bool created = std::filesystem::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error = {errno, std::generic_category()};
  if (error) refuse(folder.string(), "cannot be written to ({}); choose another --out", error.message());
  return created;
}

OutFolder::~OutFolder() {
  if (created_) rmdir(folder_.c_str());
}

void write_files(const std::filesystem::path& folder, const Files& files) {
  const auto draft = [&](const std::string& name) { return folder / fmt::format(".{}.{}", name, getpid()); };
  for (const auto& [name, bytes] : files) {
    std::ofstream stream(draft(name), std::ios::binary);
    stream << bytes;
    stream.close();
    if (stream) continue;
    const std::error_code cause(errno, std::generic_category());
    for (const auto& file : files) unlink(draft(file.first).c_str());
    throw std::system_error(cause, fmt::format("{} cannot be written", (folder / name).string()));
  }
  for (const auto& file : files) std::filesystem::rename(draft(file.first), folder / file.first);
}

}  // namespace gda
