// The file of simulate --timeline.
#pragma once

#include <string>

#include "cli/output.hpp"
#include "cli/process.hpp"
#include "render/timeline/timeline.hpp"

namespace capsched::cli {

/// JSON lines if the path ends in .jsonl, and CSV otherwise. Every call throws InputError.
class TimelineFile final : public commands::UsageObserver {
 public:
  TimelineFile(const std::string& path, const commands::Options& options, Process& process)
      : output_(path, Output::Kind::kOther, options, process.session),
        process_(process),
        is_json_(path.ends_with(".jsonl")) {}

  void begin(const ResourceTypes& types) override {
    types_ = types;
    output_.write(is_json_ ? "" : render::csv_heading(types));
  }

  void add(const sim::UsageChange& change) override {
    output_.write(is_json_ ? render::json_line(change, types_) : render::csv_line(change, types_));
  }

  /// If the timeline has taken standard output, the result goes to standard error.
  void end() override {
    output_.commit();
    if (output_.is_standard_output()) process_.out = stderr;
  }

 private:
  Output output_;
  Process& process_;
  bool is_json_;
  ResourceTypes types_;
};

}  // namespace capsched::cli
