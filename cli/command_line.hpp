// The parser of the command line, with the options that all commands share.
#pragma once

#include <CLI/App.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/process.hpp"

namespace capsched::cli {

struct About {
  const char* name;
  const char* question;
  std::vector<const char*> examples;  ///< what follows "capsched NAME"
  std::vector<std::string> formats = {"text", "json"};
  bool reads_a_configuration = true;
};

class CommandLine {
 public:
  explicit CommandLine(Process& program);

  /// Returns the command, and the request for its own options to fill in. If it is the one chosen,
  /// `action(request, process)` shows its result and returns the exit status.
  template <class Request, class Action>
  std::pair<CLI::App&, Request&> add(const About& about, const Action& action) {
    const auto request = std::make_shared<Request>();
    CLI::App& command = add_command(about, [this, action, request] { return action(*request, process); });
    if constexpr (requires(Request one) { one.options; })
      add_common_options(command, about, request->options);
    return {command, *request};
  }

  /// A command that only has others under it. Their names start with its own and a space.
  void add_group(const char* name, const char* question);

  /// Runs the chosen command, reports an InputError, and returns the exit status.
  [[nodiscard]] int run(int argc, char** argv);

  Process& process;

 private:
  CLI::App& add_command(const About& about, const std::function<int()>& action);
  void add_input_options(CLI::App& command, commands::Options& options);
  void add_common_options(CLI::App& command, const About& about, commands::Options& options);
  [[nodiscard]] int fail(const Diagnostic& error) const;

  CLI::App app_{"capsched: Hadoop's verdict and numbers for a Capacity Scheduler configuration.", "capsched"};
  std::function<int()> chosen_;
  HadoopVersion hadoop_ = nearest_release(environment_variable("CAPSCHED_HADOOP")).value_or(kNewestHadoop);
};

/// Adds every command. It is in commands.cpp.
void define_commands(CommandLine& line);

void one_of(CLI::Option* option, const std::vector<std::string>& choices);

/// A name without dashes is a positional argument. A vector takes one value each time that it is given.
template <class Value>
CLI::Option* option(CLI::App& command, const char* name, const char* type, Value& value, const char* help) {
  return command.add_option(name, value, help)->type_name(type)->allow_extra_args(false);
}

/// For a command whose result is only shown, as text or as JSON.
auto reporting(auto run) {
  return
      [run](const auto& request, Process& process) { return process.report(run(request, process.session)); };
}

inline void take_policy(CLI::App& command, commands::Options& options) {
  option(command, "--policy", "FILE", options.policy_file, "Rules and goals that must hold, in YAML or JSON");
}

}  // namespace capsched::cli
