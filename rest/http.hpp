// GET requests through the system's libcurl, which is loaded on first use.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace capsched::rest {

struct HttpOptions {
  std::int64_t timeout_ms = 30'000;  ///< for each request, its redirects included
  std::string ca_file;               ///< "" for the system's certificates
};

struct Reply {
  long status = 0;
  std::string body;
  std::string url;              ///< where the redirects ended
  bool wants_kerberos = false;  ///< the server offered SPNEGO
};

/// Keeps its connection and cookies from one request to the next. Throws InputError.
class HttpClient {
 public:
  /// `credentials` are USER:PASSWORD for the first host. Without them, any host may ask for Kerberos.
  HttpClient(HttpOptions options, const std::string& credentials);
  ~HttpClient();

  /// Asks for JSON. Any status is a reply; only the lack of one throws.
  [[nodiscard]] Reply get(const std::string& url);

 private:
  class Handle;
  std::unique_ptr<Handle> handle_;
};

}  // namespace capsched::rest
