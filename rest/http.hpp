// What the REST client needs of HTTP.
#pragma once

#include <cstdint>
#include <functional>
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

/// Keeps its connection and cookies from one request to the next.
class HttpClient {
 public:
  virtual ~HttpClient() = default;

  /// Asks for JSON. Any status is a reply; only the lack of one throws InputError.
  [[nodiscard]] virtual Reply get(const std::string& url) = 0;
};

/// `credentials` are USER:PASSWORD for the first host. Without them, any host may ask for Kerberos.
using Connect =
    std::function<std::unique_ptr<HttpClient>(const HttpOptions&, const std::string& credentials)>;

}  // namespace capsched::rest
