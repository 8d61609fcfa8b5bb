#include "config/cdata.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/codes.hpp"
#include "config/key_reader.hpp"
#include "config/layers.hpp"
#include "core/text.hpp"

namespace capsched {

std::shared_ptr<const Configuration> as_read_by(HadoopVersion version,
                                                std::shared_ptr<const Configuration> files) {
  const auto has_cdata = [](const Property& property) { return property.outside_cdata != nullptr; };
  if (has(version, Trait::kCdata) || std::ranges::none_of(files->properties.history(), has_cdata))
    return files;
  Layers layers = layers_of(*files);
  for (PropertyFile* layer : {&layers.site, &layers.scheduler}) {
    for (PropertyEntry& entry : layer->entries) {
      const std::shared_ptr<const OutsideCdata> left = std::move(entry.outside_cdata);
      if (!left) continue;
      layers.diagnostics.push_back({Severity::kWarning,
                                    std::string(code::kPropertyDropped),
                                    fmt::format("Hadoop {} skips the text inside CDATA in {}",
                                                reference_of(version), quote(short_key(entry.key))),
                                    "write it without <![CDATA[ ]]>, and with &lt; for < and &amp; for &",
                                    {layer->files[entry.file], entry.line, entry.key}});
      entry.key = left->key;
      entry.value = left->key.empty() || left->value.empty() ? std::nullopt : std::optional(left->value);
    }
  }
  return merge(std::move(layers));
}

}  // namespace capsched
