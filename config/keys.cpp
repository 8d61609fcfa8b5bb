#include "config/keys.hpp"

#include <array>

namespace capsched {
namespace {

constexpr std::array kKeys{
#define CAPSCHED_KEY(id, scope, name, type, fallback, since, read, summary) \
  KeySpec{Key::id,  KeyScope::scope,      name,          KeyType::type,     \
          fallback, HadoopVersion::since, KeyRead::read, summary},
#include "config/keys.def"
#undef CAPSCHED_KEY
};

}  // namespace

std::span<const KeySpec> all_keys() { return kKeys; }

const KeySpec& spec_of(Key key) { return kKeys[static_cast<std::size_t>(key)]; }

}  // namespace capsched
