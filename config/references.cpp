#include "config/references.hpp"

#include <filesystem>

#include "core/text.hpp"

namespace capsched {
namespace {

std::string without_percent_escapes(std::string_view url) {
  std::string plain;
  for (; !url.empty(); url.remove_prefix(1)) {
    const auto byte =
        url.size() > 2 && url.front() == '%' ? parse_all<unsigned char>(url.substr(1, 2), 16) : std::nullopt;
    plain += byte ? static_cast<char>(*byte) : url.front();
    if (byte) url.remove_prefix(2);
  }
  return plain;
}

}  // namespace

bool is_remote(std::string_view reference) {
  const std::string lower = to_lower(reference.substr(0, 32));
  if (lower.starts_with("file:///") || lower.starts_with("file://localhost/")) return false;
  return lower.find("://") != std::string::npos;
}

std::string shown_reference(std::string_view reference) {
  return reference.find_first_of(":?") == std::string_view::npos || reference.starts_with("file:")
             ? std::string(reference)
             : masked_url(reference);
}

std::optional<std::string> local_path(std::string_view reference, const std::string& base_file) {
  if (is_remote(reference)) return std::nullopt;
  for (const std::string_view scheme : {"file://localhost/", "file:///", "file:/"}) {
    if (reference.starts_with(scheme)) return without_percent_escapes(reference.substr(scheme.size() - 1));
  }
  if (base_file.empty() && !reference.starts_with('/')) return std::nullopt;
  const std::filesystem::path path =
      (std::filesystem::path(base_file).parent_path() / reference).lexically_normal();
  return path.empty() ? "." : path == "-" ? "./-" : path.string();
}

bool leaves_folder(std::string_view reference, const std::string& base_file) {
  if (reference.starts_with('/') || reference.starts_with("file:")) return false;
  std::error_code ignored;
  const std::filesystem::path folder =
      std::filesystem::absolute(base_file, ignored).lexically_normal().parent_path();
  const std::filesystem::path inside = (folder / reference).lexically_normal().lexically_relative(folder);
  return !inside.empty() && *inside.begin() == "..";
}

}  // namespace capsched
