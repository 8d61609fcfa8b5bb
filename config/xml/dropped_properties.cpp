#include "config/xml/dropped_properties.hpp"

#include <fmt/core.h>

#include <map>

#include "config/codes.hpp"
#include "config/key_reader.hpp"
#include "config/typing_slips.hpp"
#include "config/used_keys.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

using tinyxml2::XMLElement;

const XMLElement* misspelt_child(const XMLElement& parent, std::string_view meant) {
  const XMLElement* child = parent.FirstChildElement();
  while (child != nullptr && !is_tag_for(child->Name(), meant)) child = child->NextSiblingElement();
  return child;
}

/// "" if there is none.
std::string_view key_in(const XMLElement& element) {
  const XMLElement* name =
      element.Name() == std::string_view("name") ? &element : element.FirstChildElement("name");
  const char* text = name != nullptr ? name->GetText() : element.Attribute("name");
  return text != nullptr ? trim(text) : "";
}

/// The same, or else the text of a misspelt <name>.
std::string_view key_meant(const XMLElement& element) {
  const XMLElement* misspelt = key_in(element).empty() ? misspelt_child(element, "name") : nullptr;
  return misspelt != nullptr && misspelt->GetText() != nullptr ? trim(misspelt->GetText()) : key_in(element);
}

bool is_inside_include(const tinyxml2::XMLNode& node) {
  const XMLElement* parent = node.Parent()->ToElement();
  return parent != nullptr && (parent->Name() == std::string_view("include") || is_inside_include(*parent));
}

class DropFinder {
 public:
  explicit DropFinder(const std::string& file) : file_(file) {}

  void visit(const XMLElement& element) {
    const std::string_view tag = element.Name();
    if (tag == "property") return check_property(element);
    if (tag == "name" && !key_in(element).empty()) {
      return add(element, element, "it is not inside a <property>",
                 "put <property> and </property> around its name and value");
    }
    if (stands_for_property(element)) return add_misspelt(element, element, "property");
    if (tag == "fallback" && !is_inside_include(element)) {
      add(element, element, "it comes after this <fallback>, which is not inside an <include>",
          "move the fallback inside its include");
    }
    for (const XMLElement* child = element.FirstChildElement(); child != nullptr;
         child = child->NextSiblingElement())
      visit(*child);
  }

  Diagnostics finish() {
    for (const auto& [cause, seen] : causes_) {
      if (seen.count > 1) found_[seen.index].message += fmt::format(" ({} more like it)", seen.count - 1);
    }
    return std::move(found_);
  }

 private:
  static bool stands_for_property(const XMLElement& element) {
    if (element.FirstChildElement("property") != nullptr || element.Parent()->ToElement() == nullptr)
      return false;
    return !key_in(element).empty() || misspelt_child(element, "name") != nullptr;
  }

  void check_property(const XMLElement& property) {
    int names = 0;
    int values = 0;
    for (const XMLElement* child = property.FirstChildElement(); child != nullptr;
         child = child->NextSiblingElement()) {
      const std::string_view tag = child->Name();
      names += static_cast<int>(tag == "name");
      values += static_cast<int>(tag == "value");
      if (tag != "property") continue;
      if (!key_in(property).empty())
        add(property, property, "another <property> starts inside it",
            "close it with </property> before the next");
      for (; child != nullptr; child = child->NextSiblingElement("property")) check_property(*child);
      return;
    }
    if (names > 1) {
      add(property, property, "its <property> holds another <name>, and only the last counts",
          "give each name and value a <property> of their own");
    } else if (values > 1) {
      add(property, property, "its <property> holds another <value>, and only the last counts",
          "keep one <value>; a list is written with commas", "the first value of ");
    } else if (names == 0 || values == 0 || property.FirstChildElement("name")->NoChildren()) {
      check_incomplete(property, values > 0 || property.Attribute("value") != nullptr);
    }
  }

  void check_incomplete(const XMLElement& property, bool has_value) {
    const std::string_view key = key_in(property);
    if (!key.empty() && has_value) return;
    const std::string_view lacking = key.empty() ? "name" : "value";
    const XMLElement* misspelt = misspelt_child(property, lacking);
    if (misspelt != nullptr && misspelt->Name() != lacking) return add_misspelt(property, *misspelt, lacking);
    // Site files often list keys that they leave unset, and a final key needs no value.
    const bool matters =
        key.empty() ? has_value
                    : key.starts_with(kSchedulerPrefix) && property.FirstChildElement("final") == nullptr;
    if (matters) {
      add(property, property, fmt::format("it has no {}", lacking),
          fmt::format("add <{0}>...</{0}>, or remove the property", lacking));
    }
  }

  void add_misspelt(const XMLElement& property, const XMLElement& misspelt, std::string_view meant) {
    add(property, misspelt, fmt::format("it knows no tag <{}>", misspelt.Name()),
        fmt::format("write <{0}> and </{0}>", meant));
  }

  void add(const XMLElement& property, const XMLElement& place, const std::string& cause, std::string fix,
           std::string_view part = "") {
    const std::string_view key = key_meant(property);
    // Warnings about other programs' keys are dropped later, so none of them may stand for one of ours.
    const bool is_ours = key.empty() || concerns_scheduling(key);
    if (is_ours && ++causes_.try_emplace(cause, Seen{found_.size()}).first->second.count > 1) return;
    const std::string subject = key.empty() ? "a property" : quote(short_key(key));
    found_.push_back({Severity::kWarning,
                      std::string(code::kPropertyDropped),
                      fmt::format("Hadoop ignores {}{}: {}", part, subject, cause),
                      std::move(fix),
                      {file_, XmlDocument::line_of(place), std::string(key)}});
  }

  struct Seen {
    std::size_t index;  ///< in found_
    int count = 0;
  };

  const std::string& file_;
  std::map<std::string, Seen> causes_;
  Diagnostics found_;
};

}  // namespace

Diagnostics find_dropped_properties(const XmlDocument& document, const std::string& file) {
  DropFinder finder(file);
  finder.visit(*document.model.RootElement());
  return finder.finish();
}

}  // namespace capsched
