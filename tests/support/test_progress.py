import sys
from types import ModuleType

from gefl.support.progress import note


def test_a_note_is_written_while_another_thread_is_still_importing_tqdm(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "tqdm", ModuleType("tqdm"))
    note("Ready.")
    assert capsys.readouterr().err == "Ready.\n"
