import os
import time

from mk_tourney.bots import Bot


class HalfReply(Bot):
    """Promises 100 bytes and sends one."""

    def decide(self, state):
        os.write(4, (100).to_bytes(4, "little") + b"=")
        time.sleep(3600)
