"""The binary's entry point. It does, only when needed, what PyInstaller's run-time hooks do on every start."""

import os
import sys

# Programs that sayso starts must load their own libraries, not the bundle's.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
os.environ.pop("LD_LIBRARY_PATH", None)
if "LD_LIBRARY_PATH_ORIG" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")

# multiprocessing starts its helpers by running this binary as if it were Python.
TRACKER = "from multiprocessing.resource_tracker import main;main("
if sys.argv[1:2] == ["--multiprocessing-fork"]:
    from multiprocessing.spawn import freeze_support

    freeze_support()
elif sys.argv[-2:-1] == ["-c"] and sys.argv[-1].startswith(TRACKER):
    from multiprocessing import resource_tracker

    resource_tracker.main(int(sys.argv[-1].removeprefix(TRACKER).removesuffix(")")))
    sys.exit()  # it has closed stdout, which the bootloader would otherwise try to flush
else:
    from sayso.__main__ import main

    main()
