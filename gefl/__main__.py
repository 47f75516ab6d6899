"""Makes `python -m gefl` run the command."""

from gefl.cli import main

main(prog_name="gefl")
