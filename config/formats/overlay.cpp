// Lays partial settings over the file that they change.
#include <array>
#include <set>

#include "config/formats/forms.hpp"
#include "config/formats/settings.hpp"

namespace capsched::formats {
namespace {

/// The keys of Hadoop's stock file, but for the scheduler-wide ones, which only repeat the defaults.
PropertyFile stock_queues() {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kKeys{
      {{"root.queues", "default"},
       {"root.default.capacity", "100"},
       {"root.default.maximum-capacity", "100"},
       {"root.default.user-limit-factor", "1"},
       {"root.default.state", "RUNNING"},
       {"root.default.acl_submit_applications", "*"},
       {"root.default.acl_administer_queue", "*"}}};
  PropertyFile stock;
  for (const auto& [key, value] : kKeys)
    add_entry(stock, kStockQueues, {std::string(kKeyPrefix).append(key), std::string(value)});
  return stock;
}

/// An overlay replaces a key rather than repeating it, and an empty value unsets it.
void put_on_top(std::vector<PropertyFile>& layers, PropertyFile top) {
  std::set<std::string_view> named;
  for (const PropertyEntry& entry : top.entries) named.insert(entry.key);
  for (PropertyFile& layer : layers)
    std::erase_if(layer.entries,
                  [&](const PropertyEntry& entry) { return !entry.is_final && named.contains(entry.key); });
  layers.push_back(std::move(top));
}

}  // namespace

Layers lay_over(Settings settings, const Configuration* base, const std::string& file) {
  Layers layers = base != nullptr ? layers_of(*base) : Layers();
  if (base == nullptr && settings.implies_stock) layers.scheduler.push_back(stock_queues());
  layers.scheduler_file = file;
  put_on_top(layers.site, std::move(settings.site));
  put_on_top(layers.scheduler, std::move(settings.scheduler));
  layers.diagnostics.insert(layers.diagnostics.end(), settings.diagnostics.begin(),
                            settings.diagnostics.end());
  return layers;
}

}  // namespace capsched::formats
