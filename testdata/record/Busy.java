// Spends its time in spin(), in the main thread and in another, and makes 1,000 exceptions.
public class Busy {
    static volatile long sum;

    static void spin(int rounds) {
        for (int i = 0; i < rounds; i++)
            sum += i % 7;
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread worker = new Thread(() -> spin(20_000_000));
        worker.start();
        spin(20_000_000);
        worker.join();
        for (int i = 0; i < 1000; i++)
            sum += new IllegalStateException().hashCode();
        Thread.sleep(200);
        System.out.println("priced");
    }
}
