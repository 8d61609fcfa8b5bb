package capsched.yarn;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;

/** The tags and variables by which an application speaks to capsched. */
final class Declaration {
  private final List<String> tags = new ArrayList<>();
  private final Map<String, String> variables = new HashMap<>();

  /** Empty for null. */
  Declaration(RMApp app) {
    if (app == null) {
      return;
    }
    app.getApplicationTags().stream().filter(tag -> tag.startsWith("capsched.")).sorted().forEach(tags::add);
    app.getApplicationSchedulingEnvs().forEach((name, value) -> {
      if (name.startsWith("CAPSCHED_")) {
        variables.put(name, value);
      }
    });
  }

  boolean isEmpty() {
    return tags.isEmpty() && variables.isEmpty();
  }

  void writeTo(Batch batch) {
    batch.texts(tags).number(variables.size());
    variables.forEach((name, value) -> batch.text(name).text(value));
  }
}
