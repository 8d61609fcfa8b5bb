#include "cli/output.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "config/formats/text_file.hpp"
#include "config/keys.hpp"
#include "config/used_keys.hpp"
#include "config/xml/folder.hpp"

namespace capsched::cli {
namespace {

using FileId = std::pair<dev_t, ino_t>;

/// The same under each of a file's names. "-" is the descriptor `standard`.
std::optional<FileId> regular_file_at(const std::string& path, int standard) {
  struct stat file {};
  const int failure = path == "-" ? fstat(standard, &file) : stat(path.c_str(), &file);
  if (failure != 0 || !S_ISREG(file.st_mode)) return std::nullopt;
  return FileId(file.st_dev, file.st_ino);
}

[[noreturn]] void refuse_to_replace(const std::string& path, std::string_view what) {
  commands::refuse_request(fmt::format("this is {}, so nothing was written to it", what), "name another file",
                           {path == "-" ? "(standard output)" : path});
}

/// An earlier output can be of any size, so only its start is read.
bool is_hadoop_xml(const std::string& path) {
  std::string start(std::size_t{256} * 1024, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(static_cast<std::size_t>(file.read(start.data(), std::ssize(start)).gcount()));
  const std::string text = formats::decode_text(start);
  const std::string_view root = formats::first_element(text);
  return root == "configuration" || root == "property" || root == "allocations";
}

bool holds_only_scheduler_settings(const std::string& path) {
  const auto files = load_configuration(path);
  const auto variables = used_variables(*files);
  const auto& properties = files->properties.history();
  const auto is_of_queues = [](const Property& one) { return one.key.starts_with(kSchedulerPrefix); };
  const auto belongs = [&](const Property& one) {
    return concerns_scheduling(one.key) || variables.contains(one.key);
  };
  return !has_errors(files->diagnostics) && std::ranges::any_of(properties, is_of_queues) &&
         std::ranges::all_of(properties, belongs);
}

/// A site file is known by its name or, under any other, by what it holds.
void refuse_hadoops_file(const std::string& path, Output::Kind kind) {
  std::error_code ignored;
  bool has_schedulers_name = false;
  for (const std::filesystem::path& way :
       {std::filesystem::path(path), std::filesystem::canonical(path, ignored)}) {
    const std::string name = way.filename();
    if (name.ends_with("-site.xml") || name == "resource-types.xml") refuse_to_replace(path, "a site file");
    has_schedulers_name = name == "capacity-scheduler.xml";
  }
  if (!std::filesystem::is_regular_file(path, ignored)) return;
  if (!has_schedulers_name && !is_hadoop_xml(path)) return;
  if (kind == Output::Kind::kOther) refuse_to_replace(path, "one of Hadoop's configuration files");
  if (!has_schedulers_name && !holds_only_scheduler_settings(path))
    refuse_to_replace(path, "a configuration file of Hadoop's that is not the scheduler's alone");
}

}  // namespace

Output::Output(std::string path, Kind kind, const commands::Options& options,
               const commands::Session& session)
    : path_(std::move(path)), ca_file_(options.ca_file), session_(session) {
  if (!descriptor_named(path_)) refuse_hadoops_file(path_, kind);
}

bool Output::is_standard_output() const { return descriptor_named(path_) == STDOUT_FILENO; }

void Output::commit() {
  refuse_input();  // the command may have read more since the first write
  opened().commit();
}

void Output::refuse_input() const {
  const std::optional<FileId> file = regular_file_at(path_, STDOUT_FILENO);
  const auto is_this = [&file](const auto& source) {
    return regular_file_at(source.first, STDIN_FILENO) == file;
  };
  commands::Sources inputs = session_.sources();
  inputs.try_emplace(ca_file_);  // libcurl reads this one
  if (file && std::ranges::any_of(inputs, is_this)) refuse_to_replace(path_, "one of this command's inputs");
}

OutputFile& Output::opened() {
  if (file_) return *file_;
  refuse_input();
  return file_.emplace(path_);
}

bool is_same_place(const std::string& one, const std::string& other) {
  if (descriptor_named(one) || descriptor_named(other))
    return descriptor_named(one) == descriptor_named(other);
  std::error_code ignored;
  const auto place = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  return place(one) == place(other);
}

}  // namespace capsched::cli
