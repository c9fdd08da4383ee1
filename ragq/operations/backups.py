"""Backing up a data folder, and restoring one."""

from pathlib import Path

from ragq.config import Settings
from ragq.store import backup


class Backups:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def write(self, archive: Path) -> int:
        """Write the archive, and give the number of files in it."""
        return backup.write_backup(self._settings, archive)

    def restore(self, archive: Path) -> int:
        """Verify the archive, unpack it into the empty data folder, and give its number of files."""
        return backup.restore_backup(archive, self._settings.data)
