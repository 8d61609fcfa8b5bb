// The library's diagnostics are the program's.
#include "commands/check.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <tuple>

#include "capsched/load.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/xml.hpp"

namespace capsched {
namespace {

auto fields_of(const Diagnostics& diagnostics) {
  std::vector<std::tuple<Severity, std::string, std::string, std::string, std::string, int>> fields;
  fields.reserve(diagnostics.size());
  for (const Diagnostic& d : diagnostics)
    fields.emplace_back(d.severity, d.code, d.message, d.fix, d.where.file, d.where.line);
  return fields;
}

auto of_the_program(const commands::Options& options) {
  commands::Session session({.files = local_files()});
  return fields_of(commands::run_check({options}, session).verdict.diagnostics);
}

TEST(PlanCheck, IsTheProgramsCheck) {
  const test::ScratchFolder rejected;
  rejected.write("capacity-scheduler.xml",
                 test::scheduler_xml({{"root.queues", "a"}, {"root.a.capacty", "100"}}));
  std::vector<std::string> folders{rejected.path()};
  for (const auto& entry : std::filesystem::directory_iterator(CAPSCHED_SOURCE_DIR "/conf-examples")) {
    if (entry.is_directory()) folders.push_back(entry.path());
  }
  const ClusterSpec cluster{
      .nodes = {{.name = "a", .capacity = {4096, 2}}, {.name = "b", .capacity = {4096, 2}}}};
  for (const std::string& folder : folders) {
    SCOPED_TRACE(folder);
    EXPECT_EQ(fields_of(*load_folder(folder)->check()), of_the_program({.conf = folder}));
    EXPECT_EQ(fields_of(*load_folder(folder)->check(cluster)),
              of_the_program({.conf = folder, .nodes = {"2x4Gi/2"}}));
    EXPECT_EQ(fields_of(*load_folder(folder, {.release = "3.3.6"})->check()),
              of_the_program({.conf = folder, .hadoop = "3.3"}));
  }
}

}  // namespace
}  // namespace capsched
