#include "render/html/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "render/derivation.hpp"
#include "render/excerpts.hpp"
#include "render/goal_words.hpp"
#include "render/json/parts.hpp"
#include "render/waiting_words.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

using commands::UsageHistory;

/// The data takes the place of %DATA%.
constexpr std::string_view kPage =
#include "page.inc"
    ;

constexpr std::size_t kMostWaitingListed = 1000;

/// model.js describes the result. Users' text is made printable, as for a terminal.
class PageData {
 public:
  PageData(std::string& out, const Style& style, commands::Sources sources)
      : json_(out), style_(style), excerpts_(std::move(sources)) {}

  void write(const commands::ReportResult& report) {
    json_.begin_object().field("accepted", report.verdict.is_accepted());
    text("source", report.checked.tree.configuration->scheduler_file);
    text("verdict", replace_all(verdict_line(report, style_), " (see --notes)", ""));
    text("policy", policy_line(report.verdict));
    list("diagnostics", for_reading(report.verdict.diagnostics),
         [this](const Diagnostic& diagnostic) { write_diagnostic(style_.typed_urls.masked(diagnostic)); });
    if (report.checked.accepted()) write_tree("tree", report.checked, true);
    if (report.change) write_change(*report.change);
    if (report.run) write_run(*report.run, report.usage);
    json_.end_object();
  }

 private:
  void text(std::string_view name, std::string_view words) { json_.field(name, printable(words)); }

  void texts(std::string_view name, const std::vector<std::string>& items) {
    json_.key(name).begin_array();
    for (const std::string& item : items) json_.value(printable(item));
    json_.end_array();
  }

  void list(std::string_view name, const auto& items, const auto& write_fields) {
    write_objects(json_, name, items, write_fields);
  }

  void write_diagnostic(const Diagnostic& diagnostic) {
    json_.field("severity", name_of(diagnostic.severity)).field("code", diagnostic.code);
    json_.field("shown", is_shown(diagnostic, style_));
    text("message", diagnostic.message);
    text("fix", diagnostic.fix);
    text("queue", diagnostic.queue);
    const std::array places{diagnostic.where, diagnostic.cause};
    list("places", std::span(places).first(diagnostic.cause.file.empty() ? 1 : 2),
         [&](const SourceLocation& where) {
           text("place",
                describe_place(where) + (&where == &places[1] && !where.key.empty() ? ": " + where.key : ""));
           list("excerpt", excerpts_.of(where), [this](const SourceLine& line) {
             json_.field("number", line.number).field("before", line.before);
             json_.field("marked", line.marked).field("after", line.after);
           });
         });
  }

  void write_tree(std::string_view name, const Checked& checked, bool with_derivations) {
    const QueueTree& tree = checked.tree;
    json_.key(name).begin_object().field("hasCluster", !checked.shares);
    texts("types", tree.settings.types.names());
    json_.key("labels").begin_array();
    for (std::size_t label = 0; label < checked.figures().cluster_labels; ++label)
      json_.value(printable(checked.figures().labels[label].name));
    json_.end_array();
    list("queues", tree.queues, [&](const Queue& queue) {
      const auto id = id_at<QueueId>(static_cast<std::size_t>(&queue - tree.queues.data()));
      text("path", queue.path);
      text("name", queue.name);
      json_.field("parent", index_of(queue.parent)).field("stopped", queue.state == QueueState::kStopped);
      write_partitions(checked, id);
      if (with_derivations)
        list("derivation", explain_queue(checked, id),
             [this](const Explanation& one) { write_explanation(one); });
    });
    json_.end_object();
  }

  void write_partitions(const Checked& checked, QueueId id) {
    const Resolution& figures = checked.figures();
    json_.key("partitions").begin_array();
    for (std::size_t index = 0; index < figures.cluster_labels; ++index) {
      const auto label = id_at<LabelId>(index);
      json_.begin_object();
      text("capacity", typed_capacity(checked.tree[id], figures.labels[index].name));
      json_.key("figures").begin_array();
      for (std::size_t type = 0; type < figures.resource_types; ++type) {
        json_.begin_object().field("amount", figures.at(id, label).min[type]);
        json_.field("isAmount", basis_of(checked, id, label, type, false) == Basis::kAmount);
        text("min", figure_text(checked, id, label, type, false));
        text("max", figure_text(checked, id, label, type, true));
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
    texts("steps", explanation.steps);
  }

  void write_series(std::string_view name, const UsageHistory::Series& series) {
    json_.key(name).begin_array();
    for (const std::vector<Amount>& amounts : series) write_array(json_, amounts);
    json_.end_array();
  }

  void write_usage(const UsageHistory& usage) {
    json_.key("usage").begin_object();
    json_.field("interval", usage.interval).field("end", usage.end).field("until", usage.until);
    list("curves", usage.curves, [this](const UsageHistory::Curve& curve) {
      text("queue", curve.queue);
      text("label", curve.label);
      write_series("used", curve.averages);
      write_series("peaks", curve.peaks);
    });
    list("limits", usage.curves, [this](const UsageHistory::Curve& curve) {
      text("queue", curve.queue);
      text("label", curve.label);
      list("steps", curve.limits, [&](const UsageHistory::Limits& limits) {
        json_.field("at", limits.at);
        for (const Resources* limit : {&limits.min, &limits.max}) {
          json_.key(limit == &limits.min ? "min" : "max").begin_array();
          for (std::size_t type = 0; type < curve.peaks.size(); ++type) json_.value((*limit)[type]);
          json_.end_array();
        }
      });
    });
    json_.end_object();
  }

  void write_run(const commands::Run& run, const UsageHistory& usage) {
    const sim::Outcome& outcome = run.outcome;
    write_usage(usage);
    text("run", fmt::format("{} placed and {} preempted in {}. Scheduler: {}.",
                            count_of(outcome.allocations, "container"), with_commas(outcome.preemptions),
                            describe_span(outcome.end), describe_scheduler(run)));
    list("causes", cause_rows(outcome, false), [this](const CauseRow& row) {
      text("share", row.share);
      text("time", row.time);
      text("code", row.code);
      text("text", row.text);
    });
    texts("overdrafts", outcome.overdrafts);

    std::vector<std::size_t> waiting;
    for (std::size_t at = 0; at < outcome.apps.size(); ++at) {
      if (!outcome.apps[at].waiting.empty() && outcome.apps[at].state != sim::AppState::kUnsubmitted)
        waiting.push_back(at);
    }
    json_.field("waitingInAll", waiting.size());
    waiting.resize(std::min(waiting.size(), kMostWaitingListed));
    list("waiting", waiting, [&](std::size_t at) {
      const sim::AppOutcome& app = outcome.apps[at];
      text("name", run.workload.apps[at].name);
      text("queue", app.queue.empty() ? run.workload.apps[at].queue : app.queue);
      text("state", state_of(app));
      list("reasons", app.waiting, [this](const Reason& reason) {
        text("code", reason.code);
        text("message", reason.message);
        text("key", reason.key);
      });
    });
  }

  void write_change(const commands::Comparison& result) {
    write_tree("before", result.before, false);
    list("changes", result.changes, [this](const diff::Change& change) {
      text("kind", change.kind == diff::ChangeKind::kAmLimit ? "AM limit" : to_lower(heading_of(change)));
      text("queue", change.queue);
      text("subject", subject_of(change));
      text("before", change.before);
      text("after", change.after);
      text("relative", relative_change(change));
    });
    list("steps", result.rollout.steps, [this](const diff::Step& step) {
      text("text", step.text);
      std::vector<std::string> settings;
      for (const auto& [key, value] : step.settings) settings.push_back(fmt::format("{} = {}", key, value));
      texts("settings", settings);
    });
  }

  JsonWriter json_;
  const Style& style_;
  Excerpts excerpts_;
};

}  // namespace

std::string to_html(const commands::ReportResult& report, const Style& style, commands::Sources sources) {
  std::string data;
  PageData(data, style, std::move(sources)).write(report);
  // Without a "<", no text can end the element that holds the data.
  return replace_all(kPage, "%DATA%", replace_all(data, "<", "\\u003c"));
}

}  // namespace capsched::render
