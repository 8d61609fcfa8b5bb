#include "rest/curl_client.hpp"

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "tests/input_errors.hpp"
#include "tests/support/scratch_folder.hpp"

namespace capsched::rest {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// Listens on a free port of 127.0.0.1, and gives its replies in turn, one to a connection.
class LoopbackServer {
 public:
  explicit LoopbackServer(std::vector<std::string> replies) : replies_(std::move(replies)) {
    setenv("no_proxy", "*", 1);  // a proxy of this machine must not get the requests
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(socket_, generic, size) != 0 || listen(socket_, 1) != 0 ||
        getsockname(socket_, generic, &size) != 0)
      throw std::runtime_error("cannot listen on loopback");
    url = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    thread_ = std::thread([this] { serve(); });
  }
  ~LoopbackServer() {
    stop();
    close(socket_);
  }

  /// Returns the requests that it has had.
  const std::vector<std::string>& stop() {
    shutdown(socket_, SHUT_RDWR);
    if (thread_.joinable()) thread_.join();
    return requests_;
  }

  std::string url;

 private:
  void serve() {
    for (const std::string& reply : replies_) {
      const int connection = accept(socket_, nullptr, nullptr);
      if (connection < 0) return;
      std::string& request = requests_.emplace_back();
      for (char byte = 0; !request.ends_with("\r\n\r\n") && read(connection, &byte, 1) == 1;) request += byte;
      send(connection, reply.data(), reply.size(), MSG_NOSIGNAL);
      close(connection);
    }
  }

  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::vector<std::string> replies_;
  std::vector<std::string> requests_;
  std::thread thread_;
};

Reply fetch(const std::string& url, const HttpOptions& options = {}) {
  return connect_with_curl(options, "")->get(url);
}

TEST(CurlClient, AsksForJsonAndReturnsAnyStatus) {
  LoopbackServer server({"HTTP/1.0 404 Not Found\r\n\r\nnothing here"});
  const Reply reply = fetch(server.url + "/conf");
  EXPECT_EQ(reply.status, 404);
  EXPECT_EQ(reply.body, "nothing here");
  EXPECT_THAT(server.stop(), testing::ElementsAre(testing::AllOf(StartsWith("GET /conf "),
                                                                 HasSubstr("Accept: application/json"))));
}

TEST(CurlClient, FollowsARedirectAndSaysWhereItEnded) {
  LoopbackServer active({"HTTP/1.0 200 OK\r\n\r\n{}"});
  LoopbackServer standby(
      {"HTTP/1.0 307 Standby\r\nLocation: " + active.url + "/ws\r\n\r\nThis is standby RM."});
  const Reply reply = fetch(standby.url + "/ws");
  EXPECT_EQ(reply.url, active.url + "/ws");
  EXPECT_EQ(reply.body, "{}");
}

TEST(CurlClient, DoesNotFollowARedirectToAFile) {
  const test::ScratchFolder folder;
  LoopbackServer server(
      {"HTTP/1.0 307 Moved\r\nLocation: file://" + folder.write("reply.json", "{}") + "\r\n\r\n"});
  EXPECT_THAT(input_error_of([&] { fetch(server.url); }), HasSubstr("CANNOT_OPEN"));
}

TEST(CurlClient, AReplyThatIsCutOffIsAnError) {
  LoopbackServer server({"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{"});
  EXPECT_THAT(input_error_of([&] { fetch(server.url); }), HasSubstr("CANNOT_OPEN"));
}

TEST(CurlClient, GivesUpOnASilentServer) {
  LoopbackServer server({});
  EXPECT_THAT(input_error_of([&] { fetch(server.url, {.timeout_ms = 50}); }),
              HasSubstr("wait longer with --timeout"));
}

}  // namespace
}  // namespace capsched::rest
