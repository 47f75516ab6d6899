from wcwidth import wcswidth

from gefl.support.terminal import text_table


def test_figures_are_set_to_the_right_and_kept_as_written():
    table = text_table(["class", "share"], [["包裹", "1.50"], ["a\x1b[2J", "007"]])
    assert table.splitlines() == ["class  share", "包裹    1.50", "a\ufffd[2J    007"]


def test_a_wide_table_is_wrapped_and_loses_nothing():
    table = text_table(["class", "n", "text"], [["x" * 70, "1", "包裹 " * 60], ["", "", ""]])
    assert max(map(wcswidth, table.splitlines())) <= 100
    assert (table.count("x"), table.count("包")) == (71, 60)
