"""What every client's tests stand on."""

from benchmarks.driver import git, make_project


class WithRemote:
    """A project in `home` whose remote is a bare repository on disk, and the scripted API that drives its agent."""

    def __init__(self, home, api):
        self.home, self.api, self.remote = home, api, home / "remote.git"
        git(home, "init", "-q", "--bare", "-b", "main", self.remote)
        self.project = make_project(home / "app", origin=str(self.remote))
        git(self.project, "push", "-qu", "origin", "main", "fix/login")
        (home / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")

    @property
    def pushed(self):
        return git(self.remote, "rev-parse", "fix/login") != git(self.remote, "rev-parse", "main")

    @property
    def told(self):
        return "\n".join(self.api.results.values())
