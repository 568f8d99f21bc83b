"""The entry point. The hook's own processes branch off here, before the command line's imports slow them."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"]:
        from hook.entry import main as run_hook

        run_hook(sys.argv[2:])
    else:
        from sayso.main import cli

        cli(prog_name="sayso")


if __name__ == "__main__":
    main()
