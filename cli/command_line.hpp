// Lets each command declare its options. CLI11 stays behind this header, because it is slow to compile.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/process.hpp"

namespace CLI {
class App;
}

namespace capsched::cli {

/// The variables that options are bound to must live until the command has run.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  /// The heading in --help of the options that follow.
  Command& group(const char* heading);
  /// A name without dashes is a positional argument.
  Command& option(const char* name, const char* type, std::string& value, const char* help);
  Command& required(const char* name, const char* type, std::string& value, const char* help);
  Command& repeated(const char* name, const char* type, std::vector<std::string>& values, const char* help);
  /// The positional arguments that are left.
  Command& rest(const char* name, std::vector<std::string>& values, const char* help);
  Command& flag(const char* name, bool& value, const char* help);
  Command& choice(const char* name, const std::vector<std::string>& choices, const char* help,
                  const std::function<void(const std::string&)>& take);

 private:
  CLI::App* app_;
};

struct About {
  const char* name;
  const char* question;
  std::vector<const char*> examples;  ///< what follows "capsched NAME"
  std::vector<std::string> formats = {"text", "json"};
};

class CommandLine {
 public:
  /// Runs a command, shows its result and returns the exit status.
  using Run = std::function<int()>;

  explicit CommandLine(Process& process);
  ~CommandLine();

  /// With the common options and the argument CONF.
  Command add(const About& about, commands::Options& options, const Run& run);
  /// With the common options only.
  Command add_without_configuration(const About& about, commands::Options& options, const Run& run);
  /// With no options.
  Command add_bare(const About& about, const Run& run);

  /// Runs the chosen command, reports an InputError, and returns the exit status.
  [[nodiscard]] int run(int argc, char** argv);

 private:
  [[nodiscard]] int fail(const Diagnostic& error) const;

  Process& process_;
  std::unique_ptr<CLI::App> app_;
  Run chosen_;
  HadoopVersion hadoop_ = commands::kDefaultHadoop;
};

/// An empty `conf` becomes $HADOOP_CONF_DIR.
void default_to_hadoop_conf_dir(commands::Options& options);

}  // namespace capsched::cli
