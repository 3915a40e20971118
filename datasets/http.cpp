#include "datasets/http.hpp"

#include <curl/curl.h>

#include <array>
#include <memory>
#include <utility>

#include "datasets/input.hpp"

namespace gda {
namespace {

constexpr long kMaxRedirects = 10;
constexpr long kStalledBytesPerSecond = 100;

struct Body {
  std::size_t limit = 0;
  std::string bytes;
};

// Counts what arrives, since a server need not announce a length.
std::size_t append(char* bytes, std::size_t /*one*/, std::size_t size, void* handle) {
  Body& body = *static_cast<Body*>(handle);
  if (body.bytes.size() + size > body.limit) return 0;
  body.bytes.append(bytes, size);
  return size;
}

}  // namespace

std::string http_get(const std::string& url, const HttpLimits& limits) {
  Body body{limits.bytes};
  std::array<char, CURL_ERROR_SIZE> cause{};
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
  ensure(curl != nullptr, "libcurl starts");
  const auto set = [&](CURLoption option, auto value) {
    ensure(curl_easy_setopt(curl.get(), option, value) == CURLE_OK, "libcurl takes an option");
  };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, url.starts_with("https:") ? "https" : "http,https");  // no redirect drops encryption
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, kMaxRedirects);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_CONNECTTIMEOUT, static_cast<long>(limits.connect.count()));
  set(CURLOPT_LOW_SPEED_LIMIT, kStalledBytesPerSecond);
  set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(limits.stall.count()));
  set(CURLOPT_USERAGENT, "gda");
  set(CURLOPT_ERRORBUFFER, cause.data());
  set(CURLOPT_WRITEFUNCTION, append);
  set(CURLOPT_WRITEDATA, &body);

  const CURLcode status = curl_easy_perform(curl.get());
  if (status == CURLE_WRITE_ERROR) refuse(url, "passes the limit of {} bytes", limits.bytes);
  if (status != CURLE_OK) refuse(url, "{}", cause.front() == '\0' ? curl_easy_strerror(status) : cause.data());
  return std::move(body.bytes);
}

}  // namespace gda
