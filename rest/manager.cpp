#include "rest/manager.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "core/text.hpp"
#include "plan/errors.hpp"

namespace capsched::rest {
namespace {

const std::string kSchedulerPath = "/ws/v1/cluster/scheduler";

/// What the reply says in its own words, unless it is a web page.
std::string words_of(const Reply& reply) {
  const std::string_view body = trim(reply.body);
  if (body.starts_with('{')) {
    try {
      const JsonDocument document(body, "");
      return std::string(
          document.root().optional("RemoteException").value_or(document.root()).required("message").text());
    } catch (const InputError&) {
      return "";
    }
  }
  return body.starts_with('<') ? "" : std::string(body.substr(0, body.find('\n')));
}

Diagnostic refusal_of(const Reply& reply, const std::string& place) {
  const std::string words = words_of(reply);
  Diagnostic refusal{.code = std::string(code::kCannotOpen), .where = {place}};
  refusal.message = fmt::format("the server answers HTTP {}{}", reply.status,
                                words.empty() ? "" : ": " + quote(with_masked_urls(words)));
  refusal.fix = "check that this is the address of a ResourceManager's web UI";
  if (reply.status == 200) {
    refusal.message = "the reply is a web page or XML, not JSON";
    refusal.fix = "give the ResourceManager's own address, not that of a login page in front of it";
  } else if (reply.status == 401 && reply.wants_kerberos) {
    refusal.message = "the ResourceManager wants Kerberos, and there is no ticket that it takes";
    refusal.fix = "run kinit, and name the host as its HTTP/ principal does; curl --version must list SPNEGO";
  } else if (reply.status == 401 || reply.status == 403) {
    refusal.fix = "use an account that may read it; without Kerberos, add ?user.name=NAME to the URL";
  } else if (words.find("active RM") != std::string::npos) {
    refusal.message = "this ResourceManager is a standby, and knows of no active one";
    refusal.fix = "see yarn rmadmin -getAllServiceState";
  } else if (words.find("app with id") != std::string::npos) {
    refusal.fix = "check the id with yarn application -list; a ResourceManager forgets old applications";
  } else if (reply.status >= 500) {
    refusal.fix = "see the ResourceManager's log";
  }
  return refusal;
}

}  // namespace

Manager::Manager(std::string_view url, const HttpOptions& options, const Connect& connect)
    : address_(url), client_(connect(options, address_.credentials)) {
  const std::string_view type = scheduler().required("type").string();
  if (type == "capacityScheduler") return;
  throw InputError(code::kBadInput, {address_.root},
                   fmt::format("this ResourceManager runs the {}, not the Capacity Scheduler", type),
                   type == "fairScheduler"
                       ? "convert its settings with yarn fs2cs, and give the folder that it writes"
                       : "");
}

const Manager::Answer& Manager::ask(const std::string& path) {
  if (const auto known = answers_.find(path); known != answers_.end()) return known->second;
  const std::string_view joiner = address_.user_name.empty()            ? ""
                                  : path.find('?') == std::string::npos ? "?"
                                                                        : "&";
  const Reply reply = client_->get(fmt::format("{}{}{}{}", address_.root, path, joiner, address_.user_name));
  // A standby redirects this path but not /conf, so the later ones go straight to the active one.
  if (path == kSchedulerPath && reply.status == 200 && reply.url.find(path) != std::string::npos)
    address_.root = Address(reply.url).root;
  const std::string place = address_.root + path.substr(0, path.find('?'));
  if (reply.status != 200 || trim(reply.body).starts_with('<'))
    return answers_.emplace(path, refusal_of(reply, place)).first->second;
  auto document = std::make_unique<JsonDocument>(reply.body, place, JsonDocument::Numbers::kHadoops);
  return answers_.emplace(path, std::move(document)).first->second;
}

const JsonDocument& Manager::get(const std::string& path) {
  const Answer& answer = ask(path);
  if (!answer) throw_input_error(answer.error());
  return **answer;
}

const JsonDocument* Manager::find(const std::string& path) { return ask(path) ? &get(path) : nullptr; }

JsonValue Manager::scheduler() {
  return get(kSchedulerPath).root().required("scheduler").required("schedulerInfo");
}

const JsonDocument& Manager::applications() {
  const std::string& filter = address_.apps_query;
  return get("/ws/v1/cluster/apps" + (filter.empty() ? "" : "?" + filter));
}

std::string_view Manager::release() {
  const JsonValue info = get("/ws/v1/cluster/info").root().required("clusterInfo");
  return info.required("resourceManagerVersion").string();
}

HadoopVersion Manager::version() {
  int major = 0;
  int minor = 0;
  if (std::sscanf(std::string(release()).c_str(), "%4d.%4d", &major, &minor) != 2) return HadoopVersion::k35;
  if (std::pair(major, minor) >= std::pair(3, 5)) return HadoopVersion::k35;
  return major == 3 && minor == 4 ? HadoopVersion::k34 : HadoopVersion::k33;
}

}  // namespace capsched::rest
