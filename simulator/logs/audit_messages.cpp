// RMAuditLogger's lines: USER=ann, then OPERATION= and other fields, with tabs between them.
#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/logs/messages.hpp"

namespace capsched::sim::logs {
namespace {

/// `fields` reads the message, or a copy of it with its tabs put back.
class AuditReader {
 public:
  AuditReader(Scanner fields, Message& message, LogFacts& facts)
      : fields_(fields), message_(message), facts_(facts) {}

  void read() {
    user_ = fields_.until("\t");
    if (fields_.accept("IP=")) fields_.until("\t");
    fields_.expect("OPERATION=");
    const std::string_view operation = fields_.until("\t");
    fields_.expect("TARGET=");
    fields_.until("\t");
    const bool succeeded = fields_.accept("RESULT=SUCCESS");
    if (!fields_.ok()) {
      message_.fail();
    } else if (is_same(operation, "AM Allocated Container")) {
      read_container(&ContainerFacts::allocated);
    } else if (is_same(operation, "AM Released Container")) {
      if (succeeded) read_container(&ContainerFacts::ended);
    } else if (is_same(operation, "Submit Application Request")) {
      if (succeeded) read_submission();
    } else if (is_same(operation, "Register App Master")) {
      if (succeeded) read_registration();
    } else if (operation.starts_with(kFinished)) {
      read_finish(operation.substr(kFinished.size()));
    } else if (is_same(operation, "refreshQueues")) {
      if (const Stamp at = finish())
        facts_.add_event(succeeded ? ManagerEvent::kRefresh : ManagerEvent::kFailedRefresh, at);
    }
  }

 private:
  static constexpr std::string_view kFinished = "Application Finished - ";

  Stamp finish() {
    if (!fields_.ok() || !is_fit_name(user_, limits::kNameBytes)) message_.fail();
    return message_.finish();
  }

  /// An id must end with its field, or another line has run into it.
  void end_field() {
    if (!fields_.rest().empty() && !fields_.rest().starts_with('\t') && !fields_.rest().starts_with(' '))
      fields_.fail();
  }

  /// Empty if it is not next, or is cut off.
  std::string_view optional_field(std::string_view key) {
    Scanner ahead = fields_;
    if (!ahead.accept(key)) return {};
    const std::string_view value = ahead.until_or_end("\t");
    fields_.accept(key);
    fields_.accept(value);
    return trim(value);
  }

  void read_container(Stamp ContainerFacts::*step) {
    fields_.expect("\tAPPID=");
    fields_.until("\t");
    fields_.expect("CONTAINERID=");
    const ContainerKey key = fields_.container();
    end_field();
    const HistoryIndex size = fields_.accept("\tRESOURCE=") ? facts_.size(fields_.size()) : kNoIndex;
    const Stamp at = finish();
    if (!at) return;
    ContainerFacts& container = facts_.container(key);
    (container.*step).keep_earliest(at);
    if (step != &ContainerFacts::allocated) {
      if (container.size == kNoIndex) container.size = size;
      return;
    }
    if (size != kNoIndex) container.size = size;
    AppFacts& app = facts_.app(key.attempt.app);
    if (app.user.empty()) app.user = user_;
    const std::string_view queue = optional_field("\tQUEUENAME=");
    if (app.queue.rank <= kContainerQueue) app.offer_queue(kContainerQueue, at, queue);
    if (const std::string_view label = optional_field("\tNODELABEL="); !label.empty())
      container.label = facts_.label(label);
  }

  void read_submission() {
    fields_.expect("\tAPPID=");
    const AppKey key = fields_.app();
    end_field();
    const Stamp at = finish();
    if (!at) return;
    AppFacts& app = facts_.app(key);
    app.submitted.keep_earliest(at);
    if (app.user.empty()) app.user = user_;
    // A caller's context is the user's own text, and may hold tabs, so nothing after one is read.
    app.offer_queue(kAskedQueue, at, optional_field("\tQUEUENAME="));
  }

  void read_registration() {
    fields_.until("\tAPPATTEMPTID=");
    const AttemptKey key = fields_.attempt();
    end_field();
    if (const Stamp at = finish()) facts_.attempt(key).registered.keep_earliest(at);
  }

  void read_finish(std::string_view how) {
    // A failure's diagnostics come before the id, and may hold one too, or go on over further lines.
    const std::size_t last_id = fields_.rest().rfind("\tAPPID=");
    if (last_id == std::string_view::npos) return;
    fields_.accept(fields_.rest().substr(0, last_id));
    fields_.expect("\tAPPID=");
    const AppKey key = fields_.app();
    end_field();
    const Stamp at = finish();
    if (!at) return;
    AppFacts& app = facts_.app(key);
    if (app.user.empty()) app.user = user_;
    if (app.user != user_) return;
    app.finish_audited.keep_earliest(at);
    if (app.state == FinalState::kNotLogged)
      app.state = how == "Succeeded" ? FinalState::kFinished
                  : how == "Killed"  ? FinalState::kKilled
                                     : FinalState::kFailed;
  }

  Scanner fields_;
  Message& message_;
  LogFacts& facts_;
  std::string_view user_;
};

}  // namespace

bool read_audit_message(Message& message, LogFacts& facts) {
  if (!message.accept("USER=")) return false;
  if (message.rest().find('\t') != std::string_view::npos) {
    AuditReader(message, message, facts).read();
    return true;
  }
  // rsyslog writes a tab as #011, and a terminal's copy has spaces.
  std::string text = replace_all(message.rest(), "#011", "\t");
  for (const std::string_view key :
       {"IP=", "OPERATION=", "TARGET=", "RESULT=", "APPID=", "APPATTEMPTID=", "CONTAINERID=", "RESOURCE=",
        "CALLERCONTEXT=", "QUEUENAME=", "NODELABEL="}) {
    const std::size_t at = text.find(" " + std::string(key));
    if (at == std::string::npos) continue;
    const std::size_t start = text.find_last_not_of(' ', at) + 1;
    text.replace(start, at + 1 - start, "\t");
  }
  AuditReader(Scanner(text, message.is_whole()), message, facts).read();
  return true;
}

}  // namespace capsched::sim::logs
