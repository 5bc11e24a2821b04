from narrator.daemon.start import run
from narrator.launch import LOCK_FD

run(LOCK_FD, in_terminal=False)
