package codelet.bench;

final class Springs implements Benchmark {
    static final class Mass {
        double x, y, vx, vy;
    }

    private static void step(Mass[] ring, double dt) {
        for (int i = 0; i < ring.length; i++) {
            Mass a = ring[i], b = ring[(i + 1) % ring.length];
            double dx = b.x - a.x, dy = b.y - a.y;
            double pull = (1 - 1 / Math.sqrt(dx * dx + dy * dy)) * dt;
            a.vx += dx * pull;
            a.vy += dy * pull;
            b.vx -= dx * pull;
            b.vy -= dy * pull;
        }
        for (Mass mass : ring) {
            mass.x += mass.vx * dt;
            mass.y += mass.vy * dt;
        }
    }

    public long round() {
        Mass[] ring = new Mass[50];
        for (int i = 0; i < ring.length; i++) {
            ring[i] = new Mass();
            ring[i].x = i * 1.1;
            ring[i].y = i % 7;
        }
        for (int i = 0; i < 2_500; i++) step(ring, 0.001);
        return Double.doubleToLongBits(ring[0].x);
    }
}
