package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;

/** An application's requests, in the form that a master sends them. */
final class Requests {
  private final JsonNode app;
  private final List<RMNode> nodes;
  private final String defaultLabel;

  /** The scheduler is called directly, so this fills in the label as Hadoop's AM service would. */
  Requests(JsonNode app, FiCaSchedulerApp attempt, List<RMNode> nodes) {
    this.app = app;
    this.nodes = nodes;
    this.defaultLabel =
        app.path("label").asText(Objects.toString(attempt.getCSLeafQueue().getDefaultNodeLabelExpression(), ""));
  }

  static List<String> blacklist(JsonNode app) {
    List<String> places = new ArrayList<>();
    app.path("blacklist").forEach(name -> places.add(name.asText()));
    return places;
  }

  /** Of the request at that position, from 0, in a play. */
  static int priority(JsonNode request, int position) {
    return request.path("priority").asInt(position + 1);
  }

  List<ResourceRequest> all() {
    List<ResourceRequest> asks = new ArrayList<>();
    int position = 0;
    for (JsonNode request : app.path("requests")) {
      asks.addAll(of(request, ++position, request.get("count").asInt()));
    }
    return asks;
  }

  /** Each place that the request names is asked for the whole count. */
  List<ResourceRequest> of(JsonNode request, int priority, int count) {
    List<ResourceRequest> asks = new ArrayList<>();
    places(request).forEach((place, open) -> asks.add(ResourceRequest.newInstance(Priority.newInstance(priority), place,
        Cluster.resource(request.get("resources")), count, open, request.path("label").asText(defaultLabel))));
    return asks;
  }

  /** Whether a container may go to each place. Those that are only implied are open if locality may relax. */
  private Map<String, Boolean> places(JsonNode request) {
    boolean relax = request.path("relax_locality").asBoolean(true);
    Map<String, Boolean> places = new LinkedHashMap<>(Map.of(ResourceRequest.ANY, relax));
    for (JsonNode name : request.path("prefer")) {
      places.put(name.asText(), true);
      nodes.stream().filter(node -> node.getHostName().equals(name.asText()))
          .forEach(node -> places.putIfAbsent(node.getRackName(), relax));
    }
    return places;
  }
}
