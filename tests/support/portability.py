"""What the tests need of the system, and which of them a system cannot run."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from .paths import WINDOWS, WINE

# By reason: tests, and whole files.
LINUX_ONLY = {
    "only Linux can lack a display": """
        test_doctor_says_what_is_there_and_what_is_not
        test_handles_are_independent_and_limited
        test_it_works_with_no_environment_from_the_root_folder
        test_what_cannot_start_is_an_error
    """,
    "needs the server's private Xvfb": """
        test_a_click_lands_where_the_target_is_seen
        test_a_frozen_game_shows_its_current_frame
        test_a_session_changes_no_file_opens_no_port_and_dies_with_the_server
        test_the_verdict_is_a_players_with_and_without_a_display
    """,
    "looks for Godot where Linux has it": """
        test_a_windows_engine_is_refused_under_wsl
        test_the_search_skips_what_does_not_work_and_prefers_the_newest
    """,
}
POSIX_ONLY = {
    "needs signals or file modes": """
        test_a_game_that_ends_leaves_its_last_output
        test_a_launch_that_fails_says_why
        test_a_second_run_replaces_the_first
        test_hashes_dry_runs_and_file_modes
        test_nothing_outlives_the_server
    """,
    "its engine is a shell script": """
        test_a_folder_or_an_app_is_resolved
        test_a_replaced_engine_is_noticed
        test_an_engines_version_is_asked_for_once_and_again_when_it_changes
    """,
    "too long a command line for Windows": "test_the_demos_files_are_written_back_byte_for_byte",
    "builds with the system's compiler": "test_meson_install_from_a_clone",
}
NOT_UNDER_WINE = {
    "Wine shows a link as what it points to": """
        test_a_file_that_is_linked_from_elsewhere_is_listed_and_left
        test_allowed_roots_confine_projects_and_searches
        test_an_addon_that_someone_has_changed_is_left_alone
        test_files_are_filtered_and_links_left_out
        test_links_in_the_store_are_refused
        test_paths_are_confined_to_the_project
        test_projects_are_listed_to_the_depth_that_is_asked
    """,
    "the relay spells the private folder in two ways": """
        test_the_place_of_the_private_user_folder_is_no_difference
    """,
    "the Linux editor's process id means nothing to the server": """
        test_editor_lifetime.py test_editor_window.py test_open_editor.py
    """,
}
NOT_ON_WINDOWS_ITSELF = {
    "needs a shell or signals, which Wine's host has": """
        test_editor_lifetime.py test_finding_godot.py
    """,
}


def why_not_here(item):
    tables = [
        (LINUX_ONLY, WINDOWS or sys.platform != "linux"),
        (POSIX_ONLY, WINDOWS),
        (NOT_UNDER_WINE, WINE),
        (NOT_ON_WINDOWS_ITSELF, os.name == "nt"),
    ]
    for table, applies in tables:
        for reason, names in table.items() if applies else ():
            if {item.originalname, item.path.name} & set(names.split()):
                return reason
    return None


def _processes():
    if os.name == "nt":
        pytest.skip("needs a POSIX process table")
    if sys.platform != "linux":
        listing = subprocess.check_output(["ps", "-axwwo", "pid=,ppid=,stat=,command="], text=True)
        yield from (line.split(None, 3) for line in listing.splitlines())
        return
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            state, parent = (folder / "stat").read_text().rpartition(")")[2].split()[:2]
            yield folder.name, parent, state, (folder / "cmdline").read_text().replace("\0", " ")
        except OSError:
            continue


def process_table():
    """Each living process's parent, and its command line, by pid."""
    living = [row for row in _processes() if not row[2].startswith("Z")]
    return {int(row[0]): int(row[1]) for row in living}, {int(row[0]): row[3] for row in living}
