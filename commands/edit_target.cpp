#include "commands/edit_target.hpp"

#include <fmt/core.h>

#include "config/formats/templates.hpp"
#include "config/formats/text_file.hpp"
#include "config/xml/folder.hpp"

namespace capsched::commands {

SharedConfiguration EditTarget::with(std::string_view content) const {
  return folder.empty() ? parse_configuration(content, file, environment)
                        : parse_in_folder(content, folder, environment);
}

EditTarget read_edit_target(const Inputs& inputs, std::string_view command) {
  inputs.require_conf();
  const std::string& conf = inputs.options.conf;
  const Environment environment = inputs.read_environment();
  if (rest::is_url(conf)) {
    refuse_request(fmt::format("{} edits a file, and capsched never writes to a ResourceManager", command),
                   "run capsched export URL -o FILE, edit that, then capsched diff URL FILE");
  }
  if (conf == "-")
    refuse_request(fmt::format("{} edits a file, not standard input", command),
                   "name capacity-scheduler.xml or its folder");
  const bool is_folder = environment.files->is_folder(conf);
  const std::string file = is_folder ? scheduler_file_in(conf) : conf;
  std::string bytes = environment.files->read(file);
  const std::string text = formats::decode_text(bytes);
  formats::refuse_template(text, file);
  if (!environment.files->is_regular(file) || formats::first_element(text).empty() ||
      inputs.session.is_live(conf)) {
    refuse_request(fmt::format("{} edits an XML file, and this is not one", command),
                   "convert it first: capsched export FILE -o capacity-scheduler.xml", {file});
  }
  return {is_folder ? conf : "", file, std::move(bytes), environment};
}

}  // namespace capsched::commands
