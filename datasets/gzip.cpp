#include "datasets/gzip.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "datasets/input.hpp"

namespace gda {

std::string read_gzip(const std::filesystem::path& file) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> stream(gzopen(file.c_str(), "rb"), gzclose);
  if (!stream) refuse(file.string(), "cannot be read ({})", std::strerror(errno));
  std::string text;
  std::string block(1 << 16, '\0');
  for (int size = 0; (size = gzread(stream.get(), block.data(), block.size())) > 0;) {
    if (text.size() + size > kMaxCount) refuse(file.string(), "passes the limit of {} bytes of text", kMaxCount);
    text.append(block, 0, size);
  }
  int status = Z_OK;
  const std::string_view cause = gzerror(stream.get(), &status);
  if (status != Z_OK) {
    // zlib's message starts with the path.
    refuse(file.string(), "is cut short or damaged after {} ({}); get a fresh copy",
           counted(std::ranges::count(text, '\n'), "line"), cause.substr(cause.rfind(": ") + 2));
  }
  return text;
}

}  // namespace gda
