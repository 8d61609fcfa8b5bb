package capsched.yarn.rig;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;

/** What the plugin has logged since this was made. */
final class PluginLog extends AppenderSkeleton {
  private static final Logger LOGGER = Logger.getLogger("capsched.yarn");

  final List<String> lines = new CopyOnWriteArrayList<>();

  void open() {
    LOGGER.addAppender(this);
  }

  @Override
  public void close() {
    LOGGER.removeAppender(this);
  }

  @Override
  protected void append(LoggingEvent event) {
    lines.add(event.getRenderedMessage());
  }

  @Override
  public boolean requiresLayout() {
    return false;
  }
}
