package capsched.bench;

import java.util.List;
import org.apache.hadoop.net.DNSToSwitchMapping;

/** Reads a node's rack off its address. */
public final class Racks implements DNSToSwitchMapping {
  @Override
  public List<String> resolve(List<String> hosts) {
    return hosts.stream().map(host -> host.split("\\."))
        .map(part -> "/spine" + part[1] + "/rack" + part[2]).toList();
  }

  @Override
  public void reloadCachedMappings() {}

  @Override
  public void reloadCachedMappings(List<String> hosts) {}
}
