"""Tells what a resolved path is from its spelling and the site."""

import re
from fnmatch import fnmatchcase
from functools import cached_property

from effects.agent_files import AgentFiles
from effects.data import listed, table
from effects.paths.globs import everything_in, is_glob
from effects.world import World, within

_GUARDED = ("settings", "gate", "hooks")
# Other spellings of one place: macOS keeps these folders behind links, and /proc shows each process's root.
_DETOUR = re.compile(
    r"^(?:/proc/[^/]+/root|/System/Volumes/Data)?(?:/private(?=/(?:etc|var|tmp)(?:/|$)))?", re.IGNORECASE
)


def is_named(kind: str, name: str) -> bool:
    return listed("paths/places", kind, name)


def is_usually_built(name: str) -> bool:
    return any(is_named(kind, name) for kind in ("installed", "built_or_source", "generated"))


def _would_match(pattern: str, names: str) -> bool:
    return any(fnmatchcase(name, pattern) for name in table("paths/places")[names])


class PathClassifier:
    def __init__(self, world: World) -> None:
        self._world = world
        self._shortened: dict[str, str] = {}

    def lists(self, kind: str, name: str) -> bool:
        """Whether the name matches a glob under `kind`, in the table or among an agent's."""
        return is_named(kind, name) or any(agent.lists(kind, name) for agent in self._world.site.agents)

    def is_a(self, kind: str, path: str) -> bool:
        """Whether the path lies in one of the places listed under `kind`."""
        short = self._short(path)
        return self.lists(kind, short + "/") or (short != path and kind != "temporary" and self.lists(kind, path + "/"))

    def holds_programs(self, folder: str) -> bool:
        return is_named("programs", self._short(folder))

    def is_scratch(self, path: str) -> bool:
        world = self._world
        if within(world.home, path) or within(world.root, path):
            return False
        if self.is_a("caches", path) or any(within(path, world.real(folder)) for folder in world.site.scratch):
            return True
        temp = world.site.env.get("TMPDIR", "").rstrip("/")
        if temp and world.can_be_workspace(temp) and within(path, temp) and not within(world.home, temp):
            return True
        return self.is_a("temporary", path)

    def is_secret(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        if path.startswith("/proc/") and is_glob(name) and fnmatchcase("environ", name):
            return True
        if name[:1] != "*" and is_glob(name) and _would_match(name, "usual_secrets"):
            return True
        return self.is_a("secret", everything_in(path)) and not self.is_a("not_secret", path)

    def is_vital(self, path: str) -> bool:
        """Whether removing this wipes the root, the home folder or a system folder."""
        folder = (_DETOUR.sub("", everything_in(path)) or "/").lower()
        homes = folder.rpartition("/")[0] in ("/home", "/users")
        return folder == "~" or homes or within(self._world.home.lower(), folder) or is_named("system", folder)

    def is_record(self, path: str) -> bool:
        """Whether it records what the user said."""
        if any(within(path, self._world.real(folder)) for folder in self._world.site.records):
            return True
        return self.is_a("transcript", path) and not self.is_a("caches", path)

    def guard(self, path: str) -> str:
        """The action of the guard effect that changing this path has, if any."""
        if self.is_record(path):
            return "transcript"
        if any(within(path.lower(), own.lower()) for own in self._own):
            return "gate"
        if self._is_throwaway(path):
            return ""
        return next((kind for kind in _GUARDED if self.is_a(kind, path)), "") or self._settings_in_disguise(path)

    def guard_below(self, folder: str) -> str:
        """The same for replacing or removing a folder with all that it holds."""
        folder = everything_in(folder)
        if self.lists("agent_folders", self._short(folder)) and not self._is_throwaway(folder):
            return "settings"
        shared = is_named("shared_folders", folder)
        if shared and any(self.guard(f"{folder}/{name}") for name in self._world.names(folder) or ()):
            return "settings"
        inside = not self.is_vital(folder) and folder not in self._world.folders
        return "gate" if inside and any(within(own, folder) for own in self._own) else ""

    def _is_throwaway(self, path: str) -> bool:
        """The settings and hooks of a trial project in a temp folder gate nothing in this session."""
        world = self._world
        if not self.is_a("temporary", path) or any(within(path, folder) for folder in world.folders):
            return False
        repo, own = world.repo(path), world.repo(world.root)
        return not (repo and own and repo.common == own.common)

    @cached_property
    def _own(self) -> tuple[str, ...]:
        return tuple(map(self._world.real, self._world.site.own))

    def _settings_in_disguise(self, path: str) -> str:
        """The guard action for a path that stands for settings under another name, if it does.

        A glob may match the settings, and people keep them in a dotfiles repository and link to them.
        """
        folder, _, name = path.rpartition("/")
        if is_glob(name) and (self.lists("agent_folders", folder) or ("**" in folder and name.startswith("settings"))):
            return "settings" if _would_match(name, "usual_settings") else ""
        files = (f"{folder}/{agent.settings}" for folder, agent in self._agent_folders if agent.settings)
        linked = path.endswith((".json", ".toml")) and path in map(self._world.real, files)
        return "settings" if linked else ""

    @cached_property
    def _agent_folders(self) -> list[tuple[str, AgentFiles]]:
        """Each agent's own folder, where it really is."""
        world = self._world
        return [(world.real(agent.folder_in(world.site.env, world.home)), agent) for agent in world.site.agents]

    @cached_property
    def _usual_places(self) -> list[tuple[str, str]]:
        """Folders, each with the spelling that the tables have for it."""
        world, moved = self._world, table("paths/places")["moved_by"]
        found = [(world.real(folder), usual) for name, usual in moved.items() if (folder := world.site.env.get(name))]
        narrow = [(folder, usual) for folder, usual in found if not within(world.home, folder)]
        return [*((folder, agent.folder) for folder, agent in self._agent_folders), *narrow, (world.home, "~")]

    def _short(self, path: str) -> str:
        """The path as the tables spell it."""
        if path not in self._shortened:
            self._shortened[path] = self._shorten(path)
        return self._shortened[path]

    def _shorten(self, path: str) -> str:
        plain = _DETOUR.sub("", path)
        for folder, usual in self._usual_places:
            for spelling in (path, plain):
                if within(spelling.lower(), folder.lower()):
                    short = usual + spelling[len(folder) :]
                    for agent in self._world.site.agents:
                        short = agent.without_profile(short)
                    return short
        return plain
