#include "live/address.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace capsched::live {

bool is_url(std::string_view text) {
  const std::string start = to_lower(text.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

Address::Address(std::string_view url) {
  url = url.substr(0, url.find('#'));
  const std::size_t host = url.find("://") + 3;
  const std::size_t path_start = std::min(url.find_first_of("/?", host), url.size());
  const std::size_t query_start = std::min(url.find('?', path_start), url.size());
  std::string_view authority = url.substr(host, path_start - host);
  if (const std::size_t at = authority.rfind('@'); at != std::string_view::npos) {
    credentials = authority.substr(0, at);
    authority.remove_prefix(at + 1);
  }
  root = to_lower(url.substr(0, host)).append(authority);

  const std::string_view path = url.substr(path_start, query_start - path_start);
  for (const std::string_view part : split_list(path, '/')) {
    if (part == "ws" || part == "cluster" || part == "ui2" || part == "conf" || part == "scheduler-ui") break;
    root.append("/").append(part);
  }
  const bool lists_apps = path.ends_with("/ws/v1/cluster/apps") || path.ends_with("/ws/v1/cluster/apps/");
  for (const std::string_view parameter :
       split_list(url.substr(std::min(query_start + 1, url.size())), '&')) {
    if (parameter.starts_with("user.name=")) {
      user_name = parameter;
    } else if (lists_apps) {
      apps_query.append(apps_query.empty() ? "" : "&").append(parameter);
    }
  }
}

}  // namespace capsched::live
