// A ResourceManager's URL, as typed or copied from a browser.
#pragma once

#include <string>
#include <string_view>

namespace capsched::rest {

[[nodiscard]] bool is_url(std::string_view text);

struct Address {
  Address() = default;
  /// `url` may go on to any page of the web UI or the REST API. Throws InputError.
  explicit Address(std::string_view url);

  std::string root;         ///< scheme, host, port and any prefix of a proxy; without the credentials
  std::string origin;       ///< the same without the prefix
  bool lacks_ws = false;    ///< the API is at ROOT/v1, as Knox has it, and not at ROOT/ws/v1
  std::string credentials;  ///< USER:PASSWORD with percent escapes, or ""
  std::string user_name;    ///< the query's "user.name=NAME", or ""
  std::string apps_query;   ///< the rest of the query, if the URL is that of /ws/v1/cluster/apps
};

}  // namespace capsched::rest
