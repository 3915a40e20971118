#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace gda {

// By name.
using Files = std::map<std::string, std::string>;

// Makes the folder if need be, and says whether it did. Throws InputError unless it can be written to.
bool prepare_folder(const std::filesystem::path& folder);

// Prepares the folder, and at the end removes it if it made it and nothing was written.
class OutFolder {
 public:
  explicit OutFolder(std::filesystem::path folder) : folder_(std::move(folder)), created_(prepare_folder(folder_)) {}
  ~OutFolder();
  OutFolder(const OutFolder&) = delete;
  OutFolder& operator=(const OutFolder&) = delete;

 private:
  std::filesystem::path folder_;
  bool created_;
};

// Every file is written whole before any takes its name, so a full disk or a kill leaves earlier ones as they were.
void write_files(const std::filesystem::path& folder, const Files& files);

}  // namespace gda
