#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "core/text.hpp"

namespace capsched::cli {

void one_of(CLI::Option* option, const std::vector<std::string>& choices) {
  option->type_name(fmt::to_string(fmt::join(choices, "|")))->check(CLI::IsMember(choices).description(""));
}

CommandLine::CommandLine(Process& program) : process(program) {
  app_.set_version_flag("--version", "capsched " CAPSCHED_VERSION);
  app_.require_subcommand(0, 1);
  app_.footer(
      "Examples:\n"
      "  capsched check /etc/hadoop/conf\n"
      "  capsched diff http://rm:8088 ./conf\n"
      "  capsched set --help\n\n"
      "Exit status: 0 accepted; 1 Hadoop would reject it, a policy is violated, or --strict met a warning; 2 "
      "a wrong call or an "
      "unreadable input.");
}

CLI::App& CommandLine::add_command(const About& about, const std::function<int()>& action) {
  std::string examples = "Examples:";
  for (const char* example : about.examples)
    examples += fmt::format("\n  capsched {} {}", about.name, example);
  const auto choose = [this, action](std::size_t /*arguments*/) { chosen_ = action; };
  const std::vector<std::string_view> words = split(about.name, ' ');
  CLI::App& parent = words.size() > 1 ? *app_.get_subcommand(std::string(words.front())) : app_;
  return *parent.add_subcommand(std::string(words.back()), about.question)
              ->footer(examples)
              ->preparse_callback(choose);
}

void CommandLine::add_group(const char* name, const char* question) {
  app_.add_subcommand(name, question)
      ->require_subcommand(1)
      ->footer(fmt::format("Examples:\n  capsched {} SUBCOMMAND --help", name));
}

void CommandLine::add_input_options(CLI::App& command, commands::Options& options) {
  options.usual_hadoop = environment_variable("CAPSCHED_HADOOP");
  option(command, "--base", "CONF", options.base,
         "What partial settings, such as EMR's or pasted properties, are laid over");
  option(command, "--cluster", "FILE", options.cluster_file,
         "The nodes: a cluster file, a saved /ws/v1/cluster/nodes, or a URL");
  option(command, "--labels", "FILE", options.labels_file,
         "A saved /ws/v1/cluster/get-node-labels, for which labels are exclusive");
  option(command, "--nodes", "SPEC", options.nodes,
         "Nodes without a file: 40x256Gi/64, or gpu=8x512Gi/96 for a label");
  option(command, "--without", "NODE", options.without,
         "Take away a node, or a domain such as /spine1/rack3");
  option(
      command, "--hadoop", "3.5|3.4|3.3|3.2|3.1", options.hadoop,
      "The release, or a full version; that of the URL, $CAPSCHED_HADOOP or the policy, or 3.5, unless given")
      ->each([this](const std::string& version) { hadoop_ = nearest_release(version).value_or(hadoop_); });
  option(command, "--env", "NAME=VALUE", options.environment,
         "A variable of the ResourceManager's environment, for ${env.NAME}");
  command.add_flag(
      "--class-path", options.class_path,
      "The file is on the ResourceManager's class path, despite a mutable store or another provider");
  option(command, "--cacert", "FILE", options.ca_file, "The certificate authority of an https URL, in PEM");
  option(command, "--timeout", "TIME", options.timeout,
         "How long to wait for each reply of a URL; 30s unless given");
}

void CommandLine::add_common_options(CLI::App& command, const About& about, commands::Options& options) {
  command.option_defaults()->group("Common options");
  if (about.reads_a_configuration) add_input_options(command, options);
  one_of(command.add_option("--format", process.format, "The form of the result"), about.formats);
  command.add_flag("--strict", options.strict, "Exit with 1 on a warning too");
  option(command, "--ignore", "CODE[:QUEUE]", options.ignore,
         "Silence a warning or note, everywhere or in one queue and below it");
  command.add_flag("--notes", process.style.notes, "Show notes in text output");
  command.add_flag("-v,--verbose", process.verbose, "Log each step to standard error");
  command.option_defaults()->group("Options");
}

int CommandLine::run(int argc, char** argv) {
  try {
    app_.parse(argc, argv);
    if (chosen_) return chosen_();
    std::fputs(app_.help().c_str(), stderr);
    return kExitBadCall;
  } catch (const CLI::Success& request) {
    return app_.exit(request);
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
  process.print(stderr, error);
  if (process.format == "json") process.write(render::error_json(error, hadoop_, process.style));
  return kExitBadCall;
}

}  // namespace capsched::cli
