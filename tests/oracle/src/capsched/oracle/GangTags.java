package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The application tags that declare a workload's gang to the plugin. Stock Hadoop ignores them. */
final class GangTags {
  private GangTags() {}

  /** Empty for an application without a gang. */
  static Set<String> of(JsonNode app) {
    Map<String, String> terms = new TreeMap<>();
    JsonNode requests = app.path("requests");
    for (int position = 0; position < requests.size(); position++) {
      JsonNode request = requests.get(position);
      if (!request.has("gang")) {
        continue;
      }
      JsonNode gang = request.get("gang");
      if (!terms.isEmpty() || gang.has("subgroup")) {
        throw new Cluster.Unsupported("subgroups, or two gangs in one application");
      }
      terms.put("min", gang.path("min").asText(request.path("count").asText("1")));
      terms.put("priority", String.valueOf(Requests.priority(request, position)));
      terms.put("size", size(request));
      copy(request, "label", terms);
      copy(gang, "mode", terms);
      copy(gang, "tier", terms);
    }
    return terms.entrySet().stream().map(term -> "capsched.gang." + term).collect(Collectors.toSet());
  }

  private static String size(JsonNode request) {
    return Arrays.stream(Cluster.resource(request.get("resources")).getResources())
        .filter(amount -> amount.getValue() > 0).map(amount -> amount.getName() + ":" + amount.getValue())
        .collect(Collectors.joining("/"));
  }

  private static void copy(JsonNode from, String name, Map<String, String> terms) {
    if (from.has(name)) {
      terms.put(name, from.get(name).asText());
    }
  }
}
