package capsched.yarn;

/** What can be said to the engine. The order is that of engine.hpp. */
enum Message {
  JUDGE_CONFIGURATION,
  TAKE_CONFIGURATION,
  RESET,
  TREE,
  NODE,
  NODE_GONE,
  APP,
  APP_GONE,
  CONTAINERS,
  STARTED,
  ENDED,
  DECIDE,
  SETTLE,
  JUDGE_GANG,
  REVIEW,
  AUDIT_END,
  DRILL
}
