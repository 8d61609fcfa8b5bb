// The command line: options in, one command run, an exit status out.
#include <fmt/format.h>
#include <malloc.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cerrno>
#include <cstring>
#include <functional>

#include "cli/check_command.hpp"
#include "cli/json_output.hpp"
#include "cli/log.hpp"
#include "cli/show_command.hpp"
#include "cli/simulate_command.hpp"
#include "cli/text_output.hpp"
#include "core/input_error.hpp"

namespace capsched::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "capsched " CAPSCHED_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Exit status: 0 accepted; 1 Hadoop would reject it, or --strict met a warning; 2 a wrong call or an "
        "unreadable input.");

    add_configuration(add_command(
        "check", "Will the ResourceManager start with this, and what is wrong or suspicious in it?",
        [this] { return run_check(options_); }));

    CLI::App& show = add_configuration(add_command("show", "What does each queue get, per label?",
                                                   [this] { return run_show(options_, show_); }));
    show.add_option("--queue", show_.queue, "Add the derivation of each of this queue's numbers")
        ->type_name("PATH");

    CLI::App& simulate =
        add_configuration(add_command("simulate", "Who runs where and when, and why does the rest wait?",
                                      [this] { return run_simulate(options_, simulate_); }));
    simulate.add_option("--workload", simulate_.workload, "The applications and node events, as JSON")
        ->type_name("FILE")
        ->required();
    simulate.add_option("--until", simulate_.until, "Stop at this virtual time, such as 100s or 2h")
        ->type_name("TIME");
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
      if (command_) return command_();
      std::fputs(app_.help().c_str(), stderr);
      return kExitBadCall;
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::Error& error) {
      return fail(
          InputError(code::kBadInput, {}, error.what(), "see capsched --help, or capsched COMMAND --help"));
    } catch (const InputError& error) {
      return fail(error);
    } catch (const std::bad_alloc&) {
      return fail(InputError(code::kLimitExceeded, {}, "out of memory"));
    }
  }

 private:
  CLI::App& add_command(const char* name, const char* question, const std::function<int()>& run) {
    CLI::App& command = *app_.add_subcommand(name, question);
    command.callback([this, run] { command_ = run; });
    command.add_option("--cluster", options_.cluster_file, "The nodes and labels, as JSON")
        ->type_name("FILE");
    add_repeated(command, "--nodes", options_.nodes,
                 "Nodes without a file: 40x256Gi/64, or gpu=8x512Gi/96 for a label", "SPEC");
    add_repeated(command, "--without", options_.without,
                 "Take away a node, or a domain such as /spine1/rack3", "NODE");
    add_choice(command, "--hadoop", {"3.5", "3.4", "3.3"}, "The Hadoop release; 3.5 unless given",
               [this](const std::string& release) {
                 for (const HadoopVersion version : kHadoopVersions) {
                   if (name_of(version) == release) options_.hadoop = version;
                 }
               });
    add_choice(command, "--format", {"text", "json"}, "The form of the result",
               [this](const std::string& format) { options_.json = format == "json"; });
    command.add_flag(
        "--class-path", options_.class_path,
        "The ResourceManager has capacity-scheduler.xml on its class path; see MODE_OFF_CLASS_PATH");
    command.add_flag("--strict", options_.strict, "Exit with 1 on a warning too");
    command.add_flag("--notes", options_.notes, "Show notes in text output");
    command.add_flag_callback("-v,--verbose", start_log, "Log each step to standard error");
    return command;
  }

  CLI::App& add_configuration(CLI::App& command) {
    command
        .add_option("CONF", options_.conf,
                    "A Hadoop configuration folder, one file, or - ; $HADOOP_CONF_DIR unless given")
        ->type_name("");
    return command;
  }

  static void add_repeated(CLI::App& command, const char* name, std::vector<std::string>& values,
                           const char* help, const char* type) {
    command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  }

  static void add_choice(CLI::App& command, const char* name, const std::vector<std::string>& choices,
                         const char* help, const std::function<void(const std::string&)>& take) {
    command.add_option_function<std::string>(name, take, help)
        ->type_name(fmt::format("{}", fmt::join(choices, "|")))
        ->check(CLI::IsMember(choices).description(""));
  }

  /// There is no verdict, but a program that asked for JSON still gets the cause as JSON.
  [[nodiscard]] int fail(const InputError& error) const {
    print_diagnostic(error.diagnostic(), stderr);
    if (options_.json) {
      JsonWriter json(stdout);
      write_diagnostics(json.begin_object().field("hadoop", name_of(options_.version())),
                        {error.diagnostic()});
      json.end_object();
    }
    return kExitBadCall;
  }

  CLI::App app_{"capsched: Hadoop's verdict and numbers for a Capacity Scheduler configuration, offline.",
                "capsched"};
  std::function<int()> command_;
  Options options_;
  ShowOptions show_;
  SimulateOptions simulate_;
};

int run_program(int argc, char** argv) {
  const int status = CommandLine().run(argc, argv);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
  print_line(std::string("capsched: error: cannot write the result: ") + std::strerror(errno), stderr);
  return kExitBadCall;
}

}  // namespace
}  // namespace capsched::cli

int main(int argc, char** argv) {
  try {
    // Reusing freed memory is cheaper than asking the kernel for new pages.
    constexpr int kKeptBytes = 8 << 20;
    mallopt(M_MMAP_THRESHOLD, kKeptBytes);
    mallopt(M_TRIM_THRESHOLD, 2 * kKeptBytes);
    const int status = capsched::cli::run_program(argc, argv);
#ifndef __SANITIZE_ADDRESS__
    std::_Exit(status);  // all is flushed; freeing a large tree would add a tenth to the run
#endif
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "capsched: internal error: %s\n", error.what());
    return capsched::cli::kExitBadCall;
  }
}
