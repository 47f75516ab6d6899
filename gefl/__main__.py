from gefl.cli import main

main(prog_name="gefl")
