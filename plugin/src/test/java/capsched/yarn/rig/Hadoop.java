package capsched.yarn.rig;

import org.apache.hadoop.yarn.util.YarnVersionInfo;

/** The release that the tests run on. */
public final class Hadoop {
  /** For JUnit's DisabledIf. */
  public static final String IS_33 = "capsched.yarn.rig.Hadoop#is33";

  private Hadoop() {}

  public static boolean is33() {
    return YarnVersionInfo.getVersion().startsWith("3.3.");
  }
}
