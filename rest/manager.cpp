#include "rest/manager.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "plan/errors.hpp"
#include "rest/saved_reply.hpp"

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
  find_api();
  require_capacity_scheduler();
}

Manager::Manager(const std::string& file, std::string_view reply) {
  address_.root = file;
  answers_.emplace(kSchedulerPath,
                   std::make_unique<JsonDocument>(reply, file, JsonDocument::Syntax::kLenient));
  require_capacity_scheduler();
}

/// Knox has the API at TOPOLOGY/resourcemanager/v1, beside its services for the web UIs.
void Manager::find_api() {
  const Address typed = address_;
  const auto is_missing = [this] {
    return !ask(kSchedulerPath) && (last_status_ == 404 || last_status_ == 200);
  };
  if (typed.root == typed.origin || typed.lacks_ws || !is_missing()) return;
  const Diagnostic refusal = ask(kSchedulerPath).error();
  const bool is_web_ui = typed.root.ends_with("/yarn") || typed.root.ends_with("/yarnuiv2");
  const std::string topology = is_web_ui ? typed.root.substr(0, typed.root.rfind('/')) : typed.root;
  address_.lacks_ws = true;
  for (const std::string& root : {typed.root, topology + "/resourcemanager"}) {
    address_.root = root;
    answers_.clear();
    if (!is_missing()) return;
  }
  throw_input_error(refusal);
}

void Manager::require_capacity_scheduler() {
  const std::string_view type = text_in(scheduler(), "type");
  if (type == "capacityScheduler" || (type.empty() && scheduler().find("queueName"))) return;
  if (type.empty()) {
    throw InputError(code::kBadInput, {address_.root},
                     "this reply of /ws/v1/cluster/scheduler, or what is left of it, has no queues",
                     "give all of it, as the ResourceManager sends it");
  }
  throw InputError(code::kBadInput, {address_.root},
                   fmt::format("this ResourceManager runs the {}, not the Capacity Scheduler", type),
                   type == "fairScheduler"
                       ? "convert its settings with yarn fs2cs, and give the folder that it writes"
                       : "");
}

std::string Manager::place_of(std::string_view path) const {
  if (is_saved()) return address_.root;
  return address_.root + std::string(path.substr(address_.lacks_ws && path.starts_with("/ws/") ? 3 : 0));
}

const Manager::Answer& Manager::ask(const std::string& path) {
  if (const auto known = answers_.find(path); known != answers_.end()) return known->second;
  if (is_saved()) {
    const Diagnostic lack =
        remark(Severity::kError, code::kBadInput, "a saved reply of the scheduler lacks " + path,
               "give the ResourceManager's URL");
    return answers_.emplace(path, lack).first->second;
  }
  const std::string_view joiner = address_.user_name.empty()            ? ""
                                  : path.find('?') == std::string::npos ? "?"
                                                                        : "&";
  const Reply reply = client_->get(fmt::format("{}{}{}", place_of(path), joiner, address_.user_name));
  last_status_ = reply.status;
  // A standby redirects this path but not /conf, so the later ones go straight to the active one.
  if (path == kSchedulerPath && reply.status == 200 && reply.url.find(path.substr(3)) != std::string::npos) {
    const Address active(reply.url);
    address_.root = active.root;
    address_.lacks_ws = active.lacks_ws;
  }
  const std::string place = place_of(path.substr(0, path.find('?')));
  if (reply.status != 200 || trim(reply.body).starts_with('<'))
    return answers_.emplace(path, refusal_of(reply, place)).first->second;
  auto document = std::make_unique<JsonDocument>(reply.body, place, JsonDocument::Syntax::kLenient);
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
  if (is_saved()) return likely_release(scheduler());
  const JsonValue info = get("/ws/v1/cluster/info").root().required("clusterInfo");
  return info.required("resourceManagerVersion").string();
}

}  // namespace capsched::rest
