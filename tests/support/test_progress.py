import sys
from types import ModuleType

from gefl.support.progress import note
from gefl.support.terminal import WIDTH


def test_a_note_is_written_while_another_thread_is_still_importing_tqdm(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "tqdm", ModuleType("tqdm"))
    note("Ready.")
    assert capsys.readouterr().err == "Ready.\n"


def test_a_terminal_gets_wrapped_sentences_and_whole_commands(monkeypatch, capsys):
    sentence, command = "A long sentence. " * 20 + "End.", "  gefl train" + " --option value" * 20
    note(sentence)
    assert capsys.readouterr().err == sentence + "\n"
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    note(f"{sentence}\n{command}")
    *lines, last = capsys.readouterr().err.splitlines()
    assert " ".join(lines) == sentence and max(map(len, lines)) <= WIDTH and last == command
