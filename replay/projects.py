"""The project that a logged conversation worked in, whose folder may be on no disk here."""

import os
from dataclasses import replace
from functools import lru_cache

from effects.world import Site, World
from effects.worlds.disk import DiskWorld
from hook.store.config import Config, main_root
from hook.store.memory import read_memories
from hook.store.projects import belongs_to, project_by_path, worktrees_folder


def project_in(world: World) -> str:
    """The name that the project has in all its worktrees: by git if the folder is here, else by what the log showed."""
    site = world.site
    return _on_disk(site.project, site.home) or (
        worktrees_folder(site.project, site.home) or project_by_path(main_root(world), site.home)
    )


@lru_cache(maxsize=64)
def for_project(config: Config, project: str, home: str) -> Config:
    """The configuration with what the user stored for this project, in whichever of its folders."""
    is_here = os.path.isdir(os.path.join(project, ".git"))
    memories = tuple(
        kept
        for kept in read_memories(config.folder)
        if kept in config.memories
        or kept.project == project
        or (not is_here and belongs_to(project, kept.project, home))
    )
    return config if memories == config.memories else replace(config, memories=memories)


@lru_cache(maxsize=256)
def _on_disk(folder: str, home: str) -> str:
    """The project's main folder by git, or nothing if it is not on this disk.

    A worktree that has been removed is known by another of the same project that has not.
    """
    gathered = worktrees_folder(folder, home)
    others = sorted(entry.path for entry in os.scandir(gathered)) if os.access(gathered, os.R_OK | os.X_OK) else []
    for each in filter(os.path.isdir, (folder, *others)):
        world = DiskWorld(Site(home, each, {}))
        if world.repo(each):
            return main_root(world)
    return ""
