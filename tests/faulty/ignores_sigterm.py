import signal

from mk_tourney.bots import Bot


class IgnoresSigterm(Bot):
    """Will not be asked to stop."""

    def decide(self, state):
        for number in signal.SIGTERM, signal.SIGINT, signal.SIGUSR2, signal.SIGALRM:
            signal.signal(number, signal.SIG_IGN)
        while True:
            pass
