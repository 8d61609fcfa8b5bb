#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace capsched::cli {

Command& Command::option(const char* name, const char* type, std::string& value, const char* help) {
  app_->add_option(name, value, help)->type_name(type);
  return *this;
}

Command& Command::required(const char* name, const char* type, std::string& value, const char* help) {
  app_->add_option(name, value, help)->type_name(type)->required();
  return *this;
}

Command& Command::repeated(const char* name, const char* type, std::vector<std::string>& values,
                           const char* help) {
  app_->add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  return *this;
}

Command& Command::rest(const char* name, std::vector<std::string>& values, const char* help) {
  app_->add_option(name, values, help)->type_name("");
  return *this;
}

Command& Command::group(const char* heading) {
  app_->option_defaults()->group(heading);
  return *this;
}

Command& Command::flag(const char* name, bool& value, const char* help) {
  app_->add_flag(name, value, help);
  return *this;
}

Command& Command::choice(const char* name, const std::vector<std::string>& choices, const char* help,
                         const std::function<void(const std::string&)>& take) {
  app_->add_option_function<std::string>(name, take, help)
      ->type_name(fmt::format("{}", fmt::join(choices, "|")))
      ->check(CLI::IsMember(choices).description(""));
  return *this;
}

CommandLine::CommandLine(Process& process)
    : process_(process),
      app_(std::make_unique<CLI::App>(
          "capsched: Hadoop's verdict and numbers for a Capacity Scheduler configuration.", "capsched")) {
  app_->set_version_flag("--version", "capsched " CAPSCHED_VERSION);
  app_->require_subcommand(0, 1);
  app_->footer(
      "Examples:\n"
      "  capsched check /etc/hadoop/conf\n"
      "  capsched diff http://rm:8088 ./conf\n"
      "  capsched set --help\n\n"
      "Exit status: 0 accepted; 1 Hadoop would reject it, or --strict met a warning; 2 a wrong call or an "
      "unreadable input.");
}

CommandLine::~CommandLine() = default;

Command CommandLine::add(const About& about, commands::Options& options, const Run& run) {
  const auto with_default = [&options, run] {
    default_to_hadoop_conf_dir(options);
    return run();
  };
  return add_without_configuration(about, options, with_default)
      .option("CONF", "", options.conf,
              "A configuration folder, one file in any form, - or a ResourceManager's URL; $HADOOP_CONF_DIR "
              "unless given");
}

Command CommandLine::add_without_configuration(const About& about, commands::Options& options,
                                               const Run& run) {
  const auto take_release = [this, &options](const std::string& release) {
    for (const HadoopVersion version : kHadoopVersions) {
      if (name_of(version) == release) options.hadoop = hadoop_ = version;
    }
  };
  return add_bare(about, run)
      .group("Common options")
      .option("--base", "CONF", options.base,
              "What partial settings, such as EMR's or pasted properties, are laid over")
      .option("--cluster", "FILE", options.cluster_file,
              "The nodes: a cluster file, a saved /ws/v1/cluster/nodes, or a URL")
      .option("--labels", "FILE", options.labels_file,
              "A saved /ws/v1/cluster/get-node-labels, for which labels are exclusive")
      .repeated("--nodes", "SPEC", options.nodes,
                "Nodes without a file: 40x256Gi/64, or gpu=8x512Gi/96 for a label")
      .repeated("--without", "NODE", options.without, "Take away a node, or a domain such as /spine1/rack3")
      .choice("--hadoop", {"3.5", "3.4", "3.3"}, "The Hadoop release; 3.5, or that of the URL, unless given",
              take_release)
      .repeated("--env", "NAME=VALUE", options.environment,
                "A variable of the ResourceManager's environment, for ${env.NAME}")
      .flag("--class-path", options.class_path,
            "The file is on the ResourceManager's class path, despite a mutable store or another provider")
      .option("--cacert", "FILE", options.ca_file, "The certificate authority of an https URL, in PEM")
      .option("--timeout", "TIME", options.timeout,
              "How long to wait for each reply of a URL; 30s unless given")
      .choice("--format", about.formats, "The form of the result",
              [this](const std::string& format) { process_.format = format; })
      .flag("--strict", options.strict, "Exit with 1 on a warning too")
      .repeated("--ignore", "CODE[:QUEUE]", options.ignore,
                "Silence a warning or note, everywhere or in one queue and below it")
      .flag("--notes", process_.style.notes, "Show notes in text output")
      .flag("-v,--verbose", process_.verbose, "Log each step to standard error")
      .group("Options");
}

Command CommandLine::add_bare(const About& about, const Run& run) {
  std::string examples = "Examples:";
  for (const char* example : about.examples)
    examples += fmt::format("\n  capsched {} {}", about.name, example);
  return Command(*app_->add_subcommand(about.name, about.question)->footer(examples)->callback([this, run] {
    chosen_ = run;
  }));
}

int CommandLine::run(int argc, char** argv) {
  try {
    app_->parse(argc, argv);
    if (chosen_) return chosen_();
    std::fputs(app_->help().c_str(), stderr);
    return kExitBadCall;
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::Error& error) {
    return fail({Severity::kError, std::string(code::kBadInput), error.what(),
                 "see capsched --help, or capsched COMMAND --help"});
  } catch (const InputError& error) {
    return fail(error.diagnostic());
  } catch (const std::bad_alloc&) {
    return fail({Severity::kError, std::string(code::kLimitExceeded), "out of memory"});
  }
}

int CommandLine::fail(const Diagnostic& error) const {
  process_.print(stderr, error);
  if (process_.format == "json") process_.write(render::error_json(error, hadoop_, process_.style));
  return kExitBadCall;
}

void default_to_hadoop_conf_dir(commands::Options& options) {
  if (options.conf.empty()) options.conf = environment_variable("HADOOP_CONF_DIR");
}

}  // namespace capsched::cli
