package capsched.oracle;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** The plugin's metrics since its start, as any Hadoop metrics sink gets them. */
public final class PluginMetrics {
  private PluginMetrics() {}

  /** Empty under the stock scheduler. */
  public static Optional<ObjectNode> read() {
    return Optional.ofNullable(DefaultMetricsSystem.instance().getSource("Capsched")).map(source -> {
      MetricsCollectorImpl collector = new MetricsCollectorImpl();
      source.getMetrics(collector, true);
      ObjectNode values = JsonNodeFactory.instance.objectNode();
      for (MetricsRecord record : collector.getRecords()) {
        record.metrics().forEach(metric -> values.put(metric.name(), metric.value().longValue()));
      }
      return values;
    });
  }
}
