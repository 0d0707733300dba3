import jakarta.servlet.http.*;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Tomcat on loopback, with a virtual thread for each request. It prints its port, and for each byte of input collects and prints its heap. */
@SuppressWarnings("deprecation")
public class Server {
    /** A request waits as long as it asks to, so that every connection has a parked thread. */
    public static class Slow extends HttpServlet {
        private long served;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            try {
                Thread.sleep(Long.parseLong(request.getParameter("wait")));
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
            synchronized (this) {
                served++;
            }
            response.getWriter().print(Thread.currentThread().isVirtual() ? request.getParameter("echo") : "not virtual");
        }
    }

    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(args[0]);
        Connector connector = tomcat.getConnector();
        connector.setPort(0);
        for (String setting : "address=127.0.0.1 useVirtualThreads=true maxConnections=-1 acceptCount=4096 maxKeepAliveRequests=-1".split(" "))
            connector.setProperty(setting.split("=")[0], setting.split("=")[1]);
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "slow", new Slow());
        context.addServletMappingDecoded("/", "slow");
        tomcat.start();
        System.out.println(connector.getLocalPort());
        while (System.in.read() >= 0) {
            System.gc();
            System.out.println(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
        }
        System.exit(0);
    }
}
