package capsched.oracle;

import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.server.resourcemanager.AdminService;
import org.apache.hadoop.yarn.server.resourcemanager.ApplicationMasterService;
import org.apache.hadoop.yarn.server.resourcemanager.ClientRMService;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceTrackerService;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEvent;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEventType;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.ApplicationMasterLauncher;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.Recoverable;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.event.RMAppAttemptRegistrationEvent;

/** A real ResourceManager less its web app and RPC servers. A master is taken to start as soon as it is launched. */
public abstract class HeadlessRm extends ResourceManager {
  private static Object proxyCa;

  /** Queues an event for the ResourceManager's state machines. */
  public final void post(Event<?> event) {
    getRMContext().getDispatcher().getEventHandler().handle(event);
  }

  /**
   * The web proxy's RSA key takes longer to make than the rest of the start, so one is reused. Reflection:
   * before 3.3 there is no such key.
   */
  @Override
  protected void serviceStart() throws Exception {
    Object manager;
    try {
      manager = QueueReport.call(rmContext, "getProxyCAManager");
    } catch (NoSuchMethodException withoutKey) {
      super.serviceStart();
      return;
    }
    if (proxyCa != null) {
      RMStateStore.RMState state = new RMStateStore.RMState();
      Object saved = QueueReport.call(state, "getProxyCAState");
      saved.getClass().getMethod("setCaCert", X509Certificate.class)
          .invoke(saved, QueueReport.call(proxyCa, "getCaCert"));
      saved.getClass().getMethod("setCaPrivateKey", PrivateKey.class)
          .invoke(saved, ((KeyPair) QueueReport.call(proxyCa, "getCaKeyPair")).getPrivate());
      ((Recoverable) manager).recover(state);
    }
    super.serviceStart();
    proxyCa = QueueReport.call(manager, "getProxyCA");
  }

  @Override
  protected void startWepApp() {}

  @Override
  protected AdminService createAdminService() {
    return new AdminService(this) {
      @Override
      protected void startServer() {}
    };
  }

  @Override
  protected ClientRMService createClientRMService() {
    return new ClientRMService(rmContext, scheduler, rmAppManager, applicationACLsManager, queueACLsManager,
        rmContext.getRMDelegationTokenSecretManager()) {
      @Override
      protected void serviceStart() {}
    };
  }

  @Override
  protected ResourceTrackerService createResourceTrackerService() {
    return new ResourceTrackerService(rmContext, nodesListManager, nmLivelinessMonitor,
        rmContext.getContainerTokenSecretManager(), rmContext.getNMTokenSecretManager()) {
      @Override
      protected void serviceStart() {}
    };
  }

  @Override
  protected ApplicationMasterService createApplicationMasterService() {
    return new ApplicationMasterService(rmContext, scheduler) {
      @Override
      protected void serviceStart() {}
    };
  }

  @Override
  protected ApplicationMasterLauncher createAMLauncher() {
    return new ApplicationMasterLauncher(rmContext) {
      @Override
      public void handle(AMLauncherEvent event) {
        if (event.getType() == AMLauncherEventType.LAUNCH) {
          post(new RMAppAttemptEvent(event.getAppAttempt().getAppAttemptId(), RMAppAttemptEventType.LAUNCHED));
          runMaster(event.getAppAttempt());
        }
      }
    };
  }

  protected void runMaster(RMAppAttempt attempt) {
    post(new RMAppAttemptRegistrationEvent(attempt.getAppAttemptId(), "localhost", 0, ""));
  }
}
