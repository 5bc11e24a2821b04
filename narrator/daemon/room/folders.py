"""Which project a folder or a session belongs to, for a room. Two projects may have the same name."""

import os
from collections.abc import Iterable
from pathlib import Path

from narrator.daemon.drafts import plain_name, project_of, repository_of
from narrator.errors import NarratorError
from narrator.events import AgentEvent
from narrator.policy.sessions import Session
from narrator.room.sharing import MAX_PROJECTS, Project, Room

ANNOUNCEMENTS = "http:"  # The session of what is posted to the API about no project


def folder_of(cwd: str) -> str:
    return os.path.realpath(repository_of(cwd) or cwd) if os.path.isabs(cwd) else ""


def chosen(typed: list[str]) -> list[Project]:
    """Each is an absolute path, a name, or NAME@HOST."""
    if len(typed) > MAX_PROJECTS:
        raise NarratorError(f"a room shares at most {MAX_PROJECTS} chosen projects; use --all")
    return list(dict.fromkeys(map(_project, typed)))


def _project(typed: str) -> Project:
    if os.path.isabs(typed):
        return Project(project_of(typed), folder_of(typed))
    name, _, host = typed.rpartition("@")
    project = Project(plain_name(name), host=plain_name(host)) if name and host else Project(plain_name(typed))
    if not project.name:
        raise NarratorError("--project needs a project's name or folder")
    return project


def folders_named(projects: list[Project], sessions: Iterable[Session], cwd: str) -> dict[str, str]:
    """What each name stands for on this machine, as far as the sessions and the user's own folder tell."""
    seen = [(each.project, folder_of(each.cwd)) for each in sessions if not each.host]
    folders = {}
    for name in [each.name for each in projects if not each.folder and not each.host]:
        nearby = [(project_of(path), folder_of(path)) for path in (cwd, os.path.join(cwd, name)) if os.path.isdir(path)]
        found = _called(name, seen) | _called(name, nearby[:1])
        if len(found) > 1:
            raise NarratorError(f"several projects are called {name} ({', '.join(sorted(found))}); give one's folder")
        if found := found or _called(name, nearby):
            folders[name.casefold()] = found.pop()
    return folders


def _called(name: str, projects: Iterable[tuple[str, str]]) -> set[str]:
    return {folder for called, folder in projects if folder and called.casefold() == name.casefold()}


def is_shared(room: Room, session: Session, event: AgentEvent) -> bool:
    """A session keeps its first project's name, so its news is withheld while it works in another."""
    if session.host:
        return room.covers(session.project, host=session.host)
    if session.session == ANNOUNCEMENTS:
        return True
    home = folder_of(session.cwd)
    if not room.covers(session.project, home):
        return False
    if not event.cwd or event.cwd == session.cwd or folder_of(event.cwd) == home:
        return True
    is_inside = bool(home) and Path(os.path.realpath(event.cwd)).is_relative_to(home)
    # A repository inside a repository is a worktree or a submodule. Inside a plain folder it is another project.
    if is_inside and (repository_of(home) or not repository_of(event.cwd)):
        return True
    return room.covers(project_of(event.cwd), folder_of(event.cwd))
