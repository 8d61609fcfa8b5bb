// One application: turns what Hadoop says of it into the allocator's terms, and says why it waits.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "capsched/allocator.hpp"
#include "plugin/native/gang.hpp"
#include "plugin/native/queues.hpp"

namespace capsched::yarn {

class Application {
 public:
  using NameOf = std::function<std::string(AppId)>;

  Application(AppId id, std::string name, Allocator& allocator, Queues& queues)
      : id_(id), name_(std::move(name)), allocator_(allocator), queues_(queues) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  void follow(LiveApp live, Millis now, Report& report);
  /// How `live` differs from what has been said and confirmed, if it does.
  [[nodiscard]] std::optional<std::string> difference_from(const LiveApp& live) const;

  [[nodiscard]] const LiveApp& live() const { return live_; }
  /// Whether `live` changes what its AM takes of a leaf's limit.
  [[nodiscard]] bool moves_am(const LiveApp& live) const;
  /// Whether its AM runs, or has been let through.
  [[nodiscard]] bool is_am_admitted() const { return am_let_through_ || !live_.awaits_am; }
  /// Keeps its AM from starting, for that reason. The empty text lets it through.
  void hold_am(std::string reason);

  /// When review_gang() has something to do.
  [[nodiscard]] std::optional<Millis> deadline() const { return gang_ ? gang_->deadline() : std::nullopt; }
  void review_gang(Millis now, Report& report);

  /// The position among LiveApp::asks of the request that a proposed container meets.
  [[nodiscard]] std::size_t take_slot(AskKey key);
  void settle_slot(AskKey key, std::size_t position, bool started);
  /// The ask that a container belongs to, when we did not place it.
  [[nodiscard]] AskKey welcome(const LiveContainer& container);
  /// A container of that ask has ended, and needs no replacement.
  void retire(AskKey key);

  /// Empty if nothing waits, or if Hadoop itself holds it back and says so.
  [[nodiscard]] std::string why_waiting(const NameOf& name_of) const;

 private:
  void start_attempt(Report& report);
  void tell_terms();
  void tell_asks(Report& report);
  [[nodiscard]] bool joins_gang(std::size_t position, Report& report);
  void tell_gang();
  [[nodiscard]] bool is_gang(AskKey key) const { return gang_ && gang_->key() == key; }
  [[nodiscard]] AskSpec plain_ask(const LiveAsk& ask) const;
  [[nodiscard]] std::string describe(const Wait& wait, const NameOf& name_of) const;

  AppId id_;
  std::string name_;
  Allocator& allocator_;
  Queues& queues_;
  LiveApp live_;  ///< its asks' counts fall as containers are confirmed
  /// By priority and request id, for the asks that the allocator has outside the gang.
  std::map<std::pair<std::int32_t, std::int64_t>, std::size_t> positions_;
  std::optional<Gang> gang_;
  std::string am_held_;  ///< why, if it is
  bool am_let_through_ = false;
  bool has_run_ = false;
  bool has_strays_ = false;  ///< whether the log has said that a request is left out of the gang
};

}  // namespace capsched::yarn
