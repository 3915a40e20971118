#include "datasets/zip.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>

#include "datasets/input.hpp"

namespace gda {

ZipReader::ZipReader(const std::filesystem::path& file, std::string_view kind)
    : origin_(file.string()),
      kind_(kind),
      zipped_(read_file(file)),
      block_(1 << 16, '\0'),
      zip_(archive_read_new(), archive_read_free) {
  // Only the seeking reader needs the directory at the archive's end, and so notices any truncation.
  archive_read_support_format_zip_seekable(zip_.get());
  require(archive_read_open_memory(zip_.get(), zipped_.data(), zipped_.size()) == ARCHIVE_OK);
}

void ZipReader::require(bool succeeded) const {
  if (succeeded) return;
  const char* cause = archive_error_string(zip_.get());
  refuse(origin_, "is cut short, damaged or not {} ({}); get a fresh copy", kind_,
         excerpt(cause == nullptr ? "bad zip entry" : cause));
}

std::optional<std::string> ZipReader::next() {
  archive_entry* entry = nullptr;
  // libarchive spells names in the thread's locale, and the default one has only ASCII.
  static const auto kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const auto before = uselocale(kUtf8);
  const int status = archive_read_next_header(zip_.get(), &entry);
  const char* path = status == ARCHIVE_OK ? archive_entry_pathname(entry) : nullptr;
  uselocale(before);
  if (status == ARCHIVE_EOF) return {};
  require(path != nullptr);
  return path;
}

bool ZipReader::read_more(std::string& bytes) {
  const la_ssize_t size = archive_read_data(zip_.get(), block_.data(), block_.size());
  require(size >= 0);
  bytes.append(block_, 0, size);
  return size > 0;
}

}  // namespace gda
