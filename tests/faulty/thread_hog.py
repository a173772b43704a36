import threading

from mk_tourney.bots import Bot


class ThreadHog(Bot):
    """Starts threads that wait."""

    def decide(self, state):
        threading.stack_size(1 << 16)
        for _ in range(100):
            threading.Thread(target=threading.Event().wait, daemon=True).start()
        threading.Event().wait()
