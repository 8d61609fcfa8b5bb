#include "workbench/page_commands.hpp"

#include "analysis/edit/xml_writer.hpp"
#include "cli/run_options.hpp"
#include "config/used_keys.hpp"
#include "workbench/file_roles.hpp"
#include "workbench/source_text.hpp"
#include "workbench/view.hpp"

namespace capsched::workbench {
namespace {

using cli::option;

struct FileRequest {
  commands::Options options;  ///< `conf` is the file
  std::string charset;
};

template <class Request>
std::pair<CLI::App&, Request&> add_page_command(cli::CommandLine& line, const char* name,
                                                std::string (*answer)(const Request&, commands::Session&)) {
  const auto made = line.add<Request>({name, ""}, [answer](const Request& request, cli::Process& process) {
    process.write(answer(request, process.session));
    return cli::kExitAccepted;
  });
  option(made.first, "FILE", "", made.second.options.conf, "")->required();
  return made;
}

std::string identify_file(const FileRequest& request, commands::Session& session) {
  return role_json(request.options.conf, *session.io().files);
}

std::string decode_file(const FileRequest& request, commands::Session& session) {
  return text_json(session.peek(request.options.conf));
}

std::string mask_file(const FileRequest& request, commands::Session& session) {
  return hidden_json(session.peek(request.options.conf));
}

std::string encode_file(const FileRequest& request, commands::Session& session) {
  return encoded(session.peek(request.options.conf), request.charset, request.options.conf);
}

/// What export leaves out for the site's files, as a yarn-site.xml. Nothing if there is none.
std::string export_site(const FileRequest& request, commands::Session& session) {
  const auto files = commands::inputs_of(request.options, session).read_configuration();
  const auto variables = used_variables(*files);
  std::vector<const Property*> used;
  for (const Property& property : files->site.history()) {
    if (files->site.find(property.key) == &property &&
        (is_used_key(property.key) || variables.contains(property.key)))
      used.push_back(&property);
  }
  return used.empty() ? "" : edit::properties_xml(used);
}

void define_view(cli::CommandLine& line) {
  auto [command, request] = add_page_command(line, "view", view_json);
  cli::take_policy(command, request.options);
  cli::take_run(command, request.options.conf, request.run, {"stock", "capsched"});
  option(command, "--before", "", request.before, "");
  option(command, "--label", "", request.label, "");
  option(command, "--queue", "", request.queue, "");
}

}  // namespace

void define_page_commands(cli::CommandLine& line) {
  define_view(line);
  add_page_command(line, "identify", identify_file);
  add_page_command(line, "decode", decode_file);
  add_page_command(line, "mask", mask_file);
  add_page_command(line, "export-site", export_site);
  auto [command, request] = add_page_command(line, "encode", encode_file);
  option(command, "CHARSET", "", request.charset, "")->required();
}

}  // namespace capsched::workbench
