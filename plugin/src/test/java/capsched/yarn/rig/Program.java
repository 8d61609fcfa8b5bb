package capsched.yarn.rig;

import static capsched.yarn.rig.Waiting.unchecked;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One run of the capsched program, or of another, with an environment that has no proxy in it. */
public record Program(int status, String out, String err) {
  private static final JsonMapper JSON = JsonMapper.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  public static Program capsched(Object... words) {
    return capschedWith(Map.of(), words);
  }

  public static Program capschedWith(Map<String, String> environment, Object... words) {
    return run(environment, System.getProperty("capsched.program"), words);
  }

  public static Program run(Map<String, String> environment, String program, Object... words) {
    List<String> line = new ArrayList<>(List.of(program));
    for (Object word : words) {
      line.add(word.toString());
    }
    Path folder = Sandbox.newFolder();
    ProcessBuilder builder = new ProcessBuilder(line)
        .redirectOutput(folder.resolve("out").toFile()).redirectError(folder.resolve("err").toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    return unchecked(() -> new Program(builder.start().waitFor(), Files.readString(folder.resolve("out")),
        Files.readString(folder.resolve("err"))));
  }

  public static JsonNode parse(String json) {
    return unchecked(() -> JSON.readTree(json));
  }

  public JsonNode json() {
    return parse(out);
  }

  /** Of its JSON result. */
  public List<String> codes() {
    return json().path("diagnostics").findValuesAsText("code");
  }
}
