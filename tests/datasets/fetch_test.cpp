// Every URL here is on the loopback. Only sets that have no download are asked for by name.
#include "datasets/fetch.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include <csignal>
#include <future>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "datasets/http.hpp"
#include "datasets/input.hpp"
#include "datasets/locate.hpp"
#include "tests/datasets/loopback_server.hpp"
#include "tests/datasets/scratch.hpp"
#include "tests/support/real_data.hpp"

namespace gda::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using doctest::Contains;
using Files = std::map<std::string, std::string>;

// The checksums are from sha256sum.
const CatalogueFile kFirst{"first", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"};
const CatalogueFile kSecond{"second", "cb8379ac2098aa165029e3938a51da0bcecfc008fd6795f401178647f96c5b34"};
const Files kFiles{{"first", "abc"}, {"second", "def"}};

std::string respond(const std::string& path) {
  const Files responses{{"/first", http_ok("abc")},
                        {"/second", http_ok("def")},
                        {"/moved", "HTTP/1.0 302 Found\r\nLocation: /second\r\n\r\n"},
                        {"/circle", "HTTP/1.0 302 Found\r\nLocation: /circle\r\n\r\n"},
                        {"/cut", "HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\nd"},
                        {"/unannounced", "HTTP/1.0 200 OK\r\n\r\n0123456789"}};
  return responses.contains(path) ? responses.at(path) : "HTTP/1.0 404 Not Found\r\n\r\n";
}

CatalogueEntry two_files(const LoopbackServer& server, std::string_view second_path = "/second") {
  return {.name = "pets",
          .downloads = {{server.url("/first"), false, {kFirst}}, {server.url(second_path), false, {kSecond}}}};
}

// Everything under `folder` but locks; a folder has no bytes.
Files contents(const fs::path& folder) {
  Files files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".lock") continue;
    files[entry.path().lexically_relative(folder)] = entry.is_directory() ? "" : read_file(entry);
  }
  return files;
}

std::string tgz(const Files& members) {
  std::string bytes(1 << 21, '\0');
  std::size_t size = 0;
  archive* tar = archive_write_new();
  archive_write_add_filter_gzip(tar);
  archive_write_set_format_ustar(tar);
  archive_write_set_bytes_in_last_block(tar, 1);
  archive_write_open_memory(tar, bytes.data(), bytes.size(), &size);
  for (const auto& [path, text] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, std::ssize(text));
    archive_write_header(tar, entry);
    archive_write_data(tar, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(tar);
  return bytes.substr(0, size);
}

void check_failure(const CatalogueEntry& entry, const std::string& expected) {
  const Scratch cache;
  CHECK_THROWS_WITH_AS(fetch_dataset(entry, cache.folder(), {}), Contains(expected.c_str()), InputError);
  CHECK(contents(cache.folder()).empty());
}

TEST_CASE("a data set is announced, downloaded through redirects, and then only repaired") {
  const Scratch cache;
  const LoopbackServer server(respond);
  std::vector<int> requests_at_note;
  const auto fetch = [&] {
    return fetch_dataset(two_files(server, "/moved"), cache.folder() + "/new/gda",
                         [&](std::string_view) { requests_at_note.push_back(server.requests()); });
  };
  const fs::path folder = fetch();
  CHECK(folder == cache.folder() + "/new/gda/pets");
  CHECK(contents(folder) == kFiles);
  fetch();
  CHECK(requests_at_note == std::vector{0, 1, 3});

  cache.write("new/gda/pets/first", "abd");
  cache.write("new/gda/pets/mine", "kept");
  CHECK(contents(fetch()) == Files{{"first", "abc"}, {"mine", "kept"}, {"second", "def"}});
  CHECK(server.requests() == 4);
}

TEST_CASE("a download that fails leaves nothing") {
  const LoopbackServer server(respond);
  check_failure(two_files(server, "/cut"), "2 bytes");
  check_failure(two_files(server, "/absent"), "error: 404");
  check_failure(two_files(server, "/circle"), "redirects");
  check_failure(two_files(server, "/first"), fmt::format("SHA-256 is {}, not {}", kFirst.sha256, kSecond.sha256));
}

TEST_CASE("offline, the error says which files to put where, and doing so is enough") {
  const Scratch cache;
  const LoopbackServer closed;
  const std::string steps = fmt::format("put these files in {}/pets:\n  first from {}\n  second from {}",
                                        cache.folder(), closed.url("/first"), closed.url("/second"));
  CHECK_THROWS_WITH_AS(fetch_dataset(two_files(closed), cache.folder(), {}), Contains(steps.c_str()), InputError);
  for (const auto& [name, bytes] : kFiles) cache.write("pets/" + name, bytes);
  CHECK_NOTHROW(fetch_dataset(two_files(closed), cache.folder(), {}));
}

TEST_CASE("only the named members leave an archive, under their base names") {
  const Files members{{"../first", "abc"}, {"./._first", "x"}, {"deep/er/graph.gz", tgz(kFiles)}, {"other", "y"}};
  const std::string whole = tgz(members);
  const Files bodies{{"/whole", whole},
                     {"/cut", whole.substr(0, whole.size() / 2)},
                     {"/page", "<html>"},
                     {"/lacking", tgz(kFiles)},
                     {"/damaged", tgz({{"first", "abc"}, {"graph.gz", whole.substr(0, 40)}})}};
  const LoopbackServer server([&](const std::string& path) { return http_ok(bodies.at(path)); });
  const auto entry = [&](std::string_view path) {
    return CatalogueEntry{.name = "pets", .downloads = {{server.url(path), true, {kFirst, {"graph.gz"}}}}};
  };
  const Scratch cache;
  fetch_dataset(entry("/whole"), cache.folder(), {});
  CHECK(contents(cache.folder()) ==
        Files{{"pets", ""}, {"pets/first", "abc"}, {"pets/graph.gz", members.at("deep/er/graph.gz")}});
  check_failure(entry("/cut"), "is cut short");
  check_failure(entry("/page"), "not a tar archive");
  check_failure(entry("/lacking"), "holds no graph.gz");
  check_failure(entry("/damaged"), "gave an empty or damaged graph.gz");
}

TEST_CASE("a process killed half way leaves no data set, and nothing in the next one's way") {
  const Scratch cache;
  const LoopbackServer server(respond);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    [&]() noexcept {
      fetch_dataset(two_files(server), cache.folder(), [](std::string_view note) {
        if (note.ends_with("/second")) raise(SIGKILL);
      });
    }();
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  CHECK(contents(cache.folder()) == Files{{".pets.draft", ""}, {".pets.draft/first", "abc"}});
  fetch_dataset(two_files(server), cache.folder(), {});
  CHECK(contents(cache.folder()) == Files{{"pets", ""}, {"pets/first", "abc"}, {"pets/second", "def"}});
}

TEST_CASE("two fetches at once download once") {
  const Scratch cache;
  const LoopbackServer server(respond);
  std::future<fs::path> rival;
  const fs::path folder = fetch_dataset(two_files(server), cache.folder(), [&](std::string_view) {
    if (rival.valid()) return;
    rival = std::async(std::launch::async, [&] { return fetch_dataset(two_files(server), cache.folder(), {}); });
    CHECK(rival.wait_for(100ms) == std::future_status::timeout);
  });
  CHECK(rival.get() == folder);
  CHECK(contents(folder) == kFiles);
  CHECK(server.requests() == 2);
}

TEST_CASE("a response that is too long or stalls is given up") {
  std::promise<void> given_up;
  const LoopbackServer server([&](const std::string& path) {
    if (path == "/first") given_up.get_future().wait_for(20s);
    return respond(path);
  });
  CHECK(http_get(server.url("/unannounced"), {.bytes = 10}) == "0123456789");
  CHECK_THROWS_WITH_AS(http_get(server.url("/unannounced"), {.bytes = 9}), Contains("limit of 9 bytes"), InputError);
  CHECK_THROWS_WITH_AS(http_get(server.url("/first"), {.stall = 1s}), Contains("too slow"), InputError);
  given_up.set_value();
}

TEST_CASE("a cache that cannot be written is refused") {
  const Scratch scratch;
  const LoopbackServer closed;
  CHECK_THROWS_WITH_AS(fetch_dataset(two_files(closed), scratch.write("file", ""), {}), Contains("set XDG_CACHE_HOME"),
                       InputError);
  CHECK_THROWS_WITH_AS(fetch_dataset(two_files(closed), "", {}), Contains("no cache to go to"), InputError);
}

TEST_CASE("a catalogue name in any letter case is looked up in GDA_DATA, then the cache, and only then downloaded") {
  const Scratch scratch;
  const ScopedVariable data("GDA_DATA", scratch.folder() + "/data");
  const ScopedVariable cache("XDG_CACHE_HOME", scratch.folder());
  const LoopbackServer server(respond);
  const std::vector published{two_files(server)};
  CHECK_THROWS_WITH_AS(locate("pest", published, {}), Contains("or name one of pets"), InputError);
  CHECK_THROWS_WITH_AS(locate("./pets", published, {}), Contains("no such file"), InputError);
  CHECK(server.requests() == 0);

  CHECK(contents(locate("Pets", published, {})) == kFiles);
  const fs::path edited = scratch.write("gda/pets/first", "mine");
  CHECK(locate("Pets", published, {}) == edited.parent_path());
  const fs::path own = scratch.write("data/pets/first", "");
  CHECK(locate("Pets", published, {}) == own.parent_path());
  CHECK(server.requests() == 2);
}

TEST_CASE("a name with no download is refused with the reason") {
  const Scratch scratch;
  const ScopedVariable data("GDA_DATA", scratch.folder() + "/data");
  const ScopedVariable cache("XDG_CACHE_HOME", scratch.folder());
  CHECK_THROWS_WITH_AS(fetch_dataset("pets", {}), Contains("not in the catalogue, which has cora, citeseer"),
                       InputError);

  REQUIRE(find_entry(catalogue(), "air-usa")->downloads.empty());
  check_refusal({"Air-USA"}, "gda does not read the format");
  check_refusal({"Air-USA"}, fmt::format("put that at {}/gda/air-usa/air-usa.npz", scratch.folder()));
  scratch.write("data/air-usa/nodes.csv", "id,label\na,p\n");
  scratch.write("data/air-usa/edges.csv", "source,target\n");
  CHECK(load_dataset({"Air-USA"}).name == "air-usa");
  const fs::path converted = scratch.write("gda/air-usa/air-usa.npz", "");
  CHECK(fetch_dataset("Air-USA", {}) == converted.parent_path());
}

TEST_CASE("every catalogue entry is complete") {
  std::set<std::string> names;
  for (const CatalogueEntry& entry : catalogue()) {
    CAPTURE(entry.name);
    CHECK(names.insert(lower_case(entry.name)).second);
    CHECK(find_entry(catalogue(), entry.name) == &entry);
    for (const std::string& text : {entry.summary, entry.credits, entry.source}) CHECK(!text.empty());
    CHECK(entry.downloads.empty() != entry.converted_file.empty());
    for (const Download& download : entry.downloads) {
      CHECK(download.url.starts_with("https://"));
      CHECK(download.url.ends_with(download.is_archive ? ".tgz" : "/" + download.files.at(0).name));
      for (const auto& [name, sha256] : download.files)
        CHECK((sha256.size() == 64 || name.ends_with(".gz") || name.ends_with(".zip")));
    }
  }
}

TEST_SUITE("real_data") {
  TEST_CASE("the catalogue's files match their checksums and make data sets") {
    for (CatalogueEntry entry : catalogue()) {
      if (entry.downloads.empty()) continue;
      CAPTURE(entry.name);
      Files bodies;
      const LoopbackServer server([&](const std::string& path) { return http_ok(bodies.at(path)); });
      for (Download& download : entry.downloads) {
        Files files;
        for (const CatalogueFile& file : download.files)
          files[file.name] = read_file(find_beside(real_data(entry.name), entry.name).value_or("") / file.name);
        const std::string path = fmt::format("/{}", bodies.size());
        bodies[path] = download.is_archive ? tgz(files) : files.begin()->second;
        download.url = server.url(path);
      }
      const Scratch cache;
      const fs::path folder = fetch_dataset(entry, cache.folder(), {});
      const std::string message = refusal({folder});
      CHECK_MESSAGE((message.empty() || message.ends_with("give the path of the one to read")), message);
    }
  }
}

}  // namespace
}  // namespace gda::test
