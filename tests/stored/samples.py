"""What 0.1.0 stored. The samples were made in /home/dev, in a repository `shop` on the branch feat/work."""

from pathlib import Path

from benchmarks.driver import git, make_project

SAMPLES = Path(__file__).with_name("0.1.0")
SESSION = "e3e01d81-01ab-476e-bd61-972b1f08ef81"
VERDICTS = {
    "git push": "allow",
    "npm install left-pad": "ask",
    "vercel --prod": "deny",
    "npm publish": "deny",
    "ssh gpu1 uptime": "allow",
    "gh pr merge 7": "deny",
    "shipit up api -e staging": "allow",
}


def lay_out(home):
    """Put the samples in their places, with this home's path in place of theirs, and return the project."""
    shop = make_project(home / "shop", origin="git@github.com:acme/shop.git")
    git(shop, "switch", "-qc", "feat/work")
    places = {
        "config": home / ".config/sayso",
        "state": home / ".local/state/sayso",
        "project": shop,
        "transcript": home / ".claude/projects/-home-dev-shop",
    }
    for name, folder in places.items():
        for sample in filter(Path.is_file, (SAMPLES / name).rglob("*")):
            copy = folder / sample.relative_to(SAMPLES / name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(sample.read_bytes().replace(b"/home/dev", bytes(home)))
    return shop
