#include "render/html/page.hpp"

#include <zlib.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <new>

#include "render/html/findings_data.hpp"
#include "render/html/run_data.hpp"
#include "render/html/tree_data.hpp"

namespace capsched::render {
namespace {

/// Up to this many diagnostics and changes stay as text, so that a search of the file finds them.
constexpr std::size_t kMostPlainFindings = 1000;

/// A value's JSON, deflated and in Base64. The page unpacks each part when it first shows it, so a reader of
/// one label does not wait for the others.
std::string packed(const auto& write_value) {
  std::string json;
  PageWriter writer(json);
  write_value(writer);
  uLongf size = compressBound(json.size());
  std::vector<Bytef> bytes(size);
  if (compress(bytes.data(), &size, reinterpret_cast<const Bytef*>(json.data()), json.size()) != Z_OK)
    throw std::bad_alloc();
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const Bytef*, 6, 8>>;
  return {Base64(bytes.data()), Base64(bytes.data() + size)};
}

void write_packed_parts(PageWriter& out, const commands::ReportResult& report) {
  if (report.run) out.field("simulation", packed([&](PageWriter& part) { write_simulation(part, report); }));
  if (!report.checked.accepted()) return;
  out.field("limits", packed([&](PageWriter& part) { write_limits(part, report.checked); }));
  out.key("sheets").begin_array();
  for (const std::string& label : labels_of(report))
    out.value(packed([&](PageWriter& part) { write_sheet(part, report, label, Derivations::kOfAllQueues); }));
  out.end_array();
}

}  // namespace

std::string to_html(const commands::ReportResult& report, const Style& style, commands::Sources sources) {
  std::string data;
  PageWriter out(data);
  out.begin_object();
  if (report.verdict.diagnostics.size() + (report.change ? report.change->changes.size() : 0) <=
      kMostPlainFindings) {
    write_findings(out, report, style, std::move(sources));
  } else {
    out.field("findings", packed([&](PageWriter& part) {
                part.begin_object();
                write_findings(part, report, style, std::move(sources));
                part.end_object();
              }));
  }
  if (report.checked.accepted()) write_trees(out, report);
  write_packed_parts(out, report);
  out.end_object();
  // Without a "<", no text can end the element that holds the data.
  return replace_all(kReportPage, "%DATA%", replace_all(data, "<", "\\u003c"));
}

}  // namespace capsched::render
