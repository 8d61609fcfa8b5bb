// A value, or the reason why there is none.
#pragma once

#include <optional>
#include <utility>
#include <variant>

#include "capsched/diagnostic.hpp"

namespace capsched {

template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}
  Result(Diagnostic error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  /// These throw std::bad_variant_access when the result is of the other kind.
  T& operator*() { return std::get<0>(state_); }
  const T& operator*() const { return std::get<0>(state_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  [[nodiscard]] const Diagnostic& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Diagnostic> state_;
};

/// The outcome of a call that returns nothing.
template <>
class [[nodiscard]] Result<void> {
 public:
  /// Not defaulted: `return {}` would then fill the room for an error with zeros.
  Result() noexcept : error_(std::nullopt) {}
  Result(Diagnostic error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }
  [[nodiscard]] const Diagnostic& error() const { return error_.value(); }

 private:
  std::optional<Diagnostic> error_;
};

}  // namespace capsched
