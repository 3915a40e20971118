#include "datasets/tar.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <filesystem>
#include <memory>

#include "datasets/input.hpp"

namespace gda {
namespace {

constexpr la_int64_t kMaxMemberBytes = 256 << 20;

bool is_file_named(archive_entry* entry, std::string_view name) {
  const char* path = archive_entry_pathname(entry);
  return archive_entry_filetype(entry) == AE_IFREG && path != nullptr && std::filesystem::path(path).filename() == name;
}

}  // namespace

std::string tar_member(std::string_view origin, std::string_view bytes, std::string_view name) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> tar(archive_read_new(), archive_read_free);
  const auto require = [&](bool succeeded) {
    if (succeeded) return;
    const char* cause = archive_error_string(tar.get());
    refuse(origin, "is cut short, damaged or not a tar archive ({})", excerpt(cause == nullptr ? "bad entry" : cause));
  };
  archive_read_support_filter_gzip(tar.get());
  archive_read_support_format_tar(tar.get());
  require(archive_read_open_memory(tar.get(), bytes.data(), bytes.size()) == ARCHIVE_OK);

  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(tar.get(), &entry)) != ARCHIVE_EOF;) {
    require(status == ARCHIVE_OK || status == ARCHIVE_WARN);  // a name that the locale cannot spell draws a warning
    if (!is_file_named(entry, name)) continue;
    const la_int64_t size = archive_entry_size(entry);
    if (size > kMaxMemberBytes) refuse(origin, "holds a {} that passes the limit of {} bytes", name, kMaxMemberBytes);
    std::string member(size, '\0');
    require(archive_read_data(tar.get(), member.data(), member.size()) == size);
    return member;
  }
  refuse(origin, "holds no {}", name);
}

}  // namespace gda
