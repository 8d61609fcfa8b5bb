// HTTP through the system's libcurl, which is loaded on first use.
#pragma once

#include "rest/http.hpp"

namespace capsched::rest {

/// A Connect. Throws InputError if there is no libcurl.
[[nodiscard]] std::unique_ptr<HttpClient> connect_with_curl(const HttpOptions& options,
                                                            const std::string& credentials);

}  // namespace capsched::rest
