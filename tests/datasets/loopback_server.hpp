#pragma once

#include <arpa/inet.h>
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <functional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "tests/datasets/scratch.hpp"

namespace gda::test {

inline std::string http_ok(std::string_view body) {
  return fmt::format("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
}

// Answers each request for a path on 127.0.0.1 with the raw bytes that `respond` returns, and hangs up.
class LoopbackServer {
 public:
  using Responder = std::function<std::string(const std::string& path)>;

  // With no responder the port is held but closed, so connections are refused.
  explicit LoopbackServer(Responder respond = {}) : respond_(std::move(respond)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(bind(socket_, reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size) == 0);
    port_ = ntohs(address.sin_port);
    if (!respond_) return;
    REQUIRE(listen(socket_, SOMAXCONN) == 0);
    thread_ = std::thread([this] { serve(); });
  }
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer() {
    shutdown(socket_, SHUT_RDWR);
    if (thread_.joinable()) thread_.join();
    close(socket_);
  }

  std::string url(std::string_view path) const { return fmt::format("http://127.0.0.1:{}{}", port_, path); }
  int requests() const { return requests_; }

 private:
  void serve() {
    for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0; close(client)) {
      std::string request;
      for (char byte = 0; !request.ends_with("\r\n\r\n") && recv(client, &byte, 1, 0) == 1;) request += byte;
      ++requests_;
      const auto start = request.find(' ') + 1;
      const std::string response = respond_(request.substr(start, request.find(' ', start) - start));
      send(client, response.data(), response.size(), MSG_NOSIGNAL);
    }
  }

  ScopedVariable no_proxy_{"no_proxy", "*"};  // libcurl lets this overrule every other proxy variable
  Responder respond_;
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  int port_ = 0;
  std::atomic<int> requests_ = 0;
  std::thread thread_;
};

}  // namespace gda::test
