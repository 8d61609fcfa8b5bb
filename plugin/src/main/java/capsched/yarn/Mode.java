package capsched.yarn;

import java.util.Locale;

/** Who decides. */
enum Mode {
  ACTIVE,
  SHADOW,
  OFF,
  /** As OFF, but not by the admin's choice. */
  FALLBACK;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
