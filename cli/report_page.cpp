#include "cli/report_page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/derivation.hpp"
#include "cli/diagnostic_text.hpp"
#include "cli/diff_output.hpp"
#include "cli/queue_table.hpp"
#include "cli/simulate_output.hpp"
#include "cli/source_lines.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"
#include "render/html/page.hpp"

namespace capsched::cli {
namespace {

constexpr std::size_t kMostWaitingListed = 1000;

/// render/html/model.js describes the result. Users' text is made printable, as for a terminal.
class PageData {
 public:
  explicit PageData(std::string& out) : json_(out) {}

  void write(const Report& report, const Options& options) {
    json_.begin_object().field("accepted", !has_errors(report.diagnostics));
    text("source", report.context.tree.configuration->scheduler_file);
    text("verdict", replace_all(report.verdict, " (see --notes)", ""));
    list("diagnostics", report.diagnostics,
         [&](const Diagnostic& diagnostic) { write_diagnostic(diagnostic, options); });
    if (report.context.accepted()) write_tree("tree", report.context, true);
    if (report.change != nullptr) write_change(*report.change);
    if (report.usage != nullptr) write_run(*report.played, *report.usage);
    json_.end_object();
  }

 private:
  void text(std::string_view name, std::string_view words) { json_.field(name, printable(words)); }

  /// An object for each item.
  template <class Items, class WriteFields>
  void list(std::string_view name, const Items& items, const WriteFields& write_fields) {
    json_.key(name).begin_array();
    for (const auto& item : items) {
      json_.begin_object();
      write_fields(item);
      json_.end_object();
    }
    json_.end_array();
  }

  void write_diagnostic(const Diagnostic& diagnostic, const Options& options) {
    json_.field("severity", name_of(diagnostic.severity))
        .field("code", diagnostic.code)
        .field("shown", is_shown(diagnostic, options));
    text("message", diagnostic.message);
    text("fix", diagnostic.fix);
    text("queue", diagnostic.queue);
    text("place", diagnostic.where.file +
                      (diagnostic.where.line > 0 ? fmt::format(":{}", diagnostic.where.line) : ""));
    list("excerpt", excerpt_of(diagnostic.where), [this](const SourceLine& line) {
      json_.field("number", line.number)
          .field("before", line.before)
          .field("marked", line.marked)
          .field("after", line.after);
    });
  }

  void write_tree(std::string_view name, const Context& context, bool with_derivations) {
    const QueueTree& tree = context.tree;
    json_.key(name).begin_object().field("hasCluster", !context.shares).key("types").begin_array();
    for (const std::string& type : tree.settings.types.names()) json_.value(printable(type));
    json_.end_array().key("labels").begin_array();
    for (std::size_t label = 0; label < context.figures().cluster_labels; ++label)
      json_.value(printable(context.figures().labels[label].name));
    json_.end_array();
    list("queues", tree.queues, [&](const Queue& queue) {
      const auto id = id_at<QueueId>(static_cast<std::size_t>(&queue - tree.queues.data()));
      text("path", queue.path);
      text("name", queue.name);
      json_.field("parent", index_of(queue.parent)).field("stopped", queue.state == QueueState::kStopped);
      write_partitions(context, id);
      if (with_derivations)
        list("derivation", explain_queue(context, id),
             [this](const Explanation& one) { write_explanation(one); });
    });
    json_.end_object();
  }

  void write_partitions(const Context& context, QueueId id) {
    const Resolution& figures = context.figures();
    json_.key("partitions").begin_array();
    for (std::size_t index = 0; index < figures.cluster_labels; ++index) {
      const auto label = id_at<LabelId>(index);
      json_.begin_object();
      text("capacity", typed_capacity(context.tree[id], figures.labels[index].name));
      json_.key("figures").begin_array();
      for (std::size_t type = 0; type < figures.resource_types; ++type) {
        json_.begin_object().field("amount", figures.at(id, label).min[type]);
        json_.field("isAmount",
                    !context.shares || context.shares->min_basis(id, label, type) == Basis::kAmount);
        text("min", figure_text(context, id, label, type, false));
        text("max", figure_text(context, id, label, type, true));
        json_.end_object();
      }
      json_.end_array().end_object();
    }
    json_.end_array();
  }

  void write_explanation(const Explanation& explanation) {
    if (explanation.label) text("label", *explanation.label);
    text("figure", explanation.figure);
    text("value", explanation.value);
    json_.key("steps").begin_array();
    for (const std::string& step : explanation.steps) json_.value(printable(step));
    json_.end_array();
  }

  void write_run(const Played& played, UsageCurves& usage) {
    const sim::Outcome& outcome = played.outcome;
    usage.write(json_.key("usage"), outcome.end);
    text("run", fmt::format("{} placed and {} preempted in {}.", count_of(outcome.allocations, "container"),
                            with_commas(outcome.preemptions), describe_duration(outcome.end)));
    json_.key("overdrafts").begin_array();
    for (const std::string& overdraft : outcome.overdrafts) json_.value(printable(overdraft));
    json_.end_array();

    std::vector<std::size_t> waiting;
    for (std::size_t at = 0; at < outcome.apps.size(); ++at) {
      if (!outcome.apps[at].waiting.empty() && outcome.apps[at].state != sim::AppState::kUnsubmitted)
        waiting.push_back(at);
    }
    json_.field("waitingInAll", waiting.size());
    waiting.resize(std::min(waiting.size(), kMostWaitingListed));
    list("waiting", waiting, [&](std::size_t at) {
      const sim::AppOutcome& app = outcome.apps[at];
      text("name", played.workload.apps[at].name);
      text("queue", app.queue.empty() ? played.workload.apps[at].queue : app.queue);
      text("state", state_of(app));
      list("reasons", app.waiting, [this](const Reason& reason) {
        text("code", reason.code);
        text("message", reason.message);
        text("key", reason.key);
      });
    });
  }

  void write_change(const DiffResult& result) {
    write_tree("before", result.before, false);
    list("changes", result.changes, [this](const diff::Change& change) {
      text("kind", to_lower(heading_of(change)));
      text("queue", change.queue);
      text("subject", subject_of(change));
      text("before", change.before);
      text("after", change.after);
      text("relative", relative_change(change));
    });
    list("steps", result.rollout.steps, [this](const diff::Step& step) {
      text("text", step.text);
      json_.key("settings").begin_array();
      for (const auto& [key, value] : step.settings)
        json_.value(printable(fmt::format("{} = {}", key, value)));
      json_.end_array();
    });
  }

  JsonWriter json_;
};

}  // namespace

std::string report_page(const Report& report, const Options& options) {
  std::string data;
  PageData(data).write(report, options);
  // Without a "<", no text can end the element that holds the data.
  return replace_all(report::page(), "%DATA%", replace_all(data, "<", "\\u003c"));
}

}  // namespace capsched::cli
