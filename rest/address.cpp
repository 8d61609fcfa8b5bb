#include "rest/address.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::rest {
namespace {

bool is_host_and_port(std::string_view text) {
  const std::size_t colon = text.find(':', text.starts_with('[') ? text.find(']') : 0);
  return !text.empty() && text.find('@') == std::string_view::npos &&
         (colon == std::string_view::npos ||
          text.find_first_not_of("0123456789", colon + 1) == std::string_view::npos);
}

[[noreturn]] void refuse_url(std::string_view url, const char* cause) {
  throw InputError(code::kBadInput, {masked_url(url)}, cause,
                   "write http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, and any other @ as %40");
}

/// People paste passwords as they are, with any of / ? # and @ in them. So the host follows the last @,
/// unless that lies in the address of one of a ResourceManager's pages.
std::size_t host_offset(std::string_view url) {
  constexpr std::array<std::string_view, 4> kPages{"/v1/", "/cluster/", "/ui2/", "user.name="};
  for (std::size_t host = url.find("://") + 3;;) {
    const std::string_view rest = url.substr(host);
    const std::size_t at = rest.find('@');
    const std::string_view before = rest.substr(0, at);
    if (is_host_and_port(rest.substr(0, rest.find_first_of("/?#")))) {
      const auto is_there = [before](std::string_view page) {
        return before.find(page) != std::string_view::npos;
      };
      if (at == std::string_view::npos || std::ranges::any_of(kPages, is_there)) return host;
      if (before.find('=', before.find('?')) != std::string_view::npos)
        refuse_url(url, "an @ in this URL may end a password, or be part of the query");
    }
    if (at == std::string_view::npos) refuse_url(url, "this URL has no host, or its port is not a number");
    host += at + 1;
  }
}

/// Escapes that are there already stay.
std::string percent_encoded(std::string_view credentials) {
  const auto is_hex = [credentials](std::size_t at) {
    return at < credentials.size() && std::isxdigit(static_cast<unsigned char>(credentials[at])) != 0;
  };
  std::string encoded;
  for (std::size_t at = 0; at < credentials.size(); ++at) {
    const auto byte = static_cast<unsigned char>(credentials[at]);
    const bool stays = std::isalnum(byte) != 0 || at == credentials.find(':') ||
                       (byte == '%' && is_hex(at + 1) && is_hex(at + 2));
    encoded += stays ? std::string(1, credentials[at]) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

/// Whether one of the ResourceManager's own pages starts at the first of these parts. A proxy's prefix may
/// have such words in it too.
bool starts_page(std::span<const std::string_view> parts) {
  constexpr std::array<std::string_view, 11> kUnderCluster{"",           "apps",   "app",       "appattempt",
                                                           "container",  "nodes",  "scheduler", "cluster",
                                                           "nodelabels", "errors", "failure"};
  const std::string_view next = parts.size() > 1 ? parts[1] : "";
  return (parts[0] == "ws" && (next.empty() || next == "v1")) || (parts[0] == "v1" && next == "cluster") ||
         (parts[0] == "cluster" && std::ranges::count(kUnderCluster, next) > 0) ||
         (parts[0] == "conf" && next.empty()) || parts[0] == "ui2" || parts[0] == "scheduler-ui";
}

}  // namespace

bool is_url(std::string_view text) {
  const std::string start = to_lower(text.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

Address::Address(std::string_view url) {
  const std::size_t scheme_end = url.find("://") + 3;
  const std::size_t host = host_offset(url);
  if (host > scheme_end) credentials = percent_encoded(url.substr(scheme_end, host - 1 - scheme_end));
  url = url.substr(0, url.find('#', host));
  const std::size_t path_start = std::min(url.find_first_of("/?", host), url.size());
  const std::size_t query_start = std::min(url.find('?', path_start), url.size());
  root = origin = to_lower(url.substr(0, scheme_end)).append(url.substr(host, path_start - host));

  // A session's id may follow a semicolon.
  const std::string_view path =
      url.substr(path_start, std::min(query_start, url.find(';', path_start)) - path_start);
  const std::vector<std::string_view> parts = split_list(path, '/');
  std::span<const std::string_view> page = parts;
  for (; !page.empty() && !starts_page(page); page = page.subspan(1)) root.append("/").append(page[0]);
  lacks_ws = !page.empty() && page[0] == "v1";
  const bool lists_apps = path.ends_with("/v1/cluster/apps") || path.ends_with("/v1/cluster/apps/");
  for (const std::string_view parameter :
       split_list(url.substr(std::min(query_start + 1, url.size())), '&')) {
    if (parameter.starts_with("user.name=")) {
      user_name = parameter;
    } else if (lists_apps) {
      apps_query.append(apps_query.empty() ? "" : "&").append(parameter);
    }
  }
}

}  // namespace capsched::rest
