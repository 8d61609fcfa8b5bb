package capsched.yarn.rig;

import java.util.Collections;
import java.util.List;
import org.apache.hadoop.net.CachedDNSToSwitchMapping;

/** Gives a node its rack as it registers. A name would not do: real NodeManagers are all on localhost. */
public final class Racks extends CachedDNSToSwitchMapping {
  static final ThreadLocal<String> OF_REGISTERING_NODE = ThreadLocal.withInitial(() -> "/default-rack");

  public Racks() {
    super(null);
  }

  @Override
  public List<String> resolve(List<String> hosts) {
    return Collections.nCopies(hosts.size(), OF_REGISTERING_NODE.get());
  }
}
