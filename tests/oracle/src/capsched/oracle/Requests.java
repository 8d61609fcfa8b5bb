package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;

/** An application's requests, in the form that a master sends them. */
final class Requests {
  private Requests() {}

  static List<ResourceRequest> of(JsonNode app, List<RMNode> nodes) {
    List<ResourceRequest> asks = new ArrayList<>();
    int position = 0;
    for (JsonNode request : app.path("requests")) {
      Priority priority = Priority.newInstance(++position);
      places(request, nodes).forEach((place, open) -> asks.add(ResourceRequest.newInstance(priority, place,
          Cluster.resource(request.get("resources")), request.get("count").asInt(), open,
          request.path("label").asText(app.path("label").asText("")))));
    }
    return asks;
  }

  /** Whether a container may go to each place. Those that are only implied are open if locality may relax. */
  private static Map<String, Boolean> places(JsonNode request, List<RMNode> nodes) {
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
