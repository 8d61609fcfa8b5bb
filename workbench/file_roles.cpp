#include "workbench/file_roles.hpp"

#include <algorithm>
#include <array>

#include "config/formats/other_files.hpp"
#include "config/formats/text_file.hpp"
#include "config/xml/folder.hpp"
#include "core/input_error.hpp"
#include "core/json_reader.hpp"
#include "core/json_writer.hpp"
#include "core/limits.hpp"
#include "policy/policy_file.hpp"
#include "simulator/logs/file_reader.hpp"

namespace capsched::workbench {
namespace {

struct Role {
  std::string_view name = "conf";
  std::string_view site_file;
};

/// By formats::Use.
constexpr std::array kRoleNames{"conf", "cluster", "labels", "workload", "site"};

bool reads_as_policy(std::string_view text, const std::string& path) {
  try {
    const policy::Policy policy = policy::read_policy(text, path);
    return !policy.rules.empty() || !policy.goals.empty();
  } catch (const InputError&) {
    return formats::is_policy(text);
  }
}

/// For JSON that is too long or too broken to be parsed here. The reader of its kind then says what is wrong.
std::optional<formats::Identity> identify_by_first_field(std::string_view text) {
  if (!formats::starts_as_json(text)) return std::nullopt;
  text = after_comments(text);
  return formats::identify(std::string(text.substr(0, text.find(':'))) + ": []}");
}

Role role_of(const std::string& path, const FileSource& files) {
  const std::string name = path.substr(path.rfind('/') + 1);
  if (const auto site = std::ranges::find(kSiteFileNames, name); site != kSiteFileNames.end())
    return {"site", *site};
  if (name == scheduler_file_in("")) return {};
  sim::logs::TextStream stream(path, files);
  // A log may start with other programs' lines, and a field of JSON can be anywhere.
  const bool is_json = formats::starts_as_json(stream.peek(limits::kMiB));
  const std::string_view text = stream.peek(is_json ? limits::kFileBytes : limits::kPolicyBytes);
  std::optional<formats::Identity> identity = formats::identify(text);
  if (!identity) identity = identify_by_first_field(text);
  if (identity && identity->use != formats::Use::kNone) {
    const auto is_named = [&](const char* file) { return identity->what.find(file) != std::string::npos; };
    const auto site = std::ranges::find_if(kSiteFileNames, is_named);
    return {kRoleNames.at(static_cast<std::size_t>(identity->use)),
            site != kSiteFileNames.end() ? *site : ""};
  }
  if (sim::logs::has_manager_line(text.substr(0, limits::kPolicyBytes), path)) return {"workload"};
  return reads_as_policy(text, path) ? Role{"policy"} : Role{};
}

}  // namespace

std::string role_json(const std::string& path, const FileSource& files) {
  const Role role = role_of(path, files);
  std::string json;
  JsonWriter(json).begin_object().field("role", role.name).field("siteFile", role.site_file).end_object();
  return json;
}

}  // namespace capsched::workbench
