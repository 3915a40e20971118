#include "datasets/collections/text_files.hpp"

#include "datasets/zip.hpp"

namespace gda {

namespace fs = std::filesystem;

TextFiles::TextFiles(const fs::path& folder_or_zip) {
  constexpr std::size_t kMostUnpacked = std::size_t{8} << 30;
  if (fs::is_directory(folder_or_zip)) {
    for (const fs::path& file : files_in(folder_or_zip)) add(file, file.string());
    return;
  }
  ZipReader zip(folder_or_zip, "a zip file");
  std::size_t unpacked = 0;
  while (const std::optional<std::string> path = zip.next()) {
    File* file = add(*path, fmt::format("{}/{}", folder_or_zip.string(), fs::path(*path).filename().string()));
    if (file == nullptr) continue;
    std::string& text = file->text.emplace();
    while (zip.read_more(text)) {
      if (unpacked + text.size() > kMostUnpacked)
        refuse(folder_or_zip.string(), "unpacks to more than the limit of 8 GiB; unpack it, and give the folder");
    }
    unpacked += text.size();
  }
}

TextFiles::File* TextFiles::add(const fs::path& path, std::string origin) {
  const std::string name = lower_case(path.filename().string());
  if (name.starts_with('.') || name.starts_with("readme") || !name.ends_with(".txt")) return nullptr;
  const auto [file, is_new] = files_.try_emplace(name, File{std::move(origin)});
  file->second.is_repeated = !is_new;
  return &file->second;
}

std::vector<std::string> TextFiles::names() const {
  std::vector<std::string> found;
  for (const auto& [name, file] : files_) found.push_back(name);
  return found;
}

std::string TextFiles::take(const std::string& name) {
  File& file = files_.at(name);
  if (file.is_repeated) refuse(file.origin, "is there twice, or in two letter cases; keep one");
  return file.text ? std::move(*file.text) : read_file(file.origin);
}

}  // namespace gda
