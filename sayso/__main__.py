"""The entry point. The hook's own processes branch off here, before the command line's imports slow them."""

import sys


def main() -> None:
    if sys.platform == "win32":
        sys.exit("sayso runs on Linux and macOS. On Windows, install it and your agent inside WSL.")
    if sys.argv[1:2] == ["hook"]:
        from hook.entry import main as run_hook

        run_hook(sys.argv[2:])
    elif sys.argv[1:] == ["statusline"]:
        from hook import status_line

        status_line.main()
    else:
        import atexit
        import gc

        # Looking for cycles among freshly loaded modules, and again at exit, would add a fifth to a short command.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)

        from sayso.main import cli

        cli(prog_name="sayso")


if __name__ == "__main__":
    main()
