// capsched why: why does this application on a real cluster wait?
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/json_output.hpp"
#include "cli/text_output.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "rest/why.hpp"

namespace capsched::cli {
namespace {

struct WhyOptions {
  std::string id;
  std::string url;
};

/// The id becomes part of a URL.
void check_question(const WhyOptions& why) {
  constexpr std::string_view kStart = "application_";
  if (!why.id.starts_with(kStart) ||
      why.id.find_first_not_of("0123456789_", kStart.size()) != std::string::npos ||
      split_list(why.id, '_').size() != 3) {
    throw InputError(
        code::kBadInput, {},
        fmt::format("{} is not an application's id", rest::is_url(why.id) ? "a URL" : quote(why.id)),
        "run capsched why application_1700000000000_0001 URL; yarn application -list has the ids");
  }
  if (!rest::is_url(why.url))
    throw InputError(code::kBadInput, {}, fmt::format("{} is not a URL", quote(why.url)),
                     "give the ResourceManager's, such as http://rm:8088");
}

void write_answer(const std::string& id, const rest::Verdict& verdict, const ResourceTypes& types,
                  const Options& options) {
  JsonWriter json(stdout);
  begin_result(json, options.version(), {});
  json.field("application", id)
      .field("user", verdict.user)
      .field("queue", verdict.queue)
      .field("state", verdict.state);
  if (!verdict.unseen.empty()) json.field("unseen", verdict.unseen);
  json.field("hadoopDiagnostics", verdict.hadoop_says).key("waiting").begin_array();
  for (const rest::PendingRequest& request : verdict.waiting) {
    json.begin_object().field("code", request.reason.code).field("message", request.reason.message);
    if (!request.reason.key.empty()) json.field("key", request.reason.key);
    json.field("containers", request.containers).field("master", request.is_am).field("label", request.label);
    write_resources(json.key("resources"), types, request.size);
    json.end_object();
  }
  json.end_array().end_object();
}

void print_answer(const std::string& id, const rest::Verdict& verdict, const ResourceTypes& types) {
  print_line(fmt::format("{} of user {} is {} in {}.", id, verdict.user, verdict.state, verdict.queue));
  bool is_explained = !verdict.waiting.empty();
  for (const rest::PendingRequest& request : verdict.waiting) {
    print_line();
    print_line(fmt::format(
        "It waits for {} of {}{}:", request.is_am ? "its master" : count_of(request.containers, "container"),
        types.describe(request.size), on_label(request.label)));
    print_line(fmt::format("  {} [{}]", request.reason.message, request.reason.code));
    if (!request.reason.key.empty()) print_line("  key: " + request.reason.key);
    is_explained &= request.reason.code != reason::kNotYet;
  }
  if (verdict.waiting.empty())
    print_line(verdict.unseen.empty() ? "It asks the scheduler for nothing, so no limit holds it back."
                                      : verdict.unseen);
  if (is_explained || verdict.hadoop_says.empty()) return;
  print_line();
  print_line("Hadoop says: " + verdict.hadoop_says.substr(0, verdict.hadoop_says.find('\n')));
}

int run_why(Options options, const WhyOptions& why) {
  check_question(why);
  options.conf = why.url;
  options = with_live_defaults(std::move(options), why.url);
  rest::Manager& manager = manager_at(why.url, options);
  const JsonValue app = manager.get("/ws/v1/cluster/apps/" + why.id).root().required("app");
  // What is wrong with the settings as a whole is for check to say.
  const QueueTree tree = start(read_configuration(options), options).tree;
  const rest::Verdict verdict = rest::why(app, rest::live_queues(manager.scheduler()), tree,
                                          read_cluster(options, tree.settings.types));
  options.json() ? write_answer(why.id, verdict, tree.settings.types, options)
                 : print_answer(why.id, verdict, tree.settings.types);
  return kExitAccepted;
}

}  // namespace

void define_why(CommandLine& line) {
  const auto why = std::make_shared<WhyOptions>();
  line.add_without_configuration({"why",
                                  "Why does this application on a real cluster wait?",
                                  {"application_1700000000000_0042 http://rm:8088"}},
                                 [why](const Options& options) { return run_why(options, *why); })
      .required("APPLICATION_ID", "", why->id, "As yarn application -list gives it")
      .required("URL", "", why->url, "The ResourceManager's web address");
}

}  // namespace capsched::cli
